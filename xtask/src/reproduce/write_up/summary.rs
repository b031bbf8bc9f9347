//! The report's first section: the findings, and every case's headline figures.

use pipelines::{SURE, Tally};
use report::{Cell, Table, Tone};

use super::claims::claims;
use super::comparison::decibels;
use super::document::Document;
use super::wording::{clearly_above, listed};
use crate::reproduce::cases::{Experiment, Scoring};
use crate::reproduce::contenders::{PRESETS, RIVALS, RMS_ONLY, ROBUST, SHUFFLED, Stages, title};
use crate::reproduce::outcome::{Findings, Outcome, Skipped, Summary};
use crate::reproduce::trial::Trial;

pub fn write(document: &mut Document, findings: &Findings, trial: Option<&Trial>) {
    let Findings { outcomes, lives, skipped } = findings;
    document.page.section("Summary");
    let (simulated, real): (Vec<&Outcome>, Vec<_>) =
        outcomes.iter().partition(|o| o.case.is_simulated());
    if real.is_empty() && trial.is_none() && lives.iter().all(|life| life.run.data_set().is_none())
    {
        let reason =
            "Simulated signals show that the methods run. They say nothing about real machines.";
        document.page.verdict(Tone::Warning, "No real recordings were evaluated", reason);
    }
    let shown = if real.is_empty() { &simulated } else { &real };
    let findings = shown
        .iter()
        .filter_map(|o| on_claims(o))
        .chain(shown.iter().filter_map(|o| on_transfer(o)));
    let findings =
        findings.chain(super::lives::finding(lives)).chain(trial.map(super::trial::finding));
    document.page.list(findings.chain(on_loudness(shown)).chain(on_shuffling(outcomes)));
    if !outcomes.is_empty() {
        document.table("verdicts", verdict_table(outcomes));
        document.table("summary", headline_table(outcomes));
        document.table("decompositions", decomposition_table(outcomes));
    }
    if !skipped.is_empty() {
        let mut table = Table::new("Cases that were not run.", ["Case", "Reason"]);
        for Skipped { case, reason } in skipped {
            table.row([case.into(), reason.into()]);
        }
        document.table("not-run", table);
    }
}

/// A case's name, with the condition or metric where it is not plain accuracy.
fn qualified(outcome: &Outcome) -> String {
    let name = outcome.case.name;
    match (outcome.case.scoring, outcome.snrs.first()) {
        (Scoring::Detection, _) => format!("{name}, macro AUROC"),
        (_, Some(&snr)) => format!("{name} at {}", decibels(snr)),
        _ => name.to_owned(),
    }
}

fn score(outcome: &Outcome, pipeline: &str) -> Option<Summary> {
    outcome.named(pipeline).map(|row| outcome.score(row))
}

fn on_claims(outcome: &Outcome) -> Option<String> {
    let paper = if outcome.case.experiment? == Experiment::LifeStages { "Second" } else { "First" };
    let claims = claims(outcome);
    let (accuracy, rankings) = claims.split_first()?;
    let mut text = format!(
        "{paper} paper, {} ({}): {} accurate, where it reports 100%.",
        outcome.case.title.to_lowercase(),
        outcome.case.name,
        accuracy.measured
    );
    for claim in rankings.iter().filter(|claim| claim.on_accuracy) {
        text += &format!(" {}? {}.", claim.statement, claim.finding);
    }
    Some(text)
}

fn on_transfer(outcome: &Outcome) -> Option<String> {
    let scoring = outcome.case.scoring;
    let chance = Summary::of(&[outcome.chance()]);
    let results: Vec<String> = PRESETS
        .into_iter()
        .filter_map(|name| {
            let score = score(outcome, name)?;
            let remark =
                if clearly_above(score, chance) { "" } else { " (not clearly above chance)" };
            Some(format!("{name} reaches {}{remark}", scoring.text(score.mean)))
        })
        .collect();
    (outcome.case.experiment.is_none() && !results.is_empty()).then(|| {
        let (title, chance) = (outcome.case.title, scoring.text(chance.mean));
        format!("{title} ({}): {}. Chance is {chance}.", qualified(outcome), listed(results))
    })
}

