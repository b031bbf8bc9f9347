//! Follows the recordings of one measuring point, in a folder or a manifest.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use machine::Machine;
use measurement::Measurement;
use rayon::prelude::*;
use recordings::dataset::Entry;
use recordings::{Intake, Wanted};
use sha2::{Digest, Sha256};

use crate::arrival::{self, Arrival};
use crate::error::{Error, Result};
use crate::follower::{Follower, Receipt};
use crate::inbox::{Inbox, Novelty, Wait};
use crate::origin::Origin;
use crate::record::Record;
use crate::revision::{self, Revision};
use crate::spectra::Spectra;
use crate::state::State;
use crate::store::Store;

/// Files are measured this many at a time, which keeps the cores of a workstation busy.
const BATCH: usize = 32;
/// Fewer are if they would pass this size, which bounds the memory.
const BATCH_BYTES: u64 = 16 << 20;

/// What a look at the folder found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Polled {
    /// Files that were judged or skipped.
    pub taken: usize,
    /// Files that may still be being written, or that wait behind such a one.
    pub waiting: usize,
}

/// The recordings of one point, in the order of their times.
pub struct Folder {
    source: PathBuf,
    /// What records' names are relative to.
    root: PathBuf,
    intake: Intake,
    origin: Origin,
    follower: Follower,
    inbox: Inbox,
    machine: Arc<Machine>,
    /// The digest of the machine that the state's readings were judged by.
    judged_by: Option<String>,
    /// The files that a look found ready, and that are not judged yet.
    queue: VecDeque<Arrival>,
    will_return: bool,
}

