//! Choosing settings by validation inside the training data.

use std::collections::BTreeMap;

use classify::metrics::Confusion;
use manifold::Method;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::folds::{Folds, spread};
use crate::{Error, Learner, Part, Pipeline, Result, Training};

const FOLDS: usize = 3;
/// Validation looks at about this many segments, so that its cost does not grow with the data.
const MOST_SEGMENTS: usize = 1500;
const MOST_CANDIDATES: usize = 256;

/// Values to try for each key. Every combination is tried.
type Grid = BTreeMap<String, Vec<toml::Value>>;

/// The settings that a pipeline leaves open. Ties go to the first value listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// Sets of kinds of features. A set that names one that was not computed is passed over.
    pub features: Vec<Vec<String>>,
    /// Values for keys of `[classifier]`, searched together with the features.
    pub classifier: Grid,
    /// Values for keys of `[embedding]`. They are judged by nearest neighbours in the embedding, so
    /// the choice is the same for every classifier.
    pub embedding: Grid,
}

impl Search {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn validate(&self, pipeline: &Pipeline) -> Result<()> {
        let listed = |kind: &&String| pipeline.features.iter().any(|block| block.kind() == *kind);
        if let Some(kind) = self.features.iter().flatten().find(|kind| !listed(kind)) {
            return Err(Error::pipeline(format_args!(
                "search.features names `{kind}`; add a [[features]] table of that kind"
            )));
        }
        for classifier in combinations(&pipeline.classifier, &self.classifier)? {
            classifier.validate()?;
        }
        Ok(self.embeddings(pipeline)?.iter().try_for_each(manifold::Settings::validate)?)
    }

    /// The candidates, without those that differ only in what their method ignores.
    fn embeddings(&self, pipeline: &Pipeline) -> Result<Vec<manifold::Settings>> {
        let Some(base) = &pipeline.embedding else { return Ok(Vec::new()) };
        let mut distinct = Vec::new();
        for mut settings in combinations(base, &self.embedding)? {
            if !settings.method.uses_kernel() {
                settings.gamma_scale = base.gamma_scale;
            }
            if settings.method != Method::Lgpe {
                settings.locality_weight = base.locality_weight;
            }
            if !distinct.contains(&settings) {
                distinct.push(settings);
            }
        }
        Ok(distinct)
    }
}

fn combinations<T: Serialize + DeserializeOwned>(base: &T, grid: &Grid) -> Result<Vec<T>> {
    let mut tables = vec![toml::Table::try_from(base).map_err(Error::pipeline)?];
    for (key, values) in grid {
        if !(1..=MOST_CANDIDATES).contains(&(tables.len() * values.len())) {
            return Err(Error::pipeline(format_args!(
                "search: `{key}` must make from 1 to {MOST_CANDIDATES} combinations in all"
            )));
        }
        let with_each = |table: &toml::Table| {
            let mut variants = vec![table.clone(); values.len()];
            for (variant, value) in variants.iter_mut().zip(values) {
                variant.insert(key.clone(), value.clone());
            }
            variants
        };
        tables = tables.iter().flat_map(with_each).collect();
    }
    let settings = tables.into_iter().map(toml::Table::try_into).collect::<Result<_, _>>();
    settings.map_err(|error| Error::pipeline(format_args!("search: {error}")))
}

/// The pipeline with everything in its `search` decided.
pub(crate) fn settle(mut pipeline: Pipeline, training: Training) -> Result<Pipeline> {
    let search = std::mem::take(&mut pipeline.search);
    let folds = Folds::new(&spread(training.parts, MOST_SEGMENTS, 1), FOLDS);
    let embeddings = search.embeddings(&pipeline)?;
    pipeline.embedding = embeddings.first().cloned();

    let blocks_of = |kinds: &Vec<String>| {
        let blocks =
            pipeline.features.iter().filter(|block| kinds.iter().any(|k| k == block.kind()));
        Some(blocks.cloned().collect::<Vec<_>>()).filter(|set| set.len() == kinds.len().max(1))
    };
    let mut sets: Vec<_> = search.features.iter().filter_map(blocks_of).collect();
    if sets.is_empty() {
        sets.push(pipeline.features.clone());
    }
    let mut candidates = Vec::new();
    for features in sets {
        for classifier in combinations(&pipeline.classifier, &search.classifier)? {
            candidates.push(Pipeline {
                features: features.clone(),
                classifier,
                ..pipeline.clone()
            });
        }
    }
    let pipeline = candidates.swap_remove(best(&candidates, &folds, training)?);

    let judged_by_neighbours = |embedding: &manifold::Settings| Pipeline {
        embedding: Some(embedding.clone()),
        classifier: classify::Settings::Knn(Default::default()),
        ..pipeline.clone()
    };
    let candidates: Vec<_> = embeddings.iter().map(judged_by_neighbours).collect();
    let embedding = embeddings.into_iter().nth(best(&candidates, &folds, training)?);
    Ok(Pipeline { embedding, ..pipeline })
}

/// The index of the first candidate with the highest balanced accuracy.
fn best(candidates: &[Pipeline], folds: &Folds, training: Training) -> Result<usize> {
    let teaches = |parts: &[Part]| parts.iter().any(|part| part.class != parts[0].class);
    let splits: Vec<_> = folds.splits().filter(|(train, _)| teaches(train)).collect();
    if candidates.len() < 2 || splits.is_empty() {
        return Ok(0);
    }
    let classes = training.parts.iter().map(|part| part.class + 1).max().unwrap_or(0);
    let mut best = (0, f64::MIN);
    for (index, candidate) in candidates.iter().enumerate() {
        let test = |(train, test): &(Vec<Part>, &[Part])| {
            let learner =
                Learner::fit_settled(candidate.clone(), Training { parts: train, ..training })?;
            learner.test(Training { parts: test, ..training })
        };
        let (truth, predicted): (Vec<_>, Vec<_>) =
            splits.par_iter().map(test).collect::<Result<_>>()?;
        let score =
            Confusion::new(&truth.concat(), &predicted.concat(), classes)?.balanced_accuracy();
        if score > best.1 {
            best = (index, score);
        }
        if score == 1.0 {
            break;
        }
    }
    Ok(best.0)
}
