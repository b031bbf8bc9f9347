//! A state's place on disk: its lock, and the draft that takes that place in one step.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::failure::Failure;

/// What SQLite adds to a database's name for the file that lets it undo half a write.
pub(super) const JOURNAL: &str = "-journal";

/// The sole right to write a state. The lock is on a file of its own, since on Windows and on
/// network shares a lock on the database would shut out SQLite too.
pub(super) struct Place {
    /// With links followed.
    pub file: PathBuf,
    _lock: Handle,
}

pub(super) fn lock(file: &File) -> Result<(), Failure> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Failure::InUse),
        // Some file systems have no locks.
        _ => Ok(()),
    }
}

fn beside(file: &Path, prefix: &str, suffix: &str) -> PathBuf {
    let parts = [prefix.as_ref(), file.file_name().unwrap_or_default(), suffix.as_ref()];
    file.with_file_name(OsString::from_iter(parts))
}

fn remove(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

impl Place {
    /// Also clears away the draft of a monitor that was killed.
    pub fn claim(path: &Path) -> Result<Self, Failure> {
        if path.exists() && !path.is_file() {
            return Err(Failure::Io("it is not an ordinary file".into()));
        }
        // Absolute, or SQLite would take some names for addresses.
        let file = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let name = beside(&file, ".", ".lock");
        loop {
            let held = File::options().read(true).append(true).create(true).open(&name)?;
            lock(&held)?;
            let held = Handle::from_file(held)?;
            // Its last holder may have removed it between the opening and the locking.
            if Handle::from_path(&name).is_ok_and(|named| named == held) {
                let place = Self { file, _lock: held };
                remove(&place.draft())?;
                return Ok(place);
            }
        }
    }

    pub fn draft(&self) -> PathBuf {
        beside(&self.file, ".", ".draft")
    }

    /// Puts the draft in the state's place, so that a kill or a power cut leaves one or the other.
    pub fn replace_by_draft(&self) -> io::Result<()> {
        let draft = File::options().write(true).open(self.draft())?;
        if let Ok(old) = self.file.metadata() {
            // Some file systems have no permissions.
            draft.set_permissions(old.permissions()).ok();
        }
        recordings::sync(&draft)?;
        // That of a state that was deleted would be played back into this one.
        remove(&beside(&self.file, "", JOURNAL))?;
        fs::rename(self.draft(), &self.file)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        // What stays is cleared away by the next monitor.
        remove(&self.draft()).ok();
        remove(&beside(&self.file, ".", ".lock")).ok();
    }
}
