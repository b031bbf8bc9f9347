//! Typed values from the text of a column.

use std::fmt::Display;
use std::str::FromStr;

use rusqlite::Row;

use super::failure::Failure;

pub(super) type Result<T> = std::result::Result<T, Failure>;

/// The one of `all` that a column names, unless it is null.
pub(super) fn one_of<T: Copy, N: AsRef<str>>(
    all: &[T],
    name: impl Fn(T) -> N,
    row: &Row,
    column: &str,
) -> Result<Option<T>> {
    let find = |text: String| {
        let found = all.iter().copied().find(|&item| name(item).as_ref() == text);
        found.ok_or_else(|| Failure::damaged(format_args!("{text:?} is no {column}")))
    };
    row.get::<_, Option<String>>(column)?.map(find).transpose()
}

pub(super) fn parsed<T: FromStr<Err: Display>>(row: &Row, column: &str) -> Result<Option<T>> {
    let text: Option<String> = row.get(column)?;
    text.map(|text| text.parse().map_err(Failure::damaged)).transpose()
}

pub(super) fn numbers(row: &Row, column: &str) -> Result<Vec<f64>> {
    serde_json::from_str(&row.get::<_, String>(column)?).map_err(Failure::damaged)
}

pub(super) fn json(numbers: &[f64]) -> String {
    serde_json::json!(numbers).to_string()
}

pub(super) fn text(value: Option<impl Display>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// What `read` makes of each row of a query on one reading.
pub(super) fn each_row<T>(
    database: &rusqlite::Connection,
    query: &str,
    reading: i64,
    read: impl Fn(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    database.prepare_cached(query)?.query_and_then([reading], read)?.collect()
}
