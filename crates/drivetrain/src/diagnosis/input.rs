//! What a diagnosis is given.

use serde::{Deserialize, Serialize};

use crate::error::{Error, check};
use crate::{GearPair, Orders};

/// How fast the shaft turned. A channel has the signal's length and sample rate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speed<'a> {
    /// A steady speed in rpm, right to within [`Settings::speed_tolerance`].
    Rpm(f64),
    /// A speed in rpm for each sample.
    RpmChannel(&'a [f64]),
    /// A tachometer's pulse train.
    Pulses {
        /// The channel.
        signal: &'a [f64],
        /// Pulses in one turn of the shaft.
        per_turn: u32,
    },
}

/// The parts on the shaft whose speed is known. At least one must be given.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// The bearing.
    pub bearing: Option<Orders>,
    /// The shaft's gear and its mate.
    pub gears: Option<GearPair>,
}

impl From<Orders> for Machine {
    fn from(orders: Orders) -> Self {
        Self { bearing: Some(orders), gears: None }
    }
}

impl Machine {
    /// Checks that there is a part, and that its description is plausible.
    pub fn validate(&self) -> Result<(), Error> {
        if self.bearing.is_none() && self.gears.is_none() {
            return Err(Error::Missing("a bearing or the tooth counts of a gear pair"));
        }
        self.bearing.as_ref().map_or(Ok(()), Orders::validate)?;
        self.gears.as_ref().map_or(Ok(()), GearPair::validate)
    }
}

/// The thresholds of a diagnosis.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most that noise alone may name a fault, as a share of recordings. Default 0.001.
    pub false_alarm_rate: f64,
    /// How far a stated speed may be off, as a share of it. Default 0.035.
    pub speed_tolerance: f64,
    /// The least modulation depth of a bearing fault; sound bearings show shallower lines.
    /// Default 0.45.
    pub min_depth: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { false_alarm_rate: 0.001, speed_tolerance: 0.035, min_depth: 0.45 }
    }
}

impl Settings {
    /// Checks that every setting is finite and in range.
    pub fn validate(&self) -> Result<(), Error> {
        check("the false-alarm rate", self.false_alarm_rate, 1e-12..=0.2)?;
        check("the speed tolerance", self.speed_tolerance, 0.0..=0.1)?;
        check("the least modulation depth", self.min_depth, 0.01..=2.0)
    }
}
