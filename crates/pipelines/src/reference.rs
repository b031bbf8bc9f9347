//! Recordings in good condition, with which others are compared.

use std::sync::{Arc, Mutex, PoisonError};

use drivetrain::{Profile, Settings, Urgency};
use machine::Machine;
use measurement::Measurement;
use recordings::dataset::Entry;
use recordings::{Intake, Options, Wanted};

use crate::{Error, Result};

/// Files that are read as recordings of whichever machine they are compared on, once for each.
#[derive(Debug, Default)]
pub struct References {
    entries: Vec<Entry>,
    known: Mutex<Vec<(Machine, Arc<[Profile]>)>>,
}

impl References {
    /// Nothing is read yet.
    pub fn new(entries: Vec<Entry>) -> Self {
        Self { entries, known: Mutex::default() }
    }

    /// Each of them, as a recording of a machine.
    pub fn read(
        &self,
        machine: &Machine,
        intake: &Intake,
    ) -> Result<impl Iterator<Item = Result<Measurement>> + use<'_>> {
        let intake =
            Intake::new(Options { machine: machine.file.clone(), ..intake.options().clone() })?;
        Ok(self.entries.iter().map(move |entry| Ok(intake.read(entry, Wanted::All)?.0)))
    }

    /// Their profiles. They may lie far from the machine's file.
    pub fn on(
        &self,
        machine: &Machine,
        intake: &Intake,
        settings: &Settings,
    ) -> Result<Arc<[Profile]>> {
        if self.entries.is_empty() {
            return Ok(Arc::default());
        }
        // The lock is not held while they are diagnosed, since a thread that waits takes up other files.
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, profiles)) = known().iter().find(|(other, _)| other == machine) {
            return Ok(profiles.clone());
        }
        let each = self.read(machine, intake)?.map(|good| profile_of(&good?, machine, settings));
        let profiles: Arc<[Profile]> = each.collect::<Result<_>>()?;
        known().push((machine.clone(), profiles.clone()));
        Ok(profiles)
    }
}

/// The profile of a reference. Logs a warning if it is in no good condition itself.
pub fn profile_of(
    reference: &Measurement,
    machine: &Machine,
    settings: &Settings,
) -> Result<Profile> {
    let found = drivetrain::diagnose(reference, machine, settings);
    let found = found.map_err(|error| Error::undiagnosed(&reference.name, &error))?;
    if found.urgency > Some(Urgency::None) {
        let (name, fault) = (&reference.name, found.verdict);
        tracing::warn!(
            "{name}: the reference has a fault itself ({fault}), so a rise over it understates"
        );
    }
    Ok(found.profile)
}
