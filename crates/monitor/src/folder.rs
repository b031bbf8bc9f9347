//! Follows the recordings of one machine in a folder or a manifest.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use measurement::Measurement;
use rayon::prelude::*;
use recordings::dataset::{self, Entry};
use recordings::{ErrorKind, Intake, Wanted};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::follower::Follower;
use crate::inbox::{self, Inbox, Novelty, Outside, Stamp, Wait};
use crate::measured::{Measured, refusal};
use crate::origin::Origin;
use crate::record::Record;
use crate::store::Store;
use crate::trend::State;

/// A folder's own table of speeds, rates and bearings.
const MANIFEST: &str = "manifest.csv";
/// Files are measured this many at a time, which keeps the cores of a workstation busy.
const BATCH: usize = 32;
/// Fewer are if they would pass this size, which bounds the memory.
const BATCH_BYTES: u64 = 16 << 20;
/// If none of this many first files can be read with the settings given, the settings are at fault.
pub(crate) const TRIAL_FILES: usize = 5;

/// What a look at the folder found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Polled {
    /// Files that were judged or skipped.
    pub taken: usize,
    /// Files that may still be being written, or that wait behind such a one.
    pub waiting: usize,
}

/// The recordings of one machine: the files of a folder in natural order, or those of a manifest.
pub struct Folder {
    source: PathBuf,
    /// What records' names are relative to.
    root: PathBuf,
    intake: Intake,
    origin: Origin,
    follower: Follower,
    inbox: Inbox,
}

struct Arrival {
    entry: Entry,
    /// Relative to the root.
    name: PathBuf,
    outside: Outside,
}

impl Arrival {
    fn key(&self) -> &[u8] {
        self.name.as_os_str().as_encoded_bytes()
    }

    /// Fails only on a faulty machine file. Once that is mended, the recording must still be new.
    fn measure(&self, intake: &Intake, will_return: bool) -> Result<(Measured, Stamp)> {
        let (path, name) = (&self.entry.path, self.name.display().to_string());
        let digest = will_return.then(|| inbox::digest(path, self.outside.len)).flatten();
        let measured = match intake.read(&self.entry, Wanted::One) {
            Ok((measurement, machine)) => {
                Measured::new(Measurement { name, ..measurement }, &machine)
            }
            Err(error) => {
                intake.machine(&Entry::of(path))?;
                Measured { time: self.entry.time, ..Measured::missing(name, error) }
            }
        };
        Ok((measured, Stamp { name: self.key().into(), outside: self.outside, digest }))
    }
}

impl Folder {
    /// Starts from nothing. No recording is read until [`poll`](Self::poll).
    pub fn new(source: &Path, baseline: usize, intake: &Intake) -> Result<Self> {
        let real = source.canonicalize();
        let real =
            real.map_err(|e| Error::input(source.display(), format!("{e}; check the path")))?;
        let machine = intake.machine(&Entry::of(source))?;
        Ok(Self {
            source: source.into(),
            root: if real.is_dir() { source } else { source.parent().unwrap_or(source) }.into(),
            intake: intake.clone(),
            origin: Origin::new(
                real.display().to_string(),
                baseline,
                intake.options(),
                &machine,
                None,
            ),
            follower: Follower::new(baseline)?,
            inbox: Inbox::default(),
        })
    }

    /// Goes on from a state file, or starts it. Call it before the first [`poll`](Self::poll).
    pub fn with_state(self, path: &Path) -> Result<Self> {
        self.resumed(path)?.accepted()
    }

    /// Likewise with the state that `states` has for this folder and these settings.
    pub(crate) fn with_state_under(self, states: &Path) -> Result<Self> {
        let path = states.join(self.state_name());
        let mut folder = self.resumed(&path)?;
        let novelties = folder.novelties()?;
        let changed = novelties.iter().filter(|&&novelty| novelty == Novelty::Changed).count();
        if changed > 1 && !novelties.contains(&Novelty::Same) {
            let message = format!(
                "every recording of {} has changed since this state was kept; remove it to start \
                 again, or name it as the state to go on from it",
                folder.source.display()
            );
            return Err(Error::state(&path, message));
        }
        folder.accepted()
    }

    fn resumed(mut self, path: &Path) -> Result<Self> {
        let store = self.follower.resume(path, &self.origin)?;
        store.stamps(|stamp, skipped| self.inbox.remember(stamp, skipped))?;
        let source = store.origin.source.clone();
        // A folder may move, but another machine must not be judged by this baseline.
        if source != self.origin.source && !self.novelties()?.contains(&Novelty::Same) {
            let message = format!(
                "the state is that of {source}, and none of its recordings is in {}; give each \
                 machine a state of its own",
                self.source.display()
            );
            return Err(Error::state(path, message));
        }
        Ok(self)
    }

