//! Labelled signals, in memory or on disk.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dsp::Condition;
use indexmap::IndexSet;
use rayon::prelude::*;

use crate::progress::advance;
use crate::{Error, Framing, Hints, Part, Progress, Result, Signal, UNKNOWN};

/// Files are kept in memory up to this many samples (256 MiB) in all; the rest are read again.
const MOST_KEPT: usize = 1 << 25;

/// Signals with their labels.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    path: Option<PathBuf>,
    labels: IndexSet<String>,
    groups: IndexSet<String>,
    members: Vec<Member>,
}

/// One signal of a [`Dataset`].
#[derive(Clone, Debug)]
pub struct Member {
    /// Its label's place in [`Dataset::labels`].
    pub class: usize,
    /// Members with the same number stay on one side of a split.
    pub group: usize,
    /// Its length.
    pub samples: usize,
    dead: bool,
    /// Without its samples if they are to be read again.
    signal: Signal,
    file: Option<(PathBuf, Hints)>,
}

impl Member {
    fn new(signal: Signal) -> Self {
        let dead = dsp::condition(&signal.samples) == Condition::Dead;
        let samples = signal.samples.len();
        Self {
            class: 0,
            group: 0,
            samples,
            dead,
            signal: Signal { speed: None, ..signal },
            file: None,
        }
    }

    /// Its path, or the name it was given.
    pub fn name(&self) -> &str {
        &self.signal.name
    }

    /// Everything about the signal but its samples.
    pub(crate) fn facts(&self) -> &Signal {
        &self.signal
    }

    /// The signal, from its file if it was too much to keep.
    pub fn signal(&self) -> Result<Cow<'_, Signal>> {
        let Some((path, hints)) = &self.file else { return Ok(Cow::Borrowed(&self.signal)) };
        let choice = hints.channel.as_deref();
        let choices = [choice].into_iter().chain(hints.tach.as_deref().map(Some));
        let channels = recordings::read_channels(path, &choices.collect::<Vec<_>>())?;
        match channels.into_iter().next() {
            Some(channel) if channel.samples.len() == self.samples => {
                Ok(Cow::Owned(Signal { samples: channel.samples, ..self.signal.clone() }))
            }
            _ => Err(self.signal.error("the file changed while it was in use; run again")),
        }
    }
}

impl Dataset {
    /// Reads a folder with a subfolder for each label, or a manifest, whose columns override `hints`.
    pub fn open(path: &Path, hints: &Hints, progress: &dyn Progress) -> Result<Self> {
        let entries = recordings::dataset::list(path)?;
        progress.start("Reading", entries.len());
        let seen = AtomicUsize::new(0);
        let read = |entry| {
            let hints = hints.for_entry(entry)?;
            let mut member = Member::new(hints.read(&entry.path)?);
            if seen.fetch_add(member.samples, Relaxed) + member.samples > MOST_KEPT {
                member.signal.samples = Vec::new();
                member.file = Some((entry.path.clone(), hints));
            }
            advance(progress, 1).map(|()| member)
        };
        // Gathered before they are checked, so that the error is that of the first bad file.
        let members: Vec<Result<Member>> = entries.par_iter().map(read).collect();
        let mut dataset = Self { path: Some(path.to_owned()), ..Self::default() };
        for (member, entry) in members.into_iter().zip(&entries) {
            dataset.add(member?, &entry.label, entry.group.as_deref());
        }
        Ok(dataset)
    }

    /// Adds a signal and returns its index. Without a group, its name is its group.
    pub fn push(&mut self, signal: Signal, label: &str, group: Option<&str>) -> usize {
        self.add(Member::new(signal), label, group);
        self.members.len() - 1
    }

    fn add(&mut self, member: Member, label: &str, group: Option<&str>) {
        let class = self.labels.insert_full(label.to_owned()).0;
        let group = self.groups.insert_full(group.unwrap_or(member.name()).to_owned()).0;
        self.members.push(Member { class, group, ..member });
    }

    /// The labels, in the order in which they first occur.
    pub fn labels(&self) -> Vec<String> {
        self.labels.iter().cloned().collect()
    }

    /// The signals.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Every member, whole.
    pub fn parts(&self, framing: &Framing) -> Vec<Part> {
        let whole = |(index, member): (usize, &Member)| Part {
            member: index,
            segments: 0..framing.count(member.samples, member.signal.rate),
            class: member.class,
            group: member.group,
        };
        self.members.iter().enumerate().map(whole).collect()
    }

    /// Checks that a classifier could learn from it.
    pub(crate) fn check_teaches(&self) -> Result<()> {
        if let Some(dead) = self.members.iter().find(|member| member.dead) {
            let message = "the channel is dead (constant); choose another, or leave the file out";
            return Err(dead.signal.error(message));
        }
        let most = classify::MAX_CLASSES;
        Err(self.error(match self.labels.len() {
            0 | 1 => format!(
                "has a single class, `{}`; add recordings with a second label",
                self.labels.first().map_or("", String::as_str)
            ),
            count if count > most => format!("has {count} labels; merge them to {most} or fewer"),
            _ if self.labels.contains(UNKNOWN) => format!(
                "has the label `{UNKNOWN}`, which is the verdict on unfamiliar recordings; \
                 rename it, or leave those recordings out"
            ),
            _ => return Ok(()),
        }))
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::input(self.path.as_deref().unwrap_or("the data set".as_ref()).display(), message)
    }
}
