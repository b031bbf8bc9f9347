//! Parses some lines of a table, apart from all the others.

use memchr::memchr;
use rayon::prelude::*;

use super::grid::Starts;
use super::layout::{Layout, Role, filled_width};
use super::lines::{Kind, Separator, is_blank, is_empty, kind};
use super::stamp::time_of_day;
use super::{cell, decimals};
use crate::Error;
use crate::ErrorKind::Damaged;
use crate::error::quoted;
use crate::facts::{is_among, squeezed};

/// The share of a block that one thread takes.
const PIECE_BYTES: usize = 128 << 10;
const SUMMARIES: &str =
    "total totals sum summe mean average avg median min max minimum maximum rms std stdev count";

/// A line that is no row.
pub(super) enum Other {
    Empty,
    /// A comment, or a header that changes nothing.
    Remark,
    /// The table ends here. It is this error if more rows follow.
    End(Box<Error>),
}

/// One column over some rows.
#[derive(Default)]
pub(super) struct Run {
    /// The values up to the first hole.
    pub values: Vec<f64>,
    /// The first cell with no value, and the last row of those that follow it at once.
    pub hole: Option<(String, usize)>,
    /// Whether anything but empty cells follows the values.
    pub goes_on: bool,
}

/// Some lines, which count from 0.
#[derive(Default)]
pub(super) struct Piece {
    pub runs: Vec<Run>,
    /// The line of each row.
    pub rows: Vec<u32>,
    pub others: Vec<(usize, Other)>,
    /// The rows that spoil every column.
    pub faults: Vec<(usize, Error)>,
    pub ends_short: bool,
}

pub(super) fn parse_block(layout: &Layout, columns: &[usize], mut block: &[u8]) -> Vec<Piece> {
    let mut parts = Vec::new();
    while !block.is_empty() {
        let end = block.get(PIECE_BYTES..).and_then(|rest| memchr(b'\n', rest));
        parts.extend(block.split_off(..end.map_or(block.len(), |end| PIECE_BYTES + end + 1)));
    }
    let piece = |part: &&[u8]| {
        let starts = Starts::find(part, layout.dialect.separator.marks());
        by_column(layout, columns, part, &starts)
            .unwrap_or_else(|| by_row(layout, columns, part, &starts))
    };
    parts.par_iter().with_min_len(2).map(piece).collect()
}

/// The usual piece, in which every line is a whole row and every wanted cell has a value.
fn by_column(layout: &Layout, columns: &[usize], block: &[u8], starts: &Starts) -> Option<Piece> {
    let (width, offsets) = (layout.fields.len(), &starts.offsets[..]);
    let is_plain = !starts.has_quotes && layout.dialect.separator != Separator::Spaces;
    let is_row = |row: usize| {
        starts_as_number(&block[offsets[row * width] as usize..])
            && block.get(offsets[(row + 1) * width] as usize - 1) == Some(&b'\n')
    };
    if !(is_plain && offsets.len() == starts.lines * width + 1 && (0..starts.lines).all(is_row)) {
        return None;
    }
    let mut runs = Vec::with_capacity(columns.len());
    for &column in columns {
        let cells = offsets[column..].array_windows().step_by(width).map(|&[start, next]| {
            let end = next as usize - 1;
            let has_return = column + 1 == width && block[..end].ends_with(b"\r");
            start as usize..end - usize::from(has_return)
        });
        let mut values = match layout.fields[column].has_stamps {
            true => vec![f64::NAN; starts.lines],
            false => decimals::read(block, starts.lines, cells.clone(), layout.dialect.mark),
        };
        if dsp::check_finite(&values, 0).is_err() {
            for (value, cell) in values.iter_mut().zip(cells).filter(|(value, _)| value.is_nan()) {
                *value = value_of(layout, column, &block[cell])?;
            }
        }
        runs.push(Run { values, ..Run::default() });
    }
    Some(Piece { runs, rows: (0..starts.lines as u32).collect(), ..Piece::default() })
}

fn value_of(layout: &Layout, column: usize, cell: &[u8]) -> Option<f64> {
    match layout.fields[column].has_stamps {
        true => time_of_day(cell),
        false => cell::number(cell, layout.dialect.mark),
    }
}

