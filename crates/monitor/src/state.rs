//! The state of a measuring point.

use std::fmt;

use serde::Serialize;

/// The state of a machine at one recording, from the least to the most urgent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// The recording says nothing about the machine's health.
    #[default]
    Skipped,
    /// The recording is learnt as healthy.
    Baseline,
    /// Nothing has risen for long enough.
    Normal,
    /// The index has stayed above [`WARNING`](crate::WARNING), or a finding is to be planned for.
    Warning,
    /// The index has stayed above [`ALARM`](crate::ALARM), or a finding must be seen to now.
    Alarm,
}

impl State {
    pub(crate) const ALL: [Self; 5] =
        [Self::Skipped, Self::Baseline, Self::Normal, Self::Warning, Self::Alarm];

    /// The one-word name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Baseline => "baseline",
            Self::Normal => "normal",
            Self::Warning => "warning",
            Self::Alarm => "alarm",
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
