//! One job on many files: in parallel, in order, and past the files that fail.

use std::path::PathBuf;

use anyhow::{Result, bail};
use pipelines::Progress;
use rayon::prelude::*;
use recordings::dataset::{Entry, named_by};

use crate::console::{self, Bar};
use crate::usage::explained;

/// Files are open together up to this size in all, and this many for each thread.
const MOST_BYTES: u64 = 256 << 20;
const FILES_PER_THREAD: usize = 16;

/// The recordings that were named, with each folder and manifest replaced by those in it.
pub fn expanded(paths: &[PathBuf]) -> Vec<Entry> {
    // One that gives nothing fails in its turn, like any bad file.
    paths.iter().flat_map(|path| named_by(path).unwrap_or_else(|_| vec![Entry::of(path)])).collect()
}

/// A job under way.
pub struct Batch<'a> {
    files: &'a [Entry],
    /// The message of each file that failed.
    pub failures: Vec<String>,
}

impl<'a> Batch<'a> {
    /// Runs `work` on each file, with its index, and hands the results to `show` in order. A
    /// failure is printed in its turn. Unless `for_report`, it ends once nobody reads the results.
    pub fn run<T: Send>(
        files: &'a [Entry],
        for_report: bool,
        work: impl Fn(usize, &Entry) -> Result<T> + Sync,
        mut show: impl FnMut(T) -> Result<()>,
    ) -> Result<Self> {
        let bar = Bar::new();
        bar.start("Working", files.len());
        let one = |index: usize| {
            bar.advance(1);
            named_by(&files[index].path)?;
            work(index, &files[index])
        };
        let (mut failures, mut done) = (Vec::new(), 0);
        while done < files.len() && (for_report || !console::is_closed()) {
            let group = done..done + fitting(&files[done..]);
            done = group.end;
            for result in group.into_par_iter().map(one).collect::<Vec<_>>() {
                match result {
                    Ok(result) => show(result)?,
                    Err(error) if files.len() == 1 => return Err(error),
                    Err(error) => {
                        console::complain(&error);
                        failures.push(explained(&error));
                    }
                }
            }
        }
        Ok(Self { files, failures })
    }

    /// Whether any file gave a result. If none did, an earlier report is better left in place.
    pub fn has_results(&self) -> bool {
        self.failures.len() < self.files.len()
    }

    /// Fails if any file did.
    pub fn finish(self) -> Result<()> {
        match self.failures.len() {
            0 => Ok(()),
            failed => bail!("{failed} of {} files failed", self.files.len()),
        }
    }
}

/// How many of the first files to work on together: at least one.
fn fitting(files: &[Entry]) -> usize {
    let mut bytes = 0;
    let fits = |file: &&Entry| {
        bytes += file.path.metadata().map_or(0, |metadata| metadata.len());
        bytes <= MOST_BYTES
    };
    let most = FILES_PER_THREAD * rayon::current_num_threads();
    files.iter().take(most).take_while(fits).count().max(1)
}
