//! Lists of recordings: a folder with a subfolder for each label, or a manifest.

mod folder;
mod manifest;

use std::path::{Path, PathBuf};

pub(crate) use folder::extension;
pub use folder::{folders_in, natural_order, recordings_in};

use crate::{Error, ErrorKind, Result};

/// One recording of a data set, with what its manifest says about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The file. A relative path in a manifest has been joined to the manifest's folder.
    pub path: PathBuf,
    /// The class. It is empty only in [`list_unlabelled`].
    pub label: String,
    /// The sample rate in Hz.
    pub rate: Option<f64>,
    /// The shaft speed.
    pub rpm: Option<f64>,
    /// The choice of channel.
    pub channel: Option<String>,
    /// The machine or bearing, for splits that keep its recordings together.
    pub group: Option<String>,
    /// The bearing's name.
    pub bearing: Option<String>,
    /// The fault orders, as written.
    pub orders: Option<String>,
    /// The choice of tachometer channel.
    pub tach: Option<String>,
}

/// Lists a labelled data set: a folder in natural order of label and name, a manifest in its own
/// order. No recording is opened, so a damaged one is listed and fails when it is read.
pub fn list(path: impl AsRef<Path>) -> Result<Vec<Entry>> {
    let path = path.as_ref();
    if path.is_dir() { folder::labelled(path) } else { manifest::read(path, true) }
}

/// Lists recordings that need no label: those of [`recordings_in`] a folder, which may be none, or
/// those of a manifest. As in a running log, it may list files that are gone, and a speed of 0.
pub fn list_unlabelled(path: impl AsRef<Path>) -> Result<Vec<Entry>> {
    let path = path.as_ref();
    if !path.is_dir() {
        return manifest::read(path, false);
    }
    Ok(recordings_in(path)?.into_iter().map(|path| Entry { path, ..Entry::default() }).collect())
}

fn invalid(cause: impl std::fmt::Display, remedy: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Dataset, cause, remedy)
}
