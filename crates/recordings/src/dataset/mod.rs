//! Lists of recordings: a folder with a subfolder for each label, or a manifest.

mod archives;
mod dated;
mod entry;
mod folder;
mod manifest;

use std::path::Path;

pub use dated::times_in_names;
pub use entry::Entry;
pub use folder::{folders_in, natural_order, recordings_in};

pub(crate) use crate::names::extension;
use crate::{Error, Result};

/// Lists a labelled data set: a folder in natural order of label and name, a manifest in its own
/// order. Only archives and notes are opened, so a damaged recording is listed and fails when it is read.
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
    Ok(recordings_in(path)?.into_iter().map(Entry::of).collect())
}

/// Lists the rows of a manifest that is no file. Errors call it `name`, and its paths start from the
/// working folder.
pub fn parse(text: &str, name: &str, needs_labels: bool) -> Result<Vec<Entry>> {
    manifest::parse(text, Path::new(name), needs_labels)
}

/// The recordings that a user means by a path: a folder's, a manifest's, or the one that it is.
pub fn named_by(path: impl AsRef<Path>) -> Result<Vec<Entry>> {
    let path = path.as_ref();
    if !path.is_dir() && !manifest::is_manifest(path) {
        return Ok(vec![Entry::of(path)]);
    }
    let entries = list_unlabelled(path)?;
    let none = || Error::dataset("holds no recordings", "name its subfolders").in_file(path);
    if entries.is_empty() { Err(none()) } else { Ok(entries) }
}
