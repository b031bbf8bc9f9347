//! Which readings are read.

use rusqlite::{Connection, named_params};

use super::columns::Result;
use crate::exemplars::KEPT;
use crate::history;
use crate::trend::RECENT;

/// The readings that were learnt since the last restart, each with its id.
const LEARNT: &str = "SELECT id, sequence FROM readings WHERE learnt AND sequence BETWEEN
    (SELECT coalesce(max(sequence), 1) FROM readings WHERE restarted AND sequence > 0) AND :last";

/// The last restart, the first warning and alarm, the last, and those that the trend looks back on.
const MARKED: &str = "
    SELECT max(sequence) FROM readings WHERE restarted AND sequence > 0
    UNION SELECT min(sequence) FROM readings WHERE state = 'warning' AND sequence > 0
    UNION SELECT min(sequence) FROM readings WHERE state = 'alarm' AND sequence > 0
    UNION SELECT :last
    UNION SELECT * FROM (SELECT sequence FROM readings WHERE state != 'skipped' AND sequence > 0
        ORDER BY sequence DESC LIMIT :recent)";

/// Readings that are being judged again have a negative sequence meanwhile, and are in no selection
/// but their own.
#[derive(Clone, Copy)]
pub(crate) enum Selection {
    /// Those whose verdict has been handed over.
    Delivered,
    Undelivered,
    /// Those that a monitor needs to go on.
    Needed,
    /// The same and an even share of all, for a history.
    Thinned,
    /// Those whose spectra a monitor keeps.
    Exemplars,
    SetAside,
}

/// The ids of a selection, in the order of the history.
pub(super) fn ids(database: &Connection, selection: Selection) -> Result<Vec<i64>> {
    let last: i64 = database.query_row(
        "SELECT coalesce(max(sequence), 0) FROM readings WHERE sequence > 0",
        [],
        |row| row.get(0),
    )?;
    let needed = format!("sequence IN (SELECT sequence FROM ({LEARNT}) UNION {MARKED})");
    let condition = match selection {
        Selection::Delivered => "delivered".into(),
        Selection::Undelivered => "NOT delivered".into(),
        Selection::Needed => needed,
        Selection::Thinned => {
            format!("{needed} OR sequence % {} = 0", history::stride(last as u64))
        }
        Selection::Exemplars => {
            format!("id IN (SELECT id FROM ({LEARNT} ORDER BY sequence DESC LIMIT {KEPT}))")
        }
        Selection::SetAside => "sequence < 0".into(),
    };
    let mut query = database.prepare_cached(&format!(
        "SELECT id FROM readings WHERE {condition} ORDER BY abs(sequence)"
    ))?;
    let all = named_params! {":last": last, ":recent": RECENT as i64};
    let used = Vec::from_iter(all.iter().copied().filter(|(name, _)| condition.contains(name)));
    Ok(query.query_map(&used[..], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
}
