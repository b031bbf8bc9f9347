//! The container of every stored file, and the only user of bincode.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | Magic |
//! | 4 | Format version, little-endian |
//! | 32 | SHA-256 of the rest |
//! | the rest | The value, in bincode's standard encoding |

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bincode::config::{Config, standard};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Result};

const MOST_BYTES: usize = 1 << 30;
const HEADER_BYTES: usize = 8 + 4 + 32;

/// A kind of stored file.
pub(crate) struct Format {
    pub magic: [u8; 8],
    pub version: u32,
    /// What messages call it.
    pub name: &'static str,
    /// What to do about a damaged one.
    pub remedy: &'static str,
}

fn config() -> impl Config {
    standard().with_limit::<MOST_BYTES>()
}

impl Format {
    pub fn encode(&self, value: &impl Serialize) -> Result<Vec<u8>> {
        let failed =
            |why: &dyn Display| Error::input(self.name, format_args!("cannot be stored: {why}"));
        let body =
            bincode::serde::encode_to_vec(value, config()).map_err(|error| failed(&error))?;
        if HEADER_BYTES + body.len() > MOST_BYTES {
            return Err(failed(&"it passes the limit of 1 GiB; use less data"));
        }
        Ok([&self.magic[..], &self.version.to_le_bytes(), &Sha256::digest(&body), &body].concat())
    }

    pub fn write(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        let bytes = self.encode(value)?;
        Ok(recordings::write_atomically(path, |file| file.write_all(&bytes))?)
    }

    /// The bytes of a file, or only its first ones if they show it to be of another kind.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| {
            (&file).take(self.magic.len() as u64).read_to_end(&mut bytes)?;
            let rest = if bytes == self.magic { MOST_BYTES } else { 0 };
            file.take(rest as u64).read_to_end(&mut bytes)
        });
        let failed = |error| Error::input(path.display(), format_args!("{error}; check the path"));
        read.map(|_| bytes).map_err(failed)
    }

    pub fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8], file: &str) -> Result<T> {
        let Self { name, version, .. } = *self;
        if !bytes.starts_with(&self.magic) {
            let message = format!("is not a vibdx {name} file; check the path, or {}", self.remedy);
            return Err(Error::input(file, message));
        }
        let Some((header, body)) = bytes.split_at_checked(HEADER_BYTES) else {
            return Err(self.damaged(file, "it is cut short"));
        };
        let found = u32::from_le_bytes(std::array::from_fn(|at| header[8 + at]));
        if found > version {
            return Err(Error::input(
                file,
                format_args!(
                    "is a {name} of format version {found}, newer than the {version} that this \
                     release reads; upgrade vibdx"
                ),
            ));
        }
        if found != version || header[12..] != Sha256::digest(body)[..] {
            return Err(self.damaged(file, "its checksum does not match"));
        }
        match bincode::serde::borrow_decode_from_slice(body, config()) {
            Ok((value, used)) if used == body.len() => Ok(value),
            _ => Err(self.damaged(file, "its content cannot be decoded")),
        }
    }

    pub fn damaged(&self, file: &str, why: &str) -> Error {
        Error::input(file, format_args!("the {} is damaged: {why}; {}", self.name, self.remedy))
    }
}
