//! What each column of a table is: its name, its unit, and whether it is a signal.

use super::cell::{self, Kind, Mark};
use super::dialect::Dialect;
use super::lines::{Separator, is_blank};
use super::preamble;
use crate::arrays::ensure_few;
use crate::axis::{self, Axis};
use crate::facts::{Fact, hertz_in, is_among, rate_of_step, seconds_in, squeezed};
use crate::select::Column;
use crate::{Error, Result};

const UNITS: &str = "g mg gs ms2 ms² mss mms mms2 mms² ins ips m mm um µm μm mil mils v mv volt \
    volts a ma n nm pa kpa bar rpm c degc db counts sequence";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Signal,
    Axis(Axis),
    /// Times of day.
    Stamps,
    Other(&'static str),
}

pub(super) struct Field {
    pub name: String,
    pub unit: Option<String>,
    pub role: Role,
    /// The rate stated for this column alone.
    pub rate: Option<f64>,
}

pub(super) struct Layout {
    pub dialect: Dialect,
    pub fields: Vec<Field>,
    pub facts: Vec<Fact>,
    /// How many cells a whole row has at least.
    pub width: usize,
    /// The digits after the mark in the last cell, if all rows of the head agree.
    pub last_decimals: Option<usize>,
    pub is_labview: bool,
    pub has_header: bool,
}

impl Layout {
    pub fn new(lines: &[&[u8]], mut dialect: Dialect) -> Result<Self> {
        let separator = dialect.separator;
        let filled = lines[dialect.start..].iter().filter(|line| !is_blank(line));
        let mut rows: Vec<_> = filled.take(axis::HEAD).map(|line| separator.cells(line)).collect();
        let top = &lines[..dialect.start];
        let mut widths: Vec<_> = rows.iter().map(|row| filled_width(row)).collect();
        widths.sort_unstable();
        let width =
            *widths.get(widths.len() / 2).ok_or_else(|| Error::no_signal("it has no rows"))?;
        ensure_few(width)?;

        let (names, units) = header(top, separator, width);
        if names.is_empty() && numbers_its_columns(&rows, dialect.mark) {
            rows.remove(0);
            dialect.start += 1;
        }
        ensure_few(names.len())?;
        let mut fields: Vec<_> = (0..width.max(names.len()))
            .map(|column| {
                let name = names.get(column).map_or("", String::as_str);
                let unit = units.get(column).map(|unit| unit.trim_matches(['(', ')', '[', ']']));
                let cells: Vec<_> =
                    rows.iter().filter_map(|row| row.get(column).copied()).collect();
                field(column, name, unit, &cells, dialect.mark, width)
            })
            .collect();
        if fields.iter().any(|field| field.role == Role::Axis(Axis::Frequency)) {
            return Err(Error::no_signal("it is a spectrum: its axis is frequency"));
        }

        let is_labview = preamble::labview_separator(lines).is_some();
        let mut facts = Vec::new();
        if is_labview {
            describe_labview(top, dialect, &mut fields)?;
        } else {
            facts.extend(top.iter().flat_map(|line| preamble::facts(line)));
            // Oscilloscopes name a setting in the header and give its value in the units row.
            facts.extend(names.iter().zip(&units).filter_map(|(name, value)| {
                Fact::new(name, cell::number(value.as_bytes(), dialect.mark)?, "")
            }));
            let unit = preamble::row(top, separator, &["unit", "units", "yaxisunit", "yunit"]);
            if let Some([_, unit]) = unit.as_deref() {
                for field in fields.iter_mut().filter(|field| field.role == Role::Signal) {
                    field.unit.get_or_insert_with(|| unit.trim_matches(['(', ')']).to_owned());
                }
            }
        }

        let mut decimals =
            rows.iter().rev().skip(1).map(|row| row.last().and_then(|c| decimals(c)));
        let last_decimals = decimals
            .next()
            .flatten()
            .filter(|&n| rows.len() > 16 && decimals.all(|d| d == Some(n)));
        Ok(Self {
            dialect,
            fields,
            facts,
            width,
            last_decimals,
            is_labview,
            has_header: !names.is_empty(),
        })
    }

