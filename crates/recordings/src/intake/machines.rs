//! Finds and reads machine files, each once.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use machine::{Catalogue, Machine, MachineFile};

use super::catalogue;
use crate::{Error, Result, limits, sheet};

/// The name by which a machine file is found.
pub const MACHINE_FILE: &str = "machine.toml";

/// A machine, and the catalogue that its bearings come from.
pub(super) type Described = (Arc<Machine>, Arc<Catalogue>);

/// What was read from each path, with the file's time and size then. A watch so sees an edit.
#[derive(Debug)]
struct Cache<T>(Mutex<HashMap<PathBuf, (Stamp, T)>>);
type Stamp = Option<(SystemTime, u64)>;

impl<T: Clone> Cache<T> {
    fn get(&self, path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let stamp = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = known.get(path).filter(|(then, _)| *then == stamp) {
            return Ok(value.clone());
        }
        let value = read()?;
        known.insert(path.to_owned(), (stamp, value.clone()));
        Ok(value)
    }
}

#[derive(Debug)]
pub(super) struct Machines {
    /// The user's choice, which goes before a machine file's own.
    catalogue: Option<PathBuf>,
    machines: Cache<Described>,
    catalogues: Cache<Arc<Catalogue>>,
}

impl Machines {
    pub fn new(catalogue: Option<PathBuf>) -> Self {
        Self { catalogue, machines: Cache(Mutex::default()), catalogues: Cache(Mutex::default()) }
    }

    /// The machine of this file, or else one of which nothing is known.
    pub fn described(&self, file: Option<&Path>) -> Result<Described> {
        match file {
            Some(path) => self.machines.get(path, || self.read(path)),
            None => Ok((Arc::default(), self.catalogue(None)?)),
        }
    }

    fn read(&self, path: &Path) -> Result<Described> {
        let in_file = |error: Error| error.in_file(path);
        let text =
            sheet::text(path, limits::MACHINE_FILE_BYTES, "a machine file").map_err(in_file)?;
        let file = MachineFile::parse(&text).map_err(|error| in_file(error.into()))?;
        let named = file.catalogue().map(|name| path.with_file_name(name.replace('\\', "/")));
        let catalogue = self.catalogue(named)?;
        let machine = file.machine(&catalogue).map_err(|error| in_file(error.into()))?;
        Ok((Machine { file: Some(path.to_owned()), ..machine }.into(), catalogue))
    }

    fn catalogue(&self, named: Option<PathBuf>) -> Result<Arc<Catalogue>> {
        let Some(path) = self.catalogue.clone().or(named) else { return Ok(Arc::default()) };
        self.catalogues.get(&path, || catalogue::read(&path).map(Arc::new))
    }
}

/// The machine file in or above a recording's folder, or in or above a folder itself.
pub(super) fn nearest(recording: &Path) -> Option<PathBuf> {
    let climbs = recording.components().any(|part| part == Component::ParentDir);
    let whole = if climbs { recording.canonicalize() } else { std::path::absolute(recording) };
    let found =
        whole.ok()?.ancestors().map(|folder| folder.join(MACHINE_FILE)).find(|f| f.is_file())?;
    let here = std::env::current_dir().ok().filter(|_| recording.is_relative());
    Some(here.and_then(|here| Some(found.strip_prefix(here).ok()?.to_owned())).unwrap_or(found))
}
