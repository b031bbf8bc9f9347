//! The evaluation cases: which recordings each uses, and how they are split.

mod cwru;
mod data;
mod loader;
mod rigs;
mod simulated;

use anyhow::Result;

use data::cut;
pub use data::{Data, Split, Test};
pub use loader::{Loader, UNPUBLISHED_RATE};
pub use rigs::FEMTO_BEARING;

/// The paper whose experiment a case repeats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Experiment {
    /// EEMD, entropies and LGPE on bearings.
    Bearings,
    /// The same on gears.
    Gears,
    /// EMD, entropy, LPP and BPNN-SVM on the stages of a bearing's life.
    LifeStages,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scoring {
    Accuracy,
    /// Each class but the first, which is the healthy one, is told from the rest.
    Detection,
}

pub struct Case {
    pub name: &'static str,
    pub title: &'static str,
    /// The data and the split, for the report.
    pub protocol: &'static str,
    /// What the standard deviation is taken over.
    pub spread: &'static str,
    /// The catalogue's data set, if it uses one.
    pub data_set: Option<&'static str>,
    pub experiment: Option<Experiment>,
    pub scoring: Scoring,
    /// Samples in a segment, for every pipeline.
    pub segment: usize,
    pub load: fn(&mut Loader) -> Result<Data>,
}

impl Case {
    pub fn is_simulated(&self) -> bool {
        self.name.starts_with(simulated::BEARINGS.name)
    }

    /// Whether `--only name` selects it.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || (name == simulated::BEARINGS.name && self.is_simulated())
    }
}

pub const ALL: [&Case; 12] = [
    &cwru::PAPER,
    &cwru::PAPER_RAW,
    &rigs::GEAR,
    &rigs::QPZZ,
    &rigs::LIFE_STAGES,
    &cwru::CROSS_LOAD,
    &cwru::NOISE,
    &rigs::CROSS_SPEED,
    &cwru::UNSEEN_BEARING,
    &simulated::BEARINGS,
    &simulated::GEARS,
    &simulated::WEAR,
];
