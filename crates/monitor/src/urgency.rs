//! One urgency from a reading's diagnosis and the state of its point.

use drivetrain::{Diagnosis, Finding, Signature, Urgency, Verdict};
use machine::{Element, Machine};

use crate::features::{band_hz, envelope_hz};
use crate::index::{Indicator, Reading};
use crate::record::{Episode, Record};
use crate::state::State;
use crate::trend::{ALARM, WARNING};

/// An element is no suspect if another's lines have grown by this share of its own, as sidebands do.
const RIVAL: f64 = 0.75;
/// Above the band of the velocity.
const RINGING_HZ: f64 = 1000.0;
/// A rise shows that something has changed, and no more.
const CONFIDENCE_OF_A_RISE: f64 = 0.5;

/// The threshold of the health index that findings stand for.
pub(crate) fn pressure(findings: &[Finding]) -> f64 {
    match findings.first().map(|worst| worst.urgency) {
        Some(Urgency::Now) => ALARM,
        Some(Urgency::Plan) => WARNING,
        _ => 0.0,
    }
}

/// The element that a diagnosis names. Early on the lines are too shallow for that, and it is the
/// one whose lines have grown clearly, and more than any other's, unless something else makes them.
pub(crate) fn named(diagnosis: &Diagnosis, readings: &[Reading]) -> Option<Element> {
    let found = diagnosis.findings.iter().find_map(|finding| match finding.fault {
        Verdict::Bearing(element) => Some(element),
        _ => None,
    });
    let grown = readings.iter().filter_map(|reading| match reading.indicator {
        Indicator::Order(element, _) => Some((element, reading.support)),
        _ => None,
    });
    let is_clear = |&(element, support): &(Element, f64)| {
        let is_rivalled =
            grown.clone().any(|other| other.0 != element && other.1 > RIVAL * support);
        let mut lines = diagnosis.bearing.iter().flat_map(|bearing| &bearing.elements);
        let is_explained =
            lines.any(|lines| lines.element == element && lines.signature == Signature::Explained);
        support >= 1.0 && !is_rivalled && !is_explained
    };
    found.or(grown.clone().max_by(|a, b| a.1.total_cmp(&b.1)).filter(is_clear).map(|most| most.0))
}

/// What a rise with no finding points to. Without gears, little but a bearing rings above 1 kHz.
pub(crate) fn likely_fault(highest: &Reading, rate: f64, machine: &Machine) -> Verdict {
    let [lowest_hz, _] = match highest.indicator {
        Indicator::Band(i) => band_hz(i, rate),
        Indicator::Line(i) | Indicator::Impacts(i) | Indicator::Order(_, i) => envelope_hz(i, rate),
        Indicator::Level | Indicator::ChangedLevel => return Verdict::Vibration,
    };
    match lowest_hz >= RINGING_HZ && machine.stages().is_empty() {
        true => Verdict::BearingDamage,
        false => Verdict::Vibration,
    }
}

/// Brings a record's findings into line with its state, which has the past behind it. `is_pressing`
/// is for a level that has leapt or a repair that was already called for, and `channel` is the one that has risen most, by a `likely` fault.
pub(crate) fn reconcile(record: &mut Record, is_pressing: bool, channel: &str, likely: Verdict) {
    let least = match record.state {
        State::Alarm => Urgency::Plan,
        State::Warning if is_pressing => Urgency::Plan,
        State::Warning => Urgency::Watch,
        _ => Urgency::None,
    };
    if least == Urgency::None {
        for finding in record.findings.iter_mut().filter(|finding| finding.urgency > Urgency::Watch)
        {
            finding.reason += " The next readings must bear it out.";
            finding.set_urgency(Urgency::Watch);
        }
    } else if let Some(worst) = record.findings.first_mut() {
        worst.set_urgency(worst.urgency.max(least));
    } else {
        let why = record.reason.as_deref().map_or(
            "It was over its limits a few readings ago, and is not yet known to be well.".into(),
            |rise| format!("It has risen over its baseline: {rise}."),
        );
        let fault = record.suspect.map_or(likely, Verdict::Bearing);
        record.findings.push(Finding {
            channel: channel.into(),
            ..Finding::new(fault, least, CONFIDENCE_OF_A_RISE, why)
        });
    }
    let is_compared = record.health_index.map(|_| Urgency::None);
    record.urgency =
        record.findings.first().map(|worst| worst.urgency).or(is_compared).or(record.urgency);
}

/// The episode that a record belongs to, after the one that was running.
pub(crate) fn episode(before: Option<Episode>, record: &Record) -> Option<Episode> {
    let (worst, worst_since) =
        (record.urgency.filter(|&urgency| urgency > Urgency::None)?, record.time);
    Some(match before {
        Some(episode) if episode.worst >= worst => episode,
        Some(episode) => Episode { worst, worst_since, ..episode },
        None => Episode { first: record.name.clone(), since: record.time, worst, worst_since },
    })
}
