//! `vibdx evaluate`: how well a pipeline names recordings that it was not trained on.

use std::path::PathBuf;

use anyhow::Result;
use pipelines::{Dataset, Evaluation};
use report::{Figure, HeatMap, Page, Tone};
use serde::Serialize;
use serde_json::{Value, json};

use crate::console::{self, Bar};
use crate::flags::{Experiment, Global};
use crate::listing::{Entry, Listing, counted};
use crate::outputs::{Outputs, write_report};

/// The terminal lists this many misjudged recordings; JSON and reports list all.
const MOST_PRINTED: usize = 10;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Draw the confusion matrix, and list the recordings that were misjudged
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
}

/// An evaluation, and what it made of each recording.
struct Outcome<'a> {
    evaluation: &'a Evaluation,
    recordings: Vec<Vote<'a>>,
}

#[derive(Serialize)]
struct Vote<'a> {
    file: &'a str,
    label: &'a str,
    /// The label that most of its segments were given.
    verdict: &'a str,
    /// The share of its segments that were given their own label.
    accuracy: f64,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let bar = Bar::new();
        let (pipeline, dataset) =
            self.experiment.load(global, Outputs::report(&self.report), &bar)?;
        let evaluation = pipelines::evaluate(&pipeline, &dataset, &bar)?;
        let outcome = Outcome::new(&evaluation, &dataset);
        let heading = self.experiment.heading("Evaluated");
        write_report(&self.report, || Ok(outcome.page(&heading)))?;
        drop(bar);
        if !global.json {
            return outcome.print(&heading);
        }
        outcome.caveat().inspect(|caveat| tracing::warn!("{caveat}"));
        console::json(&outcome.json())
    }
}

impl<'a> Outcome<'a> {
    fn new(evaluation: &'a Evaluation, dataset: &'a Dataset) -> Self {
        let tested = dataset.members().iter().zip(&evaluation.votes);
        let recordings = tested.filter_map(|(member, votes)| {
            // A tie is not counted as right.
            let top =
                (0..votes.len()).max_by_key(|&class| (votes[class], class != member.class))?;
            (votes[top] > 0).then(|| Vote {
                file: member.name(),
                label: &evaluation.labels[member.class],
                verdict: &evaluation.labels[top],
                accuracy: votes[member.class] as f64 / votes.iter().sum::<usize>() as f64,
            })
        });
        Self { evaluation, recordings: recordings.collect() }
    }

