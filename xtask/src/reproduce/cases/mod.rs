//! The evaluation cases: which recordings each uses, and how they are split.

mod case;
mod cwru;
mod data;
mod helical;
mod loader;
mod rigs;
mod simulated;
pub mod take;

pub use case::{Case, Experiment, Scoring};
pub use cwru::ENDS as CWRU_ENDS;
pub use data::{Data, Split, Test};
pub use loader::{Loader, UNPUBLISHED_RATE};
pub use rigs::{FEMTO_BEARING, IMS_BEARING};

pub const ALL: [&Case; 14] = [
    &cwru::PAPER,
    &cwru::PAPER_RAW,
    &helical::AS_THE_PAPER,
    &rigs::GEAR,
    &rigs::QPZZ,
    &rigs::LIFE_STAGES,
    &cwru::CROSS_LOAD,
    &cwru::NOISE,
    &rigs::CROSS_SPEED,
    &helical::CROSS_SPEED,
    &cwru::UNSEEN_BEARING,
    &simulated::BEARINGS,
    &simulated::GEARS,
    &simulated::WEAR,
];
