//! Small files that people write by hand: their text, and tables with known columns.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::quoted;
use crate::facts::{is_among, squeezed};
use crate::text::decoded;
use crate::{Error, Result};

/// A header stands within this many lines of the top.
const MOST_TITLE_LINES: usize = 100;

/// The text of a file, with plain line ends. `kind` is what messages call it, as in "a manifest".
pub(crate) fn text(path: &Path, most_bytes: usize, kind: &str) -> Result<String> {
    let mut bytes = Vec::new();
    decoded(File::open(path)?).take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > most_bytes {
        return Err(Error::too_large(most_bytes >> 20, &format!("MiB {kind}")));
    }
    let text = String::from_utf8(bytes).map_err(|_| {
        let cause = format!("is not {kind} in UTF-8 or UTF-16");
        Error::dataset(cause, "check the path, or save it as UTF-8")
    })?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A kind of table.
pub(crate) struct Sheet<const N: usize> {
    /// Each column, and the other names that plainly mean it. The first must be there.
    pub columns: [(&'static str, &'static str); N],
    /// Whether a name that is not known, once squeezed, was meant for this column. Other columns are
    /// the user's own, but a typing slip must not drop a setting.
    pub is_slip: fn(name: &str, column: &str) -> bool,
    /// What to do about a file without the first column.
    pub remedy: &'static str,
}

/// The known columns of a table.
pub(crate) struct Rows<const N: usize> {
    /// The header's line.
    pub line: usize,
    /// Which columns the header has.
    pub has: [bool; N],
    /// Each row's line, and those of its cells that are not empty.
    pub rows: Vec<(usize, [Option<String>; N])>,
}

/// Whether two names differ by one letter.
pub(crate) fn is_near(name: &str, column: &str) -> bool {
    name.len() < 16 && strsim::osa_distance(name, column) == 1
}

impl<const N: usize> Sheet<N> {
    pub fn read(&self, text: &str) -> Result<Rows<N>> {
        let mut rows = self.split(text)?.into_iter();
        let (line, names) = rows.next().unwrap_or_default();
        let positions = self.positions(&names).map_err(|error| error.at_line(line))?;
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |i| i + 1);
        let known = |(line, cells): (usize, Vec<String>)| {
            let found = positions.map(|at| cells.get(at?).filter(|cell| !cell.is_empty()).cloned());
            let (cause, remedy) = if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let cause = format!("the row has more cells than the header's {width}");
                (cause, "put quotes around a value that contains the separator")
            } else if found.iter().flatten().any(|cell| cell.contains('\n')) {
                ("a value runs over several lines".into(), "look for a quote that is not closed")
            } else {
                return Ok((line, found));
            };
            Err(Error::dataset(cause, remedy).at_line(line))
        };
        let rows = rows.filter(|(_, cells)| *cells != names).map(known).collect::<Result<_>>()?;
        Ok(Rows { line, has: positions.map(|position| position.is_some()), rows })
    }

    fn column_of(&self, name: &str) -> Option<usize> {
        let name = squeezed(name);
        self.columns.iter().position(|(own, others)| name == *own || is_among(&name, others))
    }

    /// The rows from the header on, split by the separator that shows most of the known columns.
    fn split(&self, text: &str) -> Result<Vec<(usize, Vec<String>)>> {
        let mut best: Option<(usize, u8, usize, usize)> = None;
        let mut offset = 0;
        for (index, line) in text.split_inclusive('\n').take(MOST_TITLE_LINES).enumerate() {
            for separator in *b",;\t| " {
                let cells = line.split(char::from(separator));
                let known: Vec<_> = cells.filter_map(|cell| self.column_of(cell)).collect();
                // A title may use the word "file", but is not made of column names.
                let is_title = separator == b' ' && known.len() < line.split_whitespace().count();
                let is_better = best.is_none_or(|(most, ..)| known.len() > most);
                if known.contains(&0) && !is_title && is_better {
                    best = Some((known.len(), separator, index, offset));
                }
            }
            offset += line.len();
        }
        let Some((_, separator, skipped, offset)) = best else {
            let cause = format!("has no header with a `{}` column", self.columns[0].0);
            return Err(Error::dataset(cause, self.remedy));
        };
        // People type a space before an opening quote, where CSV allows none.
        let gap = char::from(separator);
        let body = text[offset..].replace(&format!("{gap} \""), &format!("{gap}\""));
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let mut rows = Vec::new();
        for record in reader.from_reader(body.as_bytes()).records() {
            let record = record.map_err(Error::damaged)?;
            let (line, byte) =
                record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
            let blank_lines = body.as_bytes()[byte..].iter().take_while(|&&b| b == b'\n').count();
            let cells = record
                .iter()
                .map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || c.is_control()))
                .filter(|cell| separator != b' ' || !cell.is_empty());
            let cells: Vec<_> = cells.map(String::from).collect();
            let is_comment =
                !rows.is_empty() && cells.first().is_some_and(|cell| cell.starts_with("# "));
            if !is_comment && cells.iter().any(|cell| !cell.is_empty()) {
                rows.push((skipped + line + blank_lines, cells));
            }
        }
        Ok(rows)
    }

    /// Where each column stands.
    fn positions(&self, names: &[String]) -> Result<[Option<usize>; N]> {
        let mut positions = [None; N];
        for (column, &(own, _)) in self.columns.iter().enumerate() {
            let mut fits: Vec<_> =
                (0..names.len()).filter(|&i| self.column_of(&names[i]) == Some(column)).collect();
            if fits.iter().any(|&i| squeezed(&names[i]) == own) {
                fits.retain(|&i| squeezed(&names[i]) == own);
            }
            if fits.len() > 1 {
                let cause = format!("has two `{own}` columns");
                return Err(Error::dataset(cause, "remove or rename one"));
            }
            positions[column] = fits.first().copied();
            let is_slip = |name: &&String| {
                self.column_of(name).is_none() && (self.is_slip)(&squeezed(name), own)
            };
            if let Some(name) = names.iter().filter(|_| fits.is_empty()).find(is_slip) {
                let cause = format!("the column {} is not known", quoted(name));
                return Err(Error::dataset(
                    cause,
                    format!("rename it `{own}`, or something unlike that"),
                ));
            }
        }
        Ok(positions)
    }
}
