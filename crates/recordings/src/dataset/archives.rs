//! Which of the archives in a folder are recordings of their own.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;

use digest_io::IoWrapper;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::binary::reader_at;
use crate::{ErrorKind, format, names};

/// The size and the hash of a file.
type Fingerprint = (u64, [u8; 32]);

enum Holds {
    /// It is no archive, or will be reported when it is read.
    Itself,
    Recording(Fingerprint),
    Other,
}

/// The files, without the archives that don't hold one recording or hold a copy of another file.
pub(super) fn without_copies<T: Sync>(files: Vec<T>, path: fn(&T) -> &Path) -> Vec<T> {
    if !files.iter().map(path).any(names::is_archive) {
        return files;
    }
    let held: Vec<_> = files.par_iter().map(|file| holds(path(file))).collect();
    let size =
        |held: &Holds| if let Holds::Recording((size, _)) = held { Some(*size) } else { None };
    let sizes: HashSet<_> = held.iter().filter_map(size).collect();
    let plain = files.par_iter().map(path).filter(|path| {
        !names::is_archive(path) && path.metadata().is_ok_and(|file| sizes.contains(&file.len()))
    });
    let mut seen: HashSet<_> =
        plain.filter_map(|path| fingerprint(&File::open(path).ok()?)).collect();
    let counts = |held| match held {
        Holds::Itself => true,
        Holds::Recording(fingerprint) => seen.insert(fingerprint),
        Holds::Other => false,
    };
    files.into_iter().zip(held.into_iter().map(counts)).filter(|f| f.1).map(|f| f.0).collect()
}

fn holds(path: &Path) -> Holds {
    if !names::is_archive(path) {
        return Holds::Itself;
    }
    // A ZIP may hold anything, but gzip holds one file, and its name is that of a recording.
    let is_gzip = names::extension(path) == "gz";
    match format::packed_recording(path) {
        Ok(inner) if inner.was_packed || is_gzip => {
            fingerprint(&inner.file).map_or(Holds::Itself, Holds::Recording)
        }
        Ok(_) => Holds::Other,
        Err(error) => match error.kind {
            ErrorKind::NoSignal | ErrorKind::Unsupported => Holds::Other,
            _ if is_gzip => Holds::Itself,
            _ => {
                tracing::warn!("left out {error}");
                Holds::Other
            }
        },
    }
}

fn fingerprint(file: &File) -> Option<Fingerprint> {
    let mut hash = IoWrapper(Sha256::new());
    let size = io::copy(&mut reader_at(file, 0).ok()?, &mut hash).ok()?;
    Some((size, hash.0.finalize().into()))
}
