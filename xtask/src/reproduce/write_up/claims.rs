//! What each paper claims, beside what a case measures.

use report::{Cell, Table};

use super::wording::{against_perfect, against_rivals, listed, percent};
use crate::reproduce::cases::Experiment;
use crate::reproduce::contenders::{Stages, title};
use crate::reproduce::outcome::{Outcome, SILHOUETTE, Scored, Summary};

const MORE_ACCURATE: &str = "is more accurate than";

pub struct Claim {
    pub statement: String,
    pub measured: String,
    pub finding: String,
    pub on_accuracy: bool,
}

impl Experiment {
    /// The embeddings that the paper draws, its own first.
    pub fn embeddings(self) -> &'static [&'static str] {
        match self {
            Self::Bearings | Self::Gears => &["lgpe", "klpp", "kpca", "lpp"],
            Self::LifeStages => &["lpp", "olpp", "lltsa"],
        }
    }
}

/// The classifiers that the second paper compares, its own first.
const CLASSIFIERS: [&str; 3] = ["bpnn-svm", "bpnn", "svm"];

/// The claims that the rows of a paper's case can test, the one on accuracy first.
pub fn claims(outcome: &Outcome) -> Vec<Claim> {
    let Some(experiment) = outcome.case.experiment else { return Vec::new() };
    let method = experiment.method();
    let Some(accuracy) = outcome.with_stages(method).map(|row| outcome.score(row)) else {
        return Vec::new();
    };
    let perfect = Claim {
        statement: "The method is 100% accurate".to_owned(),
        measured: percent(accuracy.mean),
        finding: against_perfect(accuracy),
        on_accuracy: true,
    };
    let embedded = |embedding| outcome.with_stages(Stages { embedding, ..method });
    let classified = |classifier| outcome.with_stages(Stages { classifier, ..method });
    let accuracy = |row: &Scored| Some(outcome.score(row));
    let names = experiment.embeddings();
    let by_accuracy = ranking(names, MORE_ACCURATE, |e| embedded(e).and_then(accuracy), percent);
    let other = match experiment {
        Experiment::LifeStages => {
            ranking(&CLASSIFIERS, MORE_ACCURATE, |c| classified(c).and_then(accuracy), percent)
        }
        _ => {
            let silhouette = |embedding| embedded(embedding)?.metric(SILHOUETTE);
            ranking(names, "clusters better (by silhouette) than", silhouette, |s| {
                format!("{s:.2}")
            })
        }
    };
    [Some(perfect), by_accuracy, other].into_iter().flatten().collect()
}

/// The claim that the first of `methods` beats the others.
fn ranking(
    methods: &[&'static str],
    relation: &str,
    measure: impl Fn(&'static str) -> Option<Summary>,
    show: fn(f64) -> String,
) -> Option<Claim> {
    let scores: Vec<(String, Summary)> = methods
        .iter()
        .map(|&method| Some((title(method), measure(method)?)))
        .collect::<Option<_>>()?;
    let ((name, own), rivals) = scores.split_first()?;
    let measured: Vec<String> =
        scores.iter().map(|(name, s)| format!("{name} {}", show(s.mean))).collect();
    Some(Claim {
        statement: format!("{name} {relation} {}", listed(rivals.iter().map(|rival| &rival.0))),
        measured: measured.join(", "),
        finding: against_rivals(*own, rivals),
        on_accuracy: relation == MORE_ACCURATE,
    })
}

pub fn table(outcome: &Outcome) -> Table {
    let caption = format!("The paper's claims beside our measurements on {}.", outcome.case.name);
    let mut table = Table::new(&caption, ["Claim", "Measured on the test segments", "Finding"]);
    for Claim { statement, measured, finding, .. } in claims(outcome) {
        table.row([statement.into(), measured.into(), Cell::from(finding).strong(true)]);
    }
    table
}
