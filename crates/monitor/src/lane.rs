//! One channel of a point: its baseline, and how far a recording has risen over that.

use std::borrow::Cow;

use measurement::{Channel, Problem, Unit};

use crate::baseline::Baseline;
use crate::exemplars::Exemplars;
use crate::features::{Features, Sought};
use crate::index::{Indicator, Reading, Reference};
use crate::measured::measure;
use crate::signal::Signal;
use crate::spectrum::MAX_PIECE;
use crate::units;

/// Sample rates within this share of each other are the same, measured by different clocks.
const SAME_RATE: f64 = 0.01;
/// Below this share of the usual length a recording's lines are 6 dB lower, so the baseline is cut to
/// its length.
const SHORTER: f64 = 0.25;
/// Below this share, its writer was cut off.
const CUT_OFF: f64 = 1.0 / 32.0;
/// Recorders differ in how they fall off above this share of half their rate.
const FLAT: f64 = 0.8;
/// A level within this many dB of a baseline's is in its unit. The nearest units, g and m/s², lie
/// 20 dB apart.
const SAME_UNIT: f64 = 6.0;

/// A speed, and where each element's lines were sought.
type Conditions = (Option<f64>, [Option<Sought>; 4]);

#[derive(Default)]
pub(crate) struct Lane {
    /// That of its latest channel. A baseline of version 1 has none.
    pub name: String,
    pub baseline: Baseline,
    /// What is normal at the latest speed and fault orders.
    reference: Option<(Conditions, Reference)>,
    /// The baseline at the latest lower rate or length, with that rate and length.
    shared: Option<([f64; 2], Baseline)>,
}

/// A channel, made comparable with its baseline.
pub(crate) struct Admitted {
    pub signal: Signal,
    pub features: Features,
    /// Whether it has less than the baseline, and so cannot join it.
    pub is_reduced: bool,
    /// Its level over the baseline's, in dB.
    pub excess: f64,
    /// Every indicator, the highest index first. There is none without a baseline.
    pub readings: Vec<Reading>,
    /// Each band's usual level without its tones.
    pub floors: Option<[f64; crate::features::BANDS]>,
}

impl Admitted {
    pub fn is_clipped(&self) -> bool {
        matches!(self.signal.channel.unrepaired(), Some(problem @ Problem::Clipped { .. }) if problem.is_grave())
    }

    /// A machine that outgrows the range is louder. If it is not, the range has shrunk, and any rise
    /// may be the distortion's own.
    pub fn index(&self) -> Option<f64> {
        let is_crushed = self.is_clipped() && self.excess < 0.0;
        self.readings.first().map(|highest| if is_crushed { 0.0 } else { highest.index })
    }
}

impl Lane {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a member, and forgets the oldest beyond the `most`. Returns how many left since they
    /// now prove to be of a stopped machine.
    pub fn learn(&mut self, features: Features, most: usize) -> usize {
        (self.reference, self.shared) = (None, None);
        let stopped = self.baseline.learn(features);
        let members = &mut self.baseline.members;
        members.drain(..members.len().saturating_sub(most));
        stopped
    }

