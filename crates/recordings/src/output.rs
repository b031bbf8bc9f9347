//! Writing results without harming what is already there.

use std::borrow::Cow;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, ErrorKind, Result};

/// In the name of every unfinished output, so that those of killed runs can be told and cleared away.
const DRAFT: &str = ".vibdx-draft-";

/// Writes a file that appears whole or not at all: an existing one survives an error or a kill.
///
/// A symbolic link is followed. A device or a pipe, which cannot be replaced, is written directly.
pub fn write_atomically(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    let buffered = |file: &mut dyn Write| {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        write(&mut writer)?;
        writer.flush()
    };
    let outcome = if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        File::create(path).and_then(|mut device| buffered(&mut device))
    } else {
        replace(&path.canonicalize().unwrap_or_else(|_| path.to_owned()), buffered)
    };
    outcome.map_err(|error| {
        let remedy = "check that its folder exists, may be written to and has room";
        Error::new(ErrorKind::Io, format_args!("cannot be written ({error})"), remedy).in_file(path)
    })
}

fn replace(target: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let draft = target.with_file_name(format!("{DRAFT}{:x}", RandomState::new().hash_one(target)));
    clear_drafts(&std::path::absolute(&draft)?);
    let fill = |mut file: &File| {
        // Some file systems have no locks, or no permissions.
        file.try_lock().ok();
        target.metadata().and_then(|old| file.set_permissions(old.permissions())).ok();
        write(&mut file).and_then(|()| file.try_clone())
    };
    // Linux can keep a draft nameless until it is whole, so that even a kill leaves nothing.
    let in_use = match cfg!(target_os = "linux") {
        true => AtomicWriteFile::open(&draft).and_then(|file| {
            let in_use = fill(file.as_file())?;
            file.commit().map(|()| in_use)
        }),
        false => File::create_new(&draft)
            .and_then(|file| fill(&file))
            .and_then(|file| sync(&file).map(|()| file)),
    };
    in_use
        .and_then(|_in_use| fs::rename(&draft, target))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}

/// Waits until a file's content is stored.
pub fn sync(file: &File) -> io::Result<()> {
    let outcome = file.sync_all();
    // On macOS that asks the drive itself, which a network share refuses.
    #[cfg(unix)]
    if outcome.is_err() && cfg!(target_vendor = "apple") {
        return Ok(rustix::fs::fsync(file)?);
    }
    outcome
}

/// Removes the drafts beside this one that no running program holds.
fn clear_drafts(beside: &Path) {
    let entries = beside.parent().and_then(|folder| folder.read_dir().ok());
    for entry in entries.into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft = name.to_string_lossy().replacen("..", ".", 1).starts_with(DRAFT)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_draft && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Fails if `output` is one of `inputs`, under any spelling or through any link.
pub fn ensure_not_input(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let output = output.as_ref();
    // Comparing opens both, which would wait for ever on a pipe.
    let is_output = |input: &Path| {
        output.is_file()
            && input.is_file()
            && same_file::is_same_file(output, input).unwrap_or(false)
    };
    match inputs.into_iter().find(|input| is_output(input.as_ref())) {
        None => Ok(()),
        Some(input) => {
            let cause =
                format!("the output would overwrite the input {}", input.as_ref().display());
            Err(Error::new(ErrorKind::Overwrite, cause, "choose another name").in_file(output))
        }
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, such as `=1+1`.
/// Numbers such as `-3` are left as they are.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let runs =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if runs && !text.parse().is_ok_and(f64::is_finite) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// How a table is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// A header and a line a row, with the shortest digits that read back exactly.
    Csv,
    /// A NumPy `float64` matrix of the numeric columns alone.
    Npy,
}

impl TableFormat {
    /// The format that a file name asks for. Call it before long work to fail early.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match crate::dataset::extension(path).as_str() {
            "csv" => Ok(Self::Csv),
            "npy" => Ok(Self::Npy),
            _ => {
                let (cause, remedy) = ("names no table format", "end the name in .csv or .npy");
                Err(Error::new(ErrorKind::Unsupported, cause, remedy).in_file(path))
            }
        }
    }
}

/// Named columns of equal length.
#[derive(Clone, Debug, Default)]
pub struct Table<'a> {
    /// Leading columns of text, such as file names and labels.
    pub text: Vec<(&'a str, &'a [String])>,
    /// The columns of numbers.
    pub numbers: Vec<(&'a str, &'a [f64])>,
}

/// Writes a table atomically, in the [`TableFormat`] that `path` asks for.
pub fn write_table(path: impl AsRef<Path>, table: &Table) -> Result<()> {
    let format = TableFormat::of(&path)?;
    write_atomically(path, |writer| {
        let text = table.text.iter().map(|(_, column)| column.len());
        let mut lengths = text.chain(table.numbers.iter().map(|(_, column)| column.len()));
        let rows = lengths.next().unwrap_or(0);
        if lengths.any(|length| length != rows) {
            return Err(io::Error::other("the columns differ in length"));
        }
        match format {
            TableFormat::Csv => write_csv(writer, table, rows),
            TableFormat::Npy => write_npy(writer, table, rows),
        }
    })
}

fn write_csv(writer: &mut dyn Write, table: &Table, rows: usize) -> io::Result<()> {
    let names = table.text.iter().map(|c| c.0).chain(table.numbers.iter().map(|c| c.0));
    let mut line = Vec::new();
    let mut end_line = |line: &mut Vec<u8>| {
        line.pop();
        line.push(b'\n');
        writer.write_all(line).map(|()| line.clear())
    };
    names.for_each(|name| push_text(&mut line, name));
    end_line(&mut line)?;
    let mut digits = zmij::Buffer::new();
    for row in 0..rows {
        table.text.iter().for_each(|(_, column)| push_text(&mut line, &column[row]));
        for (_, column) in &table.numbers {
            line.extend_from_slice(digits.format(column[row]).as_bytes());
            line.push(b',');
        }
        end_line(&mut line)?;
    }
    Ok(())
}

fn push_text(line: &mut Vec<u8>, text: &str) {
    let text = spreadsheet_safe(text);
    // Semicolons and tabs too: some spreadsheets split there, which could start a formula.
    if text.contains([',', ';', '\t', '"', '\r', '\n']) {
        line.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        line.extend(text.bytes());
    }
    line.push(b',');
}

fn write_npy(writer: &mut dyn Write, table: &Table, rows: usize) -> io::Result<()> {
    let columns = table.numbers.len();
    let header =
        format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    // Version 1.0, and a header padded so that the data starts at byte 128.
    writer.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(writer, "{header:117}")?;
    let mut bytes = Vec::new();
    (0..rows).try_for_each(|row| {
        bytes.clear();
        bytes.extend(table.numbers.iter().flat_map(|(_, column)| column[row].to_le_bytes()));
        writer.write_all(&bytes)
    })
}
