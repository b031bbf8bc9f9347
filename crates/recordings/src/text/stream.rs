//! Samples from text that is still being written.

use std::io::Read;
use std::path::PathBuf;

use super::grid::Starts;
use super::piece::{Other, is_wide, other_line};
use super::{Dialect, HEAD_BYTES, HEAD_ROWS, Layout, Lines, Rows, Text, cell, read_head};
use crate::select::Source;
use crate::{Channel, Error, ErrorKind, Result, select};

/// How many rows are waited for before the first is handed over.
const FIRST_ROWS: usize = 32;

/// Reads text as it arrives, in bounded memory, by the same rules as a file.
///
/// Each item has a [`Channel`] for each choice, with the samples that arrived since the last item.
/// A rate that comes from a time column is the estimate so far. The stream ends after an error.
///
/// ```
/// let input = "left,right\n0.5,1.5\n0.25,2.5\n".as_bytes();
/// let mut samples = Vec::new();
/// for block in recordings::SampleStream::new(input, "standard input", &[Some("right")])? {
///     samples.append(&mut block?[0].samples);
/// }
/// assert_eq!(samples, [1.5, 2.5]);
/// # Ok::<(), recordings::Error>(())
/// ```
pub struct SampleStream<'a> {
    name: PathBuf,
    text: Text<'a>,
    rows: Rows,
    picked: Vec<usize>,
    forgiving: bool,
    done: bool,
}

impl<'a> SampleStream<'a> {
    /// Waits for the first rows and chooses channels as [`read_channels`](crate::read_channels)
    /// does. `name` stands for the file in errors.
    pub fn new(reader: impl Read + 'a, name: &str, choices: &[Option<&str>]) -> Result<Self> {
        let name = PathBuf::from(name);
        let in_file = |error: Error| error.in_file(&name);
        let mut lines = Lines::new(reader);
        let mut layout_from = |rows| {
            let (head, _) = read_head(&mut lines, rows)?;
            Layout::new(&head, Dialect::detect(&head, None)?)
        };
        let layout = match layout_from(FIRST_ROWS) {
            Err(error) if error.kind == ErrorKind::Ambiguous => layout_from(HEAD_ROWS),
            layout => layout,
        };
        let text = Text::new(lines, layout.map_err(in_file)?);
        let picked = select::chosen(&text.columns(), choices).map_err(in_file)?;
        let rows = Rows::new(&text.layout, &picked);
        Ok(Self { name, text, rows, picked, forgiving: false, done: false })
    }

    /// From now on a line that cannot be read gives NaN and not an error, and time is not checked.
    /// Later items have samples only.
    pub fn forgive(&mut self) {
        self.forgiving = true;
    }

    fn forgiven(&mut self) -> Vec<Channel> {
        let Text { lines, layout } = &mut self.text;
        let mut block = vec![Channel::default(); self.picked.len()];
        let starts = Starts::find(lines.ready(), layout.dialect.separator.marks());
        layout.dialect.separator.each_row(lines.ready(), &starts, |line, cells| {
            let other = other_line(layout, line, cells);
            if !matches!(other, Some(Other::Empty | Other::Remark)) {
                // A row of another width may have its values in the wrong columns.
                let is_whole =
                    other.is_none() && cells.len() >= layout.width && !is_wide(layout, cells);
                for (channel, &column) in block.iter_mut().zip(&self.picked) {
                    let cell = cells.get(column).filter(|_| is_whole);
                    let value = cell.and_then(|cell| cell::number(cell, layout.dialect.mark));
                    channel.samples.push(value.unwrap_or(f64::NAN));
                }
            }
            true
        });
        lines.consume(lines.ready().len());
        block
    }

    fn next_block(&mut self) -> Result<Option<Vec<Channel>>> {
        while !self.done {
            if self.text.lines.ready().is_empty() && !self.text.lines.ended {
                self.text.lines.fill(2 * HEAD_BYTES)?;
            }
            self.done = self.text.lines.ended;
            let block = if self.forgiving {
                self.forgiven()
            } else {
                self.text.drain(&mut self.rows)?;
                let channels = self.rows.take(&self.text.layout).into_iter();
                channels.map(|channel| channel?.with_sound_clock()).collect::<Result<_>>()?
            };
            if block.iter().any(|channel| !channel.samples.is_empty()) {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }
}

impl Iterator for SampleStream<'_> {
    type Item = Result<Vec<Channel>>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = self.next_block().map_err(|error| error.in_file(&self.name));
        self.done |= block.is_err();
        block.transpose()
    }
}
