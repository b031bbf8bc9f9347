//! Which folders under a path are measuring points, and of which machines.
//!
//! ```text
//! plant/pump-3/machine.toml
//! plant/pump-3/DE-H/2026-03-14.csv
//! plant/fan/2026-03-14.csv
//! ```

use std::path::{Path, PathBuf};

use recordings::dataset::{folders_in, recordings_in};
use recordings::{MACHINE_FILE, limits};

use crate::arrival::TRIAL_FILES;
use crate::error::Result;
use crate::spectrum::MIN_SAMPLES;

/// A folder of recordings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub folder: PathBuf,
    /// Its machine's folder: the same, or the one above.
    pub machine: PathBuf,
}

pub(crate) struct Layout<'a> {
    /// A folder that is no part of the plant, though it may lie in it.
    pub states: Option<PathBuf>,
    /// Whether a folder is known to be a point, whatever it holds now.
    pub is_point: &'a dyn Fn(&Path) -> bool,
}

impl Layout<'_> {
    /// The points under a folder. If it is a point itself, that is the only one.
    pub fn points(&self, root: &Path) -> Result<Vec<Place>> {
        self.under(root, 0)
    }

    fn under(&self, folder: &Path, depth: usize) -> Result<Vec<Place>> {
        let inner = self.inner(folder, depth)?;
        if inner.is_empty() {
            return Ok(vec![Place { folder: folder.into(), machine: folder.into() }]);
        }
        // One that cannot be listed fails later, as a point, and stops no other.
        let alone = |inner: &PathBuf| vec![Place { folder: inner.clone(), machine: inner.clone() }];
        let mut places: Vec<Place> = inner
            .iter()
            .flat_map(|inner| self.under(inner, depth + 1).unwrap_or_else(|_| alone(inner)))
            .collect();
        let is_described = |folder: &Path| folder.join(MACHINE_FILE).is_file();
        let is_bare_point =
            |place: &Place| place.folder.parent() == Some(folder) && !is_described(&place.folder);
        if (depth > 0 || is_described(folder)) && places.iter().all(is_bare_point) {
            places.iter_mut().for_each(|place| place.machine = folder.into());
        }
        Ok(places)
    }

    /// The subfolders that hold a folder's recordings: empty ones too, since a point that sends nothing
    /// should be seen. A list of the machines may lie beside their folders, and an archive beside recordings.
    fn inner(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
        if depth >= limits::NESTING || (self.is_point)(folder) {
            return Ok(Vec::new());
        }
        let mut inner = folders_in(folder)?;
        inner.retain(|folder| self.states.is_none() || folder.canonicalize().ok() != self.states);
        let is_long = |channel: &recordings::Channel| channel.samples.len() >= MIN_SAMPLES;
        let is_signal = |path| recordings::read(path).is_ok_and(|r| r.channels.iter().any(is_long));
        if !inner.is_empty() && recordings_in(folder)?.iter().take(TRIAL_FILES).any(is_signal) {
            inner.clear();
        }
        Ok(inner)
    }
}
