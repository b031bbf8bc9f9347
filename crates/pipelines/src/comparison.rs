//! Methods side by side, from what each said on the same folds.

use std::collections::{BTreeMap, HashSet};

use classify::metrics::{Confusion, Spread, corrected_t_test, holm, macro_auroc};
use serde::Serialize;

use crate::{Dataset, Error, Fold, Predictions, Result, Study};

/// The scores of some methods in one [`Study`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The folds of a repeat.
    pub folds: usize,
    /// The repeats.
    pub repeats: usize,
    /// See [`Study::split_by_time`].
    pub split_by_time: Vec<String>,
    /// The others are tested against the first.
    pub methods: Vec<Scores>,
}

/// One method's scores over the folds. Each is a share, and that of [`FoldScores`] with its name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "a fold's scores document them")]
pub struct Scores {
    pub method: String,
    /// Samples in its segments.
    pub segment: usize,
    pub accuracy: Option<Spread>,
    pub balanced_accuracy: Option<Spread>,
    pub macro_f1: Option<Spread>,
    pub auroc: Option<Spread>,
    pub recordings: Option<Spread>,
    /// Its mean accuracy less that of the first method.
    pub difference: Option<f64>,
    /// For that difference: the [corrected t-test](corrected_t_test), adjusted for the number of methods.
    pub p_value: Option<f64>,
    /// Each fold's own.
    pub folds: Vec<FoldScores>,
}

/// One method's scores on one fold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FoldScores {
    /// From 0.
    pub repeat: usize,
    /// From 0 in each repeat.
    pub fold: usize,
    /// The segments that were tested.
    pub segments: usize,
    /// The share of them that were given their own label.
    pub accuracy: f64,
    /// The mean recall of the labels.
    pub balanced_accuracy: f64,
    /// Their mean F1.
    pub macro_f1: f64,
    /// The mean AUROC of each label against the rest. It takes scores, and two labels in the fold.
    pub auroc: Option<f64>,
    /// The share of the recordings whose own label has more segments than any other.
    pub recordings: f64,
}

impl Comparison {
    /// Scores each named method.
    pub fn new(study: &Study, dataset: &Dataset, methods: &[(&str, &Predictions)]) -> Result<Self> {
        let classes = dataset.labels().len();
        let scored = |&(name, predictions): &(&str, &Predictions)| {
            Scores::new(name, predictions, classes).map_err(|error| Error::input(name, error))
        };
        let mut scores: Vec<Scores> = methods.iter().map(scored).collect::<Result<_>>()?;
        let all = methods.first().map_or(&[][..], |(_, first)| &first.folds);
        let folds = all.iter().filter(|fold| fold.repeat == 0).count();
        let test_set = |fold: &Fold| {
            let mut parts = fold.test.clone();
            parts.sort_by_key(|part| part.member);
            parts
        };
        let distinct = HashSet::<_>::from_iter(all.iter().map(test_set)).len();
        if let [first, others @ ..] = &mut scores[..] {
            let test = |other: &mut Scores| {
                let pairs = other.folds.iter().zip(&first.folds);
                let differences =
                    Vec::from_iter(pairs.map(|(own, first)| own.accuracy - first.accuracy));
                other.difference = Spread::of(&differences).map(|spread| spread.mean);
                corrected_t_test(&differences, folds, distinct)
            };
            let p_values = holm(&Vec::from_iter(others.iter_mut().map(test)));
            others.iter_mut().zip(p_values).for_each(|(other, p_value)| other.p_value = p_value);
        }
        let repeats = all.last().map_or(0, |last| last.repeat + 1);
        Ok(Self { folds, repeats, split_by_time: study.split_by_time(dataset), methods: scores })
    }
}

impl Scores {
    fn new(name: &str, predictions: &Predictions, classes: usize) -> classify::Result<Self> {
        let each = predictions.numbered();
        let folds: Vec<_> = each
            .map(|(index, fold)| FoldScores::new(index, fold, classes))
            .collect::<Result<_, _>>()?;
        let spread = |score: fn(&FoldScores) -> Option<f64>| {
            Spread::of(&Vec::from_iter(folds.iter().filter_map(score)))
        };
        Ok(Self {
            method: name.into(),
            segment: predictions.framing.segment,
            accuracy: spread(|fold| Some(fold.accuracy)),
            balanced_accuracy: spread(|fold| Some(fold.balanced_accuracy)),
            macro_f1: spread(|fold| Some(fold.macro_f1)),
            auroc: spread(|fold| fold.auroc),
            recordings: spread(|fold| Some(fold.recordings)),
            difference: None,
            p_value: None,
            folds,
        })
    }
}

impl FoldScores {
    fn new(index: usize, fold: &Fold, classes: usize) -> classify::Result<Self> {
        let truth = Vec::from_iter(fold.segments().map(|(part, _)| part.class));
        let confusion = Confusion::new(&truth, &fold.predicted, classes)?;
        let mut votes = BTreeMap::new();
        for ((part, _), &predicted) in fold.segments().zip(&fold.predicted) {
            votes.entry((part.member, part.class)).or_insert_with(|| vec![0; classes])
                [predicted] += 1;
        }
        let wins = |&(&(_, own), votes): &(&(usize, usize), &Vec<usize>)| {
            votes.iter().filter(|&&count| count >= votes[own]).count() == 1
        };
        let auroc = fold.scores.as_ref().map(|scores| macro_auroc(scores.as_ref(), &truth));
        Ok(Self {
            repeat: fold.repeat,
            fold: index,
            segments: truth.len(),
            accuracy: confusion.accuracy(),
            balanced_accuracy: confusion.balanced_accuracy(),
            macro_f1: confusion.macro_f1(),
            auroc: auroc.transpose()?.flatten(),
            recordings: votes.iter().filter(wins).count() as f64 / votes.len() as f64,
        })
    }
}
