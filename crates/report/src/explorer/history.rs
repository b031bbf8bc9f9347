//! A point's trends, with the spectra of its readings.

use std::collections::BTreeSet;

use machine::Machine;
use measurement::{Measurement, Unit};
use monitor::{ALARM, Folder, History, Record, State, WARNING};
use rayon::prelude::*;
use serde::Serialize;

use super::reading::{Drawing, Reading};
use crate::results::{findings, work};
use crate::text::printable;

/// The spectra of this many latest readings are drawn: three years of a monthly route.
const LATEST: usize = 36;
/// And of this many more, spread over the time before.
const EARLIER: usize = 24;
/// The samples in a segment of a spectrum, shared among a reading's channels.
const SAMPLES: usize = 1 << 17;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PointData {
    visits: Vec<Visit>,
    reference: Option<u64>,
    limits: [f64; 3],
    thresholds: [f64; 2],
    repairs: Vec<String>,
    rms_unit: Option<&'static str>,
}

#[derive(Serialize)]
struct Visit {
    name: String,
    sequence: u64,
    time: Option<String>,
    state: State,
    urgency: &'static str,
    summary: String,
    index: Option<f64>,
    velocity: Option<f64>,
    rms: Option<f64>,
    reading: Option<Reading>,
}

/// What a record says, in a few sentences.
pub(crate) fn summary(record: &Record) -> String {
    let each =
        record.findings.iter().map(|one| format!("{} {}", findings::headline(one), one.reason));
    let rest = match (&record.reason, record.state, record.urgency) {
        (Some(why), State::Skipped, _) => format!("Skipped: {why}."),
        (_, _, None) => "It cannot be judged yet.".into(),
        _ => record.findings.first().map_or("No finding.".into(), |worst| worst.action.clone()),
    };
    printable(&Vec::from_iter(each.chain([rest])).join(" "))
}

/// The first of the baseline that is in force.
fn reference<'a>(records: &[&'a Record]) -> Option<&'a Record> {
    let start = records.iter().rposition(|record| record.restarted).unwrap_or(0);
    records[start..].iter().copied().find(|record| record.learnt)
}

/// The records whose spectra are drawn, in order.
fn drawn(history: &History) -> Vec<&Record> {
    let records = history.records();
    let (earlier, latest) = records.split_at(records.len().saturating_sub(LATEST));
    let spread = earlier.iter().step_by(earlier.len().div_ceil(EARLIER).max(1));
    let marked = [&history.first_warning, &history.first_alarm, &history.last_judged];
    let marked = marked.into_iter().flatten().chain(reference(&records));
    let wanted =
        BTreeSet::from_iter(spread.chain(latest).copied().chain(marked).map(|r| r.sequence));
    records.iter().copied().filter(|record| wanted.contains(&record.sequence)).collect()
}

impl PointData {
    /// The trends alone.
    pub fn new(history: &History, machine: &Machine) -> Self {
        let records = history.records();
        let visit = |record: &&Record| Visit {
            name: printable(&record.name),
            sequence: record.sequence,
            time: record
                .time
                .map(|time| time.clock.strftime("%F %T").to_string().replace(" 00:00:00", "")),
            state: record.state,
            urgency: findings::urgency(record.urgency),
            summary: summary(record),
            index: record.health_index,
            velocity: record.velocity_mm_s,
            rms: record.rms(),
            reading: None,
        };
        Self {
            visits: records.iter().map(visit).collect(),
            reference: reference(&records).map(|record| record.sequence),
            limits: machine.limits.boundaries(),
            thresholds: [WARNING, ALARM],
            repairs: machine.repairs.iter().map(|&repair| work::date(Some(repair))).collect(),
            rms_unit: history.last_judged.as_ref().and_then(Record::unit).map(Unit::symbol),
        }
    }

    /// Adds the spectra of some records. A waveform takes twice their room, so only the latest, the
    /// reference and those with a finding have one.
    pub fn draw_from(&mut self, folder: &Folder, history: &History) -> monitor::Result<()> {
        let (readings, machine) = (folder.recall(&drawn(history))?, folder.machine());
        let Some(latest) =
            readings.iter().rfind(|one| one.0.state != State::Skipped).or(readings.last())
        else {
            return Ok(());
        };
        let draw = |(record, measurement): &(&Record, Measurement), like| {
            let with_waveform = !record.findings.is_empty()
                || [self.reference, Some(latest.0.sequence)].contains(&Some(record.sequence));
            let samples = SAMPLES / measurement.channels.len().max(1);
            let drawing = Drawing { machine, samples, with_waveform, like };
            Reading::new(measurement, measurement.rpm(), &record.findings, drawing)
        };
        let like = draw(latest, None);
        let all: Vec<Reading> = readings.par_iter().map(|one| draw(one, Some(&like))).collect();
        for ((record, _), reading) in readings.iter().zip(all) {
            let at = self.visits.partition_point(|visit| visit.sequence < record.sequence);
            self.visits[at].reading = Some(reading);
        }
        Ok(())
    }
}
