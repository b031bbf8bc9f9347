//! The parts of a machine, and how they hang together.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use measurement::{Position, Sensitivity, Time, Unit};

use crate::bearing::Orders;
use crate::error::{Error, check_range};
use crate::severity::Limits;
use crate::transmission::{GearPair, Transmission};

/// A machine. The default has one shaft, of which nothing is known.
///
/// It parses from the text of a machine file that needs only the built-in catalogue.
#[derive(Debug, Clone, PartialEq)]
pub struct Machine {
    /// What its owner calls it.
    pub name: Option<String>,
    /// The file that describes it.
    pub file: Option<PathBuf>,
    /// The speeds of the first shaft. The two ends are equal unless the speed varies.
    pub rpm: Option<RangeInclusive<f64>>,
    /// The sample rate in Hz of recordings that state none.
    pub rate: Option<f64>,
    /// The mains frequency in Hz.
    pub mains: Option<f64>,
    /// The electric motor or generator.
    pub motor: Option<Motor>,
    /// What its velocity is judged by.
    pub limits: Limits,
    /// When it was repaired.
    pub repairs: Vec<Time>,
    /// The findings that someone has seen to.
    pub acknowledged: Vec<Acknowledgement>,
    /// Whether no readings are expected.
    pub out_of_service: bool,
    /// At least one. Speeds and orders refer to the first.
    pub shafts: Vec<Shaft>,
    /// Its sensors, or the points where one is put.
    pub sensors: Vec<Sensor>,
    /// Its tachometer.
    pub tachometer: Option<Tachometer>,
}

/// An AC motor or generator.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Motor {
    /// Its poles: twice its pole pairs.
    pub poles: Option<u32>,
    /// Whether a variable-speed drive feeds it.
    pub inverter: bool,
    /// Its shaft's place in [`Machine::shafts`].
    pub shaft: usize,
}

/// A note that a finding is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Acknowledgement {
    /// The point, or else the whole machine.
    pub point: Option<String>,
    /// When it was made.
    pub date: Option<Time>,
    /// What is being done.
    pub note: Option<String>,
}

/// A shaft with what it carries.
#[derive(Debug, Clone, PartialEq)]
pub struct Shaft {
    /// What its owner calls it.
    pub name: Option<String>,
    /// Its revolutions in one of the first shaft.
    pub order: f64,
    /// The blades or vanes of its rotor.
    pub blades: Option<u32>,
    /// Its bearings.
    pub bearings: Vec<Bearing>,
    /// What drives it. One shaft of a machine has nothing.
    pub drive: Option<Drive>,
}

/// How a shaft is driven.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Drive {
    /// The driving shaft's place in [`Machine::shafts`].
    pub from: usize,
    /// What lies between the two.
    pub transmission: Transmission,
}

/// A bearing in its place.
#[derive(Debug, Clone, PartialEq)]
pub struct Bearing {
    /// What its owner calls the place, such as `drive-end`.
    pub name: Option<String>,
    /// Its defect frequencies over its shaft's rate. A sleeve bearing has none.
    pub orders: Option<Orders>,
}

/// A vibration sensor.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sensor {
    /// Its channel in a recording: a name, a part of one, or a column number from 1.
    pub channel: Option<String>,
    /// Where it sits.
    pub position: Position,
    /// The unit of a recording that states none.
    pub unit: Option<Unit>,
    /// What turns its volts into vibration.
    pub sensitivity: Option<Sensitivity>,
}

/// A channel with a shaft's pulses or its speed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tachometer {
    /// Its channel in a recording.
    pub channel: Option<String>,
    /// Its pulses in one revolution.
    pub pulses_per_revolution: Option<u32>,
    /// Its shaft's place in [`Machine::shafts`].
    pub shaft: usize,
}

impl Default for Shaft {
    fn default() -> Self {
        Self { name: None, order: 1.0, blades: None, bearings: Vec::new(), drive: None }
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            name: None,
            file: None,
            rpm: None,
            rate: None,
            mains: None,
            motor: None,
            limits: Limits::default(),
            repairs: Vec::new(),
            acknowledged: Vec::new(),
            out_of_service: false,
            shafts: vec![Shaft::default()],
            sensors: Vec::new(),
            tachometer: None,
        }
    }
}

impl From<Orders> for Machine {
    /// One shaft in this bearing.
    fn from(orders: Orders) -> Self {
        Self::default().with_bearing(orders)
    }
}

impl Shaft {
    /// Its rolling bearings, each with its orders.
    pub fn rolling_bearings(&self) -> impl Iterator<Item = (&Bearing, Orders)> {
        self.bearings.iter().filter_map(|bearing| Some((bearing, bearing.orders?)))
    }
}

