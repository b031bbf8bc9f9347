//! The native half of the `vibdx` Python package: conversions to and from the other crates.
//!
//! Arrays arrive as C-ordered `float64`, and settings as the JSON of the crates' own types, so
//! defaults and checks stay with those crates.
#![cfg(feature = "extension")]

mod analysis;
mod convert;
mod diagnoses;
mod estimators;
mod files;
mod inputs;
mod machines;
mod models;
mod plants;
mod signals;
mod studies;
mod tables;
mod warnings;
mod work;

// No mimalloc here: under a limit on memory, as clusters set, its reserve starves the interpreter.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::analysis::{
        envelope_spectrum, kurtogram, med, momeda, resample, spectral_coherence,
    };
    #[pymodule_export]
    use crate::diagnoses::{diagnose, diagnose_all};
    #[pymodule_export]
    use crate::estimators::{Classifier, Embedding, fit_features, segment_features};
    #[pymodule_export]
    use crate::files::{inspect, read_channel, read_every_channel, recordings_of};
    #[pymodule_export]
    use crate::machines::{bearings, forcing_frequencies, order_track, simulate, velocity_rms};
    #[pymodule_export]
    use crate::models::{Model, presets};
    #[pymodule_export]
    use crate::plants::{follow, points_of};
    #[pymodule_export]
    use crate::signals::{
        decompose, energy_entropy, entropies, hilbert_spectrum, imf_relevance, instantaneous,
        wavelet_packets,
    };
    #[pymodule_export]
    use crate::studies::Study;
    #[pymodule_export]
    use crate::tables::{feature_table, features};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and returns its exit status.
    #[pyo3::pyfunction]
    fn command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| cli::status(arguments))
    }
}
