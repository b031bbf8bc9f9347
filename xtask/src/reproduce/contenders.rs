//! The pipelines that are measured on a case: presets, baselines, the ablation and the cross.

use std::path::Path;

use anyhow::{Result, ensure};
use emd_core::Method;
use pipelines::features::{Block, ImfCount, ImfEntropies};
use pipelines::{Dataset, Extractor, Pipeline};
use serde::de::DeserializeOwned;

use super::cases::{Case, Experiment, Scoring};

pub const FIRST_PAPER: &str = "eemd-lgpe";
pub const SECOND_PAPER: &str = "emd-lpp-bpnn-svm";
pub const ROBUST: &str = "robust";
pub const PRESETS: [&str; 3] = [FIRST_PAPER, SECOND_PAPER, ROBUST];
pub const RMS_ONLY: &str = "rms-only";
pub const ENVELOPE_PEAKS: &str = "envelope-peaks";
pub const SHUFFLED: &str = "shuffled-labels";
/// The names of the ablation's rows start with this.
pub const ROBUST_WITHOUT: &str = "robust-without-";
const ABLATION: &str = "ablation";

pub const DECOMPOSITIONS: [&str; 2] = ["eemd", "emd"];
/// These are measured on every case, with no embedding and an SVM.
pub const RIVALS: [&str; 4] = ["emd", "eemd", "vmd", "wavelet-packets"];
pub const EMBEDDINGS: [&str; 8] = ["none", "pca", "kpca", "lpp", "olpp", "lltsa", "klpp", "lgpe"];
pub const CLASSIFIERS: [&str; 4] = ["knn", "bpnn", "svm", "bpnn-svm"];

/// Ten draws of the unseen bearings, both ways round, are enough for rows that are near chance.
const FEWER_SPLITS: usize = 20;

/// A place in the cross of methods.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stages {
    pub decomposition: &'static str,
    pub embedding: &'static str,
    pub classifier: &'static str,
}

impl Stages {
    /// A decomposition's entropies, straight into an SVM.
    pub fn plain(decomposition: &'static str) -> Self {
        Self { decomposition, embedding: "none", classifier: "svm" }
    }

    /// The name of its row.
    pub fn name(self) -> String {
        format!("{}+{}+{}", self.decomposition, self.embedding, self.classifier)
    }

    pub fn differs_at_most_in_embedding(self, other: Self) -> bool {
        Self { embedding: other.embedding, ..self } == other
    }
}

/// A stage's name as the papers print it.
pub fn title(stage: &str) -> String {
    match stage {
        "none" => "None".to_owned(),
        "knn" => "kNN".to_owned(),
        "wavelet-packets" => "Wavelet packets".to_owned(),
        _ => stage.to_uppercase(),
    }
}

impl Experiment {
    /// The preset of the experiment's paper.
    pub fn preset(self) -> &'static str {
        if self == Self::LifeStages { SECOND_PAPER } else { FIRST_PAPER }
    }

    /// That preset's place in the cross.
    pub fn method(self) -> Stages {
        match self {
            Self::LifeStages => {
                Stages { decomposition: "emd", embedding: "lpp", classifier: "bpnn-svm" }
            }
            _ => Stages { decomposition: "eemd", embedding: "lgpe", classifier: "knn" },
        }
    }
}

/// A value of `--pipeline`.
#[derive(Clone, Debug)]
pub enum Choice {
    Rows(&'static str),
    File(String, Box<Pipeline>),
}

impl Choice {
    pub fn parse(text: &str) -> Result<Self> {
        let others = [RMS_ONLY, ENVELOPE_PEAKS, SHUFFLED, ABLATION];
        if let Some(name) =
            PRESETS.into_iter().chain(others).find(|name| name.eq_ignore_ascii_case(text))
        {
            return Ok(Self::Rows(name));
        }
        let pipeline = Pipeline::load(text)
            .map_err(|error| anyhow::anyhow!("{error}, {}", others.join(", ")))?;
        let name = Path::new(text).file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::File(name.into_owned(), pipeline.into()))
    }

    fn covers(&self, row: &str) -> bool {
        match self {
            Self::Rows(ABLATION) => row == ROBUST || row.starts_with(ROBUST_WITHOUT),
            Self::Rows(name) => row == *name,
            Self::File(name, _) => row == name,
        }
    }
}

/// A row of the results.
#[derive(Clone, Debug)]
pub struct Contender {
    pub name: String,
    pub pipeline: Pipeline,
    /// The pipeline whose features it reads: its own, or one that computes more.
    pub source: Pipeline,
    pub stages: Option<Stages>,
    /// It is measured on the first so many splits.
    pub splits: usize,
}

impl Contender {
    pub fn new(name: &str, pipeline: Pipeline) -> Self {
        Self {
            name: name.to_owned(),
            source: pipeline.clone(),
            pipeline,
            stages: None,
            splits: usize::MAX,
        }
    }

    /// Whether it stands for a model that a user would train, and not for a part or a variant of one.
    pub fn gives_verdicts(&self) -> bool {
        let is_rival = RIVALS.iter().any(|rival| Stages::plain(rival).name() == self.name);
        let is_variant = self.stages.is_some() || is_rival || self.pipeline != self.source;
        PRESETS.contains(&&*self.name) || !is_variant && self.name != SHUFFLED
    }
}

