//! The chapter on the trial of the untrained diagnosis.

use report::{Cell, Table};

use super::document::Document;
use super::wording::{listed, percent};
use crate::reproduce::trial::{
    Count, FIGURES, Figure, GRID, KINDS, NAME, Outcome, Run, SURE, SURE_FIGURES, Trial,
    WHOLE_FIGURES, WRONG_COST, calibration,
};

const PROTOCOL: [&str; 3] = [
    "Every labelled recording is diagnosed whole, from its nominal speed and its bearings and gears. \
     A run is right if it names only faults that are there, or no-fault-found for a healthy machine. \
     It has abstained if it says unknown, and missed if it says no-fault-found for a faulty one. It is \
     wrong if its verdict, or a further fault under also, is not there. These runs have no unit and no \
     reference, so a machine whose only fault is of a shaft, such as unbalance, counts as healthy.",
    "The recordings are real and the disturbances are simulated. Only healthy recordings and clear \
     faults are disturbed, each by every kind, in variants that the recordings take in turn. A \
     healthy recording is first cut to its first 2 s. Clear \
     faults are those that Smith and Randall (2015) grade as clearly diagnosable, the seeded race \
     faults of CWRU's fan end and of MFPT's rig, and the race faults that Analog Devices calls heavy.",
    "Only min_depth is chosen without the rig. The diagnosis itself was developed with all of these \
     recordings and disturbances in view.",
];

const WHOLE_PROTOCOL: &str = "For the whole machine, each recording is diagnosed with its unit where \
    that is published, with vbl as a rigid machine of group 2; then against the first other recording of \
    that machine with no fault at the same speed and load, if there is one; and then with its bearings \
    left out. Rotor and vibration count as right for a machine with any fault. These rules too were \
    developed with all of the recordings in view.";