    /// Makes a recording comparable with the baseline, or says why it is not. The baseline's first
    /// member sets the rate, and whether lines are sought by angle. `is_judged` asks for its indicators.
    pub fn admit(
        &mut self,
        measured: &(Signal, Features),
        exemplars: &Exemplars,
        is_judged: bool,
    ) -> Result<Admitted, String> {
        let (mut signal, mut features) = measured.clone();
        let Some(first) = self.baseline.members.first() else {
            features.baseline_unit = features.unit;
            return Ok(Admitted {
                signal,
                features,
                is_reduced: false,
                excess: 0.0,
                readings: Vec::new(),
                floors: None,
            });
        };
        let (own_rate, own_unit, tracks) =
            (features.rate, features.unit, first.is_tracked().unwrap_or(true));
        let (seconds, usual) = (
            features.samples as f64 / own_rate,
            self.baseline.usual_samples().min(MAX_PIECE as f64) / first.rate,
        );
        let is_slower = own_rate < first.rate * (1.0 - SAME_RATE);
        let rate = if is_slower { FLAT * own_rate } else { first.rate };
        let is_reduced = is_slower || seconds < SHORTER * usual;
        let shortfall = match is_slower {
            true => {
                format!("sampled at {own_rate:.0} Hz, below the baseline's {:.0} Hz", first.rate)
            }
            false => format!("too short: {seconds:.2} s, against {usual:.2} s in the baseline"),
        };
        if let Some(unit) = self.unit_for(&signal, &features).filter(|&unit| Some(unit) != own_unit)
        {
            signal.channel = units::converted(&signal, unit)?;
        }
        signal.channel = at_rate(&signal.channel, rate)?.into_owned();
        let is_changed = (signal.channel.rate, signal.channel.unit) != (own_rate, own_unit);
        if is_changed || !tracks && features.is_tracked() == Some(true) {
            (signal, features) = measure(signal, tracks)?;
        }
        if is_reduced {
            let form = [rate, seconds.min(usual)];
            let cached = self.shared.take().filter(|cached| cached.0 == form);
            self.shared =
                cached.or_else(|| Some((form, reduced(exemplars, &signal, form, tracks))));
        }
        let baseline =
            self.shared.as_ref().filter(|_| is_reduced).map_or(&self.baseline, |shared| &shared.1);
        if baseline.members.is_empty() || seconds < CUT_OFF * usual {
            return Err(shortfall);
        }
        if baseline.is_stopped(&features) {
            return Err(
                "stopped machine or dead sensor: under a fifth of the baseline's RMS".into()
            );
        }
        let excess = features.level - baseline.usual_level(features.rpm);
        features.baseline_unit =
            self.baseline.unit.or(features.unit.filter(|_| excess.abs() <= SAME_UNIT));
        let mut admitted =
            Admitted { signal, features, is_reduced, excess, readings: Vec::new(), floors: None };
        if is_judged {
            let features = &admitted.features;
            let conditions = (features.rpm, features.faults.map(|lines| Some(lines?.sought)));
            let cached =
                self.reference.take().filter(|cached| cached.0 == conditions && !is_reduced);
            let (_, reference) = cached.unwrap_or_else(|| {
                (conditions, Reference::new(&baseline.peers(features.rpm), features))
            });
            let mut readings = reference.read(features);
            // Clipping spreads a tone's power over other bands, and lowers everything else. So what
            // remains can show that a machine is worse, and never that it is well.
            readings.retain(|reading| {
                !(admitted.is_clipped() && matches!(reading.indicator, Indicator::Band(_)))
            });
            (admitted.readings, admitted.floors) = (readings, Some(reference.floors()));
            self.reference = (!is_reduced).then_some((conditions, reference));
        }
        Ok(admitted)
    }

    /// The unit to judge a recording in: the baseline's, or else the one that fits its level best.
    fn unit_for(&self, signal: &Signal, features: &Features) -> Option<Unit> {
        signal.channel.unit?;
        self.baseline.unit.or_else(|| {
            let excess = features.level - self.baseline.usual_level(features.rpm);
            let misfit = |&(_, gain): &(Unit, f64)| (excess + gain).abs();
            let best = units::candidates(signal).min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
            best.map(|(unit, _)| unit)
        })
    }
}

/// A channel at no more than a rate.
fn at_rate(channel: &Channel, rate: f64) -> Result<Cow<'_, Channel>, String> {
    if channel.rate <= rate * (1.0 + SAME_RATE) {
        return Ok(Cow::Borrowed(channel));
    }
    let samples =
        dsp::resample(&channel.samples, channel.rate, rate).map_err(|error| error.to_string())?;
    Ok(Cow::Owned(Channel { rate, ..channel.with_samples(samples) }))
}

/// The baseline as it would be if it had been recorded like a signal: at a `rate`, for some `seconds`.
fn reduced(
    exemplars: &Exemplars,
    like: &Signal,
    [rate, seconds]: [f64; 2],
    tracks: bool,
) -> Baseline {
    let now = [&like.channel];
    let member = |mut measurement: measurement::Measurement| {
        let at =
            measurement.channels.iter().position(|one| one.name == like.channel.name).unwrap_or(0);
        let channel = measurement.channels.swap_remove(at);
        let channel = like
            .channel
            .unit
            .map_or(Ok(Cow::Borrowed(&channel)), |unit| channel.converted(unit))
            .ok()?;
        let mut channel = at_rate(&channel, rate).ok()?.into_owned();
        channel.samples.truncate((seconds * rate) as usize);
        let speed = measurement.speed.map(|speed| speed.geared(like.shaft_order));
        measure(Signal { channel, speed, ..like.clone() }, tracks).ok().map(|measured| measured.1)
    };
    Baseline {
        members: exemplars.measurements(&now).filter_map(member).collect(),
        unit: like.channel.unit,
    }
}
