//! Methods side by side.

use classify::metrics::Spread;
use pipelines::{Comparison, Dataset, Evaluation, Predictions, Scores};

use super::evaluation;
use super::words::counted;
use crate::{Cell, Page, Table, Tone};

/// The scores of each method, with a caption that says how they were got.
pub fn table(comparison: &Comparison) -> Table {
    let methods = &comparison.methods;
    let percent = |spread: Option<Spread>| {
        spread.map_or_else(Cell::missing, |Spread { mean, sd, .. }| {
            Cell::mean_sd(100.0 * mean, 100.0 * sd, 1)
        })
    };
    let columns = if methods.len() > 1 { 8 } else { 6 };
    let row = |scores: &Scores| {
        let cells = [
            (&scores.method).into(),
            Cell::count(scores.segment),
            percent(scores.accuracy),
            percent(scores.macro_f1),
            scores.auroc.map_or_else(Cell::missing, |auroc| Cell::mean_sd(auroc.mean, auroc.sd, 3)),
            percent(scores.recordings),
            Cell::percent(scores.difference),
            scores.p_value.map_or_else(Cell::missing, Cell::probability),
        ];
        cells.into_iter().take(columns)
    };
    let header = [
        "Method",
        "Segment",
        "Accuracy (%)",
        "Macro F1 (%)",
        "AUROC",
        "Recordings (%)",
        "Difference",
        "p",
    ];
    Table::of(
        &caption(comparison).join(" "),
        header.into_iter().take(columns),
        methods.iter().map(row),
    )
}

/// The table for a terminal, with its caption below it.
pub fn lines(comparison: &Comparison) -> Vec<String> {
    [table(comparison).lines(), vec![String::new()], caption(comparison)].concat()
}

fn caption(comparison: &Comparison) -> Vec<String> {
    let Comparison { folds, repeats, split_by_time, methods } = comparison;
    let again = if *repeats > 1 { format!(", dealt {repeats} times") } else { String::new() };
    let mut sentences = vec![format!(
        "Mean ± SD over {}{again}. Recordings are named by the vote of their segments.",
        counted(*folds, "fold")
    )];
    sentences.push(
        evaluation::caveat(split_by_time)
            .unwrap_or("No file or group is on both sides of a split.".into()),
    );
    if let [first, others @ ..] = &methods[..]
        && !others.is_empty()
    {
        sentences.push(format!(
            "The difference in accuracy is from {}, and p is that of the corrected resampled t-test, with Holm's adjustment.",
            first.method
        ));
        if others.iter().any(|other| other.p_value.is_none()) {
            sentences.push("There is no p where every fold differs by the same amount.".into());
        }
        if others.iter().any(|other| other.segment != first.segment) {
            sentences.push("Longer segments are easier, so compare the recordings too.".into());
        }
    }
    sentences
}

/// A row for each segment that a method was tested on. Repeats, folds and segments count from 0, and the
/// columns that start with `score_` have its score for each label.
pub fn predictions(dataset: &Dataset, methods: &[(&str, &Predictions)]) -> Table {
    let labels = dataset.labels();
    let header = ["method", "repeat", "fold", "file", "group", "segment", "label", "predicted"]
        .map(String::from);
    let mut table = Table::new(
        "",
        header.into_iter().chain(labels.iter().map(|label| format!("score_{label}"))),
    );
    for one in methods.iter().flat_map(|(name, predictions)| predictions.rows(name, dataset)) {
        let [repeat, fold, segment] = [one.repeat, one.fold, one.segment].map(Cell::count);
        let [method, file, group, label, predicted] =
            [one.method, one.file, one.group, one.label, one.predicted].map(Cell::from);
        let scores = one.scores.iter().map(|&score| Cell::number(score, 6));
        table.row(
            [method, repeat, fold, file, group, segment, label, predicted]
                .into_iter()
                .chain(scores),
        );
    }
    table
}

/// The table, and then what each of our pipelines made of each recording.
pub fn page(comparison: &Comparison, pipelines: &[(&str, &Evaluation)], subtitle: &str) -> Page {
    let mut page = Page::new("Evaluation");
    page.subtitle(subtitle);
    if let Some(caveat) = evaluation::caveat(&comparison.split_by_time) {
        page.verdict(Tone::Warning, "These figures are optimistic", &caveat);
    }
    page.table(table(comparison));
    for (name, evaluated) in pipelines {
        evaluation::add(page.section(name), evaluated);
    }
    page
}
