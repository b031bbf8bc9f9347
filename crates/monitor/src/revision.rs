//! Judges a point's history again: from where a late reading belongs, or from its start once the
//! machine file has been edited.

use std::collections::VecDeque;
use std::path::Path;

use machine::Machine;
use measurement::Measurement;
use measurement::Time;
use recordings::Intake;
use recordings::dataset::Entry;
use sha2::{Digest, Sha256};

use crate::arrival::Arrival;
use crate::error::Result;
use crate::follower::Follower;
use crate::inbox::{self, Inbox};
use crate::measured::Measured;
use crate::state::State;
use crate::store::Stored;

/// Tells descriptions of a machine apart, by all that a verdict can depend on.
pub(crate) fn digest(machine: &Machine) -> String {
    let judged = Machine {
        name: None,
        file: None,
        acknowledged: Vec::new(),
        out_of_service: false,
        ..machine.clone()
    };
    hex::encode(Sha256::digest(format!("{judged:?}")))
}

pub(crate) struct Revision<'a> {
    pub source: &'a Path,
    pub root: &'a Path,
    pub intake: &'a Intake,
    /// The files that are there now.
    pub listed: &'a [Arrival],
}

impl Revision<'_> {
    /// Judges the stored readings that need it again, with the `new` files that belong among them.
    pub fn make(
        &self,
        follower: &mut Follower,
        inbox: &mut Inbox,
        new: &mut VecDeque<Arrival>,
        is_edited: bool,
    ) -> Result<()> {
        let first = new.iter().find_map(|file| file.place);
        let last =
            follower.history().records().iter().rev().find_map(|record| record.time).map(Time::day);
        let is_late = first.zip(last).is_some_and(|(first, last)| first < last);
        let Some(store) = follower.store.as_ref().filter(|_| is_late || is_edited) else {
            return Ok(());
        };
        let is_later = |time: &Option<_>| time.map(Time::day) > first;
        let kept =
            if is_edited { 0 } else { store.times()?.iter().position(is_later).unwrap_or(0) };
        let later = follower.rewind(kept)?;
        let (mut undated, dated): (VecDeque<_>, VecDeque<_>) =
            new.drain(..).partition(|file| file.place.is_none());
        *new = dated;
        for &id in &later {
            let stored = follower.store.as_mut().expect("it has just been rewound").take(id)?;
            while let Some(file) =
                new.pop_front_if(|file| file.place < stored.record.time.map(Time::day))
            {
                let (measured, stamp) = file.measure(self.intake, self.source, true)?;
                let state = follower.take(measured, Some(&stamp), false)?;
                inbox.remember(stamp, state == State::Skipped);
            }
            match self.measure_again(&stored)? {
                Some(measured) => {
                    _ = follower.take(measured, stored.stamp.as_ref(), stored.is_delivered)?
                }
                None => follower.keep(stored)?,
            }
        }
        new.append(&mut undated);
        if !later.is_empty() {
            let why = if is_edited {
                "the machine's description has changed"
            } else {
                "a reading has come late"
            };
            tracing::warn!(
                "{}: {why}, so {} earlier readings were judged again",
                self.source.display(),
                later.len()
            );
        }
        Ok(())
    }

    /// From its file if that is still the same, and else from its spectra. One from a state of version
    /// 1 has no spectra, and keeps its verdict.
    fn measure_again(
        &self,
        Stored { record, stamp, spectra, .. }: &Stored,
    ) -> Result<Option<Measured>> {
        let listed = stamp
            .as_ref()
            .and_then(|stamp| self.listed.iter().find(|file| file.key() == stamp.name));
        let entry = listed
            .map_or_else(|| Entry::of(self.root.join(&record.name)), |file| file.entry.clone());
        let entry = Entry { time: record.time, ..entry };
        let is_same = stamp.as_ref().is_some_and(|then| {
            then.digest.is_some()
                && then.digest == inbox::digest(&entry.path, then.outside.len)
                && listed.is_some_and(|now| now.outside.len == then.outside.len)
        });
        if is_same && (spectra.is_some() || record.unreadable) {
            let (measured, _) =
                Arrival::new(entry.clone(), self.root).measure(self.intake, self.source, false)?;
            // Spectra are never given up for a file that can no longer be read.
            if spectra.is_none() || measured.spectra.is_some() {
                return Ok(Some(measured));
            }
        }
        let Some(spectra) = spectra else { return Ok(None) };
        let name = record.name.clone();
        let (measured, spectra) = match spectra.reread(&entry, self.intake) {
            Ok((measurement, machine, revised)) => {
                (Measured::new(Measurement { name, ..measurement }, &machine), revised)
            }
            Err(why) => {
                (Measured { time: record.time, ..Measured::missing(name, why) }, spectra.clone())
            }
        };
        // The bins stay as they are, since packing them again would round them again.
        Ok(Some(Measured {
            spectra: Some(spectra.into()),
            problems: record.problems.clone(),
            ..measured
        }))
    }
}
