//! Finds the separator, the decimal mark and the first row of numbers from the top of a file.

use super::cell::{self, Mark};
use super::lines::{Kind, Separator, is_blank, kind};
use super::preamble;
use crate::error::quoted;
use crate::{Error, ErrorKind, Result};

/// How many lines from the bottom of the head stand for the body.
const BODY_LINES: usize = 48;
/// How much of a long line is enough to tell its shape.
const SAMPLE_BYTES: usize = 2048;
const SAMPLE_CELLS: usize = 32;
const COMMA: Separator = Separator::Byte(b',');

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub separator: Separator,
    pub mark: Mark,
    /// The index of the first line of data.
    pub start: usize,
    pub is_labview: bool,
}

impl Dialect {
    pub fn detect(lines: &[&[u8]], separator: Option<Separator>) -> Result<Self> {
        let filled = lines.iter().copied().filter(|line| !is_blank(line));
        let body: Vec<_> = filled.rev().take(BODY_LINES).collect();
        let is_labview = lines.first().is_some_and(|line| line.starts_with(b"LabVIEW Measurement"));
        let names = lines.iter().position(|line| is_labview && line.starts_with(b"X_Value"));
        let separator = match separator.unwrap_or_else(|| best_separator(&body)) {
            _ if names.is_some_and(|names| lines[names].contains(&b'\t')) => Separator::Byte(b'\t'),
            _ if is_labview => COMMA,
            COMMA => comma_or_decimal(lines)?,
            separator => separator,
        };
        let start =
            if is_labview { names.map(|i| i + 1) } else { first_row(lines, &body, separator) };
        let start = start.ok_or_else(|| Error::no_signal("it has no rows of numbers"))?;
        Ok(Self { separator, mark: mark(&lines[start..], separator), start, is_labview })
    }
}

fn shape(line: &[u8], separator: Separator) -> Vec<Kind> {
    let cells = separator.cells(&line[..line.len().min(SAMPLE_BYTES)]);
    cells.into_iter().take(SAMPLE_CELLS).map(kind).collect()
}

/// The separator that leaves the greatest share of clean cells; the earlier on a tie, since a
/// comma may also be a decimal mark.
fn best_separator(body: &[&[u8]]) -> Separator {
    let score = |separator| {
        let share = |line: &&[u8]| {
            let shape = shape(line, separator);
            let clean = shape.iter().filter(|&&kind| kind != Kind::Text).count();
            let fits = match separator {
                Separator::None => shape == [Kind::Number] && COMMA.cells(line).len() == 1,
                _ => shape.len() > 1 && shape.contains(&Kind::Number),
            };
            if fits { clean as f64 / shape.len() as f64 } else { 0.0 }
        };
        (body.iter().map(share).sum::<f64>(), separator)
    };
    let [tab, semicolon, bar] = b"\t;|".map(Separator::Byte);
    let scores = [tab, semicolon, bar, Separator::Spaces, COMMA, Separator::None].map(score);
    scores.into_iter().fold(scores[0], |best, next| if next.0 > best.0 { next } else { best }).1
}

/// Decides whether `12,5` is one number or two.
fn comma_or_decimal(lines: &[&[u8]]) -> Result<Separator> {
    let is_row = |line: &&[u8]| kind(COMMA.cells(line)[0]) == Kind::Number;
    let is_plain = |line: &&[u8]| is_row(line) && line.contains(&b'.') && kind(line) == Kind::Text;
    if lines.iter().rev().take(BODY_LINES).all(is_plain) {
        return Ok(COMMA);
    }
    let Some(first) = lines.iter().position(is_row) else { return Ok(COMMA) };
    let rows: Vec<_> = lines[first..].iter().copied().filter(is_row).collect();
    let cells: Vec<_> = rows.iter().map(|row| COMMA.cells(row)).collect();
    let header = lines[..first].iter().rfind(|line| !is_blank(line));
    let names = header.map(|line| shape(line, COMMA)).filter(|s| !s.contains(&Kind::Number));
    // No program writes the whole numbers `-0` or `05`.
    let is_split =
        |pair: &[&[u8]]| matches!(pair, [b"-0", [b'0'..=b'9', ..]] | [_, [b'0', b'0'..=b'9', ..]]);
    let has_split_numbers = cells.iter().any(|row| row.chunks(2).any(is_split));
    let has_points = rows.iter().any(|row| row.contains(&b'.') || row.contains(&b'"'));
    let are_numbers =
        rows.iter().filter(|r| kind(r) != Kind::Number).nth(rows.len() / 50).is_none();
    let leading: Vec<_> = cells.iter().filter_map(|r| cell::number(r[0], Mark::Point)).collect();
    let step = |pair: &[f64]| pair[1] - pair[0];
    let counts = leading.len() > 2
        && leading.windows(2).all(|pair| step(pair) > 0.0 && step(pair) == step(&leading));
    let cause = match names.map(|names| names.len()) {
        _ if are_numbers && has_split_numbers => return Ok(Separator::None),
        names
            if has_split_numbers
                && !has_points
                && names != Some(cells[0].len().min(SAMPLE_CELLS)) =>
        {
            "commas seem to be both separators and decimal marks"
        }
        names if !are_numbers || counts || names > Some(1) => return Ok(COMMA),
        names if names.is_some() || cells.iter().any(|row| row.len() != cells[0].len()) => {
            return Ok(Separator::None);
        }
        _ if cells[0].len() > 2 || has_points => return Ok(COMMA),
        _ => "the comma may be a decimal mark or a separator",
    };
    let cause = format!("{cause} in {}", quoted(&cell::text(rows[0])));
    let remedy = "export with decimal points or semicolons, or add a header that names each column";
    Err(Error::new(ErrorKind::Ambiguous, cause, remedy).at_line(first + 1))
}

