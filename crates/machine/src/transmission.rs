//! How one shaft drives another.

use std::f64::consts::PI;
use std::str::FromStr;

use serde::Serialize;

use crate::error::{Error, check_range};

/// What lies between a shaft and the one that drives it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transmission {
    /// Both turn alike.
    Coupling,
    /// Two gears in mesh.
    Gears(GearPair),
    /// Two pulleys and a belt.
    Belt(Belt),
    /// An epicyclic stage.
    Planetary(Planetary),
}

impl Transmission {
    /// Revolutions of the driven shaft in one of the driving shaft.
    pub fn ratio(&self) -> f64 {
        match self {
            Self::Coupling => 1.0,
            Self::Gears(pair) => pair.mate_order(),
            Self::Belt(belt) => belt.driving / belt.driven,
            Self::Planetary(stage) => stage.speed(stage.output()).abs(),
        }
    }
}

/// Two gears in mesh. Parses from the two tooth counts, as in `23,41`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct GearPair {
    /// Teeth of the gear on the driving shaft, and so the order of the mesh.
    pub teeth: u32,
    /// Teeth of the gear that it meshes with.
    pub mate_teeth: u32,
}

impl GearPair {
    /// Revolutions of the mate in one of the driving shaft.
    pub fn mate_order(&self) -> f64 {
        f64::from(self.teeth) / f64::from(self.mate_teeth)
    }

    /// How often in a revolution of the driving shaft the same two teeth meet.
    pub fn hunting_tooth_order(&self) -> f64 {
        let divides = |factor: &u32| [self.teeth, self.mate_teeth].map(|n| n % factor) == [0, 0];
        f64::from((1..=self.teeth).rev().find(divides).unwrap_or(1)) / f64::from(self.mate_teeth)
    }

    /// Checks the tooth counts.
    pub fn validate(&self) -> Result<(), Error> {
        [self.teeth, self.mate_teeth].into_iter().try_for_each(check_teeth)
    }
}

pub(crate) fn check_teeth(teeth: u32) -> Result<(), Error> {
    check_range("a tooth count", teeth.into(), 5.0..=1000.0).map(drop)
}

impl FromStr for GearPair {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let counts = text.split([',', ';', ':', '/', ' ']).filter(|count| !count.is_empty());
        let counts: Result<Vec<u32>, _> = counts.map(str::parse).collect();
        let Ok(&[teeth, mate_teeth]) = counts.as_deref() else {
            return Err(Error::new(format!(
                "{text:?} is not a gear pair; write two tooth counts, the measured shaft's first, \
                 as in 23,41"
            )));
        };
        let pair = Self { teeth, mate_teeth };
        pair.validate().map(|()| pair)
    }
}

/// A belt drive. All its lengths are in one unit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Belt {
    /// The pitch diameter of the driving pulley.
    pub driving: f64,
    /// That of the driven pulley.
    pub driven: f64,
    /// The pitch length of the belt.
    pub length: Option<f64>,
}

impl Belt {
    /// Laps of the belt in a revolution of the driving shaft.
    pub fn order(&self) -> Option<f64> {
        Some(PI * self.driving / self.length?)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("a pulley's diameter", self.driving, 1e-3..=1e5)?;
        check_range("the ratio of the pulleys", self.driving / self.driven, 0.01..=100.0)?;
        // The belt must at least go round the larger pulley.
        let least = PI * self.driving.max(self.driven);
        match self.length {
            Some(length) if !(length > least && length.is_finite()) => Err(Error::new(format!(
                "a belt of length {length} cannot go round these pulleys; give all three in one unit"
            ))),
            _ => Ok(()),
        }
    }
}

/// One of the three members of a planetary stage that share its axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Member {
    /// The central gear.
    Sun,
    /// What holds the planets.
    Carrier,
    /// The internal gear around them.
    Ring,
}

impl FromStr for Member {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "sun" => Ok(Self::Sun),
            "carrier" => Ok(Self::Carrier),
            "ring" => Ok(Self::Ring),
            _ => Err(Error::unknown("member", text, ["sun", "carrier", "ring"].into_iter())),
        }
    }
}

/// A planetary stage. Its orders are in revolutions of its input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Planetary {
    /// Teeth of the sun.
    pub sun: u32,
    /// Teeth of a planet.
    pub planet: u32,
    /// Teeth of the ring.
    pub ring: u32,
    /// How many planets there are.
    pub planets: Option<u32>,
    /// The member on the driving shaft.
    pub input: Member,
    /// The member that stands still.
    pub fixed: Member,
}

impl Planetary {
    /// The member on the driven shaft.
    pub fn output(&self) -> Member {
        let is_free = |member: &Member| ![self.input, self.fixed].contains(member);
        [Member::Sun, Member::Carrier].into_iter().find(is_free).unwrap_or(Member::Ring)
    }

    /// A member's speed, negative if it turns against the input. By Willis's equation the speeds,
    /// each with its weight, sum to zero.
    pub fn speed(&self, member: Member) -> f64 {
        let weight = |member| match member {
            Member::Sun => f64::from(self.sun),
            Member::Ring => f64::from(self.ring),
            Member::Carrier => -f64::from(self.sun + self.ring),
        };
        match member {
            _ if member == self.fixed => 0.0,
            _ if member == self.input => 1.0,
            _ => -weight(self.input) / weight(member),
        }
    }

    /// The order of the mesh, which is the same at the sun and at the ring.
    pub fn mesh_order(&self) -> f64 {
        f64::from(self.sun) * (self.speed(Member::Sun) - self.speed(Member::Carrier)).abs()
    }

    /// Checks the tooth counts and the members.
    pub fn validate(&self) -> Result<(), Error> {
        [self.sun, self.planet, self.ring].into_iter().try_for_each(check_teeth)?;
        check_range("the number of planets", self.planets.unwrap_or(1).into(), 1.0..=20.0)?;
        if self.input == self.fixed {
            return Err(Error::new("the input cannot be the fixed member; correct one of them"));
        }
        // Profile shift lets the counts differ from the plain sum by a few teeth.
        if (self.sun + 2 * self.planet).abs_diff(self.ring) > 4 {
            return Err(Error::new(format!(
                "a ring of {} teeth does not fit a sun of {} and planets of {}; it should have \
                 about {}",
                self.ring,
                self.sun,
                self.planet,
                self.sun + 2 * self.planet
            )));
        }
        Ok(())
    }
}
