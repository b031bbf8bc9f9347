//! One measuring point of a site.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::folder::Folder;
use crate::follower::{Caveat, Follower};
use crate::record::Record;

/// A folder of recordings, and the machine that they are of.
pub struct Point {
    /// Its folder, or its manifest.
    pub source: PathBuf,
    /// Its machine's folder, within the site.
    pub machine: String,
    /// The name of its folder, unless that is the machine's own.
    pub name: Option<String>,
    /// Its monitor, once it could be started.
    pub folder: Option<Folder>,
    /// Why the last look at it failed.
    pub failure: Option<Error>,
}

impl Point {
    /// The folder that its records' names are relative to.
    pub fn root(&self) -> &Path {
        if self.source.is_file() {
            self.source.parent().unwrap_or(&self.source)
        } else {
            &self.source
        }
    }

    /// Its monitor and history.
    pub fn follower(&self) -> Option<&Follower> {
        self.folder.as_ref().map(Folder::follower)
    }

    /// The record that stands for it: its latest that was not skipped, if it has one. So a point
    /// that has fallen silent keeps its last state, and an alarm stays at the top.
    pub fn current(&self) -> Option<&Record> {
        let history = self.follower()?.history();
        history.last_judged.as_ref().or(history.last.as_ref())
    }

    /// What most keeps that record from being up to date.
    pub fn caveat(&self) -> Option<Caveat<'_>> {
        self.failure.as_ref().map(Caveat::Failed).or_else(|| self.follower()?.caveats().next())
    }

    /// Notes a failure, and logs it unless it is the same as the last.
    pub(crate) fn fail(&mut self, error: Error) {
        self.folder.iter_mut().for_each(Folder::abandon);
        if self.failure.as_ref().is_none_or(|last| last.to_string() != error.to_string()) {
            tracing::error!(setting = error.setting(), "{error}");
        }
        self.failure = Some(error);
    }
}
