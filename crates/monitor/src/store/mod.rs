//! The state file: an SQLite database with a rollback journal, since WAL fails on network shares.
//!
//! A change to the tables, or to what a stored value means, is a new step in [`STEPS`].

mod columns;
mod evidence;
mod failure;
mod named;
mod place;
mod rows;
mod select;
mod spectra;
mod v1;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use measurement::Time;
use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::error::Result;
use crate::inbox::Stamp;
use crate::origin::Origin;
use crate::record::Record;
use crate::spectra::Spectra;
use failure::Failure;
use named::Dictionary;
use place::Place;
pub(crate) use select::Selection;

/// The step to each format version. Version 1 was no database.
const STEPS: &[M] = &[M::up(""), M::up(include_str!("schema-2.sql"))];
/// Marks a database as a state. It lies at [`APPLICATION_ID_AT`].
const APPLICATION_ID: [u8; 4] = *b"VIBM";
/// From SQLite's file format.
const APPLICATION_ID_AT: usize = 68;
/// How long another program's query may hold up a write: longer than any that is typed by hand.
const READERS_TIMEOUT: Duration = Duration::from_secs(60);
/// Room for a batch of readings. Beyond it a transaction shuts out readers until it ends.
const CACHED_PAGES: u32 = 1024;
/// More than there are.
const CACHED_STATEMENTS: usize = 32;

/// A reading with all that is stored of it.
pub(crate) struct Stored {
    pub record: Record,
    pub stamp: Option<Stamp>,
    pub spectra: Option<Spectra>,
    pub is_delivered: bool,
}

/// Changes gather in one transaction until they are [committed](Self::commit). After an error, the
/// store must be dropped, which undoes them.
pub(crate) struct Store {
    database: Connection,
    dictionary: Dictionary,
    /// As the user gave it.
    path: PathBuf,
    /// What the stored readings were started with.
    pub origin: Origin,
    /// Whether the database is still the draft beside the state.
    is_draft: bool,
    /// A state of version 1, held so that no older monitor adds to it before it is replaced.
    old: Option<File>,
    // Last, so that it is given up after the database is closed.
    place: Place,
}

impl Store {
    /// Opens a state, or drafts one. The file stays as it is until [`accept`](Self::accept).
    pub fn open(path: &Path, origin: &Origin) -> Result<Self> {
        Self::try_open(path, origin).map_err(|failure| failure.of(path))
    }

    fn try_open(path: &Path, origin: &Origin) -> Result<Self, Failure> {
        let place = Place::claim(path)?;
        let (mut head, mut old) = (Vec::new(), None);
        match File::open(&place.file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            file => drop(file?.take(APPLICATION_ID_AT as u64 + 4).read_to_end(&mut head)?),
        }
        let is_database = head.starts_with(b"SQLite format 3\0") && head.ends_with(&APPLICATION_ID);
        if !is_database && !v1::begins(&head) {
            return Err(Failure::NotAState);
        }
        let mut database = connect(&if is_database { place.file.clone() } else { place.draft() })?;
        if !is_database {
            // A draft that fails is thrown away.
            database.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
            database.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        }
        match database.pragma_query_value(None, "user_version", |row| row.get(0))? {
            version if version as usize > STEPS.len() => return Err(Failure::Newer(version)),
            _ => Migrations::from_slice(STEPS).to_latest(&mut database)?,
        }
        let mut dictionary = Dictionary::read(&database)?;
        if !is_database && place.file.exists() {
            let file = old.insert(File::options().read(true).write(true).open(&place.file)?);
            place::lock(file)?;
            let transaction = database.transaction()?;
            let mut log = v1::Log::open(file)?;
            rows::write_origin(&transaction, log.origin().unwrap_or(origin))?;
            while let Some((record, stamp)) = log.next_entry()? {
                rows::insert(&transaction, &mut dictionary, &record, stamp.as_ref(), true)?;
            }
            transaction.commit()?;
        }
        // A state without readings has nothing to be true to.
        if rows::is_empty(&database)? {
            let transaction = database.transaction()?;
            rows::write_origin(&transaction, origin)?;
            transaction.commit()?;
        }
        Ok(Self {
            origin: rows::origin(&database)?,
            database,
            dictionary,
            path: path.into(),
            is_draft: !is_database,
            old,
            place,
        })
    }

    /// Makes the state ready for more readings. A draft now takes the file's place.
    pub fn accept(&mut self) -> Result<()> {
        let mut replace = || {
            if std::mem::take(&mut self.is_draft) {
                // Windows renames no file that SQLite has open, and on a share replaces none that is open.
                self.database = Connection::open_in_memory()?;
                self.old.take_if(|_| cfg!(windows));
                self.place.replace_by_draft()?;
                self.old = None;
                self.database = connect(&self.place.file)?;
            }
            Ok(())
        };
        replace().map_err(|failure: Failure| failure.of(&self.path))
    }

    /// Whether a file is a state or a state's journal, and so no recording.
    pub fn is_part(state: Option<&Path>, file: &Path) -> bool {
        let whole = file.file_name().unwrap_or_default().to_string_lossy();
        let name = whole.strip_suffix(place::JOURNAL).unwrap_or(&whole);
        let is_own = |state: &Path| {
            let real = || state.canonicalize().unwrap_or_default();
            (state.ends_with(name) || state.is_symlink() && real().ends_with(name))
                && recordings::ensure_not_input(state, [file.with_file_name(name)]).is_err()
        };
        name.ends_with(".vibdx") || state.is_some_and(is_own)
    }

