//! Recordings of the rig.

use measurement::{Channel, Direction, Measurement, Position, Unit};
use rand::{RngExt, SeedableRng};

use super::numbers::{Random, fraction, gaussian};
use super::parameters::Rig;
use super::{forces, impacts, tones};
use crate::error::Error;

/// The rig's channels, all of one length and at its sample rate.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    /// Acceleration in g.
    pub vibration: Vec<f64>,
    /// Pulses from 0 to 5 V.
    pub tachometer: Vec<f64>,
    /// Shaft speed in rpm.
    pub rpm: Vec<f64>,
}

impl Rig {
    /// Records `samples` samples. The same seed gives the same recording; another seed gives the
    /// same machine at another moment.
    pub fn record(&self, samples: usize, seed: u64) -> Result<Recording, Error> {
        self.record_along(Direction::Horizontal, samples, seed)
    }

    fn record_along(&self, axis: Direction, samples: usize, seed: u64) -> Result<Recording, Error> {
        self.validate()?;
        let mut random = Random::seed_from_u64(seed);
        let step = self.final_rpm.map_or(0.0, |last| (last - self.rpm) / samples as f64);
        let rpm: Vec<f64> = (0..samples).map(|i| self.rpm + step * i as f64).collect();
        let mut revolution = 1000.0 * random.random::<f64>();
        let per_sample = 1.0 / (60.0 * self.rate);
        let revolutions: Vec<f64> = rpm
            .iter()
            .map(|rpm| {
                revolution += rpm * per_sample;
                revolution
            })
            .collect();

        // Every axis sees one shaft, through noise of its own.
        (0..axis as usize).for_each(|_| random.jump());
        let mut vibration: Vec<f64> =
            (0..samples).map(|_| self.noise * gaussian(&mut random)).collect();
        tones::add(self, &revolutions, &mut vibration);
        forces::add(self, axis, &revolutions, &mut vibration)?;
        impacts::add(self, &revolutions, &mut random, &mut vibration)?;

        let pulses = f64::from(self.pulses_per_turn);
        let level = |revolution: &f64| if fraction(revolution * pulses) < 0.25 { 5.0 } else { 0.0 };
        Ok(Recording { vibration, tachometer: revolutions.iter().map(level).collect(), rpm })
    }

    /// The same recording as a measurement in g, at the speed with which it starts.
    pub fn measure(&self, samples: usize, seed: u64) -> Result<Measurement, Error> {
        let vibration = Channel::new(self.record(samples, seed)?.vibration, self.rate);
        let channel = Channel { unit: Some(Unit::G), ..vibration };
        Ok(Measurement::of(format!("simulated {seed}"), channel).at_rpm(self.rpm))
    }

    /// The same with a horizontal, a vertical and an axial channel.
    pub fn measure_axes(&self, samples: usize, seed: u64) -> Result<Measurement, Error> {
        let channel = |axis: Direction| {
            let vibration =
                Channel::new(self.record_along(axis, samples, seed)?.vibration, self.rate);
            let position = Position { direction: Some(axis), ..Position::default() };
            Ok(Channel { name: axis.to_string(), unit: Some(Unit::G), position, ..vibration })
        };
        let channels =
            [Direction::Horizontal, Direction::Vertical, Direction::Axial].into_iter().map(channel);
        Ok(Measurement {
            channels: channels.collect::<Result<_, Error>>()?,
            ..self.measure(0, seed)?
        })
    }
}
