//! A table that lists recordings.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use measurement::{Time, Unit};
use unicode_normalization::UnicodeNormalization;

use super::Entry;
use crate::error::{printable, quoted};
use crate::facts::{Fact, is_among, squeezed};
use crate::sheet::{self, Rows, Sheet};
use crate::text::{self, Mark, number};
use crate::{Error, Result, limits};

pub(super) const DESCRIPTION: &str = "a CSV manifest with the columns `path,label`";

const MANIFEST: Sheet<11> = Sheet {
    columns: [
        ("path", "file filename filepath recording"),
        ("label", "class"),
        (
            "rate",
            "ratehz fs fshz sr samplerate sampleratehz samplingrate samplingratehz samplingfrequency",
        ),
        ("rpm", "speedrpm shaftrpm shaftspeedrpm"),
        ("channel", ""),
        ("group", ""),
        ("bearing", ""),
        ("orders", ""),
        ("tach", "tacho tachometer"),
        ("unit", "units"),
        ("time", ""),
    ],
    is_slip,
    remedy: "give a folder with a subfolder for each label, or a CSV manifest with the columns \
        `path,label`",
};
/// A manifest is told from a recording by this many bytes, and this many rows below its header.
const OPENING: u64 = 4096;
const ROWS_TRIED: usize = 8;
const LABEL: usize = 1;
const UNIT: usize = 9;
const TIME: usize = 10;

type Cells = [Option<String>; MANIFEST.columns.len()];

fn is_slip(name: &str, column: &str) -> bool {
    let is_near = sheet::is_near(name, column) && !is_among(column, "unit time")
        || column == "rate" && Fact::new(name, 1.0, "").and_then(Fact::rate).is_some()
        || name == format!("{column}khz");
    is_near && !is_among(name, "date rated rms batch patch each teach order level")
}

/// Whether a file's opening has a column of paths, and below it the name of a file that exists.
pub(super) fn is_manifest(path: &Path) -> bool {
    let mut opening = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(OPENING).read_to_end(&mut opening)).is_ok();
    // So that UTF-16 reads as text too.
    opening.retain(|&byte| byte != 0);
    let text = String::from_utf8_lossy(&opening);
    let cells = |line: &str| {
        Vec::from_iter(
            line.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').to_owned()),
        )
    };
    let (name, aliases) = MANIFEST.columns[0];
    let is_path = |cell: &String| squeezed(cell) == name || is_among(&squeezed(cell), aliases);
    let rows = text.lines().map(cells).skip_while(|row| !row.iter().any(is_path)).skip(1);
    let folder = path.parent().unwrap_or(Path::new(""));
    is_read
        && rows
            .take(ROWS_TRIED)
            .flatten()
            .any(|cell| locate(folder, &cell).is_ok_and(|found| found != path))
}

pub(super) fn read(path: &Path, needs_labels: bool) -> Result<Vec<Entry>> {
    let text = sheet::text(path, limits::LINE_BYTES, "a manifest");
    parse(&text.map_err(|error| error.in_file(path))?, path, needs_labels)
}

pub(super) fn parse(text: &str, path: &Path, needs_labels: bool) -> Result<Vec<Entry>> {
    let entries = MANIFEST.read(text).and_then(|rows| entries(rows, path, needs_labels));
    entries.map_err(|error| error.in_file(path))
}

/// `unit` may as well be a part of the plant, and `time` a duration. A column in which no cell is
/// what we would take it for is the user's own.
fn drop_unless(rows: &mut [(usize, Cells)], column: usize, is_ours: fn(&str) -> bool) -> bool {
    let mut cells = rows.iter().filter_map(|(_, cells)| cells[column].as_deref()).peekable();
    let is_dropped = cells.peek().is_some() && !cells.any(is_ours);
    if is_dropped {
        rows.iter_mut().for_each(|(_, cells)| cells[column] = None);
    }
    is_dropped
}

/// A time in ISO 8601, or in any other spelling that has one meaning.
fn time(cell: &str) -> Result<Time> {
    cell.parse().or_else(|error| text::start(&[cell.into()]).ok_or(Error::description(error)))
}

