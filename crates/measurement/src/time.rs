//! When a measurement was taken.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Serialize, Serializer};

use crate::error::Error;

/// A date and a time of day, as a clock showed it. It parses from ISO 8601, and prints as that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Time {
    /// What the clock showed.
    pub clock: DateTime,
    /// The clock's offset from UTC. Most loggers don't state it.
    pub offset: Option<Offset>,
}

impl Time {
    /// The time since 1970, for ordering and for intervals. A clock without an offset counts as UTC.
    pub fn since_1970(self) -> jiff::SignedDuration {
        let epoch = self.offset.unwrap_or(Offset::UTC).to_datetime(Timestamp::UNIX_EPOCH);
        self.clock.duration_since(epoch)
    }

    /// The same in days.
    pub fn day(self) -> f64 {
        self.since_1970().as_secs_f64() / 86_400.0
    }
}

impl From<DateTime> for Time {
    fn from(clock: DateTime) -> Self {
        Self { clock, offset: None }
    }
}

impl From<Timestamp> for Time {
    fn from(instant: Timestamp) -> Self {
        Self { clock: Offset::UTC.to_datetime(instant), offset: Some(Offset::UTC) }
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let pieces = Pieces::parse(text.trim()).map_err(|_| {
            Error::unreadable(text, "a time", "it as in 2026-03-14 or 2026-03-14 09:30:00")
        })?;
        let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        Ok(Self { clock, offset: pieces.to_numeric_offset() })
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = Pieces::from(self.clock);
        self.offset.map_or(pieces.clone(), |offset| pieces.with_offset(offset)).fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
