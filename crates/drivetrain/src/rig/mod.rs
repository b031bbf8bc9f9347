//! A simulated machine: a shaft in a rolling bearing, with an optional gear pair.
//!
//! Flaws strike the structure and make its resonances ring. Around them are shaft harmonics, gear
//! mesh, electrical hum and noise. Amplitudes are in g.

mod conditions;
mod impacts;
mod tones;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

pub use conditions::{Condition, bearing_conditions, gear_conditions, wear_stages};

use crate::error::{Error, check};
use crate::{CATALOGUE, Element, GearPair, Orders};

/// A defect and its severity: 0 is sound, 0.3 incipient, 1 plain to see and 3 near failure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// A local flaw on one element of the bearing.
    Bearing(Element, f64),
    /// Wear of all teeth, which strengthens the higher mesh harmonics and roughens the contact.
    GearWear(f64),
    /// A broken tooth on the shaft's own gear.
    BrokenTooth(f64),
    /// A broken tooth on the mating gear.
    BrokenMateTooth(f64),
}

/// A mode of the structure between the bearing and the sensor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Resonance {
    /// Natural frequency in Hz. A mode above half the sample rate is not recorded.
    pub frequency: f64,
    /// Damping ratio.
    pub damping: f64,
}

/// The machine, how it runs and what is wrong with it. The default is sound and has no gears.
#[derive(Debug, Clone, PartialEq)]
pub struct Rig {
    /// Samples per second.
    pub rate: f64,
    /// Shaft speed at the start of a recording.
    pub rpm: f64,
    /// Shaft speed at the end of a recording, for a linear run-up or run-down.
    pub final_rpm: Option<f64>,
    /// Load as a share of the rated load. Impacts and gear mesh grow with it.
    pub load: f64,
    /// The bearing.
    pub orders: Orders,
    /// The gears, if any.
    pub gears: Option<GearPair>,
    /// What is wrong.
    pub faults: Vec<Fault>,
    /// The modes that impacts excite.
    pub resonances: Vec<Resonance>,
    /// Standard deviation of the time between bearing impacts, as a share of its mean.
    pub slip: f64,
    /// Amplitude of the shaft's first harmonic; seven weaker ones follow.
    pub shaft_level: f64,
    /// Amplitude of the first mesh harmonic.
    pub mesh_level: f64,
    /// Amplitude of the motor's hum: a tone at twice the mains frequency, and a slot tone that it
    /// modulates.
    pub hum_level: f64,
    /// Mains frequency in Hz.
    pub mains: f64,
    /// Standard deviation of the white noise. Rolling adds noise at the resonances in proportion.
    pub noise: f64,
    /// Tachometer pulses per turn of the shaft.
    pub pulses_per_turn: u32,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            rate: 12_000.0,
            rpm: 1797.0,
            final_rpm: None,
            load: 1.0,
            orders: CATALOGUE[2].1.orders().expect("the catalogue holds valid geometries"),
            gears: None,
            faults: Vec::new(),
            resonances: [(1300.0, 0.05), (2700.0, 0.04), (4300.0, 0.03)]
                .map(|(frequency, damping)| Resonance { frequency, damping })
                .to_vec(),
            slip: 0.01,
            shaft_level: 0.08,
            mesh_level: 0.3,
            hum_level: 0.0,
            mains: 50.0,
            noise: 0.05,
            pulses_per_turn: 1,
        }
    }
}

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
        self.validate()?;
        let mut random = Random::seed_from_u64(seed);
        let step = self.final_rpm.map_or(0.0, |last| (last - self.rpm) / samples as f64);
        let rpm: Vec<f64> = (0..samples).map(|i| self.rpm + step * i as f64).collect();
        let mut turn = 1000.0 * random.random::<f64>();
        let per_sample = 1.0 / (60.0 * self.rate);
        let turns: Vec<f64> = rpm
            .iter()
            .map(|rpm| {
                turn += rpm * per_sample;
                turn
            })
            .collect();

        let mut vibration: Vec<f64> =
            (0..samples).map(|_| self.noise * gaussian(&mut random)).collect();
        tones::add(self, &turns, &mut vibration);
        impacts::add(self, &turns, &mut random, &mut vibration)?;

        let pulses = f64::from(self.pulses_per_turn);
        let level = |turn: &f64| if fraction(turn * pulses) < 0.25 { 5.0 } else { 0.0 };
        Ok(Recording { vibration, tachometer: turns.iter().map(level).collect(), rpm })
    }

    fn validate(&self) -> Result<(), Error> {
        check("the sample rate", self.rate, 100.0..=1e7)?;
        check("the speed in rpm", self.rpm, 1.0..=1e5)?;
        check("the final speed in rpm", self.final_rpm.unwrap_or(self.rpm), 1.0..=1e5)?;
        check("the load", self.load, 0.0..=10.0)?;
        check("the slip", self.slip, 0.0..=0.1)?;
        check("the mains frequency", self.mains, 1.0..=1000.0)?;
        for level in [self.shaft_level, self.mesh_level, self.hum_level, self.noise] {
            check("a level", level, 0.0..=1e6)?;
        }
        for mode in &self.resonances {
            check("a resonance's frequency", mode.frequency, 1.0..=1e7)?;
            check("a resonance's damping", mode.damping, 1e-4..=0.5)?;
        }
        self.orders.validate()?;
        self.gears.as_ref().map_or(Ok(()), GearPair::validate)?;
        self.faults.iter().try_for_each(|fault| {
            let (Fault::Bearing(_, severity)
            | Fault::GearWear(severity)
            | Fault::BrokenTooth(severity)
            | Fault::BrokenMateTooth(severity)) = *fault;
            check("a fault's severity", severity, 0.0..=100.0)
        })
    }

    /// Contact forces relative to those at rated load; preload keeps them above zero.
    fn force(&self) -> f64 {
        0.5 + 0.5 * self.load
    }

    /// Whether a component at `frequency` passes the recorder's anti-alias filter.
    fn records(&self, frequency: f64) -> bool {
        frequency < 0.47 * self.rate
    }
}

fn gaussian(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

/// The fractional part of a positive number, without the library call that `fract` costs.
fn fraction(value: f64) -> f64 {
    value - (value as i64) as f64
}
