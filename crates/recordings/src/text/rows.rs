//! Joins the parsed pieces of a table into channels, in their order.

use super::layout::{Layout, Role};
use super::lines::{Kind, kind};
use super::piece::{Other, Piece, Run, cut_row};
use crate::ErrorKind::{Ambiguous, Damaged};
use crate::arrays::ensure_fits;
use crate::axis::{Axis, settle_rate};
use crate::clock::Clock;
use crate::error::quoted;
use crate::facts::agreed;
use crate::{Channel, Error, Result};

/// Lone empty rows are slips of the hand, up to so many and one more for every so many lines.
const STRAY_ROWS: usize = 4;
const LINES_A_STRAY_ROW: usize = 200;
const FILL_IN: &str = "cut the recording there or fill the value in";

/// A column being read.
#[derive(Default)]
struct Track {
    column: usize,
    samples: Vec<f64>,
    clock: Option<Clock>,
    /// The first cell with no value. If it is empty and no value follows, the column is only shorter.
    hole: Option<Error>,
    has_failed: bool,
}

/// Reads the chosen columns, and their time columns, from block after block.
#[derive(Default)]
pub(super) struct Rows {
    tracks: Vec<Track>,
    /// For each chosen column, the track of its time column.
    times: Vec<Option<usize>>,
    /// The number of the next line, from 1.
    line: usize,
    /// The empty lines since the last row or remark.
    empty: usize,
    /// The line that ended the table, as the error for a row after it.
    end: Option<Error>,
    /// The empty lines among the rows so far, apart from those after every row.
    strays: usize,
    /// Why empty rows seem to stand for lost samples.
    lost: Option<Error>,
    /// The line of the last row, if that is short.
    cut: Option<usize>,
}

impl Rows {
    pub fn new(layout: &Layout, picked: &[usize]) -> Self {
        let track = |column, clock| Track { column, clock, ..Track::default() };
        let mut tracks: Vec<_> = picked.iter().map(|&column| track(column, None)).collect();
        let mut time_track = |&signal: &usize| {
            let column = layout.time_of(signal)?;
            let Role::Axis(Axis::Time(unit)) = layout.fields[column].role else { return None };
            tracks.iter().rposition(|track| track.column == column).or_else(|| {
                tracks.push(track(column, Some(Clock::new(unit, "line"))));
                Some(tracks.len() - 1)
            })
        };
        let times = picked.iter().map(&mut time_track).collect();
        Self { tracks, times, line: layout.dialect.start + 1, ..Self::default() }
    }

    /// The columns for `parse_block`, which may run while this joins earlier blocks.
    pub fn wanted(&self) -> Vec<usize> {
        self.tracks.iter().map(|track| track.column).collect()
    }

    /// Takes in the pieces of the next block.
    pub fn feed(&mut self, layout: &Layout, pieces: Vec<Piece>) -> Result<()> {
        pieces.into_iter().try_for_each(|piece| self.join(layout, piece))?;
        ensure_fits(self.tracks.iter().map(|track| track.samples.len()).sum())
    }

    fn join(&mut self, layout: &Layout, piece: Piece) -> Result<()> {
        let (first, lines) = (self.line, piece.rows.len() + piece.others.len());
        let line_of = |row: usize| first + piece.rows[row] as usize;
        for (index, other) in piece.others {
            self.pass_rows(layout, first + index)?;
            match other {
                Other::Empty => self.empty += 1,
                Other::Remark => self.empty = 0,
                Other::End(error) => _ = self.end.get_or_insert(error.at_line(self.line)),
            }
            self.line += 1;
        }
        self.pass_rows(layout, first + lines)?;
        // Loggers put offsets or settings after the cells of the first row.
        let mut faults = piece.faults.into_iter().map(|(index, error)| (first + index, error));
        if let Some((line, error)) = faults.find(|&(line, _)| line > layout.dialect.start + 1) {
            return Err(error.at_line(line));
        }
        if let Some(last) = piece.rows.len().checked_sub(1) {
            self.cut = piece.ends_short.then(|| line_of(last));
        }
        for (track, Run { values, hole, goes_on }) in self.tracks.iter_mut().zip(piece.runs) {
            track.has_failed |= goes_on || track.hole.is_some() && !values.is_empty();
            if track.hole.is_some() {
                continue;
            }
            let lines = |last| (line_of(values.len()), line_of(last));
            track.hole =
                hole.map(|(cell, last)| bad_cell(layout, track.column, &cell, lines(last)));
            match &mut track.clock {
                // A break stays with the clock, since a given rate may override it.
                Some(clock) => _ = clock.extend(&values, line_of),
                None => track.samples.extend(values),
            }
        }
        Ok(())
    }

