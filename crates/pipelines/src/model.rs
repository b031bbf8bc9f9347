//! A trained pipeline, its file and its verdicts.

use std::path::Path;

use drivetrain::Orders;
use dsp::Condition;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::familiarity::Familiarity;
use crate::features::Block;
use crate::map::Map;
use crate::progress::advance;
use crate::stored::Format;
use crate::{
    Dataset, Extractor, Features, Framing, Learner, Pipeline, Progress, Result, Signal, Training,
};

/// The verdict on a recording that is unlike the training data.
pub const UNKNOWN: &str = "unknown";

const FORMAT: Format = Format {
    magic: *b"VIBDXMDL",
    version: 1,
    name: "model",
    remedy: "copy it again, or train again",
};

/// Names the condition of a recording.
pub struct Model {
    extractor: Extractor,
    learnt: Learnt,
}

/// What a model file holds. It is stored by position, so any change to it or to a type within it
/// needs a new format version and a migration.
#[derive(Serialize, Deserialize)]
struct Learnt {
    labels: Vec<String>,
    framing: Framing,
    /// The bearing, if every training signal had the same.
    orders: Option<Orders>,
    learner: Learner,
    familiarity: Familiarity,
    map: Map,
}

/// What a model says of a recording.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// A label, or [`UNKNOWN`].
    pub verdict: String,
    /// The label's mean probability over the segments; 0 for [`UNKNOWN`].
    pub confidence: f64,
    /// One plain sentence on why.
    pub reason: String,
    /// The mean probability of each label.
    pub probabilities: IndexMap<String, f64>,
    /// How many segments were pooled.
    pub segments: usize,
    /// Where each segment falls among [`Model::training_points`].
    #[serde(skip)]
    pub points: Vec<[f64; 2]>,
}

impl Model {
    /// Fits a pipeline to all of a data set.
    pub fn train(pipeline: &Pipeline, dataset: &Dataset, progress: &dyn Progress) -> Result<Self> {
        let extractor = Extractor::new(pipeline, dataset)?;
        dataset.check_teaches()?;
        let features = &extractor.extract(dataset, |_| true, progress)?;
        let framing = *extractor.framing();
        let training =
            Training { blocks: extractor.blocks(), features, parts: &dataset.parts(&framing) };
        progress.start("Training", 1);
        let learner =
            Learner::fit(&Pipeline { segment: framing.segment, ..pipeline.clone() }, training)?;
        let mut bearings = dataset.members().iter().map(|member| member.facts().orders);
        let learnt = Learnt {
            labels: dataset.labels(),
            framing,
            orders: bearings.next().flatten().filter(|&first| bearings.all(|b| b == Some(first))),
            familiarity: Familiarity::new(training, framing.segment),
            map: Map::new(&learner, training)?,
            learner: learner.narrowed(),
        };
        advance(progress, 1)?;
        Self::new(learnt)
    }

    fn new(learnt: Learnt) -> Result<Self> {
        let extractor = Extractor::with(learnt.framing, learnt.learner.pipeline().clone())?;
        Ok(Self { extractor, learnt })
    }

    /// Reads and checks a model file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&FORMAT.read(path)?, &path.display().to_string())
    }

    /// Checks the bytes of a model file, which errors call `name`.
    pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Self> {
        let learnt: Learnt = FORMAT.decode(bytes, name)?;
        let classes = learnt.labels.len();
        let sound = learnt.framing.is_sound()
            && learnt.framing.segment == learnt.learner.pipeline().segment
            && learnt.learner.is_sound(classes)
            && learnt.familiarity.is_sound()
            && learnt.map.is_sound(classes);
        let model = if sound { Self::new(learnt).ok() } else { None };
        model.ok_or_else(|| FORMAT.damaged(name, "its parts do not fit together"))
    }

    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        FORMAT.write(path, &self.learnt)
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FORMAT.encode(&self.learnt)
    }

    /// The labels that it knows.
    pub fn labels(&self) -> &[String] {
        &self.learnt.labels
    }

    /// The pipeline, with the settings that training chose.
    pub fn pipeline(&self) -> &Pipeline {
        self.learnt.learner.pipeline()
    }

    /// The rate and the segment length that it works at.
    pub fn framing(&self) -> &Framing {
        &self.learnt.framing
    }

    /// Some training segments: the index of each one's label, and its place on the first two axes
    /// of the embedding (or of a PCA, if the pipeline has none).
    pub fn training_points(&self) -> &[(usize, [f64; 2])] {
        &self.learnt.map.points
    }

    /// Pools the verdicts on a signal's segments, after resampling it to the model's rate. A signal
    /// with no bearing is taken to have that of the training data.
    pub fn diagnose(&self, signal: &Signal, progress: &dyn Progress) -> Result<Verdict> {
        let features = match (signal.orders, self.learnt.orders) {
            (None, orders @ Some(_)) => {
                self.extractor.features(&Signal { orders, ..signal.clone() }, progress)
            }
            _ => self.extractor.features(signal, progress),
        }?;
        let mut verdict = self.pool(&features).map_err(|error| signal.error(error))?;
        let by_level = self.pipeline().features.iter().any(Block::hears_loudness);
        let objection = match dsp::condition(&signal.samples) {
            Condition::Dead => Some("The channel is dead; check the sensor and its cable.".into()),
            _ => self.learnt.familiarity.objection(&features, self.framing().segment, by_level),
        };
        if let Some(reason) = objection {
            verdict = Verdict { verdict: UNKNOWN.into(), confidence: 0.0, reason, ..verdict };
        }
        Ok(verdict)
    }

    fn pool(&self, features: &Features) -> Result<Verdict> {
        let Learnt { labels, learner, map, .. } = &self.learnt;
        let (each, segments) = (learner.probabilities(features.matrix())?, features.segments());
        let means: Vec<f64> = each.col_iter().map(|class| class.sum() / segments as f64).collect();
        let top = (0..means.len())
            .fold(0, |top, class| if means[class] > means[top] { class } else { top });
        let agreeing = each.row_iter().filter(|row| row.iter().all(|p| *p <= row[top])).count();
        Ok(Verdict {
            verdict: labels[top].clone(),
            confidence: means[top].min(1.0),
            reason: format!(
                "{agreeing} of {segments} segments are most like the training data of this label."
            ),
            probabilities: labels.iter().cloned().zip(means).collect(),
            segments,
            points: map.places(learner.embed(features.matrix())?.as_ref())?,
        })
    }
}
