//! A plant's machines, in the order in which they need attention.

use std::cmp::Ordering;

use drivetrain::Urgency;
use dsp::stats;
use indexmap::IndexMap;
use machine::{Acknowledgement, Machine};
use measurement::Time;
use serde::Serialize;

use crate::point::Point;
use crate::record::Record;
use crate::state::State;
use crate::summary::Condition;

/// A machine is overdue when it is more than this many of its usual intervals behind the plant.
const OVERDUE: f64 = 2.0;

/// A machine's row in the work list, as of its worst point. The fields are the keys of the JSON object.
#[derive(Clone, Serialize)]
pub struct Standing<'a> {
    /// Its folder, within the site.
    pub machine: &'a str,
    /// The name of that point's folder, if the machine has one for each.
    pub point: Option<&'a str>,
    /// The path of that point's [current](Point::current) recording, or of its folder if it has none.
    pub file: String,
    /// Its state.
    pub state: State,
    /// What that recording says.
    #[serde(flatten)]
    pub condition: Condition<'a>,
    /// See [`Record::steady_index`].
    pub health_index: Option<f64>,
    /// The time of the first of the readings in a row that have a finding.
    pub since: Option<Time>,
    /// The name of the point's first recording with a warning.
    pub first_warning: Option<&'a str>,
    /// The next step.
    pub action: String,
    /// The note, which may be empty, by which someone has seen to it as it is now.
    pub acknowledged: Option<&'a str>,
    /// The time of the machine's newest reading that could be judged.
    pub last_seen: Option<Time>,
    /// Whether a reading is long due.
    pub overdue: bool,
    /// A point's [caveat](Point::caveat), or else the record's reason.
    pub reason: Option<String>,
    /// All its points, the worst first.
    #[serde(skip)]
    pub points: Vec<&'a Point>,
}

/// The machines of some points: open findings worst first, then those that someone has seen to, then
/// what is overdue, and then the rest.
pub fn work_list(points: &[Point]) -> Vec<Standing<'_>> {
    let mut machines: IndexMap<&str, Vec<&Point>> = IndexMap::new();
    points.iter().for_each(|point| machines.entry(&point.machine).or_default().push(point));
    let newest = points.iter().filter_map(seen).map(Time::day).reduce(f64::max);
    let intervals = Vec::from_iter(points.iter().filter_map(usual_interval));
    let usual = (!intervals.is_empty()).then(|| stats::median(&intervals));
    let mut list =
        Vec::from_iter(machines.into_values().map(|points| Standing::new(points, newest, usual)));
    let has_work = |one: &Standing| one.condition.urgency > Some(Urgency::None);
    list.sort_by(|a, b| {
        let rank = |one: &Standing| (has_work(one), one.overdue && !has_work(one));
        rank(b).cmp(&rank(a)).then_with(|| worst_first(a.points[0], b.points[0]))
    });
    list
}

impl<'a> Standing<'a> {
    /// `newest` is the day of the plant's newest reading, and `usual` the days between its readings.
    fn new(mut points: Vec<&'a Point>, newest: Option<f64>, usual: Option<f64>) -> Self {
        points.sort_by(|a, b| worst_first(a, b));
        let (worst, record) = (points[0], points[0].current());
        let machine = worst.folder.as_ref().map(|folder| folder.machine());
        let last_seen =
            points.iter().filter_map(|point| seen(point)).max_by_key(|time| time.since_1970());
        let interval =
            points.iter().filter_map(|point| usual_interval(point)).reduce(f64::min).or(usual);
        let is_behind = last_seen
            .zip(newest)
            .zip(interval)
            .is_some_and(|((seen, newest), interval)| newest - seen.day() > OVERDUE * interval);
        let overdue = is_behind && !machine.is_some_and(|machine| machine.out_of_service);
        // A point that is failing to report must not hide behind one that reports.
        let caveat = points.iter().find_map(|point| {
            let at = point.name.as_ref().filter(|_| !std::ptr::eq(*point, worst));
            let caveat = point.caveat().filter(|caveat| {
                at.is_none() || !matches!(caveat, crate::follower::Caveat::Learning(_))
            })?;
            Some(at.map_or(caveat.to_string(), |name| format!("{name}: {caveat}")))
        });
        Self {
            machine: &worst.machine,
            point: worst.name.as_deref(),
            file: record
                .map_or(worst.source.clone(), |record| worst.root().join(&record.name))
                .to_string_lossy()
                .into(),
            state: record.map_or(State::Skipped, |record| record.state),
            condition: record.map(Into::into).unwrap_or_default(),
            health_index: record.and_then(|record| record.steady_index),
            since: record.and_then(|record| record.episode.as_ref()?.since),
            first_warning: worst
                .follower()
                .and_then(|one| Some(one.history().first_warning.as_ref()?.name.as_str())),
            action: action(
                record,
                machine,
                overdue,
                caveat.is_some() && points.iter().any(|point| point.failure.is_some()),
            ),
            acknowledged: acknowledgement(worst).map(|one| one.note.as_deref().unwrap_or_default()),
            last_seen,
            overdue,
            reason: caveat.or_else(|| record?.reason.clone()),
            points,
        }
    }
}