    /// Goes on to `line` over rows, if there are any. They show that what came before was no footer.
    fn pass_rows(&mut self, layout: &Layout, line: usize) -> Result<()> {
        if line == self.line {
            return Ok(());
        }
        let extra = self.empty.saturating_sub(layout.spacing);
        self.strays += extra;
        let is_loss = extra > 1 || self.strays > STRAY_ROWS + self.line / LINES_A_STRAY_ROW;
        if is_loss && self.lost.is_none() {
            let (from, to) = (self.line - self.empty, self.line - 1);
            let lines = match extra {
                1 => format!("{} lines up to line {to}", self.strays),
                _ => format!("lines {from} to {to}"),
            };
            let cause = format!("{lines} are empty, and no time column shows if samples were lost");
            let remedy = "cut the recording there, or remove those rows if nothing is missing";
            self.lost = Some(Error::new(Damaged, cause, remedy));
        }
        (self.line, self.empty) = (line, 0);
        self.end.take().map_or(Ok(()), Err)
    }

    /// Whether no chosen column can be read any more.
    pub fn all_failed(&self) -> bool {
        (0..self.times.len()).all(|slot| self.fault(slot).is_some())
    }

    fn fault(&self, slot: usize) -> Option<&Error> {
        let tracks = [slot].into_iter().chain(self.times[slot]).map(|track| &self.tracks[track]);
        tracks.filter(|track| track.has_failed).find_map(|track| track.hole.as_ref())
    }

    /// Checks what only the end of the input can show.
    pub fn finish(&mut self) -> Result<()> {
        for clock in self.tracks.iter_mut().flat_map(|track| &mut track.clock) {
            _ = clock.finish();
        }
        self.cut.map_or(Ok(()), |line| Err(cut_row().at_line(line)))
    }

    /// Hands over the samples read so far.
    pub fn take(&mut self, layout: &Layout) -> Vec<Result<Channel>> {
        let (slots, facts) = (0..self.times.len(), &layout.preamble.facts);
        let channel = |slot: usize| {
            let Track { column, ref mut samples, .. } = self.tracks[slot];
            let (field, samples) = (&layout.fields[column], std::mem::take(samples));
            let clock = self.times[slot].and_then(|time| self.tracks[time].clock.as_ref());
            let is_timed = clock.is_some_and(|clock| clock.rate().is_some());
            if let Some(fault) = self.fault(slot).or(self.lost.as_ref().filter(|_| !is_timed)) {
                return Err(fault.clone());
            }
            let mut channel = Channel {
                name: field.name.clone(),
                column: column + 1,
                samples,
                unit: field.unit.clone(),
                rpm: agreed(facts.iter().filter_map(|fact| fact.rpm())).unwrap_or_default(),
                time: layout.time,
                ..Channel::default()
            };
            let stated = match field.rate {
                // LabVIEW rounds its stated step to microseconds, so its time column is the better one.
                Some(_) if is_timed && layout.dialect.is_labview => Vec::new(),
                Some(own) => vec![own],
                None => facts.iter().filter_map(|fact| fact.rate()).collect(),
            };
            settle_rate(&mut channel, &stated, clock);
            Ok(channel)
        };
        slots.map(channel).collect()
    }
}

/// The error for a cell, and for those below it up to the line `last`.
fn bad_cell(layout: &Layout, column: usize, cell: &str, (line, last): (usize, usize)) -> Error {
    let (field, shown) = (&layout.fields[column], quoted(cell));
    let more = if last > line { format!(", here and up to line {last}") } else { String::new() };
    let (kind, cause, remedy) = match kind(cell.as_bytes()) {
        Kind::Empty => (Damaged, format!("a value is missing{more}"), FILL_IN),
        Kind::Missing => (Damaged, format!("a value is missing ({shown}){more}"), FILL_IN),
        Kind::Number if !field.has_stamps => (
            Ambiguous,
            format!("the mark in {shown} may be a decimal mark or a thousands separator"),
            "export with decimal points and no thousands separators",
        ),
        _ => (Damaged, format!("{shown} is not a number"), "correct or remove it"),
    };
    let place = format!("column {}", column + 1);
    let name =
        if field.name == place { String::new() } else { format!(" {}", quoted(&field.name)) };
    Error::new(kind, cause, remedy).at(place + &name).at_line(line)
}
