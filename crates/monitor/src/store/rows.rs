//! Records to rows, and back.

use std::time::Duration;

use drivetrain::{Finding, Urgency, Verdict};
use machine::{Element, Zone};
use measurement::Unit;
use rusqlite::{Connection, Row, params};

use super::columns::{Result, each_row, json, numbers, one_of, parsed, text};
use super::evidence;
use super::failure::Failure;
use super::named::{self, Dictionary};
use crate::features::Features;
use crate::inbox::{Outside, Stamp};
use crate::origin::Origin;
use crate::outlook::{Course, Projection};
use crate::problem::NotedProblem;
use crate::record::{Episode, Record};
use crate::state::State;

pub(super) fn is_empty(database: &Connection) -> Result<bool> {
    Ok(!database.prepare("SELECT 1 FROM readings")?.exists([])?)
}

pub(super) fn origin(database: &Connection) -> Result<Origin> {
    let mut settings = database.prepare("SELECT name, value FROM settings")?;
    let settings = settings.query_map([], |row| row.try_into())?;
    Ok(Origin {
        source: database.query_row("SELECT source FROM point", [], |row| row.get(0))?,
        settings: settings.collect::<rusqlite::Result<_>>()?,
    })
}

pub(super) fn write_origin(database: &Connection, origin: &Origin) -> Result<()> {
    database.execute_batch("DELETE FROM settings; DELETE FROM point")?;
    database.execute("INSERT INTO point (source) VALUES (?)", [&origin.source])?;
    for (name, value) in &origin.settings {
        database.execute("INSERT INTO settings VALUES (?, ?)", [name, value])?;
    }
    Ok(())
}

