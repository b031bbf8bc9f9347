//! Text as blocks of whole lines, and a line as cells.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memrchr};

use super::cell::{Mark, bare, number};
use super::grid::Starts;
use super::stamp::time_of_day;
use crate::facts::is_among;
use crate::{Error, Result, limits};

const MISSING: [&str; 12] =
    ["nan", "-nan", "na", "n/a", "null", "none", "inf", "-inf", "+inf", "infinity", "-", "?"];
/// The languages' words for `#N/A` that have no `/`, `!` or `?`, as every other error has.
const NOT_AVAILABLE: &str = "NV YOK HIÁNYZIK NENÍ_K_DISPOZICI NEDOSTUPNÝ";

/// UTF-8 from text that is UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Buffers input, and hands over the lines that are complete.
pub(super) struct Lines<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The bytes of `buffer` that hold input, and those of them that are whole lines.
    filled: usize,
    whole: usize,
    /// Whether lines end in a lone carriage return, once the first line has shown it.
    carriage_returns: Option<bool>,
    pub ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(reader: impl Read + 'a) -> Self {
        let (reader, buffer) = (Box::new(decoded(reader)), Vec::new());
        Self { reader, buffer, filled: 0, whole: 0, carriage_returns: None, ended: false }
    }

    /// The lines not yet consumed. Only at the end of input can the last lack its line feed.
    pub fn ready(&self) -> &[u8] {
        &self.buffer[..self.whole]
    }

    pub fn consume(&mut self, bytes: usize) {
        self.buffer.copy_within(bytes..self.filled, 0);
        self.filled -= bytes;
        self.whole -= bytes;
    }

    /// Trades buffers with the caller, who gets the lines that are ready and their length.
    pub fn hand_over(&mut self, spare: &mut Vec<u8>) -> usize {
        let (unfinished, len) = (self.filled - self.whole, std::mem::take(&mut self.whole));
        spare.resize(spare.len().max(unfinished), 0);
        spare[..unfinished].copy_from_slice(&self.buffer[len..self.filled]);
        std::mem::swap(spare, &mut self.buffer);
        self.filled = unfinished;
        len
    }

    /// Reads once, up to `room` bytes, so it waits only if nothing has arrived.
    pub fn fill(&mut self, room: usize) -> Result<()> {
        let start = self.filled;
        if start - self.whole > limits::LINE_BYTES {
            return Err(Error::too_large(limits::LINE_BYTES >> 20, "MiB a line"));
        }
        self.buffer.resize(self.buffer.len().max(start + room), 0);
        let count = match self.reader.read(&mut self.buffer[start..start + room]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            count => count?,
        };
        self.filled += count;
        let from = start.saturating_sub(1);
        let fresh = &mut self.buffer[from..self.filled];
        if self.carriage_returns.is_none() {
            self.carriage_returns = match memchr(b'\n', fresh) {
                Some(_) => Some(false),
                None => fresh.windows(2).any(|p| p[0] == b'\r' && p[1] != b'\r').then_some(true),
            };
        }
        if self.carriage_returns == Some(true) {
            fresh.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        if count == 0 {
            (self.ended, self.whole) = (true, self.filled);
        } else if let Some(last) = memrchr(b'\n', fresh) {
            self.whole = self.whole.max(from + last + 1);
        }
        Ok(())
    }
}

/// The lines of a block, without their endings.
pub(super) fn split_lines(mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = memchr(b'\n', block).unwrap_or(block.len().checked_sub(1)?);
        block.split_off(..=end).map(without_ending)
    })
}

#[inline]
fn without_ending(mut line: &[u8]) -> &[u8] {
    // DOS programs end a file with Ctrl-Z.
    while let [rest @ .., b'\n' | b'\r' | 0x1A] = line {
        line = rest;
    }
    line
}

/// Whether a line has only separators. A lone pair of quotes is a missing value in a file of one column.
pub(super) fn is_empty(line: &[u8]) -> bool {
    line.iter().all(|byte| b" \t,;|\"".contains(byte)) && line != b"\"\""
}

/// Whether a line is empty or a comment.
pub(super) fn is_blank(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        line @ [b'#', ..] => {
            !line.split(|b| b" \t,;|".contains(b)).take(1).all(is_spreadsheet_error)
        }
        [b'%', ..] | [b'/', b'/', ..] => true,
        _ => is_empty(line),
    }
}

/// Whether a cell is like `#DIV/0!`, `#WERT!` or `#Н/Д`.
fn is_spreadsheet_error(cell: &[u8]) -> bool {
    let Some(name) = cell.strip_prefix(b"#").map(String::from_utf8_lossy) else { return false };
    !name.contains(|c: char| c.is_lowercase() || ":=".contains(c))
        && (name.len() > 1 && name.contains(['!', '?', '/']) || is_among(&name, NOT_AVAILABLE))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Empty,
    Number,
    /// A stand-in for a number, such as `NaN`.
    Missing,
    Stamp,
    Text,
}

/// What a cell is under either decimal mark.
pub(super) fn kind(cell: &[u8]) -> Kind {
    let is_word = |word: &str| bare(cell).eq_ignore_ascii_case(word.as_bytes());
    match bare(cell) {
        [] => Kind::Empty,
        cell if number(cell, Mark::Point).or_else(|| number(cell, Mark::Comma)).is_some() => {
            Kind::Number
        }
        cell if MISSING.into_iter().any(is_word) || is_spreadsheet_error(cell) => Kind::Missing,
        cell if time_of_day(cell).is_some() => Kind::Stamp,
        _ => Kind::Text,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// The file has one column.
    None,
}

impl Separator {
    /// The cells of a line. Quotes protect separators.
    pub(super) fn cells(self, line: &[u8]) -> Vec<&[u8]> {
        let (mut quoted, [one, other]) = (false, self.marks());
        let is_break = |&byte: &u8| {
            quoted ^= byte == b'"';
            !quoted && (byte == one || byte == other)
        };
        let mut cells = Vec::with_capacity(8);
        cells.extend(line.split(is_break).filter(|cell| self != Self::Spaces || !cell.is_empty()));
        cells
    }

    pub(super) fn marks(self) -> [u8; 2] {
        match self {
            Self::Byte(separator) => [separator; 2],
            Self::Spaces => *b" \t",
            Self::None => [b'\n'; 2],
        }
    }

    /// Calls `each` with the [`split_lines`] of a block and their [`cells`](Self::cells), until it
    /// answers `false`. The `starts` are the block's, for these [`marks`](Self::marks).
    #[inline]
    pub(super) fn each_row<'a>(
        self,
        block: &'a [u8],
        starts: &Starts,
        mut each: impl FnMut(&'a [u8], &[&'a [u8]]) -> bool,
    ) {
        let keeps_empty = self != Self::Spaces;
        let (mut cells, mut line_start) = (Vec::new(), 0);
        for &[start, next] in starts.offsets.array_windows() {
            let end = next as usize - 1;
            let cell = &block[start as usize..end];
            if block.get(end).is_some_and(|&byte| byte != b'\n') {
                if keeps_empty || !cell.is_empty() {
                    cells.push(cell);
                }
                continue;
            }
            let (cell, line) = (without_ending(cell), without_ending(&block[line_start..end]));
            if starts.has_quotes {
                cells = self.cells(line);
            } else if keeps_empty || !cell.is_empty() {
                cells.push(cell);
            }
            if !each(line, &cells) {
                return;
            }
            cells.clear();
            line_start = end + 1;
        }
    }
}
