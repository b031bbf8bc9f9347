//! How well a pipeline names recordings that it was not trained on.

use pipelines::{Evaluation, SURE, Tally};

use super::words::counted;
use crate::{Cell, Figure, HeatMap, Page, Table, Tone};

/// The terminal lists this many misjudged recordings; JSON and reports list all.
const MOST_PRINTED: usize = 10;

/// The verdicts on the recordings, counted.
pub fn headline(evaluation: &Evaluation) -> String {
    let tally = evaluation.tally();
    format!(
        "Verdicts: {} of {} named rightly, {} wrongly, {} unknown",
        tally.right,
        counted(tally.total(), "recording"),
        tally.wrong,
        tally.unknown,
    )
}

fn details(evaluation: &Evaluation) -> [String; 3] {
    let Evaluation { confusion, folds, split_by_time, labels, .. } = evaluation;
    let each: Vec<String> = folds.iter().map(|fold| format!("{:.1}%", 100.0 * fold)).collect();
    let split = match split_by_time.len() {
        0 => "no file or group is on both sides of a split",
        some if some < labels.len() => "some labels split by time, the others by file or group",
        _ => "split by time",
    };
    let Tally { sure_right, sure_wrong, .. } = evaluation.tally();
    [
        format!("At a confidence of {SURE} or more: {sure_right} right, {sure_wrong} wrong."),
        format!(
            "Accuracy on single segments: {:.1}% of {}; balanced {:.1}%, macro F1 {:.1}%.",
            100.0 * confusion.accuracy(),
            counted(confusion.counts().iter().flatten().sum(), "segment"),
            100.0 * confusion.balanced_accuracy(),
            100.0 * confusion.macro_f1()
        ),
        format!("{} ({split}): {}.", counted(folds.len(), "fold"), each.join(", ")),
    ]
}

/// Why the figures are optimistic, if any labels were split by time.
pub fn caveat(labels: &[String]) -> Option<String> {
    let has = if labels.len() == 1 { "has" } else { "each have" };
    (!labels.is_empty()).then(|| {
        format!(
            "{} {has} a single file or group, which was split by time. This does not test a \
             new recording, so expect less in use. Add a second recording of each label.",
            labels.join(", ")
        )
    })
}

fn per_class(evaluation: &Evaluation) -> Table {
    let scores = evaluation.labels.iter().zip(evaluation.confusion.per_class());
    let rows = scores.map(|(label, scores)| {
        let [recall, precision, f1] =
            [scores.recall, scores.precision, scores.f1].map(Cell::percent);
        [label.into(), Cell::count(scores.support), recall, precision, f1]
    });
    let caption = "Recall is the share of a label's segments that were found, and precision the share of \
        its predictions that were right.";
    Table::of(caption, ["Label", "Segments", "Recall (%)", "Precision (%)", "F1 (%)"], rows)
}

fn mistakes(evaluation: &Evaluation, most: usize) -> Table {
    let rows = evaluation.misjudged().take(most).map(|tested| {
        let confidence = Some(tested.verdict.confidence).filter(|&confidence| confidence > 0.0);
        [
            (&tested.file).into(),
            (&tested.label).into(),
            (&tested.verdict.verdict).into(),
            Cell::number(confidence.unwrap_or(f64::NAN), 2),
            Cell::percent(tested.accuracy),
        ]
    });
    Table::of(
        "Recordings that were misjudged.",
        ["Recording", "Label", "Taken for", "Confidence", "Segments right (%)"],
        rows,
    )
}

/// The confusion matrix, the figures of each label and the first mistakes, for a terminal.
pub fn lines(evaluation: &Evaluation) -> Vec<String> {
    let Evaluation { labels, confusion, .. } = evaluation;
    let rows = labels.iter().zip(confusion.counts()).map(|(label, counts)| {
        let counts = counts.iter().map(|&count| Cell::count(count));
        [label.into()].into_iter().chain(counts).collect::<Vec<_>>()
    });
    let header = ["True \\ predicted"].into_iter().chain(labels.iter().map(String::as_str));
    let mut lines = vec!["Confusion matrix, in segments:".to_owned()];
    for table in [Table::of("", header, rows), per_class(evaluation)] {
        lines.extend(table.lines().into_iter().chain([String::new()]));
    }
    let misjudged = evaluation.misjudged().count();
    if misjudged > 0 {
        let cut = if misjudged > MOST_PRINTED { " (a report lists them all)" } else { "" };
        lines.push(format!("Misjudged{cut}:"));
        lines.extend(mistakes(evaluation, MOST_PRINTED).lines().into_iter().chain([String::new()]));
    }
    lines.push(headline(evaluation) + ".");
    lines.extend(details(evaluation));
    lines.extend(caveat(&evaluation.split_by_time).map(|caveat| format!("Caution: {caveat}")));
    lines
}

/// Adds the same to a page, with every mistake.
pub(super) fn add(page: &mut Page, evaluation: &Evaluation) {
    let Evaluation { labels, confusion, .. } = evaluation;
    page.verdict(Tone::Neutral, &headline(evaluation), &details(evaluation).join(" "));
    page.figure(Figure::single(
        "Segments by true and predicted label. Each was tested once, by a model that was not \
         trained on it.",
        HeatMap::confusion(labels, confusion.counts()).svg(),
    ))
    .table(per_class(evaluation));
    if evaluation.misjudged().next().is_some() {
        page.table(mistakes(evaluation, usize::MAX));
    }
}
