//! A monitor with its history and its state file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::history::History;
use crate::inbox::Stamp;
use crate::judge::Monitor;
use crate::measured::Measured;
use crate::origin::Origin;
use crate::record::Record;
use crate::spectra::Spectra;
use crate::state::State;
use crate::store::{Selection, Store, Stored};

/// A stream's state file is thinned whenever it has gained this many readings, about 20 MB.
const THIN_EVERY: u64 = 1 << 14;

/// A [`Monitor`] that keeps a [`History`], and a state file if it is given one.
pub struct Follower {
    monitor: Monitor,
    /// With a state, this holds only what the monitor needs, and what has come since.
    history: History,
    state: Option<(PathBuf, Origin)>,
    /// Open unless it rests.
    pub(crate) store: Option<Store>,
    has_exemplars: bool,
    /// The verdicts that wait to be delivered, if no store holds them.
    outbox: Vec<Record>,
}

/// When a state learns that verdicts have been delivered. A kill before that gives them again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Receipt {
    /// After each, for a receiver that must not get many twice.
    Each,
    /// After each batch, which spares the disk.
    Batch,
}

/// What keeps a machine's state from being up to date.
#[derive(Debug, Clone, Copy)]
pub enum Caveat<'a> {
    /// It cannot be followed.
    Failed(&'a Error),
    /// Its latest recording was skipped, for this reason.
    Skipped(&'a str),
    /// Its baseline needs this many more recordings.
    Learning(usize),
}

impl fmt::Display for Caveat<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Failed(error) => error.fmt(f),
            Self::Skipped(reason) => write!(f, "The latest recording was skipped: {reason}."),
            Self::Learning(count) => {
                write!(f, "The baseline needs {count} more recording{}.", plural(count))
            }
        }
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl Follower {
    pub(crate) fn new(baseline: Option<usize>) -> Result<Self> {
        let (monitor, history) = (Monitor::new(baseline)?, History::default());
        Ok(Self {
            monitor,
            history,
            state: None,
            store: None,
            has_exemplars: true,
            outbox: Vec::new(),
        })
    }

    /// Goes on from a state file, or starts it. The file stays as it is until the store is accepted.
    pub(crate) fn resume(&mut self, path: &Path, origin: &Origin) -> Result<&mut Store> {
        self.store = None;
        let store = Store::open(path, origin)?;
        if let Some(difference) = store.origin.difference(origin) {
            let remedy = "use the same settings, or name a new state to start again";
            return Err(Error::state(
                path,
                format!("the state was started {difference}; {remedy}"),
            ));
        }
        self.restore(&store)?;
        self.state = Some((path.into(), origin.clone()));
        Ok(self.store.insert(store))
    }

    fn restore(&mut self, store: &Store) -> Result<()> {
        let (mut monitor, mut history) = (Monitor::new(self.monitor.size)?, History::default());
        for id in store.ids(Selection::Needed)? {
            let record = store.record(id)?;
            monitor.restore(&record);
            history.push(&record);
        }
        (self.monitor, self.history, self.has_exemplars) = (monitor, history, false);
        Ok(())
    }

    /// Closes the state, undoing what was not committed, and frees what only judging needs. A plant
    /// has more points than a process may have open files.
    pub(crate) fn rest(&mut self) {
        self.store = None;
        self.monitor.shed();
    }

    /// Judges a recording. Its verdict waits to be [delivered](Self::deliver), unless it has been before.
    pub(crate) fn take(
        &mut self,
        measured: Measured,
        stamp: Option<&Stamp>,
        was_delivered: bool,
    ) -> Result<State> {
        if let Some(store) = self.store.as_ref().filter(|_| !self.has_exemplars) {
            for id in store.ids(Selection::Exemplars)? {
                store
                    .spectra(id)?
                    .into_iter()
                    .for_each(|spectra| self.monitor.recall(spectra.into()));
            }
            self.has_exemplars = true;
        }
        let spectra = measured.spectra.clone();
        let record = self.monitor.observe_measured(measured);
        self.history.push(&record);
        let state = record.state;
        // A stream's windows come by the thousand, and are never judged again.
        let kept = spectra.as_deref().filter(|_| stamp.is_some() || record.learnt);
        match &mut self.store {
            Some(store) => store.add(&record, stamp, kept, was_delivered)?,
            None => self.outbox.push(record),
        }
        Ok(state)
    }

    /// Goes back to when it had seen so many readings, and returns the ids of the later ones.
    pub(crate) fn rewind(&mut self, kept: usize) -> Result<Vec<i64>> {
        let Some(mut store) = self.store.take() else { return Ok(Vec::new()) };
        let later = store.set_aside(kept)?;
        self.restore(&store)?;
        self.store = Some(store);
        Ok(later)
    }

    /// Puts a reading that cannot be judged again back in the history, with the verdict that it has.
    pub(crate) fn keep(
        &mut self,
        Stored { mut record, stamp, is_delivered, .. }: Stored,
    ) -> Result<()> {
        let skipped = self.history.last.as_ref().map_or(0, |last| last.skipped);
        (record.sequence, record.skipped) =
            (self.monitor.count() + 1, skipped + u64::from(record.state == State::Skipped));
        self.monitor.restore(&record);
        self.history.push(&record);
        self.store
            .as_mut()
            .map_or(Ok(()), |store| store.add(&record, stamp.as_ref(), None, is_delivered))
    }

    /// Hands over the verdicts that wait, and commits. One counts as delivered only once `deliver`
    /// has it, so none is lost.
    pub(crate) fn deliver<E: From<Error>>(
        &mut self,
        receipt: Receipt,
        deliver: &mut impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(store) = &mut self.store else {
            return self.outbox.drain(..).try_for_each(|record| deliver(&record));
        };
        for id in store.ids(Selection::Undelivered)? {
            deliver(&store.record(id)?)?;
            store.mark_delivered(id)?;
            if receipt == Receipt::Each {
                store.commit()?;
            }
        }
        Ok(store.commit()?)
    }

    /// Thins a stream's state, if it is time to.
    pub(crate) fn thin(&mut self) -> Result<()> {
        let is_due = self.monitor.count().is_multiple_of(THIN_EVERY);
        self.store.as_mut().filter(|_| is_due).map_or(Ok(()), Store::thin)
    }

    /// Reads the state, which is opened for the while if it rests.
    fn read<T, E: From<Error>>(
        &self,
        read: impl FnOnce(&Store) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        match (&self.store, &self.state) {
            (Some(store), _) => read(store).map(Some),
            (_, Some((path, origin))) => read(&Store::open(path, origin)?).map(Some),
            _ => Ok(None),
        }
    }

    /// Hands over the records in the state file.
    pub fn replay<E: From<Error>>(
        &self,
        mut deliver: impl FnMut(&Record) -> Result<(), E>,
    ) -> Result<(), E> {
        let each = |store: &Store| {
            store
                .ids(Selection::Delivered)?
                .into_iter()
                .try_for_each(|id| deliver(&store.record(id)?))
        };
        self.read(each).map(drop)
    }

    /// The monitor.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Its first warning and alarm and its latest records, of this run and earlier ones.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The same with an even share of all its records, for a figure.
    pub fn whole_history(&self) -> Result<History> {
        let stored = self.read(|store| {
            let mut history = History::default();
            store
                .ids(Selection::Thinned)?
                .into_iter()
                .try_for_each(|id| store.record(id).map(|record| history.push(&record)))?;
            Ok::<_, Error>(history)
        })?;
        Ok(stored.unwrap_or_else(|| self.history.clone()))
    }

    /// The spectra that the state holds of the readings with these sequence numbers.
    pub(crate) fn spectra(&self, sequences: &[u64]) -> Result<Vec<Option<Spectra>>> {
        let stored = self
            .read(|store| sequences.iter().map(|&sequence| store.spectra_at(sequence)).collect())?;
        Ok(stored.unwrap_or_else(|| vec![None; sequences.len()]))
    }

    /// The state file.
    pub fn state_file(&self) -> Option<&Path> {
        self.state.as_ref().map(|(path, _)| path.as_path())
    }

    /// What keeps the state from being up to date, the most pressing first.
    pub fn caveats(&self) -> impl Iterator<Item = Caveat<'_>> {
        let skipped = self.history.last.as_ref().filter(|last| last.state == State::Skipped);
        let skipped = skipped.and_then(|last| last.reason.as_deref()).map(Caveat::Skipped);
        let missing = self.monitor.still_to_learn();
        skipped.into_iter().chain((missing > 0).then_some(Caveat::Learning(missing)))
    }

    /// Fails if the recordings of `name` were too few for the baseline that was asked for, and no
    /// state lets a later run complete it.
    pub fn ensure_baseline(&self, name: impl fmt::Display) -> Result<()> {
        let found =
            self.history.last.as_ref().map_or(0, |last| last.sequence - last.skipped) as usize;
        match self.monitor.size {
            Some(wanted) if found < wanted && self.state.is_none() => {
                let s = plural(found);
                let message = format!(
                    "has {found} usable recording{s}, too few for a baseline of {wanted}; lower it"
                );
                Err(Error::mended_by("baseline", name, message))
            }
            _ => Ok(()),
        }
    }
}