/// Returns the new reading's id.
pub(super) fn insert(
    database: &Connection,
    dictionary: &mut Dictionary,
    record: &Record,
    stamp: Option<&Stamp>,
    is_delivered: bool,
) -> Result<i64> {
    let (episode, projection) = (record.episode.as_ref(), record.projection.as_ref());
    let values = params![
        record.sequence as i64,
        record.name,
        text(record.time),
        record.state.name(),
        text(record.urgency),
        record.health_index,
        record.steady_index,
        record.pressure,
        record.velocity_mm_s,
        text(record.zone),
        record.course.map(Course::name),
        projection.map(|projection| &projection.limit),
        projection.map(|projection| projection.days[0]),
        projection.map(|projection| projection.days[1]),
        text(record.named),
        text(record.suspect),
        record.reason,
        episode.map(|episode| &episode.first),
        text(episode.and_then(|episode| episode.since)),
        text(episode.map(|episode| episode.worst)),
        text(episode.and_then(|episode| episode.worst_since)),
        record.learnt,
        record.restarted,
        record.unreadable,
        record.skipped as i64,
        is_delivered,
    ];
    let id = database
        .prepare_cached(&format!(
            "INSERT INTO readings VALUES (NULL{})",
            ", ?".repeat(values.len())
        ))?
        .insert(values)?;
    let mut insert =
        database.prepare_cached("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (position, finding) in (1i64..).zip(&record.findings) {
        let Finding { fault, shaft, part, channel, urgency, confidence, reason, action, lines_hz } =
            finding;
        let (fault, urgency, lines) = (fault.name(), urgency.name(), json(lines_hz));
        insert.execute(params![
            id, position, fault, shaft, part, channel, urgency, confidence, reason, action, lines
        ])?;
    }
    let mut insert = database.prepare_cached("INSERT INTO problems VALUES (?, ?, ?, ?, ?)")?;
    for (position, NotedProblem { problem, repaired, reason }) in (1i64..).zip(&record.problems) {
        insert.execute(params![id, position, problem, repaired, reason])?;
    }
    let mut channel =
        database.prepare_cached("INSERT INTO channels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut values = database.prepare_cached("INSERT INTO feature_values VALUES (?, ?, ?, ?)")?;
    for (position, own) in (1i64..).zip(&record.features) {
        let [unit, baseline_unit] =
            [own.unit, own.baseline_unit].map(|unit| unit.map(Unit::symbol));
        let (samples, rms) = (own.samples as i64, 10f64.powf(own.level / 20.0));
        channel.execute(params![
            id,
            position,
            own.channel,
            unit,
            baseline_unit,
            own.rate,
            samples,
            own.rpm,
            rms
        ])?;
        for (feature, value) in named::values_of(own) {
            values.execute(params![id, position, dictionary.id(database, feature)?, value])?;
        }
    }
    if let Some(Stamp { name, outside: Outside { len, modified }, digest }) = stamp {
        let (seconds, digest) = (modified.as_secs() as i64, digest.map(u64::to_le_bytes));
        let mut file = database.prepare_cached("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)")?;
        file.execute(params![id, name, *len as i64, seconds, modified.subsec_nanos(), digest])?;
    }
    record.evidence.as_ref().map_or(Ok(()), |found| evidence::insert(database, id, found))?;
    Ok(id)
}

fn urgency(row: &Row, column: &str) -> Result<Option<Urgency>> {
    one_of(&Urgency::ALL, Urgency::name, row, column)
}

/// A record, and whether it has been delivered.
pub(super) fn record(
    database: &Connection,
    dictionary: &Dictionary,
    id: i64,
) -> Result<(Record, bool)> {
    let mut found = each_row(database, "SELECT * FROM readings WHERE id = ?", id, |row| {
        let element = |column| one_of(&Element::ALL, Element::name, row, column);
        let episode = |worst| {
            let (since, worst_since) =
                (parsed(row, "episode_since")?, parsed(row, "episode_worst_since")?);
            Ok::<_, Failure>(Episode {
                first: row.get("episode_first")?,
                since,
                worst,
                worst_since,
            })
        };
        let projection = |limit| {
            Ok::<_, Failure>(Projection {
                limit,
                days: [row.get("soonest_days")?, row.get("latest_days")?],
            })
        };
        let record = Record {
            sequence: row.get::<_, i64>("sequence")?.unsigned_abs(),
            name: row.get("name")?,
            time: parsed(row, "time")?,
            state: one_of(&State::ALL, State::name, row, "state")?.unwrap_or_default(),
            urgency: urgency(row, "urgency")?,
            findings: findings(database, id)?,
            velocity_mm_s: row.get("velocity_mm_s")?,
            zone: one_of(
                &[Zone::A, Zone::B, Zone::C, Zone::D],
                |zone| zone.to_string(),
                row,
                "zone",
            )?,
            course: one_of(&Course::ALL, Course::name, row, "trend")?,
            projection: row.get::<_, Option<String>>("next_limit")?.map(projection).transpose()?,
            episode: urgency(row, "episode_worst")?.map(episode).transpose()?,
            learnt: row.get("learnt")?,
            restarted: row.get("restarted")?,
            health_index: row.get("health_index")?,
            steady_index: row.get("steady_index")?,
            pressure: row.get("pressure")?,
            named: element("named")?,
            suspect: element("suspect")?,
            reason: row.get("reason")?,
            problems: problems(database, id)?,
            unreadable: row.get("unreadable")?,
            skipped: row.get::<_, i64>("skipped")? as u64,
            evidence: evidence::read(database, id)?,
            features: features(database, dictionary, id)?,
        };
        Ok((record, row.get("delivered")?))
    })?;
    found.pop().ok_or_else(|| Failure::damaged("a reading is gone"))
}

fn findings(database: &Connection, reading: i64) -> Result<Vec<Finding>> {
    each_row(
        database,
        "SELECT * FROM findings WHERE reading = ? ORDER BY position",
        reading,
        |row| {
            Ok(Finding {
                fault: one_of(&Verdict::FAULTS, Verdict::name, row, "fault")?
                    .unwrap_or(Verdict::Vibration),
                shaft: row.get("shaft")?,
                part: row.get("part")?,
                channel: row.get("channel")?,
                urgency: urgency(row, "urgency")?.unwrap_or(Urgency::Watch),
                confidence: row.get("confidence")?,
                reason: row.get("reason")?,
                action: row.get("action")?,
                lines_hz: numbers(row, "lines_hz")?,
            })
        },
    )
}

fn problems(database: &Connection, reading: i64) -> Result<Vec<NotedProblem>> {
    let query =
        "SELECT problem, repaired, reason FROM problems WHERE reading = ? ORDER BY position";
    each_row(database, query, reading, |row| {
        let (problem, repaired, reason) = row.try_into()?;
        Ok(NotedProblem { problem, repaired, reason })
    })
}

fn features(database: &Connection, dictionary: &Dictionary, reading: i64) -> Result<Vec<Features>> {
    let query = "SELECT position, feature, value FROM feature_values WHERE reading = ?";
    let values: Vec<(i64, i64, f64)> =
        each_row(database, query, reading, |row| Ok(row.try_into()?))?;
    each_row(
        database,
        "SELECT * FROM channels WHERE reading = ? ORDER BY position",
        reading,
        |row| {
            let position: i64 = row.get("position")?;
            let own = values.iter().filter(|value| value.0 == position);
            let own = Vec::from_iter(
                own.filter_map(|&(_, feature, value)| Some((dictionary.get(feature)?, value))),
            );
            let features = Features {
                channel: row.get("name")?,
                unit: parsed(row, "unit")?,
                baseline_unit: parsed(row, "baseline_unit")?,
                rate: row.get("rate")?,
                samples: row.get::<_, i64>("samples")? as usize,
                rpm: row.get("rpm")?,
                ..Features::default()
            };
            named::fill(features, &own)
        },
    )
}

/// The file of each reading that fits a condition, and whether that was skipped.
pub(super) fn stamps(
    database: &Connection,
    condition: &str,
    value: i64,
) -> Result<Vec<(Stamp, bool)>> {
    let query = format!(
        "SELECT files.name, bytes, modified_s, modified_ns, digest, state = 'skipped'
         FROM readings JOIN files ON reading = id WHERE {condition} ORDER BY sequence"
    );
    each_row(database, &query, value, |row| {
        let (name, len, seconds, nanos, digest, skipped): (_, i64, i64, u32, Option<_>, _) =
            row.try_into()?;
        let modified =
            Duration::from_secs(seconds as u64).saturating_add(Duration::from_nanos(nanos.into()));
        let outside = Outside { len: len as u64, modified };
        Ok((Stamp { name, outside, digest: digest.map(u64::from_le_bytes) }, skipped))
    })
}
