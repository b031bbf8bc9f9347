//! A folder of one point's recordings, or a plant with a folder for each machine.

use std::any::Any;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use recordings::Intake;

use crate::error::{Error, Result};
use crate::folder::{Folder, Polled};
use crate::follower::{Follower, Receipt};
use crate::inbox::Wait;
use crate::keep::Keep;
use crate::layout::{Layout, Place};
use crate::point::Point;
use crate::record::Record;
use crate::store;

/// A folder is looked at this often, which a person takes for at once.
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// The pause is at least this many times as long as the look, which so takes a tenth of the time.
const PAUSE_PER_LOOK: u32 = 9;
/// A run that ends waits this many settling times for a writer, so that a busy one cannot hold it.
const MOST_SETTLES: u32 = 5;
/// So many points are judged side by side. It is fixed, so that the order of the verdicts is too.
const TOGETHER: usize = 16;

/// How a site is followed.
#[derive(Debug, Clone, Copy)]
pub struct Schedule {
    /// Whether it goes on for ever, and takes files as they arrive.
    pub watch: bool,
    /// How long a file must be unchanged before it is read, if it is watched or state is kept.
    pub settle: Duration,
    /// When its states learn that a verdict has been delivered.
    pub receipt: Receipt,
}

/// The points under one path. Those that appear later are taken in too.
pub struct Site {
    setup: Setup,
    points: Vec<Point>,
    fleet_lock: Option<Box<dyn Any + Send + Sync>>,
}

/// What every point of a site is followed with.
struct Setup {
    root: PathBuf,
    baseline: Option<usize>,
    intake: Intake,
    keep: Keep,
}

impl Setup {
    fn within<'a>(&self, source: &'a Path) -> &'a Path {
        source.strip_prefix(&self.root).unwrap_or(source)
    }

    fn follow(&self, source: &Path) -> Result<Folder> {
        self.keep.attach(Folder::new(source, self.baseline, &self.intake)?, self.within(source))
    }

    fn look(&self, point: &mut Point, wait: Wait) -> Result<Polled> {
        match &mut point.folder {
            Some(folder) => folder.look(wait),
            unopened => unopened.insert(self.follow(&point.source)?).look(wait),
        }
    }
}

impl Site {
    /// Finds the points and opens their state. No recording is judged until [`run`](Self::run).
    pub fn open(
        root: &Path,
        baseline: impl Into<Option<usize>>,
        intake: &Intake,
        keep: Keep,
    ) -> Result<Self> {
        // An empty folder has no point yet, but wrong arguments should not wait for one.
        let (baseline, intake) = (baseline.into(), intake.clone());
        Folder::new(root, baseline, &intake)?;
        let setup = Setup { root: root.into(), baseline, intake, keep };
        let mut site = Self { setup, points: Vec::new(), fleet_lock: None };
        site.discover()?;
        if let [Point { source, folder: folder @ None, .. }] = &mut site.points[..]
            && source == root
        {
            *folder = Some(site.setup.follow(root)?);
        }
        Ok(site)
    }

    /// Whether the folder holds machines or points, and not recordings.
    pub fn is_fleet(&self) -> bool {
        self.points.first().is_some_and(|point| point.source != self.setup.root)
    }

    /// Every point, in the order in which they were found.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The state file that was named for a point, with its folder made. A site of that point alone can then
    /// bring it up to date, in another process or on another computer.
    pub fn state_of(&self, point: &Point) -> Result<Option<PathBuf>> {
        self.setup.keep.prepared(self.setup.within(&point.source))
    }

    /// The one point of a site that is no fleet, once it has a recording.
    pub fn single(&self) -> Option<&Follower> {
        self.points.first().filter(|_| !self.is_fleet())?.follower()
    }

