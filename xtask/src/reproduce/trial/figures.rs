//! The trial's figures, and the bounds that a test holds them to.

use std::fmt;

use drivetrain::Verdict;
use drivetrain::rig::Disturbance;

use super::run::Run;
use super::truth::Outcome;
use crate::catalogue::Clear;

/// The confidence from which users act on a verdict.
pub const SURE: f64 = 0.8;
/// The edges of the calibration table's bins. The last bin holds its upper edge too.
const BINS: [f64; 6] = [0.0, 0.6, 0.7, SURE, 0.9, 1.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub hits: usize,
    pub of: usize,
}

impl Count {
    /// The runs that are a `hit`, `among` some.
    pub fn new<R>(runs: &[R], among: impl Fn(&R) -> bool, hit: impl Fn(&R) -> bool) -> Self {
        let counted = || runs.iter().filter(|run| among(run));
        Self { hits: counted().filter(|run| hit(run)).count(), of: counted().count() }
    }

    pub fn share(self) -> Option<f64> {
        (self.of > 0).then(|| self.hits as f64 / self.of as f64)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {}", self.hits, self.of)
    }
}

/// A bound on a share.
#[cfg_attr(not(test), expect(dead_code))]
#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

#[cfg(test)]
impl Target {
    /// No target is met by no runs.
    pub fn is_met_by(self, count: Count) -> bool {
        count.share().is_some_and(|share| match self {
            Self::AtMost(most) => share <= most,
            Self::AtLeast(least) => share >= least,
        })
    }
}

pub struct Figure<R = Run> {
    /// Its name in `results.json`.
    pub metric: &'static str,
    pub title: &'static str,
    #[cfg_attr(not(test), expect(dead_code))]
    pub target: Option<Target>,
    pub count: fn(&[R]) -> Count,
}

pub const FIGURES: [Figure; 12] = [
    Figure {
        metric: "clean_wrong",
        title: "Clean: all recordings, given a fault that is not there",
        target: None,
        count: |runs| Count::new(runs, Run::is_clean, is_wrong),
    },
    Figure {
        metric: "clean_healthy_right",
        title: "Clean: healthy recordings called no-fault-found",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| Count::new(runs, |run| run.is_clean() && run.is_healthy, is_right),
    },
    Figure {
        metric: "clean_cwru_drive_end_named",
        title: "Clean: CWRU's clearly diagnosable drive-end faults named",
        target: Some(Target::AtLeast(22.0 / 24.0)),
        count: |runs| named(runs, Clear::SmithRandall),
    },
    Figure {
        metric: "clean_cwru_fan_end_named",
        title: "Clean: CWRU's fan-end race faults named",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| named(runs, Clear::FanEndRace),
    },
    Figure {
        metric: "clean_mfpt_rig_named",
        title: "Clean: MFPT's rig faults named",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| named(runs, Clear::MfptRace),
    },
    Figure {
        metric: "disturbed_healthy_blamed",
        title: "Disturbed: healthy recordings blamed on a bearing",
        target: Some(Target::AtMost(0.02)),
        count: |runs| {
            Count::new(runs, |run| run.is_disturbed() && run.is_healthy, blames_a_bearing)
        },
    },
    Figure {
        metric: "disturbed_clear_lost",
        title: "Disturbed: clear faults that become no-fault-found",
        target: Some(Target::AtMost(0.0)),
        count: |runs| Count::new(runs, |run| run.is_disturbed() && can_be_lost(run), is_missed),
    },
    Figure {
        metric: "error_code_clear_named",
        title: "One error code: clear faults still named",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| {
            let has_code =
                |run: &Run| matches!(run.disturbance, Some((_, Disturbance::ErrorCode(_))));
            let was_named = |run: &Run| is_clear(run) && run.when_clean == Outcome::Right;
            Count::new(runs, |run| has_code(run) && was_named(run), is_right)
        },
    },
    Figure {
        metric: "wrong_rpm_clear_misnamed",
        title: "Wrong rpm: clear faults given another element",
        target: Some(Target::AtMost(0.05)),
        count: |runs| Count::new(runs, |run| run.has_wrong_rpm() && is_clear(run), is_wrong),
    },
    Figure {
        metric: "wrong_rpm_clear_lost",
        title: "Wrong rpm: clear faults that become no-fault-found",
        target: Some(Target::AtMost(0.0)),
        count: |runs| Count::new(runs, |run| run.has_wrong_rpm() && can_be_lost(run), is_missed),
    },
    Figure {
        metric: "wrong_rpm_healthy_blamed",
        title: "Wrong rpm: healthy recordings blamed on a bearing",
        target: None,
        count: |runs| {
            Count::new(runs, |run| run.has_wrong_rpm() && run.is_healthy, blames_a_bearing)
        },
    },
    Figure {
        metric: "all_clear_missed",
        title: "All runs: clear faults called no-fault-found, even if missed when clean",
        target: None,
        count: |runs| Count::new(runs, is_clear, is_missed),
    },
];

