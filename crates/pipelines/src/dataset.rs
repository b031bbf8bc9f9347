//! Labelled measurements, in memory or on disk.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use machine::Machine;
use measurement::{Measurement, Problem, Speed};
use rayon::prelude::*;
use recordings::dataset::Entry;
use recordings::{Intake, Wanted};
use tracing::subscriber::{NoSubscriber, with_default};

use crate::input::{Facts, Input, checked};
use crate::opinion::Opinion;
use crate::progress::advance;
use crate::{Error, Framing, Part, Progress, Result, UNKNOWN};

/// Files are kept in memory up to this many values in all, which is 256 MiB and so leaves a small
/// computer room for the features. The rest are read again.
const MOST_KEPT: usize = 1 << 25;

/// Measurements of one channel each, with their machines and labels. Each is
/// [checked](measurement::Channel::checked) as it is added, with a warning for each problem.
#[derive(Clone, Debug, Default)]
pub struct Dataset {
    path: Option<PathBuf>,
    labels: IndexSet<String>,
    groups: IndexSet<String>,
    members: Vec<Member>,
    pub(crate) common_rate: Option<f64>,
    is_unchecked: bool,
}

/// One measurement of a [`Dataset`].
#[derive(Clone, Debug)]
pub struct Member {
    /// Its label's place in [`Dataset::labels`].
    pub class: usize,
    /// Members with the same number stay on one side of a split.
    pub group: usize,
    /// Whether its group was named, and is not merely its file.
    pub(crate) is_grouped: bool,
    pub(crate) facts: Facts,
    problems: Vec<Problem>,
    opinion: OnceLock<Option<Opinion>>,
    machine: Arc<Machine>,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Memory(Measurement),
    File(Box<(Entry, Intake)>),
}

impl Member {
    fn new(measurement: Measurement, machine: Arc<Machine>) -> Result<Self> {
        let Input { channel, facts, .. } = Input::new(&measurement, &machine)?;
        Ok(Self {
            class: 0,
            group: 0,
            is_grouped: false,
            facts,
            problems: channel.problems.clone(),
            opinion: OnceLock::new(),
            machine,
            source: Source::Memory(measurement),
        })
    }

    /// What was wrong with it.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What the untrained diagnosis says of it.
    pub(crate) fn opinion(&self) -> Result<Option<Opinion>> {
        // Not `get_or_init`: the diagnosis runs on the thread pool, which may ask again meanwhile.
        if self.opinion.get().is_none() && self.facts.lacking().is_none() {
            let _ = self.opinion.set(Opinion::on(&*self.measurement()?, &self.machine));
        }
        Ok(self.opinion.get().cloned().flatten())
    }

    /// Its path, or the name it was given.
    pub fn name(&self) -> &str {
        &self.facts.name
    }

    /// How many samples it has.
    pub fn samples(&self) -> usize {
        self.facts.samples
    }

    /// What it was recorded on.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The repaired measurement, from its file if it was too much to keep.
    pub fn measurement(&self) -> Result<Cow<'_, Measurement>> {
        let (entry, intake) = match &self.source {
            Source::Memory(measurement) => return Ok(Cow::Borrowed(measurement)),
            Source::File(file) => &**file,
        };
        // Its warnings were given the first time.
        let (measurement, _) =
            with_default(NoSubscriber::new(), || intake.read(entry, Wanted::One))?;
        let measurement = repaired(measurement)?;
        if Input::new(&measurement, &self.machine)?.facts != self.facts {
            return Err(self.facts.error("the file changed while it was in use; run again"));
        }
        Ok(Cow::Owned(measurement))
    }
}

fn repaired(measurement: Measurement) -> Result<Measurement> {
    Ok(match checked(&measurement)? {
        Cow::Owned(repaired) => repaired,
        Cow::Borrowed(_) => measurement,
    })
}

impl Dataset {
    /// Reads a folder with a subfolder for each label, or a manifest.
    pub fn open(path: &Path, intake: &Intake, progress: &dyn Progress) -> Result<Self> {
        Self::of(path, &recordings::dataset::list(path)?, intake, progress)
    }

    /// Reads the entries of a list, which errors call `name`.
    pub fn of(
        name: &Path,
        entries: &[Entry],
        intake: &Intake,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::keeping(MOST_KEPT, name, entries, intake, progress)
    }