/// The first line that looks like the body, with any damaged rows just above it, so that they are
/// reported and not taken for a title.
fn first_row(lines: &[&[u8]], body: &[&[u8]], separator: Separator) -> Option<usize> {
    let shapes: Vec<_> = body.iter().map(|line| shape(line, separator)).collect();
    // Lines such as `Gain, 10` may outnumber the rows of a short file.
    let weight = |shape: &&Vec<Kind>| {
        let like = shapes.iter().filter(|other| other == shape).count();
        (shape[0] != Kind::Text && like > 1, like, shape[0] != Kind::Text)
    };
    let usual = shapes.iter().filter(|shape| shape.contains(&Kind::Number)).max_by_key(weight)?;
    let columns: Vec<_> = (0..usual.len())
        .filter(|&column| !matches!(usual[column], Kind::Empty | Kind::Text))
        .collect();
    let filled: Vec<_> = (0..lines.len()).filter(|&index| !is_blank(lines[index])).collect();
    // Whether a line opens with a word, and what it has in the columns of values.
    let held = |at: usize| {
        let shape = filled.get(at).map(|&index| shape(lines[index], separator)).unwrap_or_default();
        let kinds = columns.iter().map(|&column| *shape.get(column).unwrap_or(&Kind::Empty));
        (shape.first() == Some(&Kind::Text), kinds.collect::<Vec<_>>())
    };
    let is_header = |at: usize| columns.len() > 1 && held(at).1.iter().all(|&k| k == Kind::Text);
    let is_under_header = |at: usize| at > 0 && is_header(at - 1);
    let states_facts = |at: usize| !preamble::facts(lines[filled[at]]).is_empty();
    let is_full = |&at: &usize| {
        let (is_labelled, kinds) = held(at);
        kinds.iter().eq(columns.iter().map(|&column| &usual[column]))
            // `Gain,1,1` above `,0.5,0.25` is a setting for each column.
            && (!is_labelled || columns[0] > 1 || usual[0] == Kind::Text)
            && !(usual[0] == Kind::Text && states_facts(at))
            // One row of numbers between two different headers holds settings.
            && !(is_under_header(at) && is_header(at + 1) && lines[filled[at - 1]] != lines[filled[at + 1]])
    };
    let is_damaged = |&at: &usize| match (held(at), lines[filled[at]]) {
        // A row whose first cell alone is spoilt differs from `Gain,10` in its place and its decimals.
        ((true, kinds), line) => {
            is_under_header(at)
                && columns[0] == 0
                && kinds[1..].iter().all(|&kind| kind == Kind::Number)
                && separator.cells(line).iter().any(|cell| cell::proven_mark(cell).is_some())
                && !states_facts(at)
        }
        // A units row may have `-` for a column with no unit.
        ((false, kinds), line) => {
            (kinds.contains(&Kind::Number)
                || kinds[0] == Kind::Stamp
                || !kinds.contains(&Kind::Text))
                && (kinds[0] != Kind::Stamp || usual[columns[0]] == Kind::Stamp)
                && line.iter().any(|byte| byte.is_ascii_alphanumeric() || *byte == b'#')
        }
    };
    let first = (0..filled.len()).find(is_full)?;
    Some(filled[(0..first).rev().take_while(is_damaged).last().unwrap_or(first)])
}

fn mark(rows: &[&[u8]], separator: Separator) -> Mark {
    let rows = rows.iter().filter(|line| !is_blank(line));
    let cells = rows.flat_map(|line| separator.cells(line)).take(4096);
    let proven: Vec<_> = cells.clone().filter_map(cell::proven_mark).take(64).collect();
    let commas = proven.iter().filter(|&&mark| mark == Mark::Comma).count();
    // Semicolons are what spreadsheets write where the comma is taken.
    let is_custom = proven.is_empty()
        && separator == Separator::Byte(b';')
        && !cells.clone().any(|cell| cell.contains(&b'.') && kind(cell) == Kind::Number);
    if 2 * commas > proven.len() || is_custom { Mark::Comma } else { Mark::Point }
}
