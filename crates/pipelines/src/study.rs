//! The folds on which several methods are tested alike.

use faer::Mat;
use serde::Serialize;

use crate::error::in_range;
use crate::folds::Folds;
use crate::{Dataset, Extractor, Framing, Part, Pipeline, Result};

/// How a data set is split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Protocol {
    /// The most folds. There are no more than the label with the most groups has. Default 5.
    pub folds: usize,
    /// How often the groups are dealt: first in their own order, and then shuffled. Default 1.
    pub repeats: usize,
    /// The seed of the shuffles.
    pub seed: u64,
}

impl Default for Protocol {
    fn default() -> Self {
        Self { folds: 5, repeats: 1, seed: 0 }
    }
}

impl Protocol {
    /// Checks that the counts are in range.
    pub fn validate(&self) -> Result<()> {
        in_range("folds", self.folds, 2..=1000)?;
        in_range("repeats", self.repeats, 1..=100)
    }
}

/// A data set's splits. Each group, or else each file, is on one side of every one.
pub struct Study {
    repeats: Vec<Folds>,
    /// Each member in the longest segments of any method, which the folds count in.
    whole: Vec<Part>,
}

/// What a method said of the segments of one fold, after training on the other folds.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// Which deal it belongs to, from 0.
    pub repeat: usize,
    /// The segments.
    pub test: Vec<Part>,
    /// The class that each was given.
    pub predicted: Vec<usize>,
    /// A row for each and a column for each class, higher for the likelier, if the method has such scores.
    pub scores: Option<Mat<f64>>,
}

impl Fold {
    /// Each segment's part, and its place in its recording.
    pub fn segments(&self) -> impl Iterator<Item = (&Part, usize)> {
        self.test.iter().flat_map(|part| part.segments.clone().map(move |at| (part, at)))
    }
}

/// What a method said in every fold of a [`Study`].
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    /// How it cut the recordings.
    pub framing: Framing,
    /// In the order of [`Study::splits`].
    pub folds: Vec<Fold>,
}

/// What a method said of one segment. Every count starts at 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prediction<'a> {
    /// The method's name.
    pub method: &'a str,
    /// The repeat.
    pub repeat: usize,
    /// The fold, within that.
    pub fold: usize,
    /// The segment's recording.
    pub file: &'a str,
    /// That recording's group.
    pub group: &'a str,
    /// The segment's place in it.
    pub segment: usize,
    /// Its own label.
    pub label: &'a str,
    /// The label that it was given.
    pub predicted: &'a str,
    /// One for each label, or none.
    pub scores: Vec<f64>,
}

impl Predictions {
    /// Each fold, with its place in its repeat.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &Fold)> {
        self.folds.chunk_by(|a, b| a.repeat == b.repeat).flat_map(|folds| folds.iter().enumerate())
    }

    /// One for each segment in each repeat.
    pub fn rows<'a>(
        &'a self,
        method: &'a str,
        dataset: &'a Dataset,
    ) -> impl Iterator<Item = Prediction<'a>> {
        self.numbered().flat_map(move |(index, fold)| {
            fold.segments().enumerate().map(move |(row, (part, segment))| Prediction {
                method,
                repeat: fold.repeat,
                fold: index,
                file: dataset.members()[part.member].name(),
                group: dataset.group_of(part.member),
                segment,
                label: dataset.label(part.class),
                predicted: dataset.label(fold.predicted[row]),
                scores: fold
                    .scores
                    .iter()
                    .flat_map(|scores| scores.row(row).iter())
                    .copied()
                    .collect(),
            })
        })
    }
}

impl Study {
    /// Splits a data set for all of these pipelines, however long their segments are.
    pub fn new<'a>(
        pipelines: impl IntoIterator<Item = &'a Pipeline>,
        dataset: &Dataset,
        protocol: Protocol,
    ) -> Result<Self> {
        protocol.validate()?;
        let framing = |pipeline| Ok(*Extractor::unfitted(pipeline, dataset)?.framing());
        let framings: Vec<Framing> = pipelines.into_iter().map(framing).collect::<Result<_>>()?;
        let longest = framings.iter().max_by_key(|framing| framing.segment);
        let whole = dataset
            .parts(longest.ok_or_else(|| dataset.error("no method is named to test on it"))?);
        dataset.check_teaches()?;
        let deal = |repeat: usize| {
            let seed = (repeat > 0)
                .then(|| protocol.seed.wrapping_mul(1 << 32).wrapping_add(repeat as u64));
            Folds::shuffled(&whole, protocol.folds, seed)
        };
        let repeats: Vec<Folds> = (0..protocol.repeats).map(deal).collect();
        for (train, _) in repeats.iter().flat_map(Folds::splits) {
            let mut labels = dataset.labels().into_iter().enumerate();
            if let Some((_, label)) =
                labels.find(|(class, _)| train.iter().all(|part| part.class != *class))
            {
                let message = format!(
                    "`{label}` has too little data to be both trained on and tested; \
                     add recordings of it, or use a shorter segment"
                );
                return Err(dataset.error(message).mended_by("segment"));
            }
        }
        Ok(Self { repeats, whole })
    }

    /// The repeat, the training parts and the test parts of each fold, in the segments of a framing.
    pub fn splits(
        &self,
        dataset: &Dataset,
        framing: &Framing,
    ) -> Vec<(usize, Vec<Part>, Vec<Part>)> {
        let own = dataset.parts(framing);
        let recounted = |part: &Part| {
            let (from, to) = (self.whole[part.member].segments.end, own[part.member].segments.end);
            Part {
                segments: part.segments.start * to / from..part.segments.end * to / from,
                ..*part
            }
        };
        let all = |parts: &[Part]| parts.iter().map(recounted).collect();
        let each = self.repeats.iter().enumerate();
        each.flat_map(|(repeat, folds)| {
            folds.splits().map(move |(train, test)| (repeat, all(&train), all(test)))
        })
        .collect()
    }

    /// The labels with a single file or group, which is therefore split by time.
    pub fn split_by_time(&self, dataset: &Dataset) -> Vec<String> {
        self.repeats[0].by_time.iter().map(|&class| dataset.label(class).into()).collect()
    }
}