    fn accepted(mut self) -> Result<Self> {
        self.follower.store.as_mut().map_or(Ok(()), Store::accept).map(|()| self)
    }

    /// A name for a state file that no other folder, and no other choice of settings, shares. What
    /// is hashed must never change, or the states that users have are no longer found.
    fn state_name(&self) -> String {
        // A folder that was removed and made again is another.
        let created = self.root.metadata().and_then(|metadata| metadata.created()).ok();
        let created = created.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let mut hasher = Sha256::new_with_prefix(&self.origin.source);
        hasher.update(created.unwrap_or_default().as_nanos().to_le_bytes());
        hasher.update(self.intake.options().rpm.unwrap_or(0.0).to_le_bytes());
        for (name, value) in &self.origin.settings {
            hasher.update(format!("--{name} {value}"));
        }
        format!("{:.24}.vibdx", hex::encode(hasher.finalize()))
    }

    /// The folder that records' names are relative to.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The monitor and its history.
    pub fn follower(&self) -> &Follower {
        &self.follower
    }

    /// Judges the files that are new and ready, and hands over each verdict as it is reached. A file
    /// that cannot be read is skipped.
    pub fn poll<E: From<Error>>(
        &mut self,
        wait: Wait,
        mut deliver: impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<Polled, E> {
        let mut new = self.list()?;
        new.retain(|a| self.inbox.novelty(a.key(), &a.entry.path, a.outside) != Novelty::Same);
        let looks: Vec<_> = new.iter().map(|arrival| (arrival.key(), arrival.outside)).collect();
        let mut ready = &new[..self.inbox.ready(&looks, wait)];
        let polled = Polled { taken: ready.len(), waiting: new.len() - ready.len() };
        if self.follower.monitor().count() == 0 {
            self.try_settings(ready)?;
        }
        let will_return = wait != Wait::No || self.follower.state_file().is_some();
        while let Some(first) = ready.first() {
            let count = (BATCH_BYTES / first.outside.len.max(1)).clamp(1, BATCH as u64) as usize;
            let (batch, rest) = ready.split_at(count.min(ready.len()));
            let measured =
                batch.par_iter().map(|arrival| arrival.measure(&self.intake, will_return));
            for measured in measured.collect::<Vec<_>>() {
                let (measured, stamp) = measured?;
                let state = self.follower.observe(measured, Some(&stamp), &mut deliver)?;
                self.inbox.remember(stamp, state == State::Skipped);
            }
            ready = rest;
        }
        Ok(polled)
    }

    fn list(&self) -> Result<Vec<Arrival>> {
        let mut entries = dataset::list_unlabelled(&self.source)?;
        let manifest = self.source.join(MANIFEST);
        if manifest.is_file() {
            let rows = dataset::list_unlabelled(manifest)?.into_iter();
            let mut rows: HashMap<_, _> = rows.map(|row| (row.path.clone(), row)).collect();
            for entry in &mut entries {
                *entry = rows.remove(&entry.path).unwrap_or_else(|| std::mem::take(entry));
            }
        }
        entries.retain(|entry| !Store::is_part(self.follower.store.as_ref(), &entry.path));
        let arrival = |entry: Entry| Arrival {
            name: entry.path.strip_prefix(&self.root).unwrap_or(&entry.path).into(),
            outside: Outside::of(&entry.path),
            entry,
        };
        Ok(entries.into_iter().map(arrival).collect())
    }

    fn novelties(&mut self) -> Result<Vec<Novelty>> {
        let files = self.list()?;
        Ok(files.iter().map(|a| self.inbox.novelty(a.key(), &a.entry.path, a.outside)).collect())
    }

    /// Fails if a channel or a rate must be chosen, rather than skipping every file for it.
    fn try_settings(&self, files: &[Arrival]) -> Result<()> {
        let mut blamed = None;
        for arrival in files.iter().take(TRIAL_FILES) {
            let error = match self.intake.read(&arrival.entry, Wanted::One) {
                Ok((Measurement { name, channels, .. }, _)) => {
                    let Some(why) = refusal(&channels[0].name, channels[0].other_quantity) else {
                        return Ok(());
                    };
                    Error::mended_by("channel", name, why)
                }
                Err(error) if matches!(error.kind, ErrorKind::Channel | ErrorKind::Description) => {
                    error.into()
                }
                Err(_) => continue,
            };
            blamed = blamed.or(Some(error));
        }
        blamed.map_or(Ok(()), Err)
    }
}
