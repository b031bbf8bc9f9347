//! A shaft's speed over time, from a tachometer or a speed channel.

use drivetrain::Speed;
use dsp::{ShaftAngle, stats};
use recordings::Channel;

use crate::{Result, Signal};

/// A speed does not swing between its extremes this often in one recording, and pulses do.
const LEAST_PULSES: usize = 8;
/// Swings below this share of the level are the noise on a steady speed.
const LEAST_PULSE_HEIGHT: f64 = 0.25;
/// A measured speed this many times the stated one comes from a wrong count of pulses.
const IMPLAUSIBLE_RATIO: f64 = 1.7;

/// A channel that follows the shaft, with a value for each sample of the vibration.
#[derive(Clone, Debug, PartialEq)]
pub enum SpeedTrace {
    /// The speed in rpm.
    Rpm(Vec<f64>),
    /// A tachometer's pulses, and how many there are in a turn.
    Pulses(Vec<f64>, u32),
}

impl SpeedTrace {
    /// Pulses if `pulses_per_turn` is given or the channel looks like them. Otherwise a speed: in
    /// turns a second if its unit is Hz, else in rpm.
    pub fn from_channel(channel: Channel, pulses_per_turn: Option<u32>) -> Self {
        if pulses_per_turn.is_some() || pulsates(&channel.samples) {
            return Self::Pulses(channel.samples, pulses_per_turn.unwrap_or(1));
        }
        let in_hz = channel.unit.is_some_and(|unit| unit.eq_ignore_ascii_case("hz"));
        let to_rpm = if in_hz { 60.0 } else { 1.0 };
        Self::Rpm(channel.samples.into_iter().map(|speed| speed * to_rpm).collect())
    }

    fn samples(&self) -> &[f64] {
        let (Self::Rpm(samples) | Self::Pulses(samples, _)) = self;
        samples
    }

    fn mean_rpm(&self, rate: f64) -> Result<f64, dsp::Error> {
        let angle = match self {
            Self::Rpm(rpm) => ShaftAngle::from_rpm(rpm, rate)?,
            Self::Pulses(pulses, per_turn) => ShaftAngle::from_pulses(pulses, *per_turn)?,
        };
        Ok(angle.running().map_or(0.0, |(running, _)| {
            let turns = angle.turns()[running.end - 1] - angle.turns()[running.start];
            60.0 * rate * turns / (running.len() - 1) as f64
        }))
    }
}

impl Signal {
    /// Attaches a speed trace, and takes the mean speed from it. `stated_rpm` is a check on it.
    pub fn track(&mut self, trace: SpeedTrace, stated_rpm: Option<f64>) -> Result<()> {
        let (found, expected) = (trace.samples().len(), self.samples.len());
        if found != expected {
            return Err(self.error(format_args!(
                "the tachometer has {found} samples and the vibration {expected}; record them together"
            )));
        }
        let rpm = trace.mean_rpm(self.rate);
        let rpm = rpm.map_err(|error| self.error(format_args!("the tachometer: {error}")))?;
        if let Some(stated) = stated_rpm
            && rpm / stated > IMPLAUSIBLE_RATIO
        {
            return Err(self.error(format_args!(
                "the tachometer gives {rpm:.0} rpm, not about {stated}; \
                 check --tach, and give --pulses-per-turn"
            )));
        }
        (self.rpm, self.speed) = (Some(rpm), Some(trace));
        Ok(())
    }

    /// The best that is known of the speed, for a diagnosis.
    pub fn shaft_speed(&self) -> Option<Speed<'_>> {
        match &self.speed {
            Some(SpeedTrace::Rpm(rpm)) => Some(Speed::RpmChannel(rpm)),
            Some(SpeedTrace::Pulses(signal, per_turn)) => {
                Some(Speed::Pulses { signal, per_turn: *per_turn })
            }
            None => self.rpm.map(Speed::Rpm),
        }
    }
}

fn pulsates(samples: &[f64]) -> bool {
    let (low, high) =
        samples.iter().fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
    let heights = samples.iter().map(|x| (x - low) / (high - low));
    let mut sides: Vec<bool> =
        heights.filter(|height| (height - 0.5).abs() > 0.2).map(|height| height > 0.5).collect();
    sides.dedup();
    sides.len() >= 2 * LEAST_PULSES && high - low > LEAST_PULSE_HEIGHT * stats::peak(samples)
}