impl Folder {
    /// Starts from nothing. No recording is read until [`poll`](Self::poll). See [`Monitor::new`](crate::Monitor::new)
    /// for the `baseline`.
    pub fn new(source: &Path, baseline: impl Into<Option<usize>>, intake: &Intake) -> Result<Self> {
        let real = source.canonicalize();
        let real =
            real.map_err(|e| Error::input(source.display(), format!("{e}; check the path")))?;
        let (machine, baseline) = (intake.machine(&Entry::of(source))?, baseline.into());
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
            machine,
            judged_by: None,
            queue: VecDeque::new(),
            will_return: false,
        })
    }

    /// Goes on from a state file, or starts it. Call it before the first [`poll`](Self::poll).
    pub fn with_state(mut self, path: &Path) -> Result<Self> {
        self.resume(path)?;
        self.accept().map(|()| self)
    }

    /// Likewise with the state that `states` has for this folder and these settings.
    pub(crate) fn with_state_under(mut self, states: &Path) -> Result<Self> {
        let path = states.join(self.state_name());
        self.resume(&path)?;
        let novelties = self.novelties()?;
        let changed = novelties.iter().filter(|&&novelty| novelty == Novelty::Changed).count();
        if changed > 1 && !novelties.contains(&Novelty::Same) {
            let message = format!(
                "every recording of {} has changed since this state was kept; remove it to start \
                 again, or name it as the state to go on from it",
                self.source.display()
            );
            return Err(Error::state(&path, message));
        }
        self.accept().map(|()| self)
    }

    fn resume(&mut self, path: &Path) -> Result<()> {
        let store = self.follower.resume(path, &self.origin)?;
        self.inbox.recall(store.stamps()?);
        self.judged_by = store.machine()?;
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
        Ok(())
    }

    fn accept(&mut self) -> Result<()> {
        self.follower.store.as_mut().map_or(Ok(()), Store::accept)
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

    /// Its machine, as of the last look.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// How its files are read.
    pub fn intake(&self) -> &Intake {
        &self.intake
    }

    /// What was recorded for some of its records: from the state's spectra, or else from the files.
    /// Those that neither has are left out.
    pub fn recall<'a>(&self, records: &[&'a Record]) -> Result<Vec<(&'a Record, Measurement)>> {
        let stored = self.follower.spectra(&Vec::from_iter(records.iter().map(|r| r.sequence)))?;
        let is_stored = stored.iter().all(Option::is_some);
        let listed = (!is_stored).then(|| Arrival::list(&self.source, &self.root, None).ok());
        let (files, intake) = (listed.flatten().unwrap_or_default(), &self.intake);
        let recall = |(&record, spectra): (&&'a Record, Option<Spectra>)| {
            let read = || {
                let file = files.iter().find(|file| file.name.to_string_lossy() == record.name)?;
                Some(intake.read(&file.entry, Wanted::All).ok()?.0)
            };
            let measurement = spectra.and_then(|spectra| spectra.measurement()).or_else(read)?;
            let is_empty = measurement.channels.is_empty();
            (!is_empty).then(|| (record, Measurement { name: record.name.clone(), ..measurement }))
        };
        Ok(records.par_iter().zip(stored).filter_map(recall).collect())
    }

    /// Judges the files that are new and ready, and hands over their verdicts. A file that cannot be
    /// read is skipped. With a state, a file that comes late takes its place in the history, and an
    /// edited machine file has the history judged again.
    pub fn poll<E: From<Error>>(
        &mut self,
        wait: Wait,
        mut deliver: impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<Polled, E> {
        let mut steps = || {
            let polled = self.look(wait)?;
            loop {
                self.judge_batch()?;
                self.deliver(Receipt::Each, &mut deliver)?;
                if self.is_done() {
                    return Ok(polled);
                }
            }
        };
        steps().inspect_err(|_| self.abandon())
    }

    /// Queues the files that are new and ready, or judges them with the history if that must be revised.
    pub(crate) fn look(&mut self, wait: Wait) -> Result<Polled> {
        let all = self.list()?;
        let machine = self.intake.machine(&Entry::of(&self.source))?;
        // An empty mount point has lost the machine file with everything else.
        if machine.file.is_some() || !all.is_empty() {
            self.machine = machine;
        }
        let digest = revision::digest(&self.machine);
        let is_edited =
            |folder: &Self| folder.judged_by.as_ref().is_some_and(|before| *before != digest);
        let mut new = self.new_among(&all);
        let is_resting = self.follower.store.is_none();
        if let Some(state) = self.follower.state_file().filter(|_| is_resting).map(Path::to_owned)
            && (!new.is_empty() || is_edited(self))
        {
            self.resume(&state)?;
            self.accept()?;
            new = self.new_among(&all);
        }
        let looks: Vec<_> = new.iter().map(|arrival| (arrival.key(), arrival.outside)).collect();
        let (ready, found) = (self.inbox.ready(&looks, wait), new.len());
        new.truncate(ready);
        if self.follower.monitor().count() == 0 {
            arrival::try_settings(&new, &self.intake)?;
        }
        if !new.is_empty() {
            arrival::put_in_order(&mut new, self.inbox.names(), &self.intake, &self.source)?;
        }
        self.will_return = wait != Wait::No || self.follower.state_file().is_some();
        self.queue = new.into();
        let revision =
            Revision { source: &self.source, root: &self.root, intake: &self.intake, listed: &all };
        let is_edited = is_edited(self);
        revision.make(&mut self.follower, &mut self.inbox, &mut self.queue, is_edited)?;
        if let Some(store) =
            self.follower.store.as_mut().filter(|_| self.judged_by.as_ref() != Some(&digest))
        {
            store.set_machine(&digest)?;
            self.judged_by = Some(digest);
        }
        Ok(Polled { taken: ready, waiting: found - ready })
    }

    /// Judges the next few files of the queue.
    pub(crate) fn judge_batch(&mut self) -> Result<()> {
        let len = self.queue.front().map_or(1, |first| first.outside.len.max(1));
        let count = ((BATCH_BYTES / len).clamp(1, BATCH as u64) as usize).min(self.queue.len());
        let batch: Vec<Arrival> = self.queue.drain(..count).collect();
        let measured =
            batch.par_iter().map(|file| file.measure(&self.intake, &self.source, self.will_return));
        for measured in measured.collect::<Vec<_>>() {
            let (measured, stamp) = measured?;
            let state = self.follower.take(measured, Some(&stamp), false)?;
            self.inbox.remember(stamp, state == State::Skipped);
        }
        Ok(())
    }

    pub(crate) fn deliver<E: From<Error>>(
        &mut self,
        receipt: Receipt,
        deliver: &mut impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<(), E> {
        self.follower.deliver(receipt, deliver)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.queue.is_empty()
    }

    pub(crate) fn rest(&mut self) {
        self.follower.rest();
    }

    /// After a failure, the next look starts again from what the state holds.
    pub(crate) fn abandon(&mut self) {
        self.queue.clear();
        if self.follower.state_file().is_some() {
            self.follower.rest();
            self.judged_by = Some(String::new());
        }
    }

    fn list(&self) -> Result<Vec<Arrival>> {
        Arrival::list(&self.source, &self.root, self.follower.state_file())
    }

    fn new_among(&mut self, files: &[Arrival]) -> Vec<Arrival> {
        let is_new = |file: &&Arrival| {
            self.inbox.novelty(file.key(), &file.entry.path, file.outside) != Novelty::Same
        };
        files.iter().filter(is_new).cloned().collect()
    }

    fn novelties(&mut self) -> Result<Vec<Novelty>> {
        let files = self.list()?;
        Ok(files.iter().map(|a| self.inbox.novelty(a.key(), &a.entry.path, a.outside)).collect())
    }
}