    /// The ids of some of the readings, in order. Each is then read by itself, so that a slow
    /// receiver keeps no lock on the file.
    pub fn ids(&self, selection: Selection) -> Result<Vec<i64>> {
        self.checked(select::ids(&self.database, selection))
    }

    pub fn record(&self, id: i64) -> Result<Record> {
        Ok(self.checked(rows::record(&self.database, &self.dictionary, id))?.0)
    }

    pub fn spectra(&self, id: i64) -> Result<Option<Spectra>> {
        self.checked(spectra::read(&self.database, id))
    }

    pub fn spectra_at(&self, sequence: u64) -> Result<Option<Spectra>> {
        let id = columns::each_row(
            &self.database,
            "SELECT id FROM readings WHERE sequence = ?",
            sequence as i64,
            |row| Ok(row.get(0)?),
        );
        self.checked(id)?.pop().map_or(Ok(None), |id| self.spectra(id))
    }

    /// Every file that was read, and whether it was skipped.
    pub fn stamps(&self) -> Result<Vec<(Stamp, bool)>> {
        self.checked(rows::stamps(&self.database, "sequence > ?", 0))
    }

    /// The time of each reading, in order.
    pub fn times(&self) -> Result<Vec<Option<Time>>> {
        let query = "SELECT time FROM readings WHERE sequence > ? ORDER BY sequence";
        self.checked(columns::each_row(&self.database, query, 0, |row| {
            columns::parsed(row, "time")
        }))
    }

    /// The digest of the machine that the readings were judged by.
    pub fn machine(&self) -> Result<Option<String>> {
        self.checked(
            self.database
                .query_row("SELECT machine FROM point", [], |row| row.get(0))
                .map_err(Into::into),
        )
    }

    pub fn set_machine(&mut self, digest: &str) -> Result<()> {
        self.change(|database, _| {
            Ok(database.execute("UPDATE point SET machine = ?", [digest]).map(drop)?)
        })
    }

    pub fn add(
        &mut self,
        record: &Record,
        stamp: Option<&Stamp>,
        kept: Option<&Spectra>,
        is_delivered: bool,
    ) -> Result<()> {
        self.change(|database, dictionary| {
            let id = rows::insert(database, dictionary, record, stamp, is_delivered)?;
            kept.map_or(Ok(()), |kept| spectra::insert(database, id, kept))
        })
    }

    pub fn mark_delivered(&mut self, id: i64) -> Result<()> {
        let update = "UPDATE readings SET delivered = 1 WHERE id = ?";
        self.change(|database, _| Ok(database.prepare_cached(update)?.execute([id]).map(drop)?))
    }

    /// Takes the readings after so many out of the history, until each is [taken](Self::take).
    pub fn set_aside(&mut self, kept: usize) -> Result<Vec<i64>> {
        let update = "UPDATE readings SET sequence = -sequence WHERE sequence > ?";
        self.change(|database, _| Ok(database.execute(update, [kept as i64]).map(drop)?))?;
        self.ids(Selection::SetAside)
    }

    /// Reads a reading, and deletes it.
    pub fn take(&mut self, id: i64) -> Result<Stored> {
        self.change(|database, dictionary| {
            let (record, is_delivered) = rows::record(database, dictionary, id)?;
            let stamp = rows::stamps(database, "id = ?", id)?.pop().map(|(stamp, _)| stamp);
            let stored =
                Stored { record, stamp, spectra: spectra::read(database, id)?, is_delivered };
            database.prepare_cached("DELETE FROM readings WHERE id = ?")?.execute([id])?;
            Ok(stored)
        })
    }

    pub fn commit(&mut self) -> Result<()> {
        match self.database.is_autocommit() {
            true => Ok(()),
            false => self.checked(self.database.execute_batch("COMMIT").map_err(Into::into)),
        }
    }

    /// Drops the readings that a monitor does not need to go on.
    pub fn thin(&mut self) -> Result<()> {
        let kept = format!("{:?}", self.ids(Selection::Thinned)?);
        let delete =
            "DELETE FROM readings WHERE delivered AND id NOT IN (SELECT value FROM json_each(?))";
        self.change(|database, _| Ok(database.execute(delete, [kept]).map(drop)?))?;
        self.commit()?;
        self.checked(self.database.execute_batch("VACUUM").map_err(Into::into))
    }

    fn change<T>(
        &mut self,
        change: impl FnOnce(&Connection, &mut Dictionary) -> Result<T, Failure>,
    ) -> Result<T> {
        if self.database.is_autocommit() {
            self.checked(self.database.execute_batch("BEGIN").map_err(Into::into))?;
        }
        change(&self.database, &mut self.dictionary).map_err(|failure| failure.of(&self.path))
    }

    fn checked<T>(&self, outcome: Result<T, Failure>) -> Result<T> {
        outcome.map_err(|failure| failure.of(&self.path))
    }
}

/// The sole right to follow a fleet whose states have this name for a lock.
pub(crate) fn claim(name: &Path) -> Result<impl Send + Sync + use<>> {
    Place::claim(name).map_err(|failure| failure.of(name.parent().unwrap_or(name)))
}

fn connect(file: &Path) -> Result<Connection, Failure> {
    let database = Connection::open(file)?;
    database.busy_timeout(READERS_TIMEOUT)?;
    database.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    database.pragma_update(None, "cache_size", CACHED_PAGES)?;
    database.pragma_update(None, "foreign_keys", true)?;
    Ok(database)
}
