//! One table, rendered as HTML, CSV, LaTeX, Markdown or plain text.

use askama::Template;
use comfy_table::{CellAlignment, presets};

use crate::text::{fixed, latex, markdown, printable};

/// A table cell. Make text with `.into()`, and numbers with the constructors.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    text: String,
    numeric: bool,
    strong: bool,
}

impl Cell {
    /// A right-aligned number, or a dash if it is not finite.
    pub fn number(value: f64, decimals: usize) -> Self {
        let text = if value.is_finite() { fixed(value, decimals) } else { "–".to_owned() };
        Self { text, numeric: true, strong: false }
    }

    /// A whole number.
    pub fn count(count: usize) -> Self {
        Self::number(count as f64, 0)
    }

    /// A share from 0 to 1 in percent, or a dash.
    pub fn percent(share: impl Into<Option<f64>>) -> Self {
        Self::number(100.0 * share.into().unwrap_or(f64::NAN), 1)
    }

    /// A number of any size to four significant digits, or a dash.
    pub fn measure(value: impl Into<Option<f64>>) -> Self {
        let value = value.into().unwrap_or(f64::NAN);
        match value.abs().log10().floor() {
            power if !power.is_finite() => Self::number(value, 0),
            power @ -7.0..=11.0 => Self::number(value, (3.0 - power) as usize),
            _ => Self { text: format!("{value:.3e}"), numeric: true, strong: false },
        }
    }

    /// A p-value to three decimals, which is never 0.
    pub fn probability(p: f64) -> Self {
        let cell = Self::number(p, 3);
        if p < 0.001 { Self { text: "< 0.001".into(), ..cell } } else { cell }
    }

    /// "mean ± sd", right-aligned.
    pub fn mean_sd(mean: f64, sd: f64, decimals: usize) -> Self {
        let mut cell = Self::number(mean, decimals);
        if mean.is_finite() && sd.is_finite() {
            cell.text = format!("{} ± {}", cell.text, fixed(sd, decimals));
        }
        cell
    }

    /// The dash that stands for a number that was not measured.
    pub fn missing() -> Self {
        Self::number(f64::NAN, 0)
    }

    /// Sets the cell in bold, if `strong`.
    pub fn strong(self, strong: bool) -> Self {
        Self { strong, ..self }
    }

    fn csv(&self) -> String {
        if self.numeric {
            self.text.clone()
        } else {
            recordings::spreadsheet_safe(&self.text).into()
        }
    }

    fn latex(&self) -> String {
        let text = latex(&self.text);
        if self.strong { format!(r"\textbf{{{text}}}") } else { text }
    }

    fn markdown(&self) -> String {
        let text = markdown(&self.text);
        if self.strong { format!("**{text}**") } else { text }
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: printable(text.as_ref()), ..Self::default() }
    }
}

/// A captioned table with one header row.
#[derive(Clone, Debug)]
pub struct Table {
    caption: String,
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

#[derive(Template)]
#[template(path = "table.html")]
struct Html<'a> {
    table: &'a Table,
    number: Option<usize>,
}

impl Table {
    /// A table with these column headings and no rows yet.
    pub fn new(caption: &str, header: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { caption: printable(caption), header, rows: Vec::new() }
    }

    /// A table with all its rows.
    pub fn of(
        caption: &str,
        header: impl IntoIterator<Item = impl Into<Cell>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
    ) -> Self {
        let mut table = Self::new(caption, header);
        rows.into_iter().for_each(|row| _ = table.row(row));
        table
    }

    /// Adds a row. Rows and header are padded with empty cells to the longest of them.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> &mut Self {
        let mut row: Vec<Cell> = cells.into_iter().collect();
        if row.len() > self.header.len() {
            for earlier in self.rows.iter_mut().chain([&mut self.header]) {
                earlier.resize(row.len(), Cell::default());
            }
        }
        row.resize(self.header.len(), Cell::default());
        self.rows.push(row);
        self
    }

    /// A `<table>` element with its caption.
    pub fn html(&self) -> String {
        self.numbered_html(None)
    }

    pub(crate) fn numbered_html(&self, number: Option<usize>) -> String {
        Html { table: self, number }.to_string()
    }

    /// The header and rows. Text that a spreadsheet would run as a formula is kept as text.
    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [&self.header].into_iter().chain(&self.rows) {
            writer.write_record(row.iter().map(Cell::csv)).expect("the rows are equally long");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("the cells are UTF-8")
    }

    /// A `table` environment, which needs the `booktabs` package.
    pub fn latex(&self) -> String {
        let line = |row: &Vec<Cell>| {
            row.iter().map(Cell::latex).collect::<Vec<_>>().join(" & ") + " \\\\\n"
        };
        let columns: String =
            (0..self.header.len()).map(|i| if self.is_numeric(i) { 'r' } else { 'l' }).collect();
        format!(
            "\\begin{{table}}\n\\centering\n\\caption{{{}}}\n\\begin{{tabular}}{{{columns}}}\n\
             \\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n\\end{{table}}\n",
            latex(&self.caption),
            line(&self.header),
            self.rows.iter().map(line).collect::<String>(),
        )
    }

    /// The caption as a paragraph, then a pipe table.
    pub fn markdown(&self) -> String {
        let line = |row: &Vec<Cell>| {
            format!("| {} |\n", row.iter().map(Cell::markdown).collect::<Vec<_>>().join(" | "))
        };
        let rule = (0..self.header.len()).map(|i| if self.is_numeric(i) { "--:|" } else { "---|" });
        format!(
            "{}\n\n{}|{}\n{}",
            markdown(&self.caption),
            line(&self.header),
            rule.collect::<String>(),
            self.rows.iter().map(line).collect::<String>(),
        )
    }

    /// The header and rows in aligned, indented columns, for a terminal.
    pub fn lines(&self) -> Vec<String> {
        let texts = |row: &Vec<Cell>| Vec::from_iter(row.iter().map(|cell| cell.text.clone()));
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(texts(&self.header));
        table.add_rows(self.rows.iter().map(texts));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if self.is_numeric(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt().lines().map(String::from).collect()
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].numeric)
    }
}
