//! Follows a stream of samples, a window at a time.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use machine::Machine;
use measurement::other_quantity;
use recordings::dataset::Entry;
use recordings::{Channel, Intake, SampleStream};

use crate::error::{Error, Result};
use crate::follower::{Follower, Receipt};
use crate::measured::{Measured, refusal};
use crate::origin::{Origin, STREAM};
use crate::record::Record;
use crate::spectrum::MIN_SAMPLES;

/// The default window is a second, or this many samples if that is longer: 16 bins in each band.
const USUAL_SAMPLES: f64 = 1024.0;
/// Or this many revolutions, which resolve a tenth of an order.
const USUAL_REVOLUTIONS: f64 = 10.0;
/// The most samples in a window: 128 MB.
const MAX_WINDOW: usize = 1 << 24;
/// How often a running stream is summed up: seldom enough that drawing a report costs little.
const REFRESH_EVERY: Duration = Duration::from_secs(10);

/// Text with a row for each sample, cut into windows that are judged like recordings.
pub struct Stream<'a> {
    blocks: SampleStream<'a>,
    /// The samples that are not judged yet: the vibration, and the tachometer if there is one.
    pending: Vec<Channel>,
    /// Whether a first window has settled the rate. A bad line then spoils only its own window.
    is_running: bool,
    intake: Intake,
    machine: Arc<Machine>,
    seconds: Option<f64>,
    origin: Origin,
    follower: Follower,
}

impl<'a> Stream<'a> {
    /// Waits for the first rows. `seconds` is the length of a window.
    pub fn new(
        reader: impl Read + 'a,
        baseline: impl Into<Option<usize>>,
        intake: &Intake,
        seconds: Option<f64>,
    ) -> Result<Self> {
        let baseline = baseline.into();
        let follower = Follower::new(baseline)?;
        let (options, machine) = (intake.options(), intake.stated_machine()?);
        let sensor = machine.sensors.first().filter(|_| machine.sensors.len() == 1);
        let channel = options.channel.as_deref().or_else(|| sensor?.channel.as_deref());
        let tach =
            options.tach.as_deref().or_else(|| machine.tachometer.as_ref()?.channel.as_deref());
        let choices: Vec<_> = [channel].into_iter().chain(tach.map(Some)).collect();
        Ok(Self {
            blocks: SampleStream::new(reader, STREAM, &choices)?,
            pending: vec![Channel::default(); choices.len()],
            is_running: false,
            intake: intake.clone(),
            seconds,
            origin: Origin::new(STREAM.into(), baseline, options, &machine, seconds),
            machine,
            follower,
        })
    }

    /// Goes on from a state file, or starts it. What the stream brings counts as new.
    pub fn with_state(mut self, path: &Path) -> Result<Self> {
        let store = self.follower.resume(path, &self.origin)?;
        let source = &store.origin.source;
        if source != STREAM {
            let message = format!("the state is that of {source}; give the stream its own state");
            return Err(Error::state(path, message));
        }
        store.accept().map(|()| self)
    }

    /// The monitor and its history.
    pub fn follower(&self) -> &Follower {
        &self.follower
    }

    /// Judges the stream to its end. `refresh` is called every ten seconds, and at the end if there
    /// is a verdict, even where the stream ends with an error.
    pub fn run<E: From<Error>>(
        &mut self,
        mut deliver: impl FnMut(&Record) -> Result<(), E>,
        mut refresh: impl FnMut(&Follower) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut refreshed = Instant::now();
        let ended = loop {
            match self.advance(&mut deliver) {
                Ok(true) if refreshed.elapsed() < REFRESH_EVERY => {}
                Ok(true) => refreshed = refresh(&self.follower).map(|()| Instant::now())?,
                ended => break ended,
            }
        };
        if self.follower.monitor().count() > 0 {
            refresh(&self.follower)?;
        }
        ended.map(drop)
    }

