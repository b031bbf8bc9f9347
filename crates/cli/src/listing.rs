//! A table that is shown both in the terminal and in a report.

use anyhow::Result;
use comfy_table::{CellAlignment, presets};

use crate::console::{self, escaped};

/// One cell.
#[derive(Clone, Debug)]
pub enum Entry {
    /// Text, aligned left.
    Text(String),
    /// A number with this many decimals, aligned right; a dash if it is not finite.
    Number(f64, usize),
}

impl Entry {
    /// A whole number.
    pub fn count(count: usize) -> Self {
        Self::Number(count as f64, 0)
    }

    /// A share from 0 to 1 in percent, or a dash.
    pub fn percent(share: impl Into<Option<f64>>) -> Self {
        Self::Number(100.0 * share.into().unwrap_or(f64::NAN), 1)
    }

    /// A number of any size to four significant digits, or a dash.
    pub fn measure(value: impl Into<Option<f64>>) -> Self {
        let value = value.into().unwrap_or(f64::NAN);
        match value.abs().log10().floor() {
            power if !power.is_finite() => Self::Number(value, 0),
            power @ -7.0..=11.0 => Self::Number(value, (3.0 - power) as usize),
            _ => Self::Text(format!("{value:.3e}")),
        }
    }

    fn text(&self) -> String {
        match *self {
            Self::Text(ref text) => escaped(text),
            Self::Number(value, decimals) if value.is_finite() => format!("{value:.decimals$}"),
            Self::Number(..) => "-".into(),
        }
    }
}

impl<T: AsRef<str>> From<T> for Entry {
    fn from(text: T) -> Self {
        Self::Text(text.as_ref().to_owned())
    }
}

/// A header and rows.
#[derive(Clone, Debug)]
pub struct Listing {
    header: Vec<String>,
    rows: Vec<Vec<Entry>>,
}

impl Listing {
    /// A table of rows as long as the header.
    pub fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = impl Into<Vec<Entry>>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { header, rows: rows.into_iter().map(Into::into).collect() }
    }

    /// Prints it in aligned columns.
    pub fn print(&self) -> Result<()> {
        let mut table = comfy_table::Table::new();
        table.load_preset(presets::NOTHING).set_header(self.header.iter().map(|h| escaped(h)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(Entry::text)));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if self.rows.iter().any(|row| matches!(row[index], Entry::Number(..))) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        console::say_lines(table.trim_fmt().lines())
    }

    /// The same for a report.
    pub fn table(&self, caption: &str) -> report::Table {
        let mut table = report::Table::new(caption, &self.header);
        for row in &self.rows {
            table.row(row.iter().map(|entry| match *entry {
                Entry::Text(ref text) => text.into(),
                Entry::Number(value, decimals) => report::Cell::number(value, decimals),
            }));
        }
        table
    }
}

/// "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A sample rate without the rounding errors of a time column.
pub fn hertz(rate: f64) -> String {
    format!("{} Hz", (rate * 1000.0).round() / 1000.0)
}