/// The figures on confidence, whose targets also hold with each rig left out.
pub const SURE_FIGURES: [Figure; 2] = [
    Figure {
        metric: "all_sure_right",
        title: "All runs: sure verdicts that are right",
        target: Some(Target::AtLeast(0.98)),
        count: |runs| Count::new(runs, is_sure, is_right),
    },
    Figure {
        metric: "clean_clear_sure",
        title: "Clean: clear faults named and sure",
        target: Some(Target::AtLeast(0.7)),
        count: |runs| {
            let among = |run: &Run| run.is_clean() && is_clear(run);
            Count::new(runs, among, |run| is_sure(run) && is_right(run))
        },
    },
];

/// For each bin of confidence, its edges and the verdicts in it that are right. `unknown` is in none.
pub fn calibration(runs: &[Run]) -> impl Iterator<Item = ([f64; 2], Count)> {
    BINS.array_windows().map(|&[from, to]| {
        let is_within = |run: &Run| run.confidence >= from && (run.confidence < to || to == 1.0);
        let among = |run: &Run| run.verdict != Verdict::Unknown && is_within(run);
        ([from, to], Count::new(runs, among, is_right))
    })
}

fn named(runs: &[Run], group: Clear) -> Count {
    let names_element = |run: &Run| is_right(run) && matches!(run.verdict, Verdict::Bearing(_));
    Count::new(runs, |run| run.is_clean() && run.clear == Some(group), names_element)
}

fn is_right(run: &Run) -> bool {
    run.outcome == Outcome::Right
}

fn is_missed(run: &Run) -> bool {
    run.outcome == Outcome::Missed
}

fn is_wrong(run: &Run) -> bool {
    run.outcome.is_wrong()
}

fn is_clear(run: &Run) -> bool {
    run.clear.is_some()
}

fn is_sure(run: &Run) -> bool {
    run.confidence >= SURE
}

/// A fault that is missed when clean cannot become `no-fault-found`.
fn can_be_lost(run: &Run) -> bool {
    is_clear(run) && run.when_clean != Outcome::Missed
}

fn blames_a_bearing(run: &Run) -> bool {
    run.also.iter().chain([&run.verdict]).any(|named| named.is_of_a_bearing())
}

#[cfg(test)]
mod tests {
    use drivetrain::Element;

    use super::*;

    const OUTER: Verdict = Verdict::Bearing(Element::Outer);

    fn count(metric: &str, runs: &[Run]) -> (usize, usize) {
        let figure = FIGURES.iter().chain(&SURE_FIGURES).find(|figure| figure.metric == metric);
        let Count { hits, of } = (figure.unwrap().count)(runs);
        (hits, of)
    }

    #[test]
    fn each_figure_counts_its_own_runs() {
        let under = |how, when_clean, label, verdict| Run {
            disturbance: Some(("", how)),
            when_clean,
            ..Run::example(label, verdict)
        };
        let (code, rpm) = (Disturbance::ErrorCode(-1.0), Disturbance::WrongSpeed(1.5));
        let runs = [
            Run::example("normal", OUTER),
            under(code, Outcome::Right, "normal", Verdict::Gear),
            Run { also: vec![OUTER], ..under(code, Outcome::Right, "normal", Verdict::Gear) },
            under(rpm, Outcome::Right, "normal", OUTER),
            under(code, Outcome::Right, "outer", OUTER),
            under(code, Outcome::Right, "outer", Verdict::NoFaultFound),
            under(code, Outcome::Missed, "outer", Verdict::NoFaultFound),
            under(rpm, Outcome::Right, "inner", OUTER),
            under(rpm, Outcome::Right, "inner", Verdict::Unknown),
        ];
        assert_eq!(count("clean_wrong", &runs), (1, 1));
        assert_eq!(count("disturbed_healthy_blamed", &runs), (1, 2));
        assert_eq!(count("disturbed_clear_lost", &runs), (1, 2));
        assert_eq!(count("error_code_clear_named", &runs), (1, 2));
        assert_eq!(count("wrong_rpm_clear_misnamed", &runs), (1, 2));
        assert_eq!(count("wrong_rpm_clear_lost", &runs), (0, 2));
        assert_eq!(count("all_clear_missed", &runs), (2, 5));
    }

    #[test]
    fn a_confidence_falls_in_one_bin_and_is_sure_from_the_edge() {
        let at = |confidence, label, verdict| Run { confidence, ..Run::example(label, verdict) };
        let runs = [
            at(0.0, "outer", Verdict::Unknown),
            at(0.79, "outer", OUTER),
            at(SURE, "outer", OUTER),
            at(1.0, "inner", OUTER),
        ];
        let bins: Vec<_> = calibration(&runs).map(|(_, count)| (count.hits, count.of)).collect();
        assert_eq!(bins, [(0, 0), (0, 0), (1, 1), (1, 1), (0, 1)]);
        assert_eq!(count("all_sure_right", &runs), (1, 2));
        assert_eq!(count("clean_clear_sure", &runs), (1, 4));
    }

    #[test]
    fn a_target_is_met_at_its_bound_and_never_by_no_runs() {
        let met = |target: Target, hits, of| target.is_met_by(Count { hits, of });
        assert!(met(Target::AtMost(0.02), 2, 100) && !met(Target::AtMost(0.02), 3, 100));
        assert!(met(Target::AtLeast(0.7), 7, 10) && !met(Target::AtLeast(0.7), 6, 10));
        assert!(!met(Target::AtMost(0.0), 0, 0));
    }
}
