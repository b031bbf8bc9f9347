//! The files that a command will write, checked before its long work.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use recordings::TableFormat;
use report::Page;

use crate::usage::wrong_usage;

/// Where results go.
#[derive(Debug, Default)]
pub struct Outputs<'a> {
    /// Each of them `.csv` or `.npy`.
    pub tables: Vec<&'a Path>,
    /// Text files, each with the extensions that it may have.
    pub texts: Vec<(&'a Path, &'a [&'a str])>,
    /// A model file, of any name.
    pub model: Option<&'a Path>,
    /// A monitor's state, which checks its own place but must be no other output.
    pub state: Option<&'a Path>,
    /// An HTML page.
    pub report: Option<&'a Path>,
}

impl<'a> Outputs<'a> {
    /// A report, if one is asked for, and nothing else.
    pub fn report(path: &'a Option<PathBuf>) -> Self {
        Self { report: path.as_deref(), ..Self::default() }
    }

    /// Fails unless each output has a fitting name, can be written, and is no other file of the run.
    pub fn check<'i>(&self, inputs: impl IntoIterator<Item = &'i Path>) -> Result<()> {
        let inputs: Vec<&Path> = inputs.into_iter().collect();
        let mut places = Vec::from_iter(self.state.and_then(|state| writable_place(state).ok()));
        let texts = self.texts.iter().map(|text| text.0);
        for path in self.tables.iter().copied().chain(texts).chain(self.model).chain(self.report) {
            recordings::ensure_not_input(path, &inputs)?;
            let place = writable_place(path).with_context(|| path.display().to_string())?;
            if places.contains(&place) {
                let path = path.display();
                return Err(wrong_usage(format!("{path} is named for two outputs; rename one")));
            }
            places.push(place);
        }
        self.tables
            .iter()
            .try_for_each(|path| TableFormat::of(path).map(drop))
            .map_err(wrong_usage)?;
        if let Some((path, ends)) =
            self.texts.iter().find(|(path, ends)| !has_extension(path, ends))
        {
            return Err(wrong_usage(format!(
                "{}: end its name in .{}",
                path.display(),
                ends.join(" or .")
            )));
        }
        // This also saves the first recording in `--report *.csv`.
        match self.report.filter(|path| !has_extension(path, &["html", "htm"])) {
            Some(path) => Err(wrong_usage(format!(
                "{}: a report is an HTML page; end its name in .html",
                path.display()
            ))),
            None => Ok(()),
        }
    }
}

/// Whether its name ends in one of these, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|end| own.eq_ignore_ascii_case(end)))
}

/// The path with every link resolved.
fn writable_place(path: &Path) -> Result<PathBuf> {
    let names_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!names_folder, "is a folder; name a file in it");
    if path.exists() && !path.is_file() {
        return Ok(path.to_owned());
    }
    let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = place.parent().and_then(|folder| folder.canonicalize().ok());
    let (Some(folder), Some(name)) = (folder, place.file_name()) else {
        bail!("its folder does not exist; create it, or choose another");
    };
    match tempfile::tempfile_in(&folder) {
        Ok(_) => Ok(folder.join(name)),
        Err(error) => bail!("its folder cannot be written to ({}); choose another", error.kind()),
    }
}

/// Writes text whole or not at all.
pub fn write_text(path: &Path, text: &str) -> Result<()> {
    recordings::write_atomically(path, |file| file.write_all(text.as_bytes()))?;
    tracing::info!("wrote {}", path.display());
    Ok(())
}

/// Makes and writes a report, if one is asked for.
pub fn write_report(path: &Option<PathBuf>, page: impl FnOnce() -> Result<Page>) -> Result<()> {
    path.as_ref().map_or(Ok(()), |path| write_text(path, &page()?.html()))
}
