//! Text as blocks of whole lines, and a line as cells.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memrchr};

use super::cell;
use crate::{Error, Result, limits};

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
        let reader = Box::new(decoded(reader));
        Self {
            reader,
            buffer: Vec::new(),
            filled: 0,
            whole: 0,
            carriage_returns: None,
            ended: false,
        }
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
        if block.is_empty() {
            return None;
        }
        let end = memchr(b'\n', block).unwrap_or(block.len());
        let mut line = &block[..end];
        block = block.get(end + 1..).unwrap_or_default();
        // DOS programs end a file with Ctrl-Z.
        while let [rest @ .., b'\r' | 0x1A] = line {
            line = rest;
        }
        Some(line)
    })
}

/// Whether a line is empty, only separators, or a comment.
#[inline]
pub(super) fn is_blank(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'0'..=b'9' | b'-', ..] => false,
        line @ [b'#', ..] => !cell::is_spreadsheet_error(line),
        [b'%', ..] | [b'/', b'/', ..] => true,
        // A lone pair of quotes is how a missing value is written in a file of one column.
        b"\"\"" => false,
        line => line.iter().all(|byte| b" \t,;|\"".contains(byte)),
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
    /// Replaces `cells` with those of `line`. Quotes protect separators if `quotes` is set.
    #[inline]
    pub(super) fn split<'a>(self, line: &'a [u8], quotes: bool, cells: &mut Vec<&'a [u8]>) {
        cells.clear();
        let mut quoted = false;
        let mut unquoted = |byte: u8| {
            quoted ^= quotes && byte == b'"';
            !quoted
        };
        match self {
            Self::None => cells.push(line),
            Self::Byte(separator) if quotes => {
                cells.extend(line.split(|&byte| unquoted(byte) && byte == separator));
            }
            Self::Byte(separator) => split_at_byte(line, separator, cells),
            Self::Spaces => {
                let parts = line.split(|&byte| unquoted(byte) && byte.is_ascii_whitespace());
                cells.extend(parts.filter(|cell| !cell.is_empty()));
            }
        }
    }

    pub(super) fn cells(self, line: &[u8]) -> Vec<&[u8]> {
        let mut cells = Vec::new();
        self.split(line, true, &mut cells);
        cells
    }
}

/// Looks at eight bytes at a time: cells are too short for a `memchr` call each to pay.
#[inline]
fn split_at_byte<'a>(line: &'a [u8], separator: u8, cells: &mut Vec<&'a [u8]>) {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7F; 8]);
    let (words, tail) = line.as_chunks::<8>();
    let mut start = 0;
    let mut cut = |at: usize| {
        cells.push(&line[start..at]);
        start = at + 1;
    };
    for (index, word) in words.iter().enumerate() {
        let differs = u64::from_le_bytes(*word) ^ u64::from_ne_bytes([separator; 8]);
        let mut hits = !(((differs & LOW_BITS) + LOW_BITS) | differs | LOW_BITS);
        while hits != 0 {
            cut(8 * index + hits.trailing_zeros() as usize / 8);
            hits &= hits - 1;
        }
    }
    for (index, _) in tail.iter().enumerate().filter(|(_, byte)| **byte == separator) {
        cut(8 * words.len() + index);
    }
    cut(line.len());
}
