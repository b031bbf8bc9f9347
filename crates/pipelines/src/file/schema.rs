//! The body of format version 2: MessagePack, with every field under its name.
//!
//! Nothing here takes a value from a working type's default. A field that is added later needs
//! `#[serde(default = ..)]` with the literal value that earlier files meant.
//!
//! The types from `classify` and `manifold` are private to those crates, and are stored under the
//! names that they give their fields. A snapshot test lists every name in the file.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub labels: Vec<String>,
    /// The symbol of the training data's unit.
    pub unit: Option<String>,
    /// The bearing, if all training data had the same.
    pub bearing: Option<Bearing>,
    pub rate: f64,
    pub segment: usize,
    pub bandwidth: Option<f64>,
    /// Seeds the noise of an ensemble's decomposition.
    pub seed: u64,
    pub features: Vec<Block>,
    pub columns: Vec<Column>,
    pub embedding: Option<manifold::Embedding>,
    pub classifier: classify::Classifier,
    pub familiarity: Familiarity,
    /// One for each label. Version 1 has none: its labels are untested.
    #[serde(default)]
    pub records: Option<Vec<Record>>,
    pub map: Map,
    pub training: Training,
}

/// Fault orders. `ball` is twice the BSF.
#[derive(Serialize, Deserialize)]
pub struct Bearing {
    pub outer: Option<f64>,
    pub inner: Option<f64>,
    pub ball: Option<f64>,
    pub cage: Option<f64>,
}

/// An unknown key is refused here, since to ignore it would compute other features.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", deny_unknown_fields)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case")]
pub enum Block {
    ImfEntropies {
        method: Decomposition,
        imfs: usize,
        sifts: usize,
        stop: Stop,
        trials: usize,
        noise: f64,
        entropies: Vec<Entropy>,
        scales: usize,
        #[serde(default)]
        composite: bool,
    },
    Entropies {
        entropies: Vec<Entropy>,
        scales: usize,
        #[serde(default)]
        composite: bool,
    },
    BandEnergies {
        bands: usize,
        top: f64,
    },
    SpectralProfile {
        bands: usize,
        top: f64,
        kurtosis_bands: usize,
    },
    Rms {},
    FaultOrders {
        optional: bool,
        order_tracking: bool,
        slip: f64,
        speed_tolerance: f64,
        bands: Vec<[f64; 2]>,
    },
    EnvelopePeaks {
        optional: bool,
        order_tracking: bool,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decomposition {
    Emd,
    Eemd,
    Ceemdan,
    Iceemdan,
    Vmd { alpha: f64, tau: f64, tolerance: f64, iterations: usize },
    WaveletPackets { wavelet: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    Count,
    SNumber(usize),
    RelativeChange(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Entropy {
    Energy {},
    Envelope {},
    Permutation { order: usize, delay: usize, normalise: bool },
    Sample { order: usize, delay: usize, tolerance: f64 },
    Fuzzy { order: usize, delay: usize, tolerance: f64, power: f64 },
    Dispersion { order: usize, delay: usize, classes: usize, normalise: bool },
    Spectral { normalise: bool },
    Approximate { order: usize, delay: usize, tolerance: f64 },
}

/// A feature is standardised as (value − `mean`) × `factor`.
#[derive(Serialize, Deserialize)]
pub struct Column {
    pub mean: f64,
    pub factor: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Familiarity {
    pub clean: Vec<Spectrum>,
    pub noisy: Vec<Spectrum>,
    pub limit: f64,
}

/// Bins 1 to 96 of Welch's density with windows of 256 samples, in dB.
#[derive(Serialize, Deserialize)]
pub struct Spectrum {
    pub shape: [f32; 32],
    pub peaks: Vec<f64>,
    pub level: f64,
    pub error: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// The groups that were given the label while they were left out, and those that have it.
    pub given: f64,
    pub right: f64,
    /// The verdicts of the untrained diagnosis on its training recordings.
    pub diagnosed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Map {
    pub view: Option<manifold::Embedding>,
    pub points: Vec<Point>,
}

#[derive(Serialize, Deserialize)]
pub struct Point {
    pub class: usize,
    pub place: [f64; 2],
}

/// The rest of the pipeline. It tells how the model was trained, and no verdict depends on it.
#[derive(Serialize, Deserialize)]
pub struct Training {
    pub revolutions: Option<f64>,
    pub bandwidth: Option<f64>,
    pub noise: Vec<f64>,
    pub embedding: Option<manifold::Settings>,
    pub classifier: classify::Settings,
}
