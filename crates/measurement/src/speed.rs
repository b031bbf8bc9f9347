//! How fast the shaft turned.

use std::borrow::Cow;
use std::sync::Arc;

use dsp::{ShaftAngle, stats};

use crate::error::Error;

/// A speed does not swing between its extremes this often in one recording, and pulses do.
const LEAST_PULSES: usize = 8;
/// Swings below this share of the level are the noise on a steady speed.
const LEAST_PULSE_HEIGHT: f64 = 0.25;
/// The error allowed for in the scale of an analogue speed output.
const SPEED_CHANNEL_ERROR: f64 = 0.01;
/// The same for a speed that is read from the vibration's lines.
const FOLLOWED_ERROR: f64 = 0.005;
/// A speed is steady if it keeps within this share, as an induction motor's does under one load.
const STEADY: f64 = 0.01;

/// The speed of a machine's first shaft during a measurement.
#[derive(Debug, Clone, PartialEq)]
pub enum Speed {
    /// A steady speed in rpm, as someone states it: perhaps a few percent off.
    Stated(f64),
    /// The shaft's angle at every instant, from a tachometer, a speed channel or the vibration.
    Tracked(Track),
}

/// A shaft's angle over time. Copies share it.
#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    angle: Arc<ShaftAngle>,
    /// Angles a second.
    rate: f64,
    /// Seconds into the measurement of the first.
    start: f64,
    /// How far its scale may be off, as a share.
    error: f64,
    /// The mean while the shaft runs.
    rpm: f64,
}

/// Samples at even steps of a shaft's angle.
#[derive(Debug, Clone, PartialEq)]
pub struct ByAngle<'a> {
    /// The samples. None are left if the shaft stands still.
    pub samples: Cow<'a, [f64]>,
    /// Samples in a revolution.
    pub per_revolution: f64,
    /// The mean revolutions a second.
    pub hz: f64,
    /// How far that may be off, as a share, if it was tracked and not just stated.
    pub tracking_error: Option<f64>,
    /// Whether the speed keeps within 1%, so that tones of a fixed frequency still make lines.
    pub steady: bool,
}

impl Speed {
    /// From a tachometer's pulses.
    pub fn from_pulses(pulses: &[f64], rate: f64, per_revolution: u32) -> Result<Self, Error> {
        Ok(Self::tracked(ShaftAngle::from_pulses(pulses, per_revolution)?, rate, 0.0, 0.0))
    }

    /// From a channel with the speed in rpm.
    pub fn from_rpm(rpm: &[f64], rate: f64) -> Result<Self, Error> {
        Ok(Self::tracked(ShaftAngle::from_rpm(rpm, rate)?, rate, 0.0, SPEED_CHANNEL_ERROR))
    }

    /// From pulses, if their number in a revolution is given or the channel looks like one pulse in
    /// each. Otherwise from a speed: in revolutions a second if its unit is Hz, and else in rpm.
    pub fn from_channel(
        samples: &[f64],
        rate: f64,
        unit: Option<&str>,
        pulses_per_revolution: Option<u32>,
    ) -> Result<Self, Error> {
        if pulses_per_revolution.is_some() || pulsates(samples) {
            return Self::from_pulses(samples, rate, pulses_per_revolution.unwrap_or(1));
        }
        let in_hz = unit.is_some_and(|unit| unit.eq_ignore_ascii_case("hz"));
        Ok(Self::from_rpm(samples, rate)?.geared(if in_hz { 60.0 } else { 1.0 }))
    }

    /// From an angle that was followed in the vibration, `rate` times a second from `start` seconds
    /// into the measurement.
    pub fn followed(angle: ShaftAngle, rate: f64, start: f64) -> Self {
        Self::tracked(angle, rate, start, FOLLOWED_ERROR)
    }

    fn tracked(angle: ShaftAngle, rate: f64, start: f64, error: f64) -> Self {
        let rpm = angle.running().map_or(0.0, |(running, _)| 60.0 * rate * angle.pace(&running));
        Self::Tracked(Track { angle: angle.into(), rate, start, error, rpm })
    }

