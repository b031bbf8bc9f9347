//! From evidence to conclusions in words.

use super::bearing::{Case, Context, part};
use super::stray::{IMPULSIVE, Stray};
use super::{Finding, MeshEvidence, Verdict};
use crate::Element;

/// Averaging leaves up to this share of one gear's blows in the average of the other.
const LEAK: f64 = 0.25;

/// What one analysis says.
pub(super) struct Conclusion {
    pub verdict: Verdict,
    pub confidence: f64,
    /// A clause, without a capital or a full stop.
    pub reason: String,
}

impl Conclusion {
    pub fn unknown(reason: String) -> Self {
        Self { verdict: Verdict::Unknown, confidence: 0.0, reason }
    }

    /// `margin` is the evidence over its threshold.
    fn fault(verdict: Verdict, margin: f64, reason: String) -> Self {
        Self { verdict, confidence: 1.0 - 0.5 / (margin * margin), reason }
    }

    fn sound(margin: f64, reason: String) -> Self {
        let confidence = 1.0 - 0.5 * margin.min(1.0).powi(2);
        Self { verdict: Verdict::NoFaultFound, confidence, reason }
    }
}

/// A conclusion for each faulty element, or one on why there is none. The most serious case is first.
pub(super) fn on_bearing(cases: &[Case], context: &Context) -> Vec<Conclusion> {
    let faults = cases.iter().filter(|case| case.finding == Finding::Fault);
    let faults: Vec<Conclusion> = faults.map(|case| on_fault(case, context)).collect();
    if faults.is_empty() { vec![on_no_fault(&cases[0], context)] } else { faults }
}

fn on_fault(case: &Case, context: &Context) -> Conclusion {
    let evidence = case.evidence(context);
    let harmonics = evidence.lines.iter().filter(|line| line.sideband == 0).count();
    let sidebands = match (evidence.lines.len() > harmonics, evidence.element) {
        (false, _) => "",
        (true, Element::Ball) => " and sidebands at the cage's rate",
        (true, _) => " and sidebands at the shaft's rate",
    };
    let reason = format!(
        "impacts in the {:.0}-{:.0} Hz band repeat {:.2} times a turn, as a flaw on {} would \
         ({:.2}), with {harmonics} harmonic{}{sidebands} at a modulation depth of {:.2}",
        evidence.band[0],
        evidence.band[1],
        evidence.order,
        part(evidence.element),
        evidence.expected_order,
        if harmonics == 1 { "" } else { "s" },
        evidence.depth,
    );
    Conclusion::fault(Verdict::Bearing(evidence.element), case.margin(context.settings), reason)
}

pub(super) fn on_stray(stray: &Stray, context: &Context) -> Conclusion {
    let [low, high] = stray.band.filter.edges.map(|order| order * context.hz);
    Conclusion::unknown(format!(
        "strong impacts in the {low:.0}-{high:.0} Hz band repeat {:.2} times a turn, which fits no \
         element, so check the bearing and speed given and look for another source",
        stray.order / context.shaft.order
    ))
}

fn on_no_fault(case: &Case, context: &Context) -> Conclusion {
    let (order, part) = (case.comb.order / context.shaft.order, part(case.search.element));
    let lines = format!("the modulation at {order:.2} times a turn, which fits {part},");
    let margin = case.margin(context.settings);
    let impulsive = context.envelopes.bands.iter().any(|band| band.impulsiveness > IMPULSIVE);
    match case.finding {
        Finding::Ambiguous | Finding::Fault => {
            Conclusion::unknown(format!("{lines} could as well come from {}", case.rival))
        }
        Finding::Smooth => {
            Conclusion::sound(margin, format!("{lines} lacks the harmonics of impacts"))
        }
        Finding::Shallow => Conclusion::sound(
            margin,
            format!("{lines} is as shallow as in a sound bearing (depth {:.2})", case.depth),
        ),
        _ if impulsive => Conclusion::sound(
            1.0,
            "there are impacts, but at none of the bearing's fault orders, so check the bearing \
             and speed given and look for another source"
                .into(),
        ),
        Finding::Explained => {
            Conclusion::sound(margin.min(0.7), format!("{lines} comes from {}", case.rival))
        }
        Finding::Absent => Conclusion::sound(
            margin,
            "no band is modulated at the bearing's fault orders by more than noise would be".into(),
        ),
    }
}

/// A conclusion for each damaged gear, or one that says that there is none.
pub(super) fn on_gears(mesh: &MeshEvidence) -> Vec<Conclusion> {
    let [own, mate] = &mesh.gears;
    let mut gears = [(Verdict::Gear, own), (Verdict::MateGear, mate)];
    gears.sort_by(|a, b| b.1.impact.total_cmp(&a.1.impact));
    let margin = gears[0].1.impact / gears[0].1.threshold;
    if margin < 1.0 {
        return vec![Conclusion::sound(margin, "neither gear is struck once a turn".into())];
    }
    // Where one gear turns a whole number of times for each turn of the other, both averages show
    // the same tooth.
    let geared_evenly = own.teeth.max(mate.teeth).is_multiple_of(own.teeth.min(mate.teeth));
    let leaked = LEAK * gears[0].1.impact;
    let damaged = gears.into_iter().filter(|(_, gear)| gear.impact >= gear.threshold.max(leaked));
    let conclusions = damaged.take(if geared_evenly { 1 } else { 2 }).map(|(verdict, gear)| {
        let which = if own.teeth == mate.teeth { "one of the gears" } else { "the gear" };
        let reason = format!(
            "{which} with {} teeth is struck once a turn, {:.0} times harder than the background \
             of its synchronous average, as by a damaged tooth",
            gear.teeth, gear.impact
        );
        Conclusion::fault(verdict, gear.impact / gear.threshold, reason)
    });
    conclusions.collect()
}

/// The verdict on the whole machine with a sentence on why, and the further faults.
pub(super) fn combine(mut conclusions: Vec<Conclusion>) -> (Conclusion, Vec<Verdict>) {
    conclusions.sort_by_key(|c| (!c.verdict.is_fault(), c.verdict != Verdict::Unknown));
    let verdict = conclusions[0].verdict;
    let mut confidence = conclusions[0].confidence;
    if verdict == Verdict::NoFaultFound {
        confidence = conclusions.iter().map(|c| c.confidence).fold(1.0, f64::min);
    } else {
        conclusions.retain(|c| c.verdict != Verdict::NoFaultFound);
    }
    let clauses: Vec<&str> = conclusions.iter().map(|c| c.reason.as_str()).collect();
    let mut reason = clauses.join("; also, ") + ".";
    reason[..1].make_ascii_uppercase();
    let also = conclusions[1..].iter().map(|c| c.verdict).filter(|v| v.is_fault()).collect();
    (Conclusion { verdict, confidence, reason }, also)
}
