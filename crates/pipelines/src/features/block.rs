//! The kinds of features.

use drivetrain::{FaultFeatures, Orders, TextbookFeatures};
use emd_core::Modes;
use serde::{Deserialize, Serialize};

use super::entropies::append_terms;
use super::{BandEnergies, Entropies, Failure, ImfEntropies, SpectralProfile, band_levels};
use crate::pipeline::in_range;

/// A group of features, named in TOML by its `kind`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Block {
    /// Entropies of each leading IMF.
    ImfEntropies(ImfEntropies),
    /// Entropies of the segment itself.
    Entropies(Entropies),
    /// Log band energies.
    BandEnergies(BandEnergies),
    /// The shape of the spectrum, its impulsiveness and its level.
    SpectralProfile(SpectralProfile),
    /// The logarithm of the RMS about the mean: loudness alone.
    Rms {},
    /// See [`FaultFeatures`].
    FaultOrders(Kinematic),
    /// See [`TextbookFeatures`].
    EnvelopePeaks(Kinematic),
}

/// The settings of features that need the shaft speed and the bearing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Kinematic {
    /// Whether to go without them, rather than fail, if a training recording lacks either, or if
    /// a segment holds under eight turns of the shaft.
    pub optional: bool,
}

/// What the blocks may ask of a segment.
pub(super) struct Segment<'a> {
    pub samples: &'a [f64],
    /// Its decomposition, if a block wants one.
    pub modes: &'a Modes,
    pub rate: f64,
    /// The rpm and the bearing.
    pub machine: Option<(f64, Orders)>,
}

impl Block {
    /// Its `kind`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::ImfEntropies(_) => "imf-entropies",
            Self::Entropies(_) => "entropies",
            Self::BandEnergies(_) => "band-energies",
            Self::SpectralProfile(_) => "spectral-profile",
            Self::Rms {} => "rms",
            Self::FaultOrders(_) => "fault-orders",
            Self::EnvelopePeaks(_) => "envelope-peaks",
        }
    }

    /// The names of its columns.
    pub fn names(&self) -> Vec<String> {
        let prefixed =
            |prefix, names: &[&str]| names.iter().map(|n| format!("{prefix}_{n}")).collect();
        match self {
            Self::ImfEntropies(block) => block.names(),
            Self::Entropies(block) => block.names(),
            Self::BandEnergies(block) => (1..=block.bands).map(|n| format!("band{n}_db")).collect(),
            Self::SpectralProfile(block) => block.names(),
            Self::Rms {} => vec!["log_rms".to_owned()],
            Self::FaultOrders(_) => prefixed("orders", FaultFeatures::NAMES),
            Self::EnvelopePeaks(_) => prefixed("peaks", TextbookFeatures::NAMES),
        }
    }

    pub(crate) fn kinematic(&self) -> Option<&Kinematic> {
        match self {
            Self::FaultOrders(settings) | Self::EnvelopePeaks(settings) => Some(settings),
            _ => None,
        }
    }

    /// Whether a change of unit or gain changes its values.
    pub(crate) fn hears_loudness(&self) -> bool {
        matches!(
            self,
            Self::BandEnergies(_)
                | Self::SpectralProfile(_)
                | Self::Rms {}
                | Self::EnvelopePeaks(_)
        )
    }

    pub(crate) fn validate(&self, segment: usize) -> Result<(), Failure> {
        match self {
            Self::ImfEntropies(block) => block.validate(segment),
            Self::Entropies(block) => block.validate(segment),
            &Self::BandEnergies(BandEnergies { bands, top })
            | &Self::SpectralProfile(SpectralProfile { bands, top }) => {
                in_range("top", top, 0.01..=1.0)?;
                let bins = (top * (segment / 2) as f64) as usize;
                Ok(in_range("bands", bands, 1..=bins.min(1024))?)
            }
            Self::Rms {} | Self::FaultOrders(_) | Self::EnvelopePeaks(_) => Ok(()),
        }
    }

    pub(super) fn append(&self, segment: &Segment, row: &mut Vec<f64>) -> Result<(), Failure> {
        let &Segment { samples, modes, rate, machine } = segment;
        let machine = || machine.ok_or("the speed or the bearing is not known");
        match self {
            Self::ImfEntropies(block) => block.append(modes, row)?,
            Self::Entropies(block) => {
                append_terms(&block.entropies, block.scales, (samples, 0.0), row)?;
            }
            Self::BandEnergies(block) => row.extend(band_levels(samples, block)?),
            Self::SpectralProfile(block) => block.append(samples, row)?,
            Self::Rms {} => row.push(dsp::stats::sd(samples).max(f64::MIN_POSITIVE).ln()),
            Self::FaultOrders(_) => {
                let (rpm, orders) = machine()?;
                row.extend(FaultFeatures::new(samples, rate, rpm, &orders)?.values());
            }
            Self::EnvelopePeaks(_) => {
                let (rpm, orders) = machine()?;
                row.extend(TextbookFeatures::new(samples, rate, rpm, &orders)?.values());
            }
        }
        Ok(())
    }
}
