//! Writes the outcomes up: the report, its tables and figures, and `results.json`.

mod claims;
mod comparison;
mod document;
mod experiment;
mod lives;
mod published;
mod summary;
mod trial;
mod wording;

use anyhow::Result;
use pipelines::Tally;
use report::{Cell, Table};
use serde::Serialize;

use super::cases::{Case, Experiment};
use super::contenders::PRESETS;
use super::monitoring;
use super::outcome::{Findings, Outcome, Summary};
use super::trial::{NAME as TRIAL, Trial};
use crate::catalogue::Catalogue;
use document::Document;

/// A part of the report, and the cases that it covers.
struct Chapter {
    title: &'static str,
    introduction: &'static [&'static str],
    covers: fn(&Case) -> bool,
}

const CHAPTERS: [Chapter; 4] = [
    Chapter {
        title: "First paper: EEMD, entropies and LGPE",
        introduction: &[
            "Ma, Zhang, Fan and Wang (Journal of Vibroengineering, 2019, doi 10.21595/jve.2019.20132) \
             decompose each segment by ensemble empirical mode decomposition (EEMD), take the envelope, \
             permutation and energy entropy of its first intrinsic mode functions (IMFs), and map those \
             to a plane by local and global preserving embedding (LGPE). They use four IMFs for bearings \
             and three for gears, and report 100% accuracy on both.",
            "The paper judges its embeddings by eye and names no classifier or split. We fit on training \
             segments only and classify held-out segments by their nearest neighbours (kNN). LGPE's axes \
             are made orthogonal as directions in kernel space, because the paper's own rule makes the \
             second axis repeat the first.",
            "The bearing records are from the paper's own source, though it doesn't say which ones it \
             used. Its gear recordings have no download that we can verify, so two public \
             gearboxes stand in, unless you supply them: one with three conditions, and one with two.",
        ],
        covers: |case| {
            !case.is_simulated() && case.experiment.is_some_and(|e| e != Experiment::LifeStages)
        },
    },
    Chapter {
        title: "Second paper: EMD, entropy, LPP and BPNN-SVM",
        introduction: &[
            "The second paper takes five energy entropies from the empirical mode decomposition (EMD) of \
             each segment, maps them to three dimensions by locality preserving projections (LPP), and \
             classifies with a back-propagation network (BPNN) whose outputs feed a support vector \
             machine (SVM) tuned by a particle swarm. It reports 100% on five stages of a bearing's life.",
            "Its recordings are not public. A public run to failure from another rig stands in, so these \
             results test the method and cannot confirm or refute the paper's own numbers. The paper \
             doesn't define its five entropies; we take each of five IMFs' term of the energy entropy.",
        ],
        covers: |case| !case.is_simulated() && case.experiment == Some(Experiment::LifeStages),
    },
    Chapter {
        title: "Beyond the papers",
        introduction: &[
            "Both papers train and test on the same machine in the same state. These cases change \
             the load, the noise, the speed or the bearing between training and testing. A row such as \
             eemd+none+svm names its decomposition, embedding and classifier: it has the first paper's \
             features and no embedding.",
            "robust is our own preset. It takes the shape of the spectrum and, where the speed and the \
             bearing are known and a segment is long enough, envelope evidence at the fault orders. It \
             trains on noisy copies too, and classifies by the nearest cluster centres. It was designed \
             while looking at these cases, which likely flatters it.",
        ],
        covers: |case| case.experiment.is_none(),
    },
    Chapter {
        title: "The simulated rig",
        introduction: &[
            "These repeat the three experiments on simulated signals, which need no download. They show \
             that the methods work as described, and say nothing about real machines.",
        ],
        covers: Case::is_simulated,
    },
];

const METHOD: [&str; 4] = [
    "Everything that is fitted or tuned (scaling, embedding and classifier) sees training segments only, \
     and no segment crosses a split.",
    "± is the sample standard deviation over a case's folds, or over three seeds where it has one split. \
     Seeds share their test segments, so their spread understates the uncertainty on new data.",
    "One method counts as ahead of another when their means differ by more than 0.01 (one point of \
     accuracy) and by more than the standard deviation of either. This is a reading aid, not a test of \
     significance.",
    "These cases were in view while the software was developed, so the figures are development results, \
     not blind ones.",
];

