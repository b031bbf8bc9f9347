//! How hard a machine shakes.

use std::borrow::Cow;

use machine::{Limits, Machine, Zone, velocity_band};
use measurement::{Channel, Measurement, Problem};
use rayon::prelude::*;
use serde::Serialize;

use crate::error::Error;

/// The overall velocity of a measurement's worst channel, and its zone.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Severity {
    /// The RMS velocity in mm/s, if a channel has a unit of vibration.
    pub velocity_mm_s: Option<f64>,
    /// Its zone, unless the shaft is too slow for the limits.
    pub zone: Option<Zone>,
    /// The edges in Hz of the band that it covers. A low sample rate lowers the upper one.
    pub velocity_band: Option<[f64; 2]>,
    /// The channel that has it.
    pub velocity_channel: Option<String>,
    /// What it was judged by.
    #[serde(skip)]
    pub limits: Limits,
}

impl Severity {
    /// Measures every channel that is alive and has a unit of vibration.
    pub fn new(measurement: &Measurement, machine: &Machine) -> Result<Self, Error> {
        let checked: Vec<_> = measurement.channels.iter().map(Channel::checked).collect();
        Self::of(&checked, measurement.rpm(), machine)
    }

    /// The same for channels that have been checked.
    pub(crate) fn of(
        channels: &[Cow<Channel>],
        rpm: Option<f64>,
        machine: &Machine,
    ) -> Result<Self, Error> {
        let limits = machine.limits;
        let of_channel = |channel: &Cow<Channel>| {
            let rpm = rpm.or(machine.rpm.as_ref().map(|rpm| *rpm.start()));
            let rpm = rpm.map(|rpm| rpm * machine.nearest_shaft(&channel.position).order);
            let band = velocity_band(rpm);
            let (low, high) = (*band.start(), band.end().min(channel.rate / 2.0));
            if channel.unit.is_none()
                || !channel.holds(&band)
                || channel.unrepaired() == Some(Problem::Dead)
            {
                return Ok(None);
            }
            Ok(channel.velocity_rms(band)?.map(|velocity| Self {
                velocity_mm_s: Some(velocity),
                zone: limits.zone(velocity, rpm),
                velocity_band: Some([low, high]),
                velocity_channel: Some(channel.name.clone()),
                limits,
            }))
        };
        let each: Vec<_> = channels.par_iter().map(of_channel).collect::<Result<_, Error>>()?;
        let worse = |worst: Self, next: Self| {
            if next.velocity_mm_s > worst.velocity_mm_s { next } else { worst }
        };
        Ok(each.into_iter().flatten().fold(Self { limits, ..Self::default() }, worse))
    }
}
