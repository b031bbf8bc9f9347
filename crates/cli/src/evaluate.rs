//! `vibdx evaluate`: how well a pipeline names recordings that it was not trained on.

use std::path::PathBuf;

use anyhow::Result;
use pipelines::Evaluation;
use report::results::evaluation;
use serde_json::{Value, json};

use crate::console::{self, Bar};
use crate::experiment::Experiment;
use crate::flags::Global;
use crate::outputs::{Outputs, write_report};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// List the recordings that were misjudged, and draw the confusion matrix
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let bar = Bar::new();
        let (pipeline, dataset) =
            self.experiment.load(global, Outputs::report(&self.report), &bar)?;
        let evaluated = pipelines::evaluate(&pipeline, &dataset, &bar)?;
        let heading = self.experiment.heading("Evaluated");
        write_report(&self.report, || Ok(evaluation::page(&evaluated, &heading)))?;
        drop(bar);
        if !global.json {
            return console::say_lines(
                [heading, String::new()].into_iter().chain(evaluation::lines(&evaluated)),
            );
        }
        evaluation::caveat(&evaluated).inspect(|caveat| tracing::warn!("{caveat}"));
        console::json(&object(&evaluated))
    }
}

fn object(evaluation: &Evaluation) -> Value {
    let Evaluation { labels, confusion, folds, split_by_time, recordings, .. } = evaluation;
    let classes = labels.iter().zip(confusion.per_class()).map(|(label, scores)| {
        let mut scores = json!(scores);
        scores["label"] = json!(label);
        scores
    });
    json!({
        "verdicts": evaluation.tally(),
        "accuracy": confusion.accuracy(),
        "balanced_accuracy": confusion.balanced_accuracy(),
        "macro_f1": confusion.macro_f1(),
        "labels": labels,
        "confusion": confusion.counts(),
        "classes": classes.collect::<Vec<_>>(),
        "folds": folds,
        "split_by_time": split_by_time,
        "recordings": recordings,
    })
}