fn entries(table: Rows<11>, path: &Path, needs_labels: bool) -> Result<Vec<Entry>> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let Rows { line, has, mut rows } = table;
    if needs_labels && !has[LABEL] {
        let remedy = "add one that gives each file's class";
        return Err(Error::dataset("has no `label` column", remedy).at_line(line));
    }
    drop_unless(&mut rows, UNIT, |cell| cell.parse::<Unit>().is_ok());
    if drop_unless(&mut rows, TIME, |cell| time(cell).is_ok()) {
        let path = path.display();
        tracing::warn!("{path}: ignoring the `time` column, which has no date like 2026-03-14");
    }

    let mut entries = Vec::new();
    let mut seen = HashMap::new();
    let mut spellings = HashMap::new();
    for (line, cells) in rows {
        let add = || {
            let entry = entry(cells, folder, needs_labels)?;
            let real = entry.path.canonicalize().unwrap_or_else(|_| entry.path.clone());
            if let Some(earlier) = seen.insert((real, entry.channel.clone()), line) {
                let cause = format!("lists the same file and channel as line {earlier}");
                return Err(Error::dataset(
                    cause,
                    "remove one, or it could be both trained and tested on",
                ));
            }
            for (column, word) in [("label", Some(&entry.label)), ("group", entry.group.as_ref())] {
                let Some(word) = word else { continue };
                let look = String::from_iter(word.trim_end_matches('.').nfkc()).to_lowercase();
                let usual = spellings.entry((column, look)).or_insert(word.clone());
                if usual != word {
                    let (usual, word) = (quoted(usual), quoted(word));
                    let cause =
                        format!("the {column}s {usual} and {word} differ only in case or form");
                    return Err(Error::dataset(cause, "spell each one way"));
                }
            }
            entries.push(entry);
            Ok(())
        };
        add().map_err(|error| error.at_line(line))?;
    }
    if entries.is_empty() {
        return Err(Error::dataset("lists no recordings", "add a row for each below the header"));
    }
    Ok(entries)
}

fn entry(cells: Cells, folder: &Path, needs_labels: bool) -> Result<Entry> {
    let [path, label, rate, rpm, channel, group, bearing, orders, tach, unit, taken] = cells;
    let path =
        path.ok_or_else(|| Error::dataset("the path is empty", "fill it in or remove the row"))?;
    if needs_labels && label.is_none() {
        return Err(Error::dataset("the label is empty", "fill it in or remove the row"));
    }
    Ok(Entry {
        path: match locate(folder, &path) {
            Err(_) if !needs_labels => folder.join(path.replace('\\', "/")),
            found => found?,
        },
        label: printable(&label.unwrap_or_default()).collect(),
        rate: rate.map(|cell| quantity("rate", &cell)).transpose()?,
        rpm: match rpm {
            Some(cell) if !needs_labels && is_zero(&cell) => Some(0.0),
            cell => cell.map(|cell| quantity("rpm", &cell)).transpose()?,
        },
        channel,
        group,
        bearing: orders.or(bearing),
        tach,
        unit: unit.map(|cell| cell.parse().map_err(Error::description)).transpose()?,
        time: taken.as_deref().map(time).transpose()?,
    })
}

fn locate(folder: &Path, written: &str) -> Result<PathBuf> {
    // A manifest made on Windows has backslashes.
    let spellings = [folder.join(written), folder.join(written.replace('\\', "/"))];
    spellings.into_iter().find(|path| path.is_file()).ok_or_else(|| {
        let cause = format!("there is no file {}", folder.join(written).display());
        Error::dataset(cause, "correct the path, which starts from the manifest's folder")
    })
}

fn is_zero(cell: &str) -> bool {
    number(cell.as_bytes(), Mark::Point) == Some(0.0)
}

/// A positive number, with or without its unit.
fn quantity(column: &str, cell: &str) -> Result<f64> {
    let (digits, unit) =
        cell.split_at(cell.trim_end_matches(|c: char| c.is_alphabetic() || c == '/').len());
    let read = |mark| number(digits.as_bytes(), mark);
    let scale = match squeezed(unit).as_str() {
        "" => Some(1.0),
        unit if column == "rate" => crate::facts::hertz_in(unit),
        unit => (unit == "rpm").then_some(1.0),
    };
    // `12.000` is twelve thousand in half the world; `25.600 kHz` and `48.828` can only be told
    // apart from that by a unit.
    let value = if scale == Some(1.0) {
        read(Mark::Comma).and(read(Mark::Point))
    } else {
        read(Mark::Point).or(read(Mark::Comma))
    };
    match value.zip(scale).map(|(value, scale)| crate::clock::roundest(value * scale, 1e-15)) {
        Some(value) if value > 0.0 && value.is_finite() => Ok(value),
        None if scale.is_some() && read(Mark::Point).or(read(Mark::Comma)).is_some() => {
            Err(Error::dataset(
                format_args!(
                    "the mark in the {column} {} may be a decimal mark or a thousands separator",
                    quoted(cell)
                ),
                "write it with no thousands separator, and not with exactly three decimals",
            ))
        }
        _ => Err(Error::dataset(
            format_args!("the {column} {} is not a positive number", quoted(cell)),
            "correct it or leave it empty",
        )),
    }
}
