//! The verdict on a recording, for programs to read. The fields are the keys of the JSON object.

use std::path::Path;

use drivetrain::{Finding, Urgency};
use machine::{Element, Zone};
use measurement::{Time, Unit};
use serde::Serialize;

use crate::outlook::Course;
use crate::point::Point;
use crate::problem::NotedProblem;
use crate::record::Record;
use crate::state::State;

/// The verdict on one recording.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Verdict<'a> {
    /// Its path.
    pub file: String,
    /// The name of its machine, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine: Option<&'a str>,
    /// The name of its point's folder, if the machine has one for each.
    pub point: Option<&'a str>,
    /// See [`Record::sequence`].
    pub sequence: u64,
    /// The point's state.
    pub state: State,
    /// See [`Record::health_index`].
    pub health_index: Option<f64>,
    /// See [`Record::reason`].
    pub reason: Option<&'a str>,
    /// What it says of the machine.
    #[serde(flatten)]
    pub condition: Condition<'a>,
    /// See [`Record::problems`].
    pub problems: &'a [NotedProblem],
    /// See [`Record::rms`].
    pub rms: Option<f64>,
    /// See [`Record::rpm`].
    pub rpm: Option<f64>,
}

/// What a recording says of its machine. Each field is the [`Record`]'s of that name.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the record documents them")]
pub struct Condition<'a> {
    pub time: Option<Time>,
    pub urgency: Option<Urgency>,
    pub findings: &'a [Finding],
    pub suspect: Option<Element>,
    pub unit: Option<Unit>,
    pub velocity_mm_s: Option<f64>,
    pub zone: Option<Zone>,
    /// See [`Record::course`].
    pub trend: Option<Course>,
    pub days_to_limit: Option<[f64; 2]>,
    /// The limit that those days lead to.
    pub limit: Option<&'a str>,
}

impl<'a> From<&'a Record> for Condition<'a> {
    fn from(record: &'a Record) -> Self {
        Self {
            time: record.time,
            urgency: record.urgency,
            findings: &record.findings,
            suspect: record.suspect,
            unit: record.unit(),
            velocity_mm_s: record.velocity_mm_s,
            zone: record.zone,
            trend: record.course,
            days_to_limit: record.days_to_limit(),
            limit: record.projection.as_ref().map(|projection| projection.limit.as_str()),
        }
    }
}

impl<'a> Verdict<'a> {
    /// `folder` is what the record's name is relative to: empty for a stream.
    pub fn new(folder: &Path, record: &'a Record) -> Self {
        Self {
            file: folder.join(&record.name).to_string_lossy().into(),
            machine: None,
            point: None,
            sequence: record.sequence,
            state: record.state,
            health_index: record.health_index,
            reason: record.reason.as_deref(),
            condition: record.into(),
            problems: &record.problems,
            rms: record.rms(),
            rpm: record.rpm(),
        }
    }

    /// On a point of a site.
    pub fn at(point: &'a Point, record: &'a Record, names_machine: bool) -> Self {
        let machine = names_machine.then_some(point.machine.as_str());
        Self { machine, point: point.name.as_deref(), ..Self::new(point.root(), record) }
    }
}