    pub fn columns(&self) -> Vec<Column> {
        let column = |field: &Field| {
            let other = match field.role {
                Role::Signal => None,
                Role::Axis(axis) => Some(axis.description()),
                Role::Stamps => Some(Axis::Time(None).description()),
                Role::Other(what) => Some(what),
            };
            Column::new(&field.name, other)
        };
        self.fields.iter().map(column).collect()
    }

    /// The time column of a signal: the nearest on its left, or else the first. Elapsed time goes
    /// before times of day, which tend to be coarser.
    pub fn time_of(&self, signal: usize) -> Option<usize> {
        let nearest = |is_time: fn(Role) -> bool| {
            (0..signal)
                .rev()
                .chain(signal..self.fields.len())
                .find(|&i| is_time(self.fields[i].role))
        };
        nearest(|role| matches!(role, Role::Axis(Axis::Time(_))))
            .or_else(|| nearest(|role| role == Role::Stamps))
    }
}

/// The number of cells up to the last that is not empty.
pub(super) fn filled_width(cells: &[&[u8]]) -> usize {
    cells.iter().rposition(|cell| !cell::bare(cell).is_empty()).map_or(0, |last| last + 1)
}

/// How many characters follow the decimal mark.
pub(super) fn decimals(cell: &[u8]) -> Option<usize> {
    cell.trim_ascii().iter().rev().position(|byte| b".,".contains(byte))
}

/// Whether the first row is `0,1,2`, the header that data frames get by default.
fn numbers_its_columns(rows: &[Vec<&[u8]>], mark: Mark) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let has_index = first.first().is_some_and(|cell| cell.is_empty());
    let names = &first[usize::from(has_index)..];
    let leading: Vec<_> = rest.iter().filter_map(|row| cell::number(row.first()?, mark)).collect();
    let has_fractions = rest.first().is_some_and(|row| row.iter().any(|c| decimals(c).is_some()));
    names.iter().enumerate().all(|(index, name)| cell::text(name) == index.to_string())
        && if has_index {
            !leading.is_empty()
        } else {
            names.len() > 1 && has_fractions && !leading.is_sorted()
        }
}

/// The names and the units of the columns; either may be empty.
fn header(top: &[&[u8]], separator: Separator, width: usize) -> (Vec<String>, Vec<String>) {
    let is_rule = |line: &[u8]| line.iter().all(|byte| b" \t,;|\"-=_*#".contains(byte));
    let mut above = top.iter().rev().filter(|line| !is_rule(line)).map(|line| {
        let cells = header_cells(line, separator, width);
        let is_setting = !preamble::facts(line).is_empty()
            && (width == 1 || cells.iter().any(|cell| cell::kind(cell.as_bytes()) == Kind::Number));
        let ends_in_colon = cells.first().is_some_and(|cell| cell.ends_with(':'));
        if cells.len() < width || is_setting || ends_in_colon { Vec::new() } else { cells }
    });
    let (mut last, mut before) =
        (above.next().unwrap_or_default(), above.next().unwrap_or_default());
    let is_unit = |cell: &String| {
        let unit = squeezed(cell);
        is_among(&unit, UNITS)
            || seconds_in(&unit).or(hertz_in(&unit)).is_some()
            || cell.starts_with(['[', '(']) && cell.ends_with([']', ')'])
    };
    let units = last.iter().filter(|cell| is_unit(cell)).count();
    let words = last.iter().filter(|cell| cell::kind(cell.as_bytes()) == Kind::Text).count();
    if before.is_empty()
        || units == 0
        || 2 * units < words
        || before[..width].iter().skip(1).any(String::is_empty)
    {
        before = std::mem::take(&mut last);
    }
    while before.last().is_some_and(String::is_empty) {
        before.pop();
    }
    // A title that was saved as a row of the table fills only its first cell.
    if before.len() == 1 && width > 1 {
        before.clear();
    }
    (before, last)
}