impl Machine {
    /// With this bearing in place of those of its first shaft.
    pub fn with_bearing(mut self, orders: Orders) -> Self {
        self.shafts[0].bearings = vec![Bearing { name: None, orders: Some(orders) }];
        self
    }

    /// With this pair in place of the gears that its first shaft drives. If there are none, the mate
    /// gets a shaft of its own.
    pub fn with_gears(mut self, pair: GearPair) -> Self {
        let drive = Some(Drive { from: 0, transmission: Transmission::Gears(pair) });
        let mate = self.gear_pairs().find(|&(driving, ..)| driving == 0).map(|(_, mate, _)| mate);
        match mate {
            Some(mate) => self.shafts[mate].drive = drive,
            None => self.shafts.push(Shaft { drive, ..Shaft::default() }),
        }
        self.settle_orders();
        self
    }

    /// Each pair of gears, after the places in [`shafts`](Self::shafts) of its two shafts.
    pub fn gear_pairs(&self) -> impl Iterator<Item = (usize, usize, GearPair)> {
        self.shafts.iter().enumerate().filter_map(|(driven, shaft)| match shaft.drive? {
            Drive { from, transmission: Transmission::Gears(pair) } => Some((from, driven, pair)),
            _ => None,
        })
    }

    /// Whether it has a rolling bearing or gears.
    pub fn has_bearings_or_gears(&self) -> bool {
        let mut bearings = self.shafts.iter().flat_map(Shaft::rolling_bearings);
        bearings.next().is_some() || !self.stages().is_empty()
    }

    /// The speed of its first shaft, if it has just one.
    pub fn fixed_rpm(&self) -> Option<f64> {
        self.rpm.as_ref().filter(|rpm| rpm.start() == rpm.end()).map(|rpm| *rpm.start())
    }

    /// The shaft nearest to a sensor: the one that it names, or else the first.
    pub fn nearest_shaft(&self, position: &Position) -> &Shaft {
        let is_named = |shaft: &&Shaft| shaft.name.is_some() && shaft.name == position.shaft;
        self.shafts.iter().find(is_named).unwrap_or(&self.shafts[0])
    }

    /// The orders, over its own shaft's rate, of the bearing nearest to a sensor: the one that it
    /// names, or else those that all the rolling bearings of the nearest shaft share.
    pub fn nearest_bearing(&self, position: &Position) -> Option<Orders> {
        let shaft = self.nearest_shaft(position);
        let is_named =
            |bearing: &&Bearing| bearing.name.is_some() && bearing.name == position.bearing;
        if let Some(bearing) = shaft.bearings.iter().find(is_named) {
            return bearing.orders;
        }
        let mut all = shaft.rolling_bearings().map(|(_, orders)| orders);
        all.next().filter(|&first| all.all(|other| other == first))
    }

    /// Checks a machine that was put together by hand. One that was read has been checked.
    pub fn validate(&self) -> Result<(), Error> {
        let places = self.shafts.iter().filter_map(|shaft| Some(shaft.drive?.from));
        let places = places.chain(self.motor.map(|motor| motor.shaft));
        let mut places = places.chain(self.tachometer.as_ref().map(|tach| tach.shaft)).chain([0]);
        if places.any(|place| place >= self.shafts.len()) {
            return Err(Error::new("a part sits on a shaft that the machine lacks; add the shaft"));
        }
        for shaft in &self.shafts {
            check_range("a shaft's speed over the first shaft's", shaft.order, 1e-6..=1e6)?;
            shaft.rolling_bearings().try_for_each(|(_, orders)| orders.validate())?;
        }
        self.shafts.iter().flat_map(|shaft| shaft.drive).try_for_each(|drive| {
            match drive.transmission {
                Transmission::Gears(pair) => pair.validate(),
                Transmission::Planetary(stage) => stage.validate(),
                Transmission::Coupling | Transmission::Belt(_) => Ok(()),
            }
        })
    }

    /// The shaft, the one that drives it, and so on. It never ends if they drive in a circle.
    pub(crate) fn drive_chain(&self, shaft: usize) -> impl Iterator<Item = Drive> {
        std::iter::successors(self.shafts[shaft].drive, |drive| self.shafts[drive.from].drive)
    }

    /// Works out each shaft's order from the transmissions.
    pub(crate) fn settle_orders(&mut self) {
        let speed =
            |shaft| self.drive_chain(shaft).map(|drive| drive.transmission.ratio()).product();
        let speeds: Vec<f64> = (0..self.shafts.len()).map(speed).collect();
        self.shafts
            .iter_mut()
            .zip(&speeds)
            .for_each(|(shaft, speed)| shaft.order = speed / speeds[0]);
    }
}