    /// Waits for the next window and hands over its verdict. Returns false when the stream has ended.
    pub fn advance<E: From<Error>>(
        &mut self,
        mut deliver: impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<bool, E> {
        let Some(measured) = self.next_window()? else {
            return Ok(false);
        };
        self.follower.take(measured, None, false)?;
        self.follower.deliver(Receipt::Each, &mut deliver)?;
        Ok(self.follower.thin().map(|()| true)?)
    }

    fn next_window(&mut self) -> Result<Option<Measured>> {
        while self.pending[0].samples.is_empty() || self.pending[0].samples.len() < self.size()?.1 {
            let Some(block) = self.blocks.next().transpose()? else { break };
            for (pending, mut channel) in self.pending.iter_mut().zip(block) {
                pending.samples.append(&mut channel.samples);
                if !self.is_running {
                    *pending = Channel { samples: std::mem::take(&mut pending.samples), ..channel };
                }
            }
        }
        if self.pending[0].samples.is_empty() {
            return Ok(None);
        }
        let (rate, len) = self.size()?;
        let is_first = !std::mem::replace(&mut self.is_running, true);
        self.blocks.forgive();
        let start = self.follower.monitor().count() as f64 * len as f64 / rate;
        let name = format!("{STREAM}@{}s", (start * 1e3).round() / 1e3);
        let mut windows = self.pending.iter_mut().map(|pending| Channel {
            samples: pending.samples.drain(..len.min(pending.samples.len())).collect(),
            name: pending.name.clone(),
            unit: pending.unit.clone(),
            rate: None,
            rate_doubt: None,
            ..*pending
        });
        let (channel, tach) = (windows.next().unwrap_or_default(), windows.next());
        if channel.samples.iter().any(|sample| sample.is_nan()) {
            let reason = format!("{name}: a line of the stream holds no number; check its source");
            return Ok(Some(Measured::missing(name, reason)));
        }
        // A first window that only looks like no vibration may be of a sensor that is settling.
        let declared = other_quantity(&channel.name, channel.unit.as_deref(), &[]);
        let entry = Entry { rate: Some(rate), ..Entry::of(&name) };
        let measurement = match self.intake.measure(&entry, &self.machine, channel, tach) {
            Ok(measurement) => measurement,
            Err(error) => return Ok(Some(Measured::missing(name, error))),
        };
        let channel = &measurement.channels[0];
        match refusal(&channel.name, channel.other_quantity.and(declared)) {
            Some(why) if is_first => Err(Error::mended_by("channel", STREAM, why)),
            _ => Ok(Some(Measured::new(measurement, &self.machine))),
        }
    }

    fn rpm(&self) -> Option<f64> {
        self.intake.options().rpm.or(self.pending[0].rpm).or(self.machine.fixed_rpm())
    }

    /// The sample rate, and the samples in a window.
    fn size(&self) -> Result<(f64, usize)> {
        let rate =
            self.intake.options().rate.or(self.pending[0].rate).or(self.machine.rate).ok_or_else(
                || {
                    let doubt =
                        self.pending[0].rate_doubt.as_deref().unwrap_or("it states no sample rate");
                    Error::mended_by("rate", STREAM, format_args!("{doubt}; give the rate"))
                },
            )?;
        let slow =
            self.rpm().filter(|&rpm| rpm > 0.0).map_or(0.0, |rpm| 60.0 * USUAL_REVOLUTIONS / rpm);
        let usual = (rate * slow.max(1.0)).clamp(USUAL_SAMPLES, MAX_WINDOW as f64);
        let len = self.seconds.map_or(usual, |seconds| rate * seconds).round() as usize;
        if !(MIN_SAMPLES..=MAX_WINDOW).contains(&len) {
            let message = format!(
                "a window would hold {len} samples; choose one that holds {MIN_SAMPLES} to \
                 {MAX_WINDOW}"
            );
            return Err(Error::mended_by("window", STREAM, message));
        }
        Ok((rate, len))
    }
}