fn action(
    record: Option<&Record>,
    machine: Option<&Machine>,
    is_overdue: bool,
    has_failed: bool,
) -> String {
    let worst = record.and_then(|record| record.findings.first());
    match (repair_since(record, machine), worst) {
        (Some(repair), _) => {
            format!("Measure it, to confirm the repair of {}.", repair.clock.date())
        }
        (_, Some(worst)) => worst.action.clone(),
        _ if has_failed => "Mend what keeps its readings from being judged.".into(),
        _ if machine.is_some_and(|machine| machine.out_of_service) => {
            "None: it is out of service.".into()
        }
        _ if is_overdue => "Measure it: its reading is overdue.".into(),
        _ if record.is_none_or(|record| record.urgency.is_none()) => {
            "Measure it again: it cannot be judged yet.".into()
        }
        _ => "Run on, and measure at the usual interval.".into(),
    }
}

/// A repair that has been made since a reading.
fn repair_since(record: Option<&Record>, machine: Option<&Machine>) -> Option<Time> {
    let (read, today) = (record?.time?.day(), Time::from(jiff::Timestamp::now()).day());
    machine?
        .repairs
        .iter()
        .copied()
        .filter(|&repair| read < repair.day() && repair.day() <= today)
        .max_by_key(|repair| repair.since_1970())
}

/// The one that covers a point's findings as they are: it dates from the day on which they last got
/// worse, or later. One with no date covers anything short of `now`.
fn acknowledgement(point: &Point) -> Option<&Acknowledgement> {
    let (machine, record) = (point.folder.as_ref()?.machine(), point.current()?);
    let episode = record.episode.as_ref()?;
    machine.acknowledged.iter().rfind(|one| {
        let is_here = one
            .point
            .as_ref()
            .zip(point.name.as_ref())
            .is_none_or(|(its, own)| its.trim().eq_ignore_ascii_case(own));
        is_here
            && match one.date.zip(episode.worst_since) {
                Some((date, worsened)) => date.clock.date() >= worsened.clock.date(),
                None => episode.worst < Urgency::Now,
            }
    })
}

fn worst_first(a: &Point, b: &Point) -> Ordering {
    let rank = |point: &Point| {
        let record = point.current();
        let urgency = record.and_then(|record| record.urgency).unwrap_or(Urgency::None);
        let machine = point.folder.as_ref().map(|folder| folder.machine());
        let is_open = urgency > Urgency::None
            && acknowledgement(point).is_none()
            && repair_since(record, machine).is_none();
        (is_open, urgency, record.map(|record| (record.state, record.steady_index.unwrap_or(0.0))))
    };
    rank(b).partial_cmp(&rank(a)).expect("indices are finite")
}

fn seen(point: &Point) -> Option<Time> {
    point.follower()?.history().last_judged.as_ref()?.time
}

/// The mean, since a route may take several readings at each visit.
fn usual_interval(point: &Point) -> Option<f64> {
    let intervals = point.follower()?.monitor().trend.intervals();
    Some(stats::mean(&intervals)).filter(|&mean| !intervals.is_empty() && mean > 0.0)
}
