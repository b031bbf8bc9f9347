//! What the untrained diagnosis says of a recording, and whether that goes with a model's label.

use drivetrain::{Diagnosis, Element, Settings, Verdict};
use machine::Machine;
use measurement::Measurement;

/// Labels that say in a word that nothing is wrong.
const HEALTHY: [&str; 5] = ["healthy", "normal", "good", "ok", "baseline"];
/// Words that add nothing to the element in a label such as `inner_race_fault`.
const FILLERS: [&str; 7] = ["bearing", "race", "ring", "fault", "defect", "damage", "mil"];

/// The conclusion of an untrained diagnosis that examined a bearing and reached one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Opinion {
    pub verdict: Verdict,
    pub also: Vec<Verdict>,
    pub confidence: f64,
}

impl Opinion {
    pub fn of(diagnosis: &Diagnosis) -> Option<Self> {
        let mut parts = diagnosis.findings.iter().filter(|finding| finding.fault.is_of_a_part());
        let first = parts.next().map(|first| (first.fault, first.confidence));
        let (verdict, confidence) = first.unwrap_or((diagnosis.verdict, diagnosis.confidence));
        let is_described =
            diagnosis.bearing.as_ref().is_some_and(|lines| !lines.elements.is_empty());
        let names_part = verdict.is_of_a_part() && verdict != Verdict::BearingDamage;
        let also = parts.map(|finding| finding.fault).collect();
        (is_described && (names_part || verdict == Verdict::NoFaultFound)).then_some(Self {
            verdict,
            also,
            confidence,
        })
    }

    /// At the default thresholds. What cannot be diagnosed, for want of a speed say, gives none.
    pub fn on(measurement: &Measurement, machine: &Machine) -> Option<Self> {
        measurement.speed.as_ref().filter(|_| machine.has_bearings_or_gears())?;
        Self::of(&drivetrain::diagnose(measurement, machine, &Settings::default()).ok()?)
    }

    /// Whether it names something else than the `expected` verdicts, if there are any.
    pub fn contradicts(&self, expected: &[&str]) -> bool {
        let mut named = self.also.iter().chain([&self.verdict]);
        !expected.is_empty() && !named.any(|verdict| expected.contains(&verdict.name()))
    }
}

/// The verdicts that go with a label, given those that its training recordings got.
pub(crate) fn expected<'a>(label: &str, diagnosed: &'a [String]) -> Vec<&'a str> {
    let diagnosed = diagnosed.iter().map(String::as_str);
    match plain_meaning(label) {
        None => diagnosed.collect(),
        // A fault may be too faint for the diagnosis, but another element is never the same thing.
        Some(meant) => {
            let unseen = diagnosed.filter(|&name| name == Verdict::NoFaultFound.name());
            unseen.chain([meant.name()]).collect()
        }
    }
}

fn plain_meaning(label: &str) -> Option<Verdict> {
    let label = label.to_lowercase();
    let words = label.split(|c: char| !c.is_alphabetic());
    let words: Vec<&str> = words.filter(|w| !w.is_empty() && !FILLERS.contains(w)).collect();
    let [word] = words[..] else { return None };
    let element = Element::ALL.into_iter().find(|element| element.name() == word);
    element.map(Verdict::Bearing).or(HEALTHY.contains(&word).then_some(Verdict::NoFaultFound))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_label_means_what_it_says_and_another_what_was_diagnosed() {
        let diagnosed = ["outer", "no-fault-found"].map(String::from);
        assert_eq!(expected("Inner_race 21", &diagnosed), ["no-fault-found", "inner"]);
        assert_eq!(expected("Normal", &[]), ["no-fault-found"]);
        assert_eq!(expected("ball mill liner", &diagnosed), diagnosed);
        assert!(expected("stage 2", &[]).is_empty());
    }
}
