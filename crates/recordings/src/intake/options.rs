//! What a user says about recordings.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use machine::GearPair;
use measurement::{Sensitivity, Unit};

use crate::dataset::Entry;

/// What a user says about every recording of a run. It overrides the machine file, and a manifest's
/// columns override it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The channel: a name, a part of one, or a column number from 1.
    pub channel: Option<String>,
    /// The sample rate in Hz. It overrides the file's.
    pub rate: Option<f64>,
    /// The unit of a file that states none.
    pub unit: Option<Unit>,
    /// What turns volts into vibration.
    pub sensitivity: Option<Sensitivity>,
    /// The speed of the first shaft. It overrides the file's.
    pub rpm: Option<f64>,
    /// The speeds between which the first shaft runs, in place of the machine file's. A speed that a
    /// recording states goes before it.
    pub rpm_range: Option<RangeInclusive<f64>>,
    /// The channel of a tachometer's pulses, or of the speed.
    pub tach: Option<String>,
    /// The tachometer's pulses in one revolution.
    pub pulses_per_revolution: Option<u32>,
    /// The first shaft's bearing: a name, a geometry or orders.
    pub bearing: Option<String>,
    /// The first shaft's gear and its mate.
    pub gears: Option<GearPair>,
    /// The machine file, in place of the `machine.toml` nearest to each recording.
    pub machine: Option<PathBuf>,
    /// A CSV catalogue of bearings, in place of any that the machine file names.
    pub catalogue: Option<PathBuf>,
    /// Files that have killed a process, as by taking all its memory. They count as unreadable.
    pub fatal: Vec<PathBuf>,
}

impl Options {
    /// With what a manifest says about one file.
    pub(super) fn for_entry(&self, entry: &Entry) -> Self {
        let own = self.clone();
        Self {
            channel: entry.channel.clone().or(own.channel),
            rate: entry.rate.or(own.rate),
            unit: entry.unit.or(own.unit),
            rpm: entry.rpm.or(own.rpm),
            tach: entry.tach.clone().or(own.tach),
            bearing: entry.bearing.clone().or(own.bearing),
            ..own
        }
    }
}

/// Which channels of a file are wanted, if the user names none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// The one that the machine file names, or else the only one with vibration. Several are an
    /// error that lists them.
    One,
    /// Every one with vibration. If the machine file names some, others count only if their unit
    /// shows them to be vibration.
    All,
}
