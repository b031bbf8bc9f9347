//! The files of a point, and their order in time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use measurement::{Measurement, Time};
use rayon::prelude::*;
use recordings::dataset::{self, Entry};
use recordings::{ErrorKind, Intake, Wanted};

use crate::error::{Error, Result};
use crate::inbox::{self, Outside, Stamp};
use crate::measured::{Measured, refusal};
use crate::store::Store;

/// A folder's own table of speeds, rates and bearings.
const MANIFEST: &str = "manifest.csv";
/// If none of this many first files can be read with the settings given, the settings are at fault.
pub(crate) const TRIAL_FILES: usize = 5;

#[derive(Clone)]
pub(crate) struct Arrival {
    pub entry: Entry,
    /// Relative to the point's folder.
    pub name: PathBuf,
    pub outside: Outside,
    /// Its day, or that of the last dated file before it.
    pub place: Option<f64>,
}

impl Arrival {
    pub fn new(entry: Entry, root: &Path) -> Self {
        let name = entry.path.strip_prefix(root).unwrap_or(&entry.path).into();
        Self { name, outside: Outside::of(&entry.path), entry, place: None }
    }

    /// The files of a folder in natural order, or those of a manifest in its own.
    pub fn list(source: &Path, root: &Path, state: Option<&Path>) -> Result<Vec<Self>> {
        let mut entries = dataset::list_unlabelled(source)?;
        let manifest = source.join(MANIFEST);
        if manifest.is_file() {
            let rows = dataset::list_unlabelled(manifest)?.into_iter();
            let mut rows: HashMap<_, _> = rows.map(|row| (row.path.clone(), row)).collect();
            for entry in &mut entries {
                *entry = rows.remove(&entry.path).unwrap_or_else(|| std::mem::take(entry));
            }
        }
        entries.retain(|entry| !Store::is_part(state, &entry.path));
        Ok(entries.into_iter().map(|entry| Self::new(entry, root)).collect())
    }

    pub fn key(&self) -> &[u8] {
        self.name.as_os_str().as_encoded_bytes()
    }

    /// Fails only on a faulty machine file, or if the folder has gone with the file, as on a share
    /// that drops. Once that is mended, the recording must still be new.
    pub fn measure(
        &self,
        intake: &Intake,
        source: &Path,
        will_return: bool,
    ) -> Result<(Measured, Stamp)> {
        let (path, name) = (&self.entry.path, self.name.display().to_string());
        let digest = will_return.then(|| inbox::digest(path, self.outside.len)).flatten();
        let measured = match intake.read_with_originals(&self.entry, Wanted::All) {
            Ok((measurement, machine, originals)) => {
                let names = measurement.channels.iter().map(|channel| channel.name.clone());
                let originals = Vec::from_iter(names.zip(originals));
                Measured::new(Measurement { name, ..measurement }, &machine)
                    .stated(&originals, self.entry.bearing.clone())
            }
            Err(error)
                if error.kind == ErrorKind::Io
                    && (!source.exists()
                        || source.is_dir() && !path.exists() && !path.is_symlink()) =>
            {
                return Err(error.into());
            }
            Err(error) => {
                intake.machine(&Entry::of(path))?;
                Measured { time: self.entry.time, ..Measured::missing(name, error) }
            }
        };
        Ok((measured, Stamp { name: self.key().into(), outside: self.outside, digest }))
    }
}

/// Gives each file its time, from its manifest, itself or its name, and sorts them by that. `earlier`
/// has the names of the files that were read before, which help to tell the day from the month.
pub(crate) fn put_in_order(
    files: &mut [Arrival],
    earlier: Vec<String>,
    intake: &Intake,
    source: &Path,
) -> Result<()> {
    files.par_iter_mut().filter(|file| file.entry.time.is_none()).for_each(|file| {
        file.entry.time = intake.time(&file.entry);
    });
    let names =
        Vec::from_iter(files.iter().map(|file| file.name.display().to_string()).chain(earlier));
    // The name of a file that has its time may help, but need not be understood.
    let needed =
        |(file, name): (&Arrival, &String)| file.entry.time.map_or(name.clone(), |_| String::new());
    let named = dataset::times_in_names(&names)
        .or_else(|_| dataset::times_in_names(&Vec::from_iter(files.iter().zip(&names).map(needed))))
        .map_err(|error| recordings::Error { path: source.into(), ..error })?;
    // A time that every file states is that of their template, or of a clock that was never set.
    let is_stuck =
        files.len() > 1 && files.iter().all(|file| file.entry.time == files[0].entry.time);
    let mut place = None;
    for (at, file) in files.iter_mut().enumerate() {
        let in_name = named[at];
        file.entry.time =
            if is_stuck { in_name.or(file.entry.time) } else { file.entry.time.or(in_name) };
        place = file.entry.time.map(Time::day).or(place);
        file.place = place;
    }
    files.sort_by(|a, b| a.place.partial_cmp(&b.place).expect("days are finite"));
    Ok(())
}

/// Fails if a channel or a rate must be given, rather than skipping every file for it.
pub(crate) fn try_settings(files: &[Arrival], intake: &Intake) -> Result<()> {
    let mut blamed = None;
    for file in files.iter().take(TRIAL_FILES) {
        let error = match intake.read(&file.entry, Wanted::All) {
            Ok((Measurement { name, channels, .. }, _)) => {
                let mut refusals =
                    channels.iter().map(|channel| refusal(&channel.name, channel.other_quantity));
                let Some(why) =
                    refusals.next().flatten().filter(|_| refusals.all(|why| why.is_some()))
                else {
                    return Ok(());
                };
                Error::mended_by("channel", name, why)
            }
            Err(error) if matches!(error.kind, ErrorKind::Channel | ErrorKind::Description) => {
                error.into()
            }
            Err(_) => continue,
        };
        blamed = blamed.or(Some(error));
    }
    blamed.map_or(Ok(()), Err)
}