    fn misjudged(&self) -> impl Iterator<Item = &Vote<'a>> {
        self.recordings.iter().filter(|vote| vote.verdict != vote.label)
    }

    fn headline(&self) -> String {
        let confusion = &self.evaluation.confusion;
        format!(
            "Accuracy: {:.1}% of {}; {} of {} named rightly",
            100.0 * confusion.accuracy(),
            counted(confusion.counts().iter().flatten().sum(), "segment"),
            self.recordings.len() - self.misjudged().count(),
            counted(self.recordings.len(), "recording"),
        )
    }

    fn details(&self) -> [String; 2] {
        let Evaluation { confusion, folds, split_by_time, labels, .. } = self.evaluation;
        let each: Vec<String> = folds.iter().map(|fold| format!("{:.1}%", 100.0 * fold)).collect();
        let split = match split_by_time.len() {
            0 => "no file or group is on both sides of a split",
            some if some < labels.len() => "some labels split by time, the others by file or group",
            _ => "split by time",
        };
        [
            format!(
                "Balanced accuracy {:.1}%, macro F1 {:.1}%.",
                100.0 * confusion.balanced_accuracy(),
                100.0 * confusion.macro_f1()
            ),
            format!("{} ({split}): {}.", counted(folds.len(), "fold"), each.join(", ")),
        ]
    }

    fn caveat(&self) -> Option<String> {
        let labels = &self.evaluation.split_by_time;
        let has = if labels.len() == 1 { "has" } else { "each have" };
        (!labels.is_empty()).then(|| {
            format!(
                "{} {has} a single file or group, which was split by time. This does not test a \
                 new recording, so expect less in use. Add a second recording of each label.",
                labels.join(", ")
            )
        })
    }

    fn per_class(&self) -> Listing {
        let scores = self.evaluation.labels.iter().zip(self.evaluation.confusion.per_class());
        let rows = scores.map(|(label, scores)| {
            let [recall, precision, f1] =
                [scores.recall, scores.precision, scores.f1].map(Entry::percent);
            [label.into(), Entry::count(scores.support), recall, precision, f1]
        });
        Listing::new(["Label", "Segments", "Recall (%)", "Precision (%)", "F1 (%)"], rows)
    }

    fn mistakes(&self, most: usize) -> Listing {
        let rows = self.misjudged().take(most).map(|vote| {
            [
                vote.file.into(),
                vote.label.into(),
                vote.verdict.into(),
                Entry::percent(vote.accuracy),
            ]
        });
        Listing::new(["Recording", "Label", "Taken for", "Segments right (%)"], rows)
    }

    fn print(&self, heading: &str) -> Result<()> {
        let Evaluation { labels, confusion, .. } = self.evaluation;
        console::say_lines([heading, "", "Confusion matrix, in segments:"])?;
        let rows = labels.iter().zip(confusion.counts()).map(|(label, counts)| {
            let counts = counts.iter().map(|&count| Entry::count(count));
            [label.into()].into_iter().chain(counts).collect::<Vec<_>>()
        });
        let header = ["True \\ predicted"].into_iter().chain(labels.iter().map(String::as_str));
        Listing::new(header, rows).print()?;
        console::say("")?;
        self.per_class().print()?;
        let misjudged = self.misjudged().count();
        if misjudged > 0 {
            let cut = if misjudged > MOST_PRINTED { " (--report lists them all)" } else { "" };
            console::say_lines(["", &format!("Misjudged{cut}:")])?;
            self.mistakes(MOST_PRINTED).print()?;
        }
        console::say_lines(["", &(self.headline() + ".")])?;
        console::say_lines(self.details())?;
        console::say_lines(self.caveat().map(|caveat| format!("Caution: {caveat}")))
    }

    fn json(&self) -> Value {
        let Evaluation { labels, confusion, folds, split_by_time, .. } = self.evaluation;
        let classes = labels.iter().zip(confusion.per_class()).map(|(label, scores)| {
            let mut scores = json!(scores);
            scores["label"] = json!(label);
            scores
        });
        json!({
            "accuracy": confusion.accuracy(),
            "balanced_accuracy": confusion.balanced_accuracy(),
            "macro_f1": confusion.macro_f1(),
            "labels": labels,
            "confusion": confusion.counts(),
            "classes": classes.collect::<Vec<_>>(),
            "folds": folds,
            "split_by_time": split_by_time,
            "recordings": self.recordings,
        })
    }

    fn page(&self, subtitle: &str) -> Page {
        let Evaluation { labels, confusion, .. } = self.evaluation;
        let mut page = Page::new("Evaluation");
        page.subtitle(subtitle).verdict(Tone::Neutral, &self.headline(), &self.details().join(" "));
        if let Some(caveat) = self.caveat() {
            page.verdict(Tone::Warning, "These figures are optimistic", &caveat);
        }
        page.figure(Figure::single(
            "Segments by true and predicted label. Each was tested once, by a model that was not \
             trained on it.",
            HeatMap::confusion(labels, confusion.counts()).svg(),
        ))
        .table(self.per_class().table(
            "Recall is the share of a label's segments that were found, and precision the share \
             of its predictions that were right.",
        ));
        if self.misjudged().next().is_some() {
            page.table(self.mistakes(usize::MAX).table("Recordings that were misjudged."));
        }
        page
    }
}
