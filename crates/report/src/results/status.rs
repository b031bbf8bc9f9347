//! A monitor's verdicts as lines and tables.

use monitor::{Follower, Record, Verdict};

use super::findings;
use super::words::counted;

/// One verdict for a person to read.
pub fn line(verdict: &Verdict) -> String {
    let Verdict { file, state, condition, .. } = verdict;
    let index = verdict.health_index.map_or(String::new(), |index| format!("{index:.2}"));
    let found = condition
        .findings
        .first()
        .map(|worst| format!("{}: {}", findings::urgency(Some(worst.urgency)), worst.fault));
    let is_news = |element: &_| {
        condition
            .findings
            .first()
            .is_none_or(|worst| worst.fault != drivetrain::Verdict::Bearing(*element))
    };
    let suspect = condition.suspect.filter(is_news).map(|element| format!("suspect {element}"));
    let problems = verdict.problems.iter().map(|problem| problem.reason.clone());
    let notes =
        found.into_iter().chain(suspect).chain(verdict.reason.map(Into::into)).chain(problems);
    format!("{file}  {state:8} {index:>5}  {}", Vec::from_iter(notes).join("; ")).trim_end().into()
}

/// A point's state in a few words, and the sentences that go with it.
pub fn summary(follower: &Follower) -> (String, String) {
    let history = follower.history();
    let headline = history.last_judged.as_ref().map_or("no usable recording".into(), |record| {
        let index = record.steady_index.map(|index| format!(", health index {index:.2}"));
        let suspect = record.suspect.map(|element| format!(", suspect {element}"));
        format!("{}{}{}", record.state, index.unwrap_or_default(), suspect.unwrap_or_default())
    });
    let skipped = history.last.as_ref().map_or(0, |last| last.skipped);
    let count = counted(follower.monitor().count() as usize, "recording");
    let first = |what, record: &Option<Record>| {
        record.as_ref().map(|record| format!("First {what}: {}.", record.name))
    };
    let latest = history.last_judged.as_ref();
    let worst = latest.and_then(|record| record.findings.first());
    let sentences = [
        worst.map(|worst| {
            format!("{} {} {}", findings::headline(worst), worst.reason, worst.action)
        }),
        latest.and_then(|record| {
            Some(format!("At this rate it reaches {}.", super::work::projection(&record.into())?))
        }),
        Some(format!("{count}, {skipped} skipped.")),
        first("warning", &history.first_warning),
        first("alarm", &history.first_alarm),
    ];
    let caveats = follower.caveats().map(|caveat| caveat.to_string());
    (headline, sentences.into_iter().flatten().chain(caveats).collect::<Vec<_>>().join(" "))
}
