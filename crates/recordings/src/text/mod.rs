//! Delimited text, as instruments, spreadsheets and LabVIEW write it.

mod cell;
mod decimals;
mod dialect;
mod grid;
mod header;
mod layout;
mod lines;
mod piece;
mod preamble;
mod rows;
mod stamp;
mod stream;

use std::io::{Cursor, Read};

pub(crate) use cell::{Mark, number};
use dialect::Dialect;
pub(crate) use header::name_and_unit;
use layout::{Layout, Role};
use lines::{Lines, is_blank, split_lines};
pub(crate) use lines::{Separator, decoded};
use piece::parse_block;
use rows::Rows;
pub(crate) use stamp::start;
pub use stream::SampleStream;

use crate::select::{Column, Source};
use crate::{Channel, Error, Result, limits};

const BLOCK_BYTES: usize = 2 << 20;
const HEAD_BYTES: usize = 32 << 10;
/// How many rows decide a file's dialect.
const HEAD_ROWS: usize = 300;
/// A table with fewer rows than columns, and at least this many columns, has a signal in each row.
const WIDE: usize = 32;

/// A table whose head has been understood.
pub(crate) struct Text<'a> {
    lines: Lines<'a>,
    layout: Layout,
}

/// Reads the head of a table. The separator is found unless it is given.
pub(crate) fn open<'a>(reader: impl Read + 'a, separator: Option<Separator>) -> Result<Text<'a>> {
    let mut lines = Lines::new(reader);
    let (head, is_all) = read_head(&mut lines, HEAD_ROWS)?;
    let dialect = Dialect::detect(&head, separator)?;
    let Some(turned) = is_all.then(|| transposed(&head, dialect)).flatten() else {
        let layout = Layout::new(&head, dialect)?;
        return Ok(Text::new(lines, layout));
    };
    let mut lines = Lines::new(Cursor::new(turned));
    let (head, _) = read_head(&mut lines, HEAD_ROWS)?;
    let layout = Layout::new(&head, Dialect::detect(&head, Some(Separator::Byte(b'\t')))?)?;
    Ok(Text::new(lines, layout))
}

/// Waits for `rows` lines that look like data, or for the end of the input, and tells which it was.
fn read_head<'a>(lines: &'a mut Lines, rows: usize) -> Result<(Vec<&'a [u8]>, bool)> {
    // A line that opens with a word may be a row with a label, but more often a long list of settings.
    const WORDY_LINES_A_ROW: usize = 8;
    let (mut scanned, mut count, mut lacking) = (0, 0, rows * WORDY_LINES_A_ROW);
    loop {
        for line in split_lines(&lines.ready()[scanned..]) {
            if lacking == 0 || count > limits::PREAMBLE_LINES {
                return Ok((split_lines(lines.ready()).take(count).collect(), false));
            }
            count += 1;
            if line.contains(&0) {
                let what = "binary data, or UTF-16 text with no byte-order mark";
                return Err(Error::unsupported(what).at_line(count));
            }
            if line.iter().any(u8::is_ascii_digit) && !is_blank(line) {
                let is_wordy = line[0].is_ascii_alphabetic();
                lacking = lacking.saturating_sub(if is_wordy { 1 } else { WORDY_LINES_A_ROW });
            }
        }
        scanned = lines.ready().len();
        if lacking == 0 || lines.ended || scanned > limits::LINE_BYTES {
            return Ok((split_lines(lines.ready()).collect(), lines.ended));
        }
        lines.fill(HEAD_BYTES).map_err(|error: Error| error.at_line(count + 1))?;
    }
}

/// The table with rows for columns, if it is a few long rows of numbers.
fn transposed(lines: &[&[u8]], dialect: Dialect) -> Option<Vec<u8>> {
    let (top, body) = lines.split_at(dialect.start);
    let (remarks, body): (Vec<&[u8]>, Vec<_>) = body.iter().partition(|line| is_blank(line));
    let rows: Vec<_> = body.iter().map(|line| dialect.separator.cells(line)).collect();
    let width = rows.first()?.len();
    let has_header = top.iter().any(|line| dialect.separator.cells(line).len() >= width);
    // Rows of very unlike lengths are no table, and would be padded without bound.
    let longest = rows.iter().map(Vec::len).max()?;
    let is_ragged = longest * rows.len() > 4 * rows.iter().map(Vec::len).sum::<usize>();
    if width < WIDE || width <= rows.len() || has_header || is_ragged {
        return None;
    }
    let mut text = [top, &remarks, &[b""]].concat().join(&b'\n');
    for column in 0..longest {
        let cells =
            rows.iter().map(|row| row.get(column).map_or(&[][..], |cell| cell.trim_ascii()));
        text.extend(cells.collect::<Vec<_>>().join(&b'\t'));
        text.push(b'\n');
    }
    Some(text)
}

impl<'a> Text<'a> {
    fn new(mut lines: Lines<'a>, layout: Layout) -> Self {
        let top = lines.ready().split_inclusive(|&byte| byte == b'\n').take(layout.dialect.start);
        lines.consume(top.map(<[u8]>::len).sum());
        Self { lines, layout }
    }

    /// Parses the lines that have arrived.
    fn drain(&mut self, rows: &mut Rows) -> Result<()> {
        rows.feed(&self.layout, parse_block(&self.layout, &rows.wanted(), self.lines.ready()))?;
        self.lines.consume(self.lines.ready().len());
        if self.lines.ended { rows.finish() } else { Ok(()) }
    }
}

impl Source for Text<'_> {
    fn columns(&self) -> Vec<Column> {
        let other = |role| match role {
            Role::Signal => None,
            Role::Axis(axis) => Some(axis.description()),
            Role::Other(what) => Some(what),
        };
        self.layout.fields.iter().map(|field| Column::new(&field.name, other(field.role))).collect()
    }

    fn load(&mut self, picked: &[usize]) -> Result<Vec<Result<Channel>>> {
        let (lines, layout) = (&mut self.lines, &self.layout);
        let mut rows = Rows::new(layout, picked);
        let (wanted, mut block, mut pieces, mut read) = (rows.wanted(), Vec::new(), Vec::new(), 0);
        while !lines.ended && !rows.all_failed() {
            let (len, earlier) = (lines.hand_over(&mut block), std::mem::take(&mut pieces));
            let mut parse = || pieces = parse_block(layout, &wanted, &block[..len]);
            read += len;
            // Small files are common, and should not pay for a large buffer or for threads. One thread
            // is quickest with blocks that stay in its cache.
            let is_alone = read < BLOCK_BYTES || rayon::current_num_threads() == 1;
            // While other threads parse a block, this one joins the one before and reads the next.
            rayon::in_place_scope(|scope| {
                match is_alone {
                    true => parse(),
                    false => scope.spawn(move |_| parse()),
                }
                rows.feed(layout, earlier)?;
                lines.fill(if is_alone { 2 * HEAD_BYTES } else { BLOCK_BYTES })
            })?;
        }
        rows.feed(layout, pieces)?;
        self.drain(&mut rows)?;
        Ok(rows.take(&self.layout))
    }
}
