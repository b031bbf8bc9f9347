//! Entropies of a signal, and the choice of the IMFs to take them from.
//!
//! No result depends on the signal's amplitude scale, and an all-zero signal gives finite values.
//! `docs/entropies.md` gives every convention.
//!
//! ```
//! use entropy::{Measure, Permutation};
//!
//! let tone: Vec<f64> = (0..1024).map(|i| (0.3 * f64::from(i)).sin()).collect();
//! let chaos: Vec<f64> = (0..1024).map(|i| f64::from(i * i).sin()).collect();
//! let permutation = Permutation { order: 4, ..Permutation::default() };
//! assert!(permutation.of(&tone)? < permutation.of(&chaos)?);
//!
//! // Any entropy by name, at scales 1 to 3.
//! let curve = "sample".parse::<Measure>()?.multiscale(&chaos, 3)?;
//! assert!(curve.iter().all(|entropy| entropy.or_upper_bound().is_finite()));
//! # Ok::<(), entropy::Error>(())
//! ```

mod distributions;
mod error;
mod measure;
mod patterns;
mod selection;
mod shannon;
mod templates;
mod value;
mod vector;

pub use distributions::{Spectral, energy_entropy_terms, envelope_entropy};
pub use error::Error;
pub use measure::Measure;
pub use patterns::{Dispersion, Permutation};
pub use selection::{Relevance, choose_imf_count, imf_relevance};
pub use templates::{Approximate, Fuzzy, Sample};
pub use value::Entropy;
