//! Finds verified copies of the catalogue's files: in a mirror, among the downloads, or online.

mod http;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sha2::{Digest, Sha256};

use crate::catalogue::{self, Entry};
use crate::progress::progress;
use http::{Client, Patience};

/// Where the data comes from.
#[derive(Debug, clap::Args)]
pub struct Source {
    /// Take the files from this folder or server instead of their public URLs
    #[arg(long, value_name = "DIR|URL")]
    pub mirror: Option<String>,
    /// Open no connection; use only the files that are already here
    #[arg(long)]
    pub offline: bool,
    /// Where downloads are kept [default: datasets/downloads]
    #[arg(long, value_name = "DIR")]
    pub downloads: Option<PathBuf>,
}

enum Origin {
    Publishers,
    Server(String),
    Folder(PathBuf),
}

/// Marks an error as the lack of this file, as against a fault in using it.
#[derive(Debug)]
pub struct Missing(String);

impl std::fmt::Display for Missing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

pub struct Store {
    origin: Origin,
    downloads: PathBuf,
    /// None when offline.
    client: Option<Client>,
    failures: usize,
}

impl Store {
    pub fn open(source: Source) -> Result<Self> {
        let origin = match source.mirror {
            None => Origin::Publishers,
            Some(url) if url.contains("://") => {
                Origin::Server(url.trim_end_matches('/').to_owned())
            }
            Some(folder) if Path::new(&folder).is_dir() => Origin::Folder(folder.into()),
            Some(other) => bail!("the mirror {other} is neither a folder nor an http(s):// URL"),
        };
        let downloads = source.downloads.unwrap_or_else(|| catalogue::folder().join("downloads"));
        let client = (!source.offline).then(|| Client::new(Patience::default()));
        Ok(Self { origin, downloads, client, failures: 0 })
    }

    /// The path of a copy whose size and hash are the catalogue's.
    pub fn get(&mut self, entry: &Entry) -> Result<PathBuf> {
        self.find(entry).inspect_err(|_| self.failures += 1).context(Missing(entry.path.clone()))
    }

    /// A file that has no public URL, which the user puts in the mirror or among the downloads.
    pub fn supplied(&self, path: &str) -> Result<PathBuf> {
        let kept = self.downloads.join(path);
        let wanted = match &self.origin {
            Origin::Folder(folder) if !kept.exists() => folder.join(path),
            _ => kept,
        };
        match wanted.exists() {
            true => Ok(wanted),
            false => Err(anyhow!("it has no public URL; put it at {}", wanted.display())
                .context(Missing(path.to_owned()))),
        }
    }

    /// Fails if a file could not be had. Offline, missing files are expected and are no failure.
    pub fn finish(&self) -> Result<()> {
        ensure!(
            self.client.is_none() || self.failures == 0,
            "some data could not be fetched; run again to resume, pass --mirror, or pass --offline \
             to use only what is here"
        );
        Ok(())
    }

    fn find(&mut self, entry: &Entry) -> Result<PathBuf> {
        let kept = self.downloads.join(&entry.path);
        let url = match &self.origin {
            Origin::Publishers => entry.url.clone(),
            Origin::Server(base) => format!("{base}/{}", entry.path),
            Origin::Folder(folder) => {
                let mirrored = verified(folder.join(&entry.path), entry);
                return mirrored.or_else(|error| verified(kept, entry).map_err(|_| error));
            }
        };
        match (verified(kept.clone(), entry), &mut self.client) {
            (Ok(path), _) => Ok(path),
            (Err(error), None) => Err(anyhow!("{error:#}, and --offline forbids a download")),
            (Err(_), Some(client)) => {
                let folder = kept.parent().unwrap_or(&self.downloads);
                let bytes = client.download(&url, entry.bytes, |bytes| verify(bytes, entry))?;
                crate::files::make_folder(folder)?;
                crate::files::write(&kept, &bytes)?;
                Ok(kept)
            }
        }
    }
}

fn verified(path: PathBuf, entry: &Entry) -> Result<PathBuf> {
    ensure!(path.exists(), "there is no {}", path.display());
    let checked = fs::read(&path).map_err(Into::into).and_then(|bytes| verify(&bytes, entry));
    checked.with_context(|| format!("cannot use {}", path.display()))?;
    Ok(path)
}

fn verify(bytes: &[u8], entry: &Entry) -> Result<()> {
    let size = bytes.len() as u64;
    ensure!(size == entry.bytes, "it has {size} bytes, not the catalogue's {}", entry.bytes);
    let hash = hex::encode(Sha256::digest(bytes));
    ensure!(hash == entry.sha256, "its SHA-256 is not the catalogue's");
    Ok(())
}

/// Download and verify the public data sets (about 620 MB).
#[derive(Debug, clap::Args)]
pub struct Fetch {
    #[command(flatten)]
    source: Source,
    /// Fetch only this data set; may be repeated
    #[arg(long, value_name = "SET", value_parser = set_name)]
    only: Vec<String>,
}

fn set_name(name: &str) -> Result<String> {
    let names: Vec<String> = catalogue::load()?.into_keys().collect();
    ensure!(names.iter().any(|known| known == name), "the data sets are {}", names.join(", "));
    Ok(name.to_owned())
}

impl Fetch {
    pub fn run(self) -> Result<()> {
        let mut store = Store::open(self.source)?;
        let mut sets = catalogue::load()?;
        sets.retain(|name, _| self.only.is_empty() || self.only.contains(name));
        for (name, set) in sets {
            let files = progress(&name, set.files.len()).wrap_iter(set.files.iter());
            let errors: Vec<_> = files.filter_map(|entry| store.get(entry).err()).collect();
            let total = set.files.len();
            println!("{name}: {} of {total} files verified", total - errors.len());
            if let Some(first) = errors.first() {
                eprintln!("{name}: the first missing file is {first:#}");
            }
        }
        store.finish()
    }
}
