//! Where states are kept.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::folder::Folder;

/// Where state is kept.
#[derive(Debug, Clone)]
pub enum Keep {
    /// Nowhere: every run starts from the first recording.
    Nothing,
    /// In this file, or for a fleet in this folder.
    At(PathBuf),
    /// In this folder, under a name that follows from the machine's folder and the settings.
    Under(PathBuf),
}

impl Keep {
    /// The state that was named, or else for a site that is watched the user's own state folder.
    pub fn new(state: Option<PathBuf>, watch: bool) -> Result<Self> {
        match (state, watch) {
            (Some(state), _) => Ok(Self::At(state)),
            (None, false) => Ok(Self::Nothing),
            (None, true) => {
                let folder = dirs::state_dir().or_else(dirs::data_local_dir);
                let none =
                    || Error::mended_by("state", "this user", "has no folder for state; name one");
                Ok(Self::Under(folder.ok_or_else(none)?.join("vibdx")))
            }
        }
    }

    /// The state that was named for a point, which lies at the path `within` its site.
    pub(crate) fn named(&self, within: &Path) -> Option<PathBuf> {
        let Self::At(state) = self else { return None };
        Some(if within.is_empty() {
            state.clone()
        } else {
            state.join(within).with_added_extension("vibdx")
        })
    }

    /// The same, in a folder that exists.
    pub(crate) fn prepared(&self, within: &Path) -> Result<Option<PathBuf>> {
        let state = self.named(within);
        state
            .as_deref()
            .and_then(Path::parent)
            .filter(|_| !within.is_empty())
            .map(made)
            .transpose()?;
        Ok(state)
    }

    /// Gives a point its state.
    pub(crate) fn attach(&self, folder: Folder, within: &Path) -> Result<Folder> {
        match (self, self.prepared(within)?) {
            (Self::Under(states), _) => folder.with_state_under(made(states)?),
            (_, Some(state)) => folder.with_state(&state),
            _ => Ok(folder),
        }
    }

    /// The name whose lock gives one monitor the states of a fleet.
    pub(crate) fn fleet_lock(&self, root: &Path) -> Result<Option<PathBuf>> {
        let real = root.canonicalize().unwrap_or_else(|_| root.into());
        Ok(match self {
            Self::Nothing => None,
            Self::At(states) => Some(made(states)?.join(".fleet")),
            Self::Under(states) => Some(made(states)?.join(format!(
                "{:.24}",
                hex::encode(Sha256::digest(real.as_os_str().as_encoded_bytes()))
            ))),
        })
    }
}

fn made(folder: &Path) -> Result<&Path> {
    std::fs::create_dir_all(folder).map(|()| folder).map_err(|error| {
        Error::state(folder, format!("no folder for state can be made ({error}); name another"))
    })
}
