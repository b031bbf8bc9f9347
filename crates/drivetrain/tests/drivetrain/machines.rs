//! Random simulated machines.

use drivetrain::rig::{Resonance, Rig};
use drivetrain::{Diagnosis, GearPair, Geometry, Machine, Measurement, Settings, diagnose};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const BEARINGS: [&str; 14] = [
    "6203", "6204", "6205", "6206", "6207", "6308", "6309", "6310", "6311", "6312", "ER12K",
    "ER16K", "UER204", "ZA2115",
];

/// A machine, how long it is recorded and the speed that its owner states.
#[derive(Debug)]
pub struct Trial {
    pub rig: Rig,
    pub samples: usize,
    pub stated_rpm: f64,
    pub seed: u64,
}

impl Trial {
    /// A healthy machine whose shaft, gear and mains tones are up to 40 dB above its noise, with a
    /// stated speed up to 3% off.
    pub fn random(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut between = |low: f64, high: f64| low * (high / low).powf(random.random());
        let orders = if seed.is_multiple_of(2) {
            BEARINGS[seed as usize / 2 % BEARINGS.len()].parse()
        } else {
            let elements = between(7.0, 18.0) as u32;
            let diameter = between(1.5, 2.0) / f64::from(elements);
            Geometry { elements, diameter, pitch: 1.0, angle: between(1.0, 30.0) }.orders()
        };
        let (rpm, rate) = (between(600.0, 3000.0), between(10_000.0, 26_000.0).round());
        let resonance = |share: f64| Resonance {
            frequency: rate * share * between(0.8, 1.2),
            damping: between(0.02, 0.07),
        };
        let rig = Rig {
            rate,
            rpm,
            orders: orders.unwrap(),
            resonances: [0.12, 0.23, 0.36].map(resonance).to_vec(),
            gears: Some(GearPair {
                teeth: between(15.0, 45.0) as u32,
                mate_teeth: between(20.0, 80.0) as u32,
            }),
            slip: between(0.003, 0.02),
            load: between(0.5, 1.2),
            shaft_level: between(0.1, 5.0),
            mesh_level: between(0.2, 5.0),
            hum_level: between(0.01, 1.0),
            mains: if seed.is_multiple_of(3) { 60.0 } else { 50.0 },
            ..Rig::default()
        };
        let samples = (between(30.0, 120.0) * 60.0 / rpm * rate) as usize;
        Self { rig, samples, stated_rpm: rpm * between(0.97, 1.03), seed }
    }

    pub fn diagnose(&self, machine: &Machine) -> Diagnosis {
        // Without its unit, since such tones in g would be a fault by themselves.
        let samples = self.rig.record(self.samples, self.seed).unwrap().vibration;
        let measurement = Measurement::new("", samples, self.rig.rate).at_rpm(self.stated_rpm);
        diagnose(&measurement, machine, &Settings::default()).unwrap()
    }

    pub fn diagnose_bearing(&self) -> Diagnosis {
        self.diagnose(&self.rig.orders.into())
    }
}
