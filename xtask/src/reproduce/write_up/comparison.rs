//! The tables and figures of a case that compares a few pipelines under harder conditions.

use report::{Cell, LinePlot, Series, Table};

use super::document::Document;
use super::experiment::confusion_matrices;
use super::published;
use crate::reproduce::cases::Scoring;
use crate::reproduce::contenders::{PRESETS, SHUFFLED};
use crate::reproduce::outcome::{Outcome, accuracy_at, auroc_of};

pub fn write(document: &mut Document, outcome: &Outcome) {
    let case = outcome.case;
    if let Some(comparison) = published::elsewhere(case.name) {
        document.page.paragraph(comparison);
    }
    document.table(case.name, scores(outcome));
    if !outcome.snrs.is_empty() {
        noise_curves(document, outcome);
    } else {
        confusion_matrices(
            document,
            outcome,
            PRESETS.into_iter().filter_map(|name| outcome.named(name)),
        );
    }
}

fn scores(outcome: &Outcome) -> Table {
    let scoring = outcome.case.scoring;
    let mut columns = vec![(scoring.heading().to_owned(), scoring.metric().to_owned())];
    if scoring == Scoring::Detection {
        columns.extend(
            outcome.labels[1..].iter().map(|label| (format!("AUROC, {label}"), auroc_of(label))),
        );
    } else if !outcome.snrs.is_empty() {
        let levels =
            outcome.snrs.iter().step_by(2).map(|&snr| (decibels(snr), accuracy_at(Some(snr))));
        columns = levels.chain([("No noise".to_owned(), accuracy_at(None))]).collect();
    }
    let caption = format!(
        "{} on {}: mean ± SD over {}. Chance is {}.",
        scoring.heading(),
        outcome.case.name,
        outcome.case.spread,
        scoring.text(outcome.chance())
    );
    let headings = columns.iter().map(|(heading, _)| heading.as_str());
    let mut table = Table::new(&caption, ["Pipeline"].into_iter().chain(headings).chain(["Runs"]));
    for row in &outcome.rows {
        let cells = columns.iter().map(|(_, metric)| scoring.cell(row.metric(metric)));
        let runs = Cell::number(outcome.score(row).runs as f64, 0);
        table.row([row.name.as_str().into()].into_iter().chain(cells).chain([runs]));
    }
    table
}

pub fn decibels(snr: i32) -> String {
    format!("{snr} dB").replace('-', "−")
}

fn noise_curves(document: &mut Document, outcome: &Outcome) {
    let mut plot = LinePlot::new("Signal-to-noise ratio (dB)", "Accuracy (%)")
        .horizontal(100.0 * outcome.chance(), "chance")
        .y_range(0.0..100.0)
        .wide();
    for row in outcome.rows.iter().filter(|row| row.name != SHUFFLED) {
        let levels = || {
            outcome.snrs.iter().filter_map(|&snr| Some((snr, row.metric(&accuracy_at(Some(snr)))?)))
        };
        let curve = Series::new(
            &row.name,
            levels().map(|(snr, score)| (f64::from(snr), 100.0 * score.mean)),
        );
        plot = plot.series(curve.with_errors(levels().map(|(_, score)| 100.0 * score.sd)));
    }
    let caption = format!(
        "Accuracy as noise is added to the test segments: mean ± SD over {}.",
        outcome.case.spread
    );
    document.figure(
        &format!("{}-curves", outcome.case.name),
        &caption,
        [(String::new(), plot.svg())],
    );
}