    fn keeping(
        most: usize,
        path: &Path,
        entries: &[Entry],
        intake: &Intake,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.start("Reading", entries.len());
        let seen = AtomicUsize::new(0);
        let read = |entry| {
            let (measurement, machine) = intake.read(entry, Wanted::One)?;
            let tracks = usize::from(matches!(measurement.speed, Some(Speed::Tracked(_))));
            let mut member = Member::new(repaired(measurement)?, machine)?;
            let values = (1 + tracks) * member.samples();
            if seen.fetch_add(values, Relaxed) + values > most {
                member.source = Source::File((entry.clone(), intake.clone()).into());
            }
            advance(progress, 1).map(|()| member)
        };
        // Gathered before they are checked, so that the error is that of the first bad file.
        let members: Vec<Result<Member>> = entries.par_iter().map(read).collect();
        let mut dataset = Self { path: Some(path.to_owned()), ..Self::default() };
        for (member, entry) in members.into_iter().zip(entries) {
            dataset.add(member?, &entry.label, entry.group.as_deref());
        }
        Ok(dataset)
    }

    /// An empty one that takes samples as they are, for signals that are no recordings, such as
    /// segments laid end to end.
    pub fn unchecked() -> Self {
        Self { is_unchecked: true, ..Self::default() }
    }

    /// With a rate, it is treated as a part of a data set of mixed rates whose lowest is that one.
    /// A recording seen alone then has the features that it has among the others.
    pub fn with_common_rate(self, common_rate: Option<f64>) -> Self {
        Self { common_rate, ..self }
    }

    /// Adds a measurement of one channel and returns its index. Without a group, its name is its group.
    pub fn push(
        &mut self,
        measurement: Measurement,
        machine: impl Into<Arc<Machine>>,
        label: &str,
        group: Option<&str>,
    ) -> Result<usize> {
        let measurement = if self.is_unchecked { measurement } else { repaired(measurement)? };
        self.add(Member::new(measurement, machine.into())?, label, group);
        Ok(self.members.len() - 1)
    }

    fn add(&mut self, member: Member, label: &str, group: Option<&str>) {
        for problem in &member.problems {
            tracing::warn!("{}: {problem}", member.name());
        }
        let is_grouped = group.is_some();
        let class = self.labels.insert_full(label.to_owned()).0;
        let group = self.groups.insert_full(group.unwrap_or(member.name()).to_owned()).0;
        self.members.push(Member { class, group, is_grouped, ..member });
    }

    /// The labels, in the order in which they first occur.
    pub fn labels(&self) -> Vec<String> {
        self.labels.iter().cloned().collect()
    }

    /// The label of a class.
    pub fn label(&self, class: usize) -> &str {
        &self.labels[class]
    }

    /// The name of a member's group: its own, unless a group was named.
    pub fn group_of(&self, member: usize) -> &str {
        &self.groups[self.members[member].group]
    }

    /// The measurements.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Every member, whole.
    pub fn parts(&self, framing: &Framing) -> Vec<Part> {
        let whole = |(index, member): (usize, &Member)| Part {
            member: index,
            segments: 0..framing.count(member.facts.samples, member.facts.rate),
            class: member.class,
            group: member.group,
        };
        self.members.iter().enumerate().map(whole).collect()
    }

    /// Checks that a classifier could learn from it.
    pub(crate) fn check_teaches(&self) -> Result<()> {
        if let Some(dead) = self.members.iter().find(|m| m.problems.contains(&Problem::Dead)) {
            let message = "the channel is dead (constant); choose another, or leave the file out";
            return Err(dead.facts.error(message).mended_by("channel"));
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

#[cfg(test)]
mod tests {
    use recordings::Options;

    use super::*;

    #[test]
    fn a_file_that_is_not_kept_is_read_again_with_its_unit_and_speed() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("healthy/pump.csv");
        let write = |rows| {
            let row = |at: i32| format!("{},{}\n", f64::from(at).sin(), 1400 + at);
            std::fs::write(
                &file,
                "DE (g),rpm\n".to_owned() + &String::from_iter((0..rows).map(row)),
            )
        };
        std::fs::create_dir(file.parent().unwrap()).and_then(|()| write(300)).unwrap();
        let options =
            Options { rate: Some(1000.0), tach: Some("rpm".into()), ..Options::default() };
        let intake = Intake::new(options).unwrap();
        let entries = recordings::dataset::list(folder.path()).unwrap();
        let [kept, dropped] = [600, 599]
            .map(|most| Dataset::keeping(most, folder.path(), &entries, &intake, &()).unwrap());
        let [kept, dropped] = [&kept, &dropped].map(|dataset| &dataset.members[0]);
        assert_eq!(dropped.measurement().unwrap(), kept.measurement().unwrap());
        write(200).unwrap();
        assert!(kept.measurement().is_ok());
        assert!(dropped.measurement().unwrap_err().to_string().contains("changed"));
    }
}
