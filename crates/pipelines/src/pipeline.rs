//! A pipeline as data.

use std::io::Read;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::in_range;
use crate::features::{Block, SEGMENT_SAMPLES};
use crate::{Error, Result, Search};

/// The name and the TOML text of each preset. The first is the default.
pub const PRESETS: [(&str, &str); 3] = [
    ("robust", include_str!("../presets/robust.toml")),
    ("eemd-lgpe", include_str!("../presets/eemd-lgpe.toml")),
    ("emd-lpp-bpnn-svm", include_str!("../presets/emd-lpp-bpnn-svm.toml")),
];

/// The segment of the first paper.
const DEFAULT_SEGMENT: usize = 1024;
/// Over a hundred times the longest preset: a larger file is a recording named by mistake.
const MOST_FILE_BYTES: u64 = 1 << 16;

/// A choice for each stage. `docs/pipelines.md` describes the TOML form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pipeline {
    /// Samples in a segment. Default: 1024.
    #[serde(default = "default_segment")]
    pub segment: usize,
    /// Where fault-order features apply, segments grow to hold this many revolutions, as
    /// far as the shortest recording allows.
    pub revolutions: Option<f64>,
    /// Removes what lies above this share of the Nyquist frequency.
    pub bandwidth: Option<f64>,
    /// Also trains on copies of each segment with white noise at these signal-to-noise ratios in dB.
    #[serde(default)]
    pub training_noise: Vec<f64>,
    /// The seed of everything random.
    #[serde(default)]
    pub seed: u64,
    /// The features of a segment: at most one block of each kind.
    pub features: Vec<Block>,
    /// The embedding of the standardised features, if any.
    pub embedding: Option<manifold::Settings>,
    /// The classifier.
    pub classifier: classify::Settings,
    /// Settings to choose by validation inside the training data.
    #[serde(default, skip_serializing_if = "Search::is_empty")]
    pub search: Search,
}

fn default_segment() -> usize {
    DEFAULT_SEGMENT
}

impl Pipeline {
    /// With segments of exactly this many samples, which no longer grow with the speed.
    pub fn with_segment(self, segment: usize) -> Self {
        Self { segment, revolutions: None, ..self }
    }

    /// The level alone and its nearest neighbours, on segments of this many samples or of 1024. It asks
    /// nothing more of a recording, so it can stand for a method that is not ours.
    pub fn bare(segment: Option<usize>) -> Self {
        let bare: Self = "features = [{ kind = 'rms' }]\nclassifier.method = 'knn'"
            .parse()
            .expect("it is valid");
        bare.with_segment(segment.unwrap_or(DEFAULT_SEGMENT))
    }

    /// The preset of this name, or else the TOML file at this path.
    pub fn load(name: &str) -> Result<Self> {
        if let Some((_, text)) =
            PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name))
        {
            return text.parse();
        }
        let mut text = String::new();
        let file = std::fs::File::open(name).map(encoding_rs_io::DecodeReaderBytes::new);
        file.and_then(|file| file.take(MOST_FILE_BYTES + 1).read_to_string(&mut text)).map_err(
            |error| {
                let presets = PRESETS.map(|(preset, _)| preset).join(", ");
                Error::pipeline(format_args!(
                    "{name}: {error}; name a TOML file, or one of {presets}"
                ))
            },
        )?;
        let pipeline = match text.len() as u64 {
            0..=MOST_FILE_BYTES => text.parse(),
            _ => Err(Error::pipeline("passes the limit of 64 KiB; name a pipeline's TOML file")),
        };
        pipeline.map_err(|error| Error::pipeline(format_args!("{name}: {error}")))
    }

    /// The TOML form, with every default written out.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(Error::pipeline)
    }

    /// Checks that every setting is in range.
    pub fn validate(&self) -> Result<()> {
        in_range("segment", self.segment, SEGMENT_SAMPLES)?;
        in_range("revolutions", self.revolutions.unwrap_or(1.0), 1.0..=10_000.0)?;
        in_range("bandwidth", self.bandwidth.unwrap_or(1.0), 0.01..=1.0)?;
        in_range("the length of training-noise", self.training_noise.len(), 0..=16)?;
        for &ratio in &self.training_noise {
            in_range("training-noise", ratio, -40.0..=100.0)?;
        }
        if self.features.is_empty() {
            return Err(Error::pipeline("`features` is empty; add a [[features]] table"));
        }
        for (index, block) in self.features.iter().enumerate() {
            let kind = block.kind();
            if self.features[..index].iter().any(|other| other.kind() == kind) {
                return Err(Error::pipeline(format_args!("`{kind}` is listed twice; keep one")));
            }
            let checked = block.validate(self.segment);
            checked.map_err(|error| Error::pipeline(format_args!("features `{kind}`: {error}")))?;
        }
        self.embedding.as_ref().map(manifold::Settings::validate).transpose()?;
        self.classifier.validate()?;
        self.search.validate(&self.features, self.embedding.as_ref(), &self.classifier)
    }
}

impl FromStr for Pipeline {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pipeline: Self = toml::from_str(text).map_err(Error::pipeline)?;
        pipeline.validate().map(|()| pipeline)
    }
}