fn on_loudness(outcomes: &[&Outcome]) -> Option<String> {
    let mut matched = Vec::new();
    for outcome in outcomes {
        let loudness = score(outcome, RMS_ONLY)?;
        let presets: Vec<Summary> =
            PRESETS.into_iter().map(|name| score(outcome, name)).collect::<Option<_>>()?;
        if !presets.into_iter().any(|preset| clearly_above(preset, loudness)) {
            matched.push(format!(
                "{} ({})",
                outcome.case.name,
                outcome.case.scoring.text(loudness.mean)
            ));
        }
    }
    (!matched.is_empty()).then(|| {
        format!(
            "No preset clearly beats loudness alone on {}, so a score there is weak evidence for a method.",
            listed(matched)
        )
    })
}

fn on_shuffling(outcomes: &[Outcome]) -> Option<String> {
    let excesses =
        outcomes.iter().filter_map(|o| Some(100.0 * (score(o, SHUFFLED)?.mean - o.chance())));
    let excesses: Vec<f64> = excesses.collect();
    let furthest = excesses.iter().map(|excess| excess.abs()).reduce(f64::max)?;
    let mean = dsp::stats::mean(&excesses);
    Some(format!(
        "With the labels shuffled, scores average {:.1} points {} chance, and no case is more than {furthest:.1} points from it.",
        mean.abs(),
        if mean < 0.0 { "below" } else { "above" }
    ))
}

fn verdict_table(outcomes: &[Outcome]) -> Table {
    let caption = format!(
        "The verdicts that users would get on whole test recordings, summed over folds or seeds. A sure \
         one has a confidence of {SURE} or more. All other tables count single segments, as the papers do."
    );
    let header =
        ["Case", "Pipeline", "Right", "Wrong", "Unknown", "Sure and right", "Sure and wrong"];
    let mut table = Table::new(&caption, header);
    for outcome in outcomes {
        let noise = outcome.snrs.first().map(|&snr| format!(" at {}", decibels(snr)));
        let case = outcome.case.name.to_owned() + &noise.unwrap_or_default();
        for row in &outcome.rows {
            let Some(Tally { right, wrong, unknown, sure_right, sure_wrong }) = row.verdicts else {
                continue;
            };
            let counts = [right, wrong, unknown, sure_right, sure_wrong].map(Cell::count);
            table.row([&case, &row.name].map(Cell::from).into_iter().chain(counts));
        }
    }
    table
}

fn headline_table(outcomes: &[Outcome]) -> Table {
    let pipelines = || PRESETS.into_iter().chain([RMS_ONLY, SHUFFLED]);
    let caption = format!(
        "Accuracy (%) on held-out segments unless stated, as mean ± SD over folds or seeds. {RMS_ONLY} \
         sees only each segment's loudness. {SHUFFLED} is {ROBUST} with every label shuffled."
    );
    let mut table = Table::new(&caption, ["Case"].into_iter().chain(pipelines()).chain(["Chance"]));
    for outcome in outcomes {
        let scoring = outcome.case.scoring;
        let cells = pipelines().map(|name| scoring.cell(score(outcome, name)));
        let name = Cell::from(qualified(outcome));
        table.row([name].into_iter().chain(cells).chain([scoring.plain_cell(outcome.chance())]));
    }
    table
}

fn decomposition_table(outcomes: &[Outcome]) -> Table {
    let caption = "Each decomposition with the entropies of the case's paper, or else the first paper's, and an SVM: \
        accuracy (%) unless stated. VMD has as many modes as the paper has IMFs, and the db4 packets the next \
        power of two. Nothing is tuned.";
    let mut table = Table::new(caption, ["Case".to_owned()].into_iter().chain(RIVALS.map(title)));
    for outcome in outcomes {
        let cells = RIVALS
            .map(|rival| outcome.case.scoring.cell(score(outcome, &Stages::plain(rival).name())));
        table.row([Cell::from(qualified(outcome))].into_iter().chain(cells));
    }
    table
}
