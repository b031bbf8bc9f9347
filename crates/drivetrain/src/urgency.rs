//! How soon something must be done.

use std::fmt;

use machine::Zone;
use serde::Serialize;

/// An amplitude that has doubled has changed by more than load and mounting change it.
pub(crate) const RISEN: f64 = 2.0;
/// From the top of zone A to the foot of zone D is about this factor, in every row of the standard.
const THROUGH_THE_ZONES: f64 = 3.2;
/// This factor takes even a machine as smooth as a new one into zone D.
const TENFOLD: f64 = 10.0;

/// How soon something must be done. It prints and serialises as its name in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Urgency {
    /// Nothing was found.
    None,
    /// Run on, and measure more often.
    Watch,
    /// Repair at the next stop.
    Plan,
    /// Repair as soon as the machine can be stopped.
    Now,
}

impl Urgency {
    /// From the least to the most.
    pub const ALL: [Self; 4] = [Self::None, Self::Watch, Self::Plan, Self::Now];

    /// What a zone of velocity calls for by itself.
    pub fn of_zone(zone: Zone) -> Self {
        match zone {
            Zone::A | Zone::B => Self::None,
            Zone::C => Self::Plan,
            Zone::D => Self::Now,
        }
    }

    /// What an amplitude calls for that is `rise` times its reference's.
    pub(crate) fn of_rise(rise: f64) -> Self {
        match rise {
            TENFOLD.. => Self::Now,
            THROUGH_THE_ZONES.. => Self::Plan,
            RISEN.. => Self::Watch,
            _ => Self::None,
        }
    }

    /// `none`, `watch`, `plan` or `now`.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Watch => "watch",
            Self::Plan => "plan",
            Self::Now => "now",
        }
    }
}

impl fmt::Display for Urgency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