/// The rows of a case: all of them, or those that were `chosen`.
pub fn of(case: &Case, dataset: &Dataset, chosen: &[Choice]) -> Result<Vec<Contender>> {
    let mut rows = Vec::new();
    for name in [FIRST_PAPER, SECOND_PAPER] {
        let stages = case.experiment.filter(|e| e.preset() == name).map(Experiment::method);
        rows.push(Contender {
            stages,
            splits: FEWER_SPLITS,
            ..Contender::new(name, preset(name, case)?)
        });
    }
    let robust = Contender::new(ROBUST, preset(ROBUST, case)?);
    rows.push(robust.clone());
    rows.extend(ablation(&robust, dataset)?);
    let alone = |block| {
        let mut pipeline = Pipeline {
            features: vec![block],
            training_noise: Vec::new(),
            ..robust.pipeline.clone()
        };
        pipeline.search.features.clear();
        pipeline
    };
    // The peaks need segments long enough to resolve them, which only this case has.
    if case.scoring == Scoring::Detection {
        rows.push(Contender::new(ENVELOPE_PEAKS, alone(Block::EnvelopePeaks(Default::default()))));
    }
    rows.push(Contender::new(RMS_ONLY, Pipeline::bare(Some(case.segment))));
    rows.push(Contender { name: SHUFFLED.to_owned(), splits: FEWER_SPLITS, ..robust });
    let paper = preset(case.experiment.map_or(FIRST_PAPER, Experiment::preset), case)?;
    if let Some(experiment) = case.experiment {
        for stages in cross().filter(|&stages| stages != experiment.method()) {
            rows.push(Contender { stages: Some(stages), ..variant(&paper, stages)? });
        }
    }
    for rival in RIVALS.map(Stages::plain) {
        if rows.iter().all(|row| row.stages != Some(rival)) {
            rows.push(Contender { splits: FEWER_SPLITS, ..variant(&paper, rival)? });
        }
    }
    for choice in chosen {
        if let Choice::File(name, pipeline) = choice {
            rows.push(Contender::new(name, fitted_to(case, (**pipeline).clone())?));
        }
    }
    rows.retain(|row| chosen.is_empty() || chosen.iter().any(|choice| choice.covers(&row.name)));
    Ok(rows)
}

pub fn cross() -> impl Iterator<Item = Stages> {
    DECOMPOSITIONS.into_iter().flat_map(|decomposition| {
        let with = move |embedding| {
            CLASSIFIERS.map(|classifier| Stages { decomposition, embedding, classifier })
        };
        EMBEDDINGS.into_iter().flat_map(with)
    })
}

fn preset(name: &str, case: &Case) -> Result<Pipeline> {
    let mut pipeline = fitted_to(case, Pipeline::load(name)?)?;
    if (name, case.experiment) == (FIRST_PAPER, Some(Experiment::Gears)) {
        imf_blocks(&mut pipeline).for_each(|block| block.imfs = ImfCount::Fixed(3));
    }
    Ok(pipeline)
}

/// With the case's segments, so that every row is scored on the same ones.
fn fitted_to(case: &Case, mut pipeline: Pipeline) -> Result<Pipeline> {
    ensure!(
        imf_blocks(&mut pipeline).all(|block| block.imfs != ImfCount::Auto),
        "features are computed once for all folds, so `imfs = \"auto\"` would see test data; give a count"
    );
    Ok(pipeline.with_segment(case.segment))
}

fn imf_blocks(pipeline: &mut Pipeline) -> impl Iterator<Item = &mut ImfEntropies> {
    pipeline.features.iter_mut().filter_map(|block| match block {
        Block::ImfEntropies(block) => Some(block),
        _ => None,
    })
}

/// A paper's pipeline with other stages. Its entropies, dimensions and search stay.
fn variant(paper: &Pipeline, stages: Stages) -> Result<Contender> {
    fn named<T: DeserializeOwned>(value: impl Into<toml::Value>) -> Result<T> {
        Ok(value.into().try_into()?)
    }
    let Stages { decomposition, embedding, classifier } = stages;
    let mut pipeline = paper.clone();
    for block in imf_blocks(&mut pipeline) {
        block.method = named(decomposition)?;
        if let (Method::WaveletPackets, ImfCount::Fixed(count)) = (block.method, &mut block.imfs) {
            *count = count.next_power_of_two();
        }
    }
    match &mut pipeline.embedding {
        Some(settings) if embedding != "none" => settings.method = named(embedding)?,
        none => *none = None,
    }
    if classifier != paper.classifier.name() {
        pipeline.classifier = named(toml::toml! { method = classifier })?;
    }
    Ok(Contender::new(&stages.name(), pipeline))
}

/// The preset without each of its parts in turn, as far as they apply to the data.
fn ablation(whole: &Contender, dataset: &Dataset) -> Result<Vec<Contender>> {
    let mut rows = Vec::new();
    let mut without = |part: &str, remove: &dyn Fn(&mut Pipeline)| {
        let mut row = Contender { name: format!("{ROBUST_WITHOUT}{part}"), ..whole.clone() };
        remove(&mut row.pipeline);
        if row.pipeline != whole.pipeline {
            rows.push(row);
        }
    };
    let extractor = Extractor::new(&whole.pipeline, dataset)?;
    let blocks = extractor.blocks();
    for kind in blocks.iter().map(Block::kind).filter(|_| blocks.len() > 1) {
        without(kind, &|pipeline| {
            pipeline.features.retain(|block| block.kind() != kind);
            pipeline.search.features.retain(|set| set.iter().all(|other| other != kind));
        });
    }
    without("training-noise", &|pipeline| pipeline.training_noise.clear());
    without("embedding", &|pipeline| pipeline.embedding = None);
    Ok(rows)
}