/// What the runs are split into for counting.
type Condition = (&'static str, fn(&Run) -> bool);
const CONDITIONS: [Condition; 3] =
    [("clean", Run::is_clean), ("disturbed", Run::is_disturbed), ("wrong-rpm", Run::has_wrong_rpm)];
const SETTINGS: [&str; 2] = ["Default", "Rig left out"];

/// Each setting's runs, with its `pipeline` in `results.json`.
fn settings(trial: &Trial) -> [(&'static str, &[Run]); 2] {
    [("untrained", &trial.shipped), ("untrained-rig-left-out", &trial.left_out)]
}

fn rigs(runs: &[Run]) -> impl Iterator<Item = &[Run]> {
    runs.chunk_by(|a, b| a.rig == b.rig)
}

fn figures() -> impl Iterator<Item = &'static Figure> {
    FIGURES.iter().chain(&SURE_FIGURES)
}

fn outcomes(runs: &[Run], among: impl Fn(&Run) -> bool) -> [Count; 5] {
    Outcome::ALL.map(|outcome| Count::new(runs, &among, |run| run.outcome == outcome))
}

/// The outcomes of each rig, and then of all, in each condition that it has runs in.
fn by_rig(runs: &[Run]) -> impl Iterator<Item = ([&'static str; 2], [Count; 5])> {
    let groups = rigs(runs).map(|own| (own[0].rig, own)).chain([("all", runs)]);
    let rows = groups.flat_map(|(rig, own)| {
        CONDITIONS.map(|(condition, among)| ([rig, condition], outcomes(own, among)))
    });
    rows.filter(|(_, counts)| counts[0].of > 0)
}

fn by_kind(runs: &[Run]) -> impl Iterator<Item = ([&'static str; 2], [Count; 5])> {
    KINDS.iter().flat_map(|kind| {
        [("healthy", true), ("clear", false)].map(|(state, is_healthy)| {
            let is_of_kind = |run: &Run| run.disturbance.is_some_and(|(name, _)| name == kind.name);
            let among = |run: &Run| is_of_kind(run) && run.is_healthy == is_healthy;
            ([kind.name, state], outcomes(runs, among))
        })
    })
}

pub fn write(document: &mut Document, trial: &Trial) {
    document.page.section(&format!("Diagnosis without training ({NAME})"));
    for paragraph in PROTOCOL {
        document.page.paragraph(paragraph);
    }
    document.table(NAME, figure_table(trial));
    let (shipped, left_out) = (&trial.shipped, &trial.left_out);
    let caption = "Runs by rig, at the default. Disturbances are simulated.";
    document.table("trial-rigs", outcome_table(caption, ["Rig", "Condition"], by_rig(shipped)));
    let caption = "Runs by simulated disturbance, at the default.";
    let header = ["Disturbance", "Recordings"];
    document.table("trial-disturbances", outcome_table(caption, header, by_kind(shipped)));
    document.table("trial-thresholds", threshold_table(left_out));
    let caption = "Runs by rig, at the min_depth that the other rigs chose.";
    let table = outcome_table(caption, ["Rig", "Condition"], by_rig(left_out));
    document.table("trial-rigs-left-out", table);
    document.table("trial-calibration", calibration_table(trial));
    document.file("trial-runs.csv", run_table(trial).csv());
    document.page.paragraph(WHOLE_PROTOCOL);
    document.table("trial-whole", whole_table(trial));
    document.file("trial-whole-runs.csv", whole_run_table(trial).csv());
}

fn with_share(count: Count) -> String {
    count.share().map_or("–".into(), |share| format!("{count} ({})", percent(share)))
}

pub fn figure_table(trial: &Trial) -> Table {
    let caption = format!(
        "The untrained diagnosis on real recordings, with simulated disturbances. A verdict is sure \
         at a confidence of {SURE} or more."
    );
    let row = |figure: &Figure| {
        let [shipped, left_out] = settings(trial).map(|(_, runs)| with_share((figure.count)(runs)));
        [figure.title.into(), shipped, left_out].map(Cell::from)
    };
    Table::of(&caption, ["Figure"].into_iter().chain(SETTINGS), figures().map(row))
}

pub fn whole_table(trial: &Trial) -> Table {
    let row = |figure: &Figure<_>| {
        [figure.title.into(), with_share((figure.count)(&trial.whole))].map(Cell::from)
    };
    Table::of(
        "The diagnosis of the whole machine.",
        ["Figure", "Result"],
        WHOLE_FIGURES.iter().map(row),
    )
}

fn whole_run_table(trial: &Trial) -> Table {
    let rows = trial.whole.iter().map(|run| {
        let faults = Vec::from_iter(run.faults.iter().map(|fault| fault.name())).join(" ");
        let urgency = run.urgency.map(|urgency| urgency.to_string()).unwrap_or_default();
        [
            run.recording.clone(),
            format!("{:?}", run.way),
            faults,
            urgency,
            run.is_wrong().to_string(),
        ]
        .map(Cell::from)
    });
    Table::of("", ["recording", "way", "findings", "urgency", "wrong"], rows)
}

fn outcome_table(
    caption: &str,
    header: [&str; 2],
    rows: impl Iterator<Item = ([&'static str; 2], [Count; 5])>,
) -> Table {
    let counted = ["Runs", "Right", "Abstained", "Missed", "Wrong verdict", "Wrong also"];
    let rows = rows.map(|(names, counts)| {
        let numbers = [counts[0].of].into_iter().chain(counts.map(|count| count.hits));
        names.map(Cell::from).into_iter().chain(numbers.map(Cell::count))
    });
    Table::of(caption, header.into_iter().chain(counted), rows)
}

fn threshold_table(left_out: &[Run]) -> Table {
    let caption = format!(
        "Each rig at the min_depth, of {}, that costs least on the other rigs' clean recordings. A \
         wrong run costs {WRONG_COST} and a missed or abstained one 1; ties go to the middle. The \
         default is {}.",
        listed(GRID.map(|depth| depth.to_string())),
        drivetrain::Settings::default().min_depth
    );
    let rows = rigs(left_out).map(|own| {
        let sure = SURE_FIGURES.map(|figure| with_share((figure.count)(own)).into());
        [own[0].rig.into(), Cell::number(own[0].min_depth, 2)].into_iter().chain(sure)
    });
    let header = ["Rig left out", "min_depth"].into_iter().chain(SURE_FIGURES.map(|f| f.title));
    Table::of(&caption, header, rows)
}

fn calibration_table(trial: &Trial) -> Table {
    let bins = calibration(&trial.shipped).zip(calibration(&trial.left_out));
    let rows = bins.map(|(([from, to], shipped), (_, left_out))| {
        [format!("{from} to {to}"), with_share(shipped), with_share(left_out)].map(Cell::from)
    });
    let caption = "Verdicts that are right, by their confidence, over all runs but unknown ones.";
    Table::of(caption, ["Confidence"].into_iter().chain(SETTINGS), rows)
}

fn run_table(trial: &Trial) -> Table {
    let header =
        "pipeline,recording,simulated_disturbance,min_depth,verdict,also,confidence,outcome";
    let mut table = Table::new("", header.split(','));
    for (pipeline, runs) in settings(trial) {
        for run in runs {
            table.row([
                pipeline.into(),
                (&run.recording).into(),
                run.disturbance.map_or(String::new(), |(_, how)| format!("{how:?}")).into(),
                Cell::number(run.min_depth, 2),
                run.verdict.name().into(),
                Vec::from_iter(run.also.iter().map(|also| also.name())).join(" ").into(),
                Cell::number(run.confidence, 3),
                run.outcome.name().into(),
            ]);
        }
    }
    table
}

/// The summary's sentence, which counts every run.
pub fn finding(trial: &Trial) -> String {
    let tally = |among: fn(&Run) -> bool| {
        let [right, abstained, missed, verdict, also] = outcomes(&trial.shipped, among);
        format!(
            "{right} are right, {} abstained, {} missed and {} wrong",
            abstained.hits,
            missed.hits,
            verdict.hits + also.hits
        )
    };
    format!(
        "Without training, on {}: of the clean recordings, {}. Of the runs with a simulated \
         disturbance or a wrong rpm, {}.",
        listed(rigs(&trial.shipped).map(|own| own[0].rig)),
        tally(Run::is_clean),
        tally(|run| !run.is_clean())
    )
}

/// Every count that has runs, by pipeline and metric.
pub fn metrics(trial: &Trial) -> Vec<(&'static str, String, Count)> {
    let mut rows = Vec::new();
    for (pipeline, runs) in settings(trial) {
        let mut add = |metric, count: Count| rows.push((pipeline, metric, count));
        figures().for_each(|figure| add(figure.metric.into(), (figure.count)(runs)));
        for own in rigs(runs) {
            for figure in &SURE_FIGURES {
                add(format!("{}_{}", figure.metric, own[0].rig), (figure.count)(own));
            }
        }
        calibration(runs).for_each(|([from, _], count)| add(format!("right_from_{from}"), count));
        for ([group, part], counts) in by_rig(runs).chain(by_kind(runs)) {
            for (outcome, count) in Outcome::ALL.into_iter().zip(counts) {
                add(format!("{}_{group}_{part}", outcome.name()), count);
            }
        }
    }
    rows.extend(
        WHOLE_FIGURES
            .iter()
            .map(|figure| ("untrained", figure.metric.into(), (figure.count)(&trial.whole))),
    );
    rows.retain(|(.., count)| count.of > 0);
    rows
}