fn header_cells(line: &[u8], separator: Separator, width: usize) -> Vec<String> {
    let line = match line.trim_ascii_start() {
        [b'#' | b'%', rest @ ..]
            if !rest.starts_with(b",") && !rest.starts_with(b";") && !rest.starts_with(b"\t") =>
        {
            rest
        }
        _ => line,
    };
    let cells = |separator: Separator| separator.cells(line).into_iter().map(cell::text);
    if separator != Separator::Spaces {
        return cells(separator).collect();
    }
    // Between spaces, a bracketed unit belongs to the name before it.
    let mut words: Vec<String> = Vec::new();
    for word in cells(separator) {
        match words.last_mut() {
            Some(name) if word.starts_with(['(', '[']) && !name.ends_with([')', ']']) => {
                *name = format!("{name} {word}");
            }
            _ => words.push(word),
        }
    }
    let text = cell::text(line);
    let padded = text.split("  ").map(str::trim).filter(|name| !name.is_empty()).map(String::from);
    let [tabbed, commas] = [b'\t', b','].map(|byte| cells(Separator::Byte(byte)).collect());
    [words, padded.collect(), tabbed, commas]
        .into_iter()
        .find(|names| names.len() == width)
        .unwrap_or_default()
}

/// Splits `Speed (mm/s)`, `Speed [mm/s]`, `Time / s` or `Time in s`.
fn name_and_unit(name: &str) -> (&str, Option<&str>) {
    let bracketed = name.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let is_unit = |unit: &str| {
        let squeezed = squeezed(unit);
        is_among(&squeezed, UNITS)
            || seconds_in(&squeezed).or(hertz_in(&squeezed)).is_some()
            || unit.contains('/')
    };
    match bracketed.or_else(|| name.split_once(" / ")).or_else(|| name.split_once(" in ")) {
        Some((stem, unit))
            if is_unit(unit) || name.ends_with(']') && unit.contains(char::is_alphabetic) =>
        {
            (stem, Some(unit.trim()))
        }
        _ => (name, None),
    }
}

fn field(
    column: usize,
    name: &str,
    unit: Option<&str>,
    cells: &[&[u8]],
    mark: Mark,
    width: usize,
) -> Field {
    let (stem, own_unit) = name_and_unit(name);
    let unit = unit.filter(|unit| cell::kind(unit.as_bytes()) == Kind::Text).or(own_unit);
    let kinds: Vec<_> = cells.iter().map(|cell| cell::kind(cell)).collect();
    let count = |kind| kinds.iter().filter(|&&other| other == kind).count();
    let numbers = count(Kind::Number) + count(Kind::Missing);
    let role = if count(Kind::Stamp) > numbers.max(count(Kind::Text)) {
        Role::Stamps
    } else if count(Kind::Text) > numbers {
        Role::Other("text")
    } else if numbers == 0 {
        Role::Other("empty")
    } else {
        let head: Vec<_> = cells.iter().filter_map(|cell| cell::number(cell, mark)).collect();
        // `m/s` would pass for milliseconds once its slash is gone.
        let axis_unit = unit.map(|unit| if unit.contains('/') { "other" } else { unit });
        // A lone column is the signal even if the file calls it `time`, unless it rises.
        let may_be_axis = width > 1 || head.is_sorted();
        let axis = Axis::of(stem, axis_unit, &head, column == 0 && width > 1);
        axis.filter(|_| may_be_axis).map_or(Role::Signal, Role::Axis)
    };
    let name = if name.is_empty() { format!("column {}", column + 1) } else { name.to_owned() };
    Field { name, unit: unit.map(String::from), role, rate: None }
}

/// Takes units and time steps from LabVIEW's header, which has a cell for each channel.
fn describe_labview(top: &[&[u8]], dialect: Dialect, fields: &mut [Field]) -> Result<()> {
    let [units, steps, dimensions] = ["yunitlabel", "deltax", "xdimension"]
        .map(|key| preamble::row(top, dialect.separator, &[key]).unwrap_or_default());
    if dimensions.iter().any(|dimension| dimension == "Frequency") {
        return Err(Error::no_signal("it is a spectrum: its axis is frequency"));
    }
    for (column, field) in fields.iter_mut().enumerate() {
        // LabVIEW writes a step of 1 for data that carries no timing.
        let step = steps.get(column).and_then(|step| cell::number(step.as_bytes(), dialect.mark));
        match field.role {
            Role::Axis(Axis::Time(_))
                if !steps
                    .get(column + 1)
                    .is_some_and(|s| s.starts_with("1.000000") || s.starts_with("1,000000")) =>
            {
                field.role = Role::Axis(Axis::Time(Some(1.0)));
            }
            Role::Signal => {
                field.unit = units.get(column).filter(|unit| !unit.is_empty()).cloned();
                field.rate = step.filter(|&step| step != 1.0).and_then(rate_of_step);
            }
            _ => {}
        }
    }
    Ok(())
}
