//! What the rig is made of, how it runs and what is wrong with it.

use machine::{
    Belt, Drive, Element, GearPair, Machine, Orders, Planetary, Shaft, Transmission, check_range,
};

/// A defect and its severity: 0 is healthy, 0.3 incipient, 1 plain to see and 3 near failure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// A local defect on one element of the bearing.
    Bearing(Element, f64),
    /// A force that shakes the whole machine.
    Shaking(Force, f64),
    /// Wear of all teeth, which strengthens the higher mesh harmonics and roughens the contact.
    GearWear(f64),
    /// A broken tooth on the shaft's own gear, or at a low severity a chipped one.
    BrokenTooth(f64),
    /// A broken tooth on the mating gear.
    BrokenMateTooth(f64),
    /// The shaft's own gear runs out, and so modulates the mesh once a revolution.
    EccentricGear(f64),
    /// The mating gear runs out.
    EccentricMate(f64),
    /// A broken tooth on the sun of the planetary stage.
    BrokenSunTooth(f64),
    /// A broken tooth on one of its planets.
    BrokenPlanetTooth(f64),
    /// A broken tooth on its ring.
    BrokenRingTooth(f64),
}

/// What shakes a machine at low frequency, with its textbook pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Force {
    /// 1×, round an open orbit.
    Unbalance,
    /// 2× and 1×, along the shaft too.
    Misalignment,
    /// Many harmonics, and a half order.
    Looseness,
    /// The harmonics of a belt's lap.
    Belt,
    /// The rate at which the blades pass.
    BladePass,
    /// Twice the mains frequency.
    MagneticPull,
}

/// A mode of the structure between the bearing and the sensor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Resonance {
    /// Natural frequency in Hz. A mode above half the sample rate is not recorded.
    pub frequency: f64,
    /// Damping ratio.
    pub damping: f64,
}

/// The machine, how it runs and what is wrong with it. The default is healthy and has no gears.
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
    /// A planetary stage that the shaft drives, if any.
    pub planetary: Option<Planetary>,
    /// What is wrong.
    pub faults: Vec<Fault>,
    /// The belt that the shaft drives, if any.
    pub belt: Option<Belt>,
    /// The blades on the shaft, if any.
    pub blades: Option<u32>,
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
    /// Tachometer pulses per revolution of the shaft.
    pub pulses_per_turn: u32,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            rate: 12_000.0,
            rpm: 1797.0,
            final_rpm: None,
            load: 1.0,
            orders: "6205".parse().expect("the catalogue has it"),
            gears: None,
            planetary: None,
            faults: Vec::new(),
            resonances: [(1300.0, 0.05), (2700.0, 0.04), (4300.0, 0.03)]
                .map(|(frequency, damping)| Resonance { frequency, damping })
                .to_vec(),
            belt: None,
            blades: None,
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

impl Rig {
    /// The machine as its owner would describe it.
    pub fn machine(&self) -> Machine {
        let mut machine = self.gears.into_iter().fold(self.orders.into(), Machine::with_gears);
        machine.shafts[0].blades = self.blades;
        let driven = self
            .belt
            .map(Transmission::Belt)
            .into_iter()
            .chain(self.planetary.map(Transmission::Planetary));
        machine.shafts.extend(driven.map(|transmission| {
            let drive = Some(Drive { from: 0, transmission });
            Shaft { order: transmission.ratio(), drive, ..Shaft::default() }
        }));
        machine
    }

    pub(super) fn validate(&self) -> Result<(), machine::Error> {
        check_range("the sample rate", self.rate, 100.0..=1e7)?;
        check_range("the speed in rpm", self.rpm, 1.0..=1e5)?;
        check_range("the final speed in rpm", self.final_rpm.unwrap_or(self.rpm), 1.0..=1e5)?;
        check_range("the load", self.load, 0.0..=10.0)?;
        check_range("the slip", self.slip, 0.0..=0.1)?;
        check_range("the mains frequency", self.mains, 1.0..=1000.0)?;
        for level in [self.shaft_level, self.mesh_level, self.hum_level, self.noise] {
            check_range("a level", level, 0.0..=1e6)?;
        }
        for mode in &self.resonances {
            check_range("a resonance's frequency", mode.frequency, 1.0..=1e7)?;
            check_range("a resonance's damping", mode.damping, 1e-4..=0.5)?;
        }
        self.orders.validate()?;
        self.gears.as_ref().map_or(Ok(()), GearPair::validate)?;
        self.planetary.as_ref().map_or(Ok(()), Planetary::validate)?;
        self.faults.iter().try_for_each(|fault| {
            let (Fault::Bearing(_, severity)
            | Fault::Shaking(_, severity)
            | Fault::GearWear(severity)
            | Fault::BrokenTooth(severity)
            | Fault::BrokenMateTooth(severity)
            | Fault::EccentricGear(severity)
            | Fault::EccentricMate(severity)
            | Fault::BrokenSunTooth(severity)
            | Fault::BrokenPlanetTooth(severity)
            | Fault::BrokenRingTooth(severity)) = *fault;
            check_range("a fault's severity", severity, 0.0..=100.0).map(drop)
        })
    }

    /// Contact forces relative to those at rated load; preload keeps them above zero.
    pub(super) fn force(&self) -> f64 {
        0.5 + 0.5 * self.load
    }

    /// Whether a component at `frequency` passes the recorder's anti-alias filter.
    pub(super) fn records(&self, frequency: f64) -> bool {
        frequency < 0.47 * self.rate
    }
}
