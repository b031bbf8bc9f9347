//! `vibdx evaluate`: how well pipelines name recordings that they were not trained on.

use std::path::PathBuf;

use anyhow::Result;
use pipelines::{Comparison, Evaluation, PRESETS, Protocol, Scores, Study};
use report::results::{comparison, evaluation};
use serde_json::{Value, json};

use crate::console::{self, Bar};
use crate::experiment::Experiment;
use crate::flags::{Global, count};
use crate::outputs::{Outputs, has_extension, write_report, write_text};
use crate::usage::wrong_usage;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A name from `vibdx presets`, or a TOML file. Repeat it to test others against the first
    #[arg(long, default_value = PRESETS[0].0)]
    pipeline: Vec<String>,
    /// The most folds. There are no more than the label with the most groups has
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    #[arg(default_value_t = Protocol::default().folds)]
    folds: usize,
    /// How often the groups are dealt into folds anew
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    #[arg(default_value_t = Protocol::default().repeats)]
    repeats: usize,
    /// Write the table of scores, as .tex, .md or .csv
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each segment's fold, label and prediction
    #[arg(long, value_name = "FILE.csv")]
    predictions: Option<PathBuf>,
    /// List the recordings that were misjudged, and draw the confusion matrix
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let protocol =
            Protocol { folds: self.folds, repeats: self.repeats, seed: global.seed.unwrap_or(0) };
        protocol.validate().map_err(wrong_usage)?;
        let texts = [(&self.out, &["tex", "md", "csv"][..]), (&self.predictions, &["csv"])];
        let texts =
            texts.into_iter().filter_map(|(path, ends)| Some((path.as_deref()?, ends))).collect();
        let (bar, outputs) = (Bar::new(), Outputs { texts, ..Outputs::report(&self.report) });
        let (pipelines, dataset) = self.experiment.load(&self.pipeline, global, outputs, &bar)?;
        let study = Study::new(&pipelines, &dataset, protocol)?;
        let evaluated =
            pipelines.iter().map(|pipeline| Evaluation::new(pipeline, &study, &dataset, &bar));
        let evaluated = evaluated.collect::<Result<Vec<_>, _>>()?;
        let named = Vec::from_iter(self.pipeline.iter().map(String::as_str).zip(&evaluated));
        let predictions = Vec::from_iter(named.iter().map(|&(name, one)| (name, &one.predictions)));
        let compared = Comparison::new(&study, &dataset, &predictions)?;

        let (heading, table) =
            (self.experiment.heading("Evaluated", &self.pipeline), comparison::table(&compared));
        write_report(&self.report, || Ok(comparison::page(&compared, &named, &heading)))?;
        match &self.out {
            Some(path) if has_extension(path, &["tex"]) => write_text(path, &table.latex())?,
            Some(path) if has_extension(path, &["md"]) => write_text(path, &table.markdown())?,
            Some(path) => write_text(path, &table.csv())?,
            None => {}
        }
        if let Some(path) = &self.predictions {
            write_text(path, &comparison::predictions(&dataset, &predictions).csv())?;
        }
        drop(bar);

        if global.json {
            evaluation::caveat(&compared.split_by_time)
                .inspect(|caveat| tracing::warn!("{caveat}"));
            let mut each = evaluated.iter().zip(&compared.methods);
            return each.try_for_each(|(one, scores)| console::json(&object(one, scores)));
        }
        console::say_lines([heading, String::new()])?;
        match &named[..] {
            [(_, only)] => console::say_lines(evaluation::lines(only)),
            _ => console::say_lines(
                named.iter().map(|(name, one)| format!("{name}. {}.", evaluation::headline(one))),
            ),
        }?;
        console::say_lines([String::new()].into_iter().chain(comparison::lines(&compared)))
    }
}

fn object(evaluation: &Evaluation, scores: &Scores) -> Value {
    let Evaluation { labels, confusion, folds, split_by_time, recordings, .. } = evaluation;
    let classes = labels.iter().zip(confusion.per_class()).map(|(label, scores)| {
        let mut scores = json!(scores);
        scores["label"] = json!(label);
        scores
    });
    json!({
        "pipeline": scores.method,
        "scores": scores,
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
