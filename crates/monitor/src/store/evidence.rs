//! The evidence at the first warning to rows, and back.

use machine::Element;
use rusqlite::{Connection, params};

use super::columns::{Result, one_of};
use super::failure::Failure;
use crate::evidence::{Evidence, Rise};

pub(super) fn insert(database: &Connection, reading: i64, evidence: &Evidence) -> Result<()> {
    let Evidence { rises, floor_rises, envelope_band: [low, high], envelope, fault_frequencies } =
        evidence;
    let mut insert = database.prepare("INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut position = 0;
    let mut add = |kind: &str, label: Option<&str>, [hz, db, limit, index]: [Option<f64>; 4]| {
        position += 1;
        insert.execute(params![reading, position, kind, label, hz, db, limit, index])
    };
    for Rise { indicator, rise, limit, index } in rises {
        add("rise", Some(indicator), [None, Some(*rise), Some(*limit), Some(*index)])?;
    }
    for (kind, hz) in [("envelope_low", low), ("envelope_high", high)] {
        add(kind, None, [Some(*hz), None, None, None])?;
    }
    for (kind, curve) in [("floor_rise", floor_rises), ("envelope", envelope)] {
        for &[hz, db] in curve {
            add(kind, None, [Some(hz), Some(db), None, None])?;
        }
    }
    for &(element, hz) in fault_frequencies {
        add("fault_frequency", Some(element.name()), [Some(hz), None, None, None])?;
    }
    Ok(())
}

pub(super) fn read(database: &Connection, reading: i64) -> Result<Option<Evidence>> {
    let query = "SELECT * FROM evidence WHERE reading = ? ORDER BY position";
    let mut query = database.prepare_cached(query)?;
    let (mut rows, mut found) = (query.query([reading])?, None);
    while let Some(row) = rows.next()? {
        let evidence: &mut Evidence = found.get_or_insert_default();
        let (hz, db) = (row.get("hz"), row.get("db"));
        match row.get::<_, String>("kind")?.as_str() {
            "rise" => evidence.rises.push(Rise {
                indicator: row.get("label")?,
                rise: db?,
                limit: row.get("limit_db")?,
                index: row.get("health_index")?,
            }),
            "envelope_low" => evidence.envelope_band[0] = hz?,
            "envelope_high" => evidence.envelope_band[1] = hz?,
            "floor_rise" => evidence.floor_rises.push([hz?, db?]),
            "envelope" => evidence.envelope.push([hz?, db?]),
            "fault_frequency" => {
                evidence
                    .fault_frequencies
                    .extend(one_of(&Element::ALL, Element::name, row, "label")?.zip(Some(hz?)));
            }
            other => return Err(Failure::damaged(format_args!("{other:?} is no evidence"))),
        }
    }
    Ok(found)
}
