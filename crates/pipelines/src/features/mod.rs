//! Signals → segments → rows of features.

mod bands;
mod block;
mod entropies;
mod extractor;
mod framing;
mod imfs;
mod profile;
mod table;

pub use bands::BandEnergies;
pub use block::{Block, Kinematic};
pub use entropies::{Entropies, Term};
pub use extractor::Extractor;
pub use framing::Framing;
pub use imfs::{ImfCount, ImfEntropies};
pub use profile::SpectralProfile;
pub use table::{FeatureTable, Features};

pub(crate) use bands::{Outline, band_levels};

/// Why a stage refused a segment. The extractor adds the file and the place.
type Failure = Box<dyn std::error::Error + Send + Sync>;
