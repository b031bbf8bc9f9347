//! Which files of a folder are new, and whether their writers have finished.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};

/// A file below this share of the usual size is probably unfinished: text varies by less.
const FULL_SIZE: f64 = 0.95;
/// How many times longer such a file must rest, if it is the last and if others wait behind it.
const PATIENCE: [u32; 2] = [10, 3];

/// How long a file must have been unchanged before it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Not at all.
    No,
    /// This long.
    Rested(Duration),
    /// This long, and longer if it is smaller than the file before it.
    Complete(Duration),
}

/// What the file system tells of a file without its being opened.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Outside {
    pub len: u64,
    /// Since 1970.
    pub modified: Duration,
}

impl Outside {
    pub fn of(path: &Path) -> Self {
        path.metadata().map_or(Self::default(), |metadata| Self {
            len: metadata.len(),
            modified: metadata.modified().map_or(Duration::ZERO, since_1970),
        })
    }
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// Tells a file that was read from another of its name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub name: Vec<u8>,
    pub outside: Outside,
    /// Of its content, if that could be read.
    pub digest: Option<u64>,
}

/// The digest of a file's first `len` bytes.
pub(crate) fn digest(path: &Path, len: u64) -> Option<u64> {
    let mut hasher = IoWrapper(Sha256::new());
    std::io::copy(&mut File::open(path).ok()?.take(len), &mut hasher).ok()?;
    Some(u64::from_le_bytes(*hasher.0.finalize().first_chunk()?))
}

struct Known {
    outside: Outside,
    digest: Option<u64>,
    skipped: bool,
    /// How it looked when it was last found to be the same recording.
    checked: Option<Outside>,
}

/// How a file compares with those that were read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Novelty {
    Same,
    Changed,
    New,
}

#[derive(Default)]
pub(crate) struct Inbox {
    known: HashMap<Vec<u8>, Known>,
    /// How each new file looked at the last call, and since when.
    resting: HashMap<Vec<u8>, (Outside, Instant)>,
    usual_len: Option<u64>,
    has_looked: bool,
}

impl Inbox {
    pub fn remember(&mut self, stamp: Stamp, skipped: bool) {
        let Stamp { name, outside, digest } = stamp;
        if !skipped {
            self.usual_len = Some(outside.len);
        }
        let checked = digest.map(|_| outside);
        self.known.insert(name, Known { outside, digest, skipped, checked });
    }

    /// Knows just these files, each with whether it was skipped.
    pub fn recall(&mut self, files: Vec<(Stamp, bool)>) {
        self.known.clear();
        files.into_iter().for_each(|(stamp, skipped)| self.remember(stamp, skipped));
    }

    /// The names of the files that were read, in a fixed order.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from_iter(
            self.known.keys().map(|name| String::from_utf8_lossy(name).into_owned()),
        );
        names.sort_unstable();
        names
    }

    /// A file that was touched, copied or added to is the same recording, and one that was
    /// overwritten is another. One that was skipped gets a new chance when it grows.
    pub fn novelty(&mut self, name: &[u8], path: &Path, outside: Outside) -> Novelty {
        let Some(known) = self.known.get_mut(name) else { return Novelty::New };
        // A manifest goes on listing a file that was deleted.
        if known.checked != Some(outside) && path.exists() {
            let has_grown = outside.len > known.outside.len;
            // One that cannot be read just now is not another for that.
            let Some(now) = digest(path, known.outside.len) else { return Novelty::Same };
            if known.skipped && has_grown || Some(now) != known.digest {
                return Novelty::Changed;
            }
            known.checked = Some(outside);
        }
        Novelty::Same
    }

    /// How many of the new files, from the first, are ready.
    pub fn ready(&mut self, new: &[(&[u8], Outside)], wait: Wait) -> usize {
        let (Wait::Rested(rest) | Wait::Complete(rest)) = wait else { return new.len() };
        let (now, clock) = (Instant::now(), since_1970(SystemTime::now()));
        let since = |name: &[u8], outside: Outside| match self.resting.get(name) {
            Some(&(before, since)) if before == outside => since,
            // The writer's clock may differ from ours, so it is trusted only for the backlog.
            _ if !self.has_looked => {
                let age = clock.saturating_sub(outside.modified).min(rest * PATIENCE[0]);
                now.checked_sub(age).unwrap_or(now)
            }
            _ => now,
        };
        let times =
            new.iter().map(|&(name, outside)| (name.into(), (outside, since(name, outside))));
        (self.resting, self.has_looked) = (times.collect(), true);

        let is_ready = |&i: &usize| {
            let ((name, outside), next) = (new[i], new.get(i + 1).map(|next| next.1.len));
            let usual = i.checked_sub(1).map(|i| new[i].1.len).or(self.usual_len).or(next);
            let is_small = (outside.len as f64) < FULL_SIZE * usual.unwrap_or(0).max(1) as f64;
            let patient = is_small && matches!(wait, Wait::Complete(_));
            let factor = if patient { PATIENCE[usize::from(next.is_some())] } else { 1 };
            now - self.resting[name].1 >= rest * factor
        };
        (0..new.len()).take_while(is_ready).count()
    }
}