pub fn document(
    findings: &Findings,
    trial: Option<&Trial>,
    catalogue: &Catalogue,
) -> Result<Document> {
    let Findings { outcomes, lives, .. } = findings;
    let mut document = Document::new("Two methods of vibration diagnosis, reproduced");
    let version = env!("CARGO_PKG_VERSION");
    document
        .page
        .subtitle(&format!("Measured and written by cargo xtask reproduce, vibdx {version}"));
    summary::write(&mut document, findings, trial);
    CHAPTERS.iter().for_each(|chapter| chapter.write(&mut document, outcomes));
    lives::write(&mut document, lives);
    if let Some(trial) = trial {
        trial::write(&mut document, trial);
    }
    document.page.section("How the figures were made").list(METHOD);
    let sets = outcomes.iter().map(|outcome| outcome.case.data_set);
    let sets = sets.chain(lives.iter().map(|life| life.run.data_set()));
    let sets = sets.chain(trial.into_iter().flat_map(Trial::data_sets).map(Some));
    let used = |name: &str| sets.clone().any(|set| set == Some(name));
    let sets: Vec<_> = catalogue.iter().filter(|(name, _)| used(name)).collect();
    if !sets.is_empty() {
        let credits = sets.iter().map(|(_, set)| format!("{}: {}", set.title, set.credit));
        document.page.section("Data credits").list(credits);
    }
    all_results(&mut document, findings, trial)?;
    Ok(document)
}

/// A line for each row outside the cross, for the terminal.
pub fn headlines(Findings { outcomes, lives, .. }: &Findings, trial: Option<&Trial>) -> String {
    let mut text = String::new();
    for outcome in outcomes {
        let (case, metric) = (outcome.case.name, outcome.case.scoring.metric());
        for row in outcome
            .rows
            .iter()
            .filter(|row| row.stages.is_none_or(|_| PRESETS.contains(&&*row.name)))
        {
            let Summary { mean, sd, .. } = outcome.score(row);
            text += &format!("{case:20} {:32} {metric:12} {mean:.4} ± {sd:.4}", row.name);
            if let Some(Tally { right, wrong, unknown, .. }) = row.verdicts {
                text += &format!(
                    " on segments; verdicts: {right} right, {wrong} wrong, {unknown} unknown"
                );
            }
            text.push('\n');
        }
    }
    let figures = trial
        .into_iter()
        .flat_map(|trial| [trial::figure_table(trial), trial::whole_table(trial)])
        .flat_map(|table| table.lines());
    let lines = lives::finding(lives).into_iter().chain(figures).chain(trial.map(trial::finding));
    lines.fold(text, |text, line| text + &line + "\n")
}

impl Chapter {
    fn write(&self, document: &mut Document, outcomes: &[Outcome]) {
        let covered: Vec<&Outcome> =
            outcomes.iter().filter(|outcome| (self.covers)(outcome.case)).collect();
        if covered.is_empty() {
            return;
        }
        document.page.section(self.title);
        for paragraph in self.introduction {
            document.page.paragraph(paragraph);
        }
        for outcome in covered {
            let case = outcome.case;
            document
                .page
                .subsection(&format!("{} ({})", case.title, case.name))
                .paragraph(case.protocol);
            match case.experiment {
                Some(experiment) => {
                    // Signals and features are drawn for the first case on each source of data.
                    let same = |other: &&Outcome| other.case.experiment == case.experiment;
                    let first = outcomes
                        .iter()
                        .find(same)
                        .is_some_and(|first| first.case.name == case.name);
                    experiment::write(document, outcome, experiment, first || case.name == "qpzz");
                }
                None => comparison::write(document, outcome),
            }
        }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    case: &'a str,
    pipeline: &'a str,
    metric: String,
    #[serde(flatten)]
    summary: Summary,
    /// The numerator of a share of `runs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

fn all_results(document: &mut Document, findings: &Findings, trial: Option<&Trial>) -> Result<()> {
    let mut rows = Vec::new();
    for outcome in &findings.outcomes {
        for row in &outcome.rows {
            let (case, pipeline) = (outcome.case.name, row.name.as_str());
            let metrics = row.metrics.iter().cloned();
            rows.extend(metrics.map(|(metric, summary)| Row {
                case,
                pipeline,
                metric,
                summary,
                count: None,
            }));
        }
    }
    for (pipeline, metric, summary) in lives::metrics(&findings.lives) {
        rows.push(Row { case: monitoring::NAME, pipeline, metric, summary, count: None });
    }
    for (pipeline, metric, count) in trial.into_iter().flat_map(trial::metrics) {
        let summary = Summary { runs: count.of, ..Summary::of(count.share().as_slice()) };
        rows.push(Row { case: TRIAL, pipeline, metric, summary, count: Some(count.hits) });
    }
    let mut table = Table::new("", ["case", "pipeline", "metric", "mean", "sd", "runs", "count"]);
    for Row { case, pipeline, metric, summary: Summary { mean, sd, runs }, count } in &rows {
        let count = count.map_or_else(Cell::default, Cell::count);
        let numbers = [Cell::number(*mean, 6), Cell::number(*sd, 6), Cell::count(*runs), count];
        table.row([case, pipeline, metric.as_str()].map(Cell::from).into_iter().chain(numbers));
    }
    document.file("results.json", serde_json::to_string_pretty(&rows)? + "\n");
    document.file("results.csv", table.csv());
    Ok(())
}