fn by_row(layout: &Layout, columns: &[usize], block: &[u8], starts: &Starts) -> Piece {
    let rows = starts.lines.min(starts.offsets.len() / layout.fields.len());
    let run = |_| Run { values: Vec::with_capacity(rows), ..Run::default() };
    let (runs, mut has_ended) = (columns.iter().map(run).collect(), false);
    let mut piece = Piece { runs, rows: Vec::with_capacity(rows), ..Piece::default() };
    let separator = layout.dialect.separator;
    separator.each_row(block, starts, |line, cells| {
        let index = piece.rows.len() + piece.others.len();
        if let Some(other) = other_line(layout, line, cells) {
            // Only the first end can be reported.
            let is_spare =
                matches!(other, Other::End(_)) && std::mem::replace(&mut has_ended, true);
            piece.others.push((index, if is_spare { Other::Remark } else { other }));
            return true;
        }
        piece.rows.push(index as u32);
        piece.ends_short = cells.len() < layout.width;
        // Between spaces, nothing shows which of the cells is the missing one.
        if piece.ends_short && separator == Separator::Spaces {
            piece.faults.push((index, cut_row()));
        } else if is_wide(layout, cells) {
            let (found, expected) = (filled_width(cells), layout.fields.len());
            let cause = format!("the row has {found} cells where the table has {expected}");
            let remedy = "look for an extra separator or two rows run together";
            piece.faults.push((index, Error::new(Damaged, cause, remedy)));
        }
        for (&column, run) in columns.iter().zip(&mut piece.runs) {
            let cell = cells.get(column).copied().unwrap_or_default();
            match value_of(layout, column, cell) {
                Some(value) if run.hole.is_none() => run.values.push(value),
                value => {
                    let row = piece.rows.len() - 1;
                    let (_, last) = run.hole.get_or_insert_with(|| (cell::text(cell), row));
                    *last += usize::from(value.is_none() && *last + 1 == row);
                    run.goes_on |= !cell::bare(cell).is_empty();
                }
            }
        }
        // The input may end, with no line feed, in a number with fewer digits than all the others.
        if line.as_ptr_range().end == block.as_ptr_range().end {
            piece.ends_short |=
                cells.last().is_some_and(|cell| cell::decimals(cell) < layout.last_decimals);
        }
        piece.faults.len() < 2
    });
    piece
}

/// What a line is, if it is no row.
#[inline]
pub(super) fn other_line(layout: &Layout, line: &[u8], cells: &[&[u8]]) -> Option<Other> {
    if starts_as_number(line) { None } else { words(layout, line, cells) }
}

/// It has no branch on the sign, which a vibration makes random.
#[inline]
fn starts_as_number(text: &[u8]) -> bool {
    text.get(usize::from(text.first() == Some(&b'-'))).is_some_and(u8::is_ascii_digit)
}

fn words(layout: &Layout, line: &[u8], cells: &[&[u8]]) -> Option<Other> {
    let mut filled = cells.iter().map(|cell| cell::bare(cell)).filter(|cell| !cell.is_empty());
    if filled.next().is_some_and(starts_as_number) {
        return None;
    } else if is_empty(line) {
        return Some(Other::Empty);
    }
    let first = cells.first().unwrap_or(&line);
    let has_values = || cells.iter().any(|cell| matches!(kind(cell), Kind::Number | Kind::Stamp));
    let is_label = matches!(layout.fields[0].role, Role::Other(_)) && cells.len() >= layout.width;
    let is_remark = is_blank(line) || layout.dialect.is_labview && kind(first) == Kind::Text;
    if !is_remark && (is_label && has_values() || !matches!(kind(first), Kind::Text | Kind::Empty))
    {
        return None;
    }
    let is_summary = is_among(&squeezed(&cell::text(first)), SUMMARIES);
    let (cause, remedy) = match layout.preamble.is_changed_by(line) {
        None => return Some(Other::Remark),
        Some(true) => (
            "starts another run or variable, unlike the one above",
            "give each a file of its own (in Octave, save with `-v7`)",
        ),
        Some(false) if is_remark => return Some(Other::Remark),
        _ if kind(first) == Kind::Empty || has_values() && !is_summary => return None,
        Some(false) => (
            "is not a number, and more rows follow",
            "correct the line, or split the file if a new table starts there",
        ),
    };
    let cause = format!("{} {cause}", quoted(&cell::text(line)));
    Some(Other::End(Error::new(Damaged, cause, remedy).into()))
}

/// Whether numbers run on past the last column. Those beyond an empty cell are notes beside the table.
#[inline]
pub(super) fn is_wide(layout: &Layout, cells: &[&[u8]]) -> bool {
    matches!(cells.get(layout.fields.len()), Some(cell @ [_, ..]) if kind(cell) == Kind::Number)
}

pub(super) fn cut_row() -> Error {
    let remedy = "copy the file again if it is truncated, or remove the line";
    Error::new(Damaged, "the row is cut short", remedy)
}