    /// Hands over the verdicts that the states hold: before the first run, those of earlier ones.
    pub fn replay<E: From<Error>>(
        &mut self,
        mut deliver: impl FnMut(&Point, &Record) -> Result<(), E>,
    ) -> Result<(), E> {
        for at in 0..self.points.len() {
            // The run that follows reports a point that cannot be opened.
            let fresh = self.points[at]
                .folder
                .is_none()
                .then(|| self.setup.follow(&self.points[at].source).ok());
            let point = &self.points[at];
            let folder = fresh.as_ref().map_or(point.folder.as_ref(), Option::as_ref);
            folder.map_or(Ok(()), |folder| {
                folder.follower().replay(|record| deliver(point, record))
            })?;
        }
        Ok(())
    }

    /// Polls until every file is judged, or for ever if the site is watched. Then `refresh` is called
    /// after the first look and each that brings news, and what fails after the first look is logged
    /// and tried again. Returns how many files are left for the next run, since they are still being
    /// written.
    pub fn run<E: From<Error>>(
        &mut self,
        Schedule { watch, settle, receipt }: Schedule,
        mut deliver: impl FnMut(&Point, &Record) -> Result<(), E>,
        mut refresh: impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<usize, E> {
        let wait = match (watch, &self.setup.keep) {
            (true, _) => Wait::Complete(settle),
            (_, Keep::Nothing) => Wait::No,
            _ => Wait::Rested(settle),
        };
        let (started, mut is_first, mut shown) = (Instant::now(), true, Vec::new());
        loop {
            let looked = Instant::now();
            match self.discover() {
                Err(error) if is_first || !watch => return Err(error.into()),
                // Each point fails for itself, and says so.
                _ => {}
            }
            let is_forgiven = self.is_fleet() || watch && !is_first;
            let Polled { taken, waiting } = self.poll(wait, receipt, is_forgiven, &mut deliver)?;
            let pause = LOOK_EVERY.max(PAUSE_PER_LOOK * looked.elapsed());
            let is_empty = |point: &Point| point.failure.is_none() && point.current().is_none();
            if !watch && waiting == 0 && self.points.iter().all(is_empty) {
                let message = "holds no recordings; check the path, or wait for them";
                return Err(Error::mended_by("watch", self.setup.root.display(), message).into());
            }
            if !watch && (waiting == 0 || looked - started > settle * MOST_SETTLES) {
                return Ok(waiting);
            }
            // An edited machine file is news too.
            let machines = Vec::from_iter(self.points.iter().map(|point| {
                (
                    point.failure.is_some(),
                    point.folder.as_ref().map(|folder| folder.machine().clone()),
                )
            }));
            if watch && (std::mem::take(&mut is_first) || taken > 0 || machines != shown) {
                refresh(self)?;
                shown = machines;
            }
            if taken == 0 {
                std::thread::sleep(if watch { pause } else { LOOK_EVERY });
            }
        }
    }

    /// Fails if a point of a fleet could not be followed, or if a single one had too few recordings
    /// for its baseline.
    pub fn ensure_followed(&self) -> Result<()> {
        let (root, all) = (self.setup.root.display(), self.points.len());
        match self.points.iter().filter(|point| point.failure.is_some()).count() {
            0 => self.single().map_or(Ok(()), |follower| follower.ensure_baseline(root)),
            failed => Err(Error::input(
                root,
                format!("{failed} of {all} measuring points could not be followed"),
            )),
        }
    }

    /// Looks at every point once. If a failure `is_forgiven`, the point notes it and the others go on.
    fn poll<E: From<Error>>(
        &mut self,
        wait: Wait,
        receipt: Receipt,
        is_forgiven: bool,
        deliver: &mut impl FnMut(&Point, &Record) -> Result<(), E>,
    ) -> Result<Polled, E> {
        let (is_fleet, mut total) = (self.is_fleet(), Polled::default());
        let Self { setup, points, .. } = self;
        for points in points.chunks_mut(TOGETHER) {
            let looks: Vec<Result<Polled>> =
                points.par_iter_mut().map(|point| setup.look(point, wait)).collect();
            let mut busy = Vec::from_iter(points.iter_mut().zip(looks));
            while !busy.is_empty() {
                busy.par_iter_mut().for_each(|(point, polled)| {
                    if let (Some(folder), Ok(_)) = (&mut point.folder, &polled)
                        && let Err(error) = folder.judge_batch()
                    {
                        *polled = Err(error);
                    }
                });
                for (point, polled) in std::mem::take(&mut busy) {
                    match hand_over(point, receipt, polled, deliver)? {
                        Ok(polled)
                            if point.folder.as_ref().is_some_and(|folder| !folder.is_done()) =>
                        {
                            busy.push((point, Ok(polled)))
                        }
                        Ok(Polled { taken, waiting }) => {
                            total = Polled {
                                taken: total.taken + taken,
                                waiting: total.waiting + waiting,
                            };
                            point.failure = None;
                            point.folder.iter_mut().filter(|_| is_fleet).for_each(Folder::rest);
                        }
                        Err(error) if is_forgiven => point.fail(error),
                        Err(error) => return Err(error.into()),
                    }
                }
            }
        }
        Ok(total)
    }

    fn discover(&mut self) -> Result<()> {
        let has_state = |source: &Path| {
            self.setup.keep.named(self.setup.within(source)).is_some_and(|state| state.is_file())
        };
        let is_started = |point: &&Point| point.current().is_some();
        let started: HashSet<&Path> =
            self.points.iter().filter(is_started).map(|point| point.source.as_path()).collect();
        let is_point =
            |source: &Path| started.contains(source) || source.is_file() || has_state(source);
        let states =
            if let Keep::At(states) = &self.setup.keep { states.canonicalize().ok() } else { None };
        let mut places = Layout { states, is_point: &is_point }.points(&self.setup.root)?;
        // Until a recording arrives, an empty folder may yet become a plant.
        let is_open = |place: &Place| {
            place.folder == self.setup.root
                && !is_point(&self.setup.root)
                && recordings::dataset::recordings_in(&self.setup.root)
                    .is_ok_and(|files| files.is_empty())
        };
        places.retain(|place| !is_open(place));
        self.points.retain(|point| {
            point.current().is_some() || places.iter().any(|place| place.folder == point.source)
        });
        let known: HashSet<PathBuf> =
            self.points.iter().map(|point| point.source.clone()).collect();
        for Place { folder, machine } in
            places.into_iter().filter(|place| !known.contains(&place.folder))
        {
            let name = |path: &Path| {
                std::path::absolute(path)
                    .ok()?
                    .file_name()
                    .map(|name| name.to_string_lossy().into_owned())
            };
            let within = Some(self.setup.within(&machine).to_string_lossy().into_owned())
                .filter(|within| !within.is_empty());
            let (name, machine) = (
                name(&folder).filter(|_| folder != machine),
                within.or_else(|| name(&machine)).unwrap_or_default(),
            );
            self.points.push(Point { source: folder, machine, name, folder: None, failure: None });
        }
        if self.is_fleet() && self.fleet_lock.is_none() {
            let lock = self
                .setup
                .keep
                .fleet_lock(&self.setup.root)?
                .map(|name| store::claim(&name))
                .transpose()?;
            self.fleet_lock = Some(Box::new(lock));
        }
        Ok(())
    }
}

/// Delivers a point's verdicts. The outer error is the receiver's, and the inner one the point's own.
fn hand_over<E>(
    point: &mut Point,
    receipt: Receipt,
    polled: Result<Polled>,
    deliver: &mut impl FnMut(&Point, &Record) -> Result<(), E>,
) -> Result<Result<Polled>, E> {
    let Some(mut folder) = point.folder.take_if(|_| polled.is_ok()) else { return Ok(polled) };
    let mut refusal = None;
    let delivered = folder.deliver(receipt, &mut |record: &Record| {
        refusal = deliver(point, record).err();
        if refusal.is_some() { Err(Error::Cancelled) } else { Ok(()) }
    });
    point.folder = Some(folder);
    refusal.map_or(Ok(delivered.and(polled)), Err)
}