    /// The speed of a shaft that turns `ratio` times as fast.
    pub fn geared(self, ratio: f64) -> Self {
        match self {
            _ if ratio == 1.0 => self,
            Self::Stated(rpm) => Self::Stated(rpm * ratio),
            Self::Tracked(track) => {
                let angle = Arc::unwrap_or_clone(track.angle).geared(ratio).into();
                Self::Tracked(Track { angle, rpm: track.rpm * ratio, ..track })
            }
        }
    }

    /// The stated speed, or the mean while the shaft runs. It is 0 for a shaft that stands still.
    pub fn rpm(&self) -> f64 {
        match *self {
            Self::Stated(rpm) | Self::Tracked(Track { rpm, .. }) => rpm,
        }
    }

    /// The rpm at so many even steps from 0 to `seconds`, or just once if it is only stated.
    pub fn trace(&self, seconds: f64, steps: usize) -> Vec<f64> {
        let Self::Tracked(track) = self else { return vec![self.rpm()] };
        let step = seconds / steps as f64;
        let angle = track.angle.sampled(-track.start * track.rate, step * track.rate, steps + 1);
        let turned = angle.revolutions();
        let around = |at: usize| (at.saturating_sub(1), steps.min(at + 1));
        (0..=steps)
            .map(around)
            .map(|(from, to)| 60.0 * (turned[to] - turned[from]) / (step * (to - from) as f64))
            .collect()
    }

    /// Order tracking: resamples a signal, which starts `start` seconds into the measurement, to even
    /// steps of angle. Where the shaft stands still for a part of it, that part is left out. At a
    /// stated speed the signal stays as it is.
    pub fn by_angle<'a>(
        &self,
        signal: &'a [f64],
        rate: f64,
        start: f64,
    ) -> Result<ByAngle<'a>, Error> {
        let track = match self {
            Self::Stated(rpm) => return Ok(ByAngle::steady(signal, rate, *rpm)),
            Self::Tracked(track) => track,
        };
        let start = start - track.start;
        let is_whole = track.rate == rate && track.angle.samples() == signal.len();
        let angle = match is_whole && start == 0.0 {
            true => Cow::Borrowed(&*track.angle),
            false => {
                Cow::Owned(track.angle.sampled(start * track.rate, track.rate / rate, signal.len()))
            }
        };
        let Some((running, [slowest, fastest])) = angle.running() else {
            return Ok(ByAngle::steady(&[], rate, 0.0));
        };
        Ok(ByAngle {
            hz: rate * angle.pace(&running),
            // The slowest revolution sets the step, so that nothing aliases.
            samples: angle.resample(signal, running, slowest.recip())?.into(),
            per_revolution: slowest.recip(),
            tracking_error: Some(track.error),
            steady: fastest < (1.0 + STEADY) * slowest,
        })
    }
}

impl<'a> ByAngle<'a> {
    /// A signal from a shaft at a steady, stated speed.
    pub fn steady(signal: &'a [f64], rate: f64, rpm: f64) -> Self {
        Self {
            samples: signal.into(),
            per_revolution: 60.0 * rate / rpm,
            hz: rpm / 60.0,
            tracking_error: None,
            steady: true,
        }
    }

    /// The same samples, counted in revolutions of a shaft that turns `ratio` times as fast.
    pub fn geared(&self, ratio: f64) -> ByAngle<'_> {
        ByAngle {
            samples: Cow::Borrowed(&self.samples),
            per_revolution: self.per_revolution / ratio,
            hz: self.hz * ratio,
            ..*self
        }
    }

    /// How many revolutions the samples span.
    pub fn revolutions(&self) -> f64 {
        self.samples.len() as f64 / self.per_revolution
    }
}

fn pulsates(samples: &[f64]) -> bool {
    let (low, high) = stats::range(samples);
    stats::swings(samples) + 1 >= 2 * LEAST_PULSES
        && high - low > LEAST_PULSE_HEIGHT * stats::peak(samples)
}
