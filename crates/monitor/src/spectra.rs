//! What is kept of a reading, so that it can be judged and drawn again once its file is gone.

use std::sync::Arc;

use dsp::stats;
use machine::Machine;
use measurement::{Channel, Measurement, Problem, Speed, Unit};
use recordings::dataset::Entry;
use recordings::{Intake, Original};

use crate::packing::{pack, unpack};

/// The bins of a reading's channels take at most this many bytes, which leaves room for the rest
/// within 100 kB.
const MOST_BYTES: usize = 92_000;
/// A speed that varies is kept at this many even steps.
const SPEED_STEPS: usize = 256;

/// The spectra of a reading's channels, with their phases. Of a long recording, its start is kept.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Spectra {
    pub(crate) channels: Vec<ChannelSpectrum>,
    /// The first shaft's rpm: one value, or one for each step from the start to `seconds`.
    pub(crate) rpm: Vec<f64>,
    pub(crate) seconds: f64,
    /// The bearing that a manifest gave.
    pub(crate) bearing: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ChannelSpectrum {
    pub name: String,
    pub unit: Option<Unit>,
    pub rate: f64,
    pub start: f64,
    pub samples: usize,
    /// The share of its samples that were clipped, which the rounding would hide.
    pub clipped: Option<f64>,
    pub bins: Vec<u8>,
    /// What the bins are multiplied by, once a sensitivity has been corrected.
    pub scale: f64,
    /// What its file said of it, before the machine file had its say.
    pub original: Original,
}

impl Spectra {
    /// Of channels that have been checked, and are finite.
    pub(crate) fn new(channels: &[&Channel], speed: Option<&Speed>) -> Self {
        let spectrum = |channel: &&Channel| {
            let (samples, bins) = pack(&channel.samples, MOST_BYTES / channels.len());
            let clipped = channel.problems.iter().find_map(|problem| match *problem {
                Problem::Clipped { share } => Some(share),
                _ => None,
            });
            let Channel { unit, rate, start, .. } = **channel;
            ChannelSpectrum {
                name: channel.name.clone(),
                unit,
                rate,
                start,
                samples,
                clipped,
                bins,
                scale: 1.0,
                ..Default::default()
            }
        };
        let channels: Vec<ChannelSpectrum> = channels.iter().map(spectrum).collect();
        let seconds = channels
            .iter()
            .map(|one| one.start + one.samples as f64 / one.rate)
            .fold(0.0, f64::max);
        let rpm = speed.map_or(Vec::new(), |speed| speed.trace(seconds, SPEED_STEPS));
        Self { channels, rpm, seconds, bearing: None }
    }

    /// The reading as it was judged, without the places of its sensors. `None` if it is damaged.
    pub fn measurement(&self) -> Option<Measurement> {
        let channel = |kept: &ChannelSpectrum| {
            let samples = Channel::new(
                unpack(&kept.bins, kept.samples)?.iter().map(|x| x * kept.scale).collect(),
                kept.rate,
            );
            let problems = Vec::from_iter(kept.clipped.map(|share| Problem::Clipped { share }));
            Some(Channel {
                name: kept.name.clone(),
                unit: kept.unit,
                start: kept.start,
                problems,
                is_checked: true,
                ..samples
            })
        };
        let speed = match self.rpm[..] {
            [] => None,
            [rpm] => Some(Speed::Stated(rpm)),
            _ => Some(Speed::from_rpm(&self.rpm, (self.rpm.len() - 1) as f64 / self.seconds).ok()?),
        };
        let channels = self.channels.iter().map(channel).collect::<Option<_>>()?;
        Some(Measurement { channels, speed, ..Measurement::default() })
    }

    /// The reading as its file would be read now, with what the machine file says today; and these
    /// spectra as they stand for that.
    pub(crate) fn reread(
        &self,
        entry: &Entry,
        intake: &Intake,
    ) -> Result<(Measurement, Arc<Machine>, Self), String> {
        let judged = self.measurement().ok_or("its stored spectra are damaged")?;
        let original =
            |(kept, channel): (&ChannelSpectrum, &Channel)| kept.original.channel(channel);
        let channels = self.channels.iter().zip(&judged.channels).map(original).collect();
        let rpm = self.channels.iter().find_map(|kept| kept.original.rpm);
        let entry = Entry {
            rpm: entry.rpm.or(rpm),
            bearing: entry.bearing.clone().or(self.bearing.clone()),
            ..entry.clone()
        };
        let machine = intake.machine(&entry).map_err(|error| error.to_string())?;
        let mut read =
            intake.measure_again(&entry, &machine, channels).map_err(|error| error.to_string())?;
        let mut revised = self.clone();
        for ((channel, before), kept) in
            read.channels.iter_mut().zip(judged.channels).zip(&mut revised.channels)
        {
            let gain = stats::ratio(stats::peak(&channel.samples), stats::peak(&before.samples));
            (kept.unit, kept.rate, kept.scale) = (channel.unit, channel.rate, kept.scale * gain);
            kept.original.gain = stats::ratio(kept.original.gain, gain);
            (channel.start, channel.problems) = (before.start, before.problems);
        }
        match judged.speed {
            tracked @ Some(Speed::Tracked(_)) => read.speed = tracked,
            _ => revised.rpm = Vec::from_iter(read.rpm()),
        }
        Ok((read, machine, revised))
    }
}
