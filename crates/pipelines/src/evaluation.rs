//! Cross-validation of a whole pipeline on a user's data set.

use classify::metrics::Confusion;
use serde::Serialize;

use crate::features::Block;
use crate::progress::advance;
use crate::{
    Dataset, Extractor, Features, Fold, Judge, Learner, Member, Pipeline, Predictions, Progress,
    Protocol, Result, Study, Tally, Training, Verdict,
};

/// How a pipeline did on recordings that it was not trained on. All but the `predictions` are of the first
/// repeat, in which each segment is tested once.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The labels, in the order of the confusion matrix.
    pub labels: Vec<String>,
    /// The segments by true and most probable label, as papers count them. None is `unknown`.
    pub confusion: Confusion,
    /// The accuracy on each fold's segments.
    pub folds: Vec<f64>,
    /// The labels with a single file or group. It was split by time, so their figures say nothing
    /// about a new recording.
    pub split_by_time: Vec<String>,
    /// For each member of the data set, how many of its segments were given each label.
    pub votes: Vec<Vec<usize>>,
    /// The verdict on each member.
    pub recordings: Vec<Tested>,
    /// What it said of each segment, in every repeat.
    pub predictions: Predictions,
}

/// The verdict that a recording got from a model that was not trained on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tested {
    /// The recording's name.
    pub file: String,
    /// Its true label.
    pub label: String,
    /// What the model said. If the recording was split by time, it is that of its worst stretch.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The share of its segments whose most probable label is their own.
    pub accuracy: f64,
}

impl Evaluation {
    /// Tests a pipeline on a study's folds. Each repeat fits with the next seed.
    pub fn new(
        pipeline: &Pipeline,
        study: &Study,
        dataset: &Dataset,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let unfitted = Extractor::unfitted(pipeline, dataset)?;
        let (labels, framing) = (dataset.labels(), *unfitted.framing());
        let splits = study.splits(dataset, &framing);

        // Folds that choose the same IMF count share their features.
        let mut computed: Vec<(Vec<Block>, Vec<Features>)> = Vec::new();
        let mut sources = Vec::new();
        for (_, train, _) in &splits {
            let fitted = unfitted.fitted(dataset, train)?;
            let extractor = fitted.as_ref().unwrap_or(&unfitted);
            let known = computed.iter().position(|(blocks, _)| blocks == extractor.blocks());
            sources.push(known.unwrap_or(computed.len()));
            if known.is_none() {
                let features = extractor.extract(dataset, |_| true, progress)?;
                computed.push((extractor.blocks().to_vec(), features));
            }
        }

        progress.start("Folds", splits.len());
        let (mut truth, mut answers, mut accuracies, mut folds) = (vec![], vec![], vec![], vec![]);
        let mut votes = vec![vec![0; labels.len()]; dataset.members().len()];
        let mut verdicts = vec![Vec::new(); dataset.members().len()];
        for ((repeat, train, test), source) in splits.into_iter().zip(sources) {
            let (blocks, features) = &computed[source];
            let [training, tested] =
                [&train, &test].map(|parts| Training { blocks, features, parts });
            let seed = pipeline.seed.wrapping_add(repeat as u64);
            let learner = Learner::fit(
                &Pipeline { segment: framing.segment, seed, ..pipeline.clone() },
                training,
            )?;
            let (rows, classes) = tested.rows(&tested.columns(blocks), false);
            let scores = learner.probabilities(rows.as_ref())?;
            let likeliest = |row: usize| {
                (0..scores.ncols()).min_by(|&a, &b| scores[(row, b)].total_cmp(&scores[(row, a)]))
            };
            let predicted = (0..scores.nrows()).filter_map(likeliest).collect();
            let fold = Fold { repeat, test: test.clone(), predicted, scores: Some(scores) };
            if repeat == 0 {
                let said = Judge::new(learner, dataset, training)?.test(dataset, tested)?;
                test.iter()
                    .zip(said)
                    .for_each(|(part, verdict)| verdicts[part.member].push(verdict));
                fold.segments()
                    .zip(&fold.predicted)
                    .for_each(|((part, _), &class)| votes[part.member][class] += 1);
                accuracies.push(classify::metrics::accuracy(&classes, &fold.predicted)?);
                truth.extend(classes);
                answers.extend(&fold.predicted);
            }
            folds.push(fold);
            advance(progress, 1)?;
        }
        let tested = dataset.members().iter().zip(verdicts).zip(&votes).filter_map(
            |((member, stretches), votes)| {
                Tested::new(member, &labels[member.class], stretches, votes)
            },
        );
        Ok(Self {
            recordings: tested.collect(),
            confusion: Confusion::new(&truth, &answers, labels.len())?,
            folds: accuracies,
            split_by_time: study.split_by_time(dataset),
            predictions: Predictions { framing, folds },
            votes,
            labels,
        })
    }

    /// The recordings whose verdict is not their label, be it another or `unknown`.
    pub fn misjudged(&self) -> impl Iterator<Item = &Tested> {
        self.recordings.iter().filter(|tested| tested.verdict.verdict != tested.label)
    }

    /// The verdicts on the recordings, counted.
    pub fn tally(&self) -> Tally {
        self.recordings.iter().map(|tested| Tally::of(&tested.verdict, &tested.label)).sum()
    }
}

impl Tested {
    fn new(member: &Member, label: &str, stretches: Vec<Verdict>, votes: &[usize]) -> Option<Self> {
        // The surest mistake, then `unknown`, then the least sure success.
        let merit = |v: &Verdict| if v.verdict == label { v.confidence } else { -v.confidence };
        Some(Self {
            file: member.name().to_owned(),
            label: label.to_owned(),
            verdict: stretches.into_iter().min_by(|a, b| merit(a).total_cmp(&merit(b)))?,
            accuracy: votes[member.class] as f64 / votes.iter().sum::<usize>() as f64,
        })
    }
}

/// Cross-validates in up to five folds, each group (else each file) on one side of every split.
/// Whatever is fitted or chosen sees only the training side.
pub fn evaluate(
    pipeline: &Pipeline,
    dataset: &Dataset,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    Evaluation::new(
        pipeline,
        &Study::new([pipeline], dataset, Protocol::default())?,
        dataset,
        progress,
    )
}
