//! The kinds of features.

use drivetrain::{FaultFeatures, TextbookFeatures};
use emd_core::Modes;
use serde::{Deserialize, Serialize};

use super::entropies::append_terms;
use super::kinematic::Rotation;
use super::{
    BandEnergies, Entropies, Failure, FaultOrders, ImfEntropies, Kinematic, SpectralProfile,
    band_levels,
};
use crate::error::in_range;

/// Keeps a mistyped count from making a table of features too wide to train on.
const MOST_BANDS: usize = 1024;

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
    /// The logarithm of the RMS about the mean: the level alone.
    Rms {},
    /// See [`FaultFeatures`].
    FaultOrders(FaultOrders),
    /// See [`TextbookFeatures`].
    EnvelopePeaks(Kinematic),
}

/// What the blocks may ask of a segment.
pub(super) struct Segment<'a> {
    pub samples: &'a [f64],
    /// Its decomposition, if a block wants one.
    pub modes: &'a Modes,
    pub rotation: Option<Rotation<'a>>,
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

    pub(crate) fn kinematic(&self) -> Option<Kinematic> {
        match self {
            Self::FaultOrders(block) => Some(block.kinematic()),
            Self::EnvelopePeaks(block) => Some(*block),
            _ => None,
        }
    }

    /// Whether a change of unit or gain changes its values.
    pub(crate) fn depends_on_level(&self) -> bool {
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
            Self::BandEnergies(block) => check_bands("bands", block.bands, block.top, segment),
            Self::SpectralProfile(block) => {
                check_bands("bands", block.bands, block.top, segment)?;
                check_bands("kurtosis-bands", block.kurtosis_bands, block.top, segment)
            }
            Self::FaultOrders(block) => Ok(block.settings().validate()?),
            Self::Rms {} | Self::EnvelopePeaks(_) => Ok(()),
        }
    }

    pub(super) fn append(&self, segment: &Segment, row: &mut Vec<f64>) -> Result<(), Failure> {
        let &Segment { samples, modes, rotation } = segment;
        let rotation = || rotation.ok_or("the speed or the bearing is not known");
        match self {
            Self::ImfEntropies(block) => block.append(modes, row)?,
            Self::Entropies(block) => {
                append_terms(
                    &block.entropies,
                    (block.scales, block.composite),
                    (samples, 0.0),
                    row,
                )?;
            }
            Self::BandEnergies(block) => row.extend(band_levels(samples, block)?),
            Self::SpectralProfile(block) => block.append(samples, row)?,
            Self::Rms {} => row.push(dsp::stats::sd(samples).max(f64::MIN_POSITIVE).ln()),
            Self::FaultOrders(block) => {
                let (rotation, settings) = (rotation()?, block.settings());
                let signal = rotation.by_angle(samples, block.kinematic())?;
                row.extend(FaultFeatures::new(&signal, &rotation.orders, &settings)?.values());
            }
            Self::EnvelopePeaks(block) => {
                let rotation = rotation()?;
                let signal = rotation.by_angle(samples, *block)?;
                row.extend(TextbookFeatures::new(&signal, &rotation.orders)?.values());
            }
        }
        Ok(())
    }
}

/// Checks that each of some equal bands up to `top` holds a bin of a segment's spectrum.
fn check_bands(name: &str, bands: usize, top: f64, segment: usize) -> Result<(), Failure> {
    in_range("top", top, 0.01..=1.0)?;
    let bins = (top * (segment / 2) as f64) as usize;
    Ok(in_range(name, bands, 1..=bins.min(MOST_BANDS))?)
}
