//! From the cases on a bearing's elements to conclusions in words.

use dsp::envelope::Band;
use machine::Element;

use super::case::{Case, Context};
use super::speeds::Reading;
use super::stage;
use super::trains::Train;
use crate::conclusion::{Conclusion, Impacts};
use crate::evidence::Signature;
use crate::verdict::Verdict;

/// A conclusion for each faulty element, or one on why there is none. The most serious case is first.
pub(super) fn on_cases(cases: &[Case], context: &Context) -> Vec<Conclusion> {
    let faults = cases.iter().filter(|case| case.signature == Signature::Fault);
    let faults: Vec<Conclusion> = faults.map(|case| on_fault(case, context)).collect();
    if faults.is_empty() { vec![on_no_fault(&cases[0], context)] } else { faults }
}

fn on_fault(case: &Case, context: &Context) -> Conclusion {
    let expected = case.search.expected / context.shaft.order;
    let (part, name) = (case.element.in_words(), case.element.frequency_name());
    let fit = format!("as a defect on {part} would ({name} {expected:.2})");
    on_impacts(Verdict::Bearing(case.element), &fit, case, context)
}

/// The fault that a case's impacts amount to. `fit` says what they fit.
pub(super) fn on_impacts(
    verdict: Verdict,
    fit: &str,
    case: &Case,
    context: &Context,
) -> Conclusion {
    let evidence = case.evidence(context.shaft.order, context.hz);
    let harmonics = evidence.lines.iter().filter(|line| line.sideband == 0).count();
    let sidebands = match (evidence.lines.len() > harmonics, evidence.element) {
        (false, _) => "",
        (true, Element::Ball) => " and sidebands at the FTF",
        (true, _) => " and sidebands at 1×",
    };
    let (urgency, stage) = stage::of(case, context);
    let reason = format!(
        "impacts in the {:.0}-{:.0} Hz band repeat {:.2} times a revolution, {fit}, with {harmonics} \
         harmonic{}{sidebands} at a modulation depth of {:.2}{stage}",
        evidence.band[0],
        evidence.band[1],
        evidence.order,
        if harmonics == 1 { "" } else { "s" },
        evidence.depth,
    );
    let shaft_hz = context.shaft.order * context.hz;
    let miss = (evidence.order / evidence.expected_order - 1.0).abs();
    let impacts = Some(Impacts {
        hz: case.comb.order * context.hz,
        sidebands: context.orders.sideband_spacing(case.element).unwrap_or(0.0) * shaft_hz,
        score: case.score,
        miss: if verdict == Verdict::BearingDamage { f64::MAX } else { miss },
    });
    let lines_hz = evidence.lines.iter().map(|line| line.order * shaft_hz).collect();
    let margin = case.margin(context.settings.min_depth).max(1.0);
    Conclusion { impacts, urgency, lines_hz, ..Conclusion::fault(verdict, margin, reason) }
}

pub(super) fn on_carried(order: f64, depth: f64, band: &Band, context: &Context) -> Conclusion {
    let [low, high] = band.filter.edges.map(|order| order * context.hz);
    let reason = format!(
        "bursts of impacts in the {low:.0}-{high:.0} Hz band come {:.2} times a revolution at a \
         modulation depth of {depth:.2}, in step with the cage, as from a damaged ball, roller or cage",
        order / context.shaft.order
    );
    let fault =
        Conclusion::fault(Verdict::BearingDamage, depth / context.settings.min_depth, reason);
    Conclusion { lines_hz: vec![order * context.hz], ..fault }
}

pub(super) fn on_unexplained(impacts: &Train, context: &Context) -> Conclusion {
    if impacts.is_slow(context) {
        return Conclusion::unknown(
            on_knocks(impacts.comb.order, context)
                + ", which fits no element and could hide a defect, so find it and measure again",
        );
    }
    let [low, high] = impacts.band.filter.edges.map(|order| order * context.hz);
    Conclusion::unknown(format!(
        "strong impacts in the {low:.0}-{high:.0} Hz band repeat {:.2} times a revolution, which fits no \
         element, so check the bearing and speed given and look for another source",
        impacts.comb.order / context.shaft.order
    ))
}

pub(super) fn on_better_reading(reading: Reading, context: &Context) -> Conclusion {
    let hz = reading.order * context.hz;
    let reason = format!(
        "impacts at {hz:.1} Hz fit a defect on {} at {:.0} rpm, which the signal bears out better than \
         the {:.0} rpm given, so check the speed",
        reading.element.in_words(),
        60.0 * context.hz * reading.speed,
        60.0 * context.hz,
    );
    let impacts = Some(Impacts { hz, sidebands: 0.0, score: 0.0, miss: f64::INFINITY });
    Conclusion { impacts, better_speed: Some(reading.speed), ..Conclusion::unknown(reason) }
}

pub(super) fn on_knocks(order: f64, context: &Context) -> String {
    let hz = order * context.hz;
    format!("something knocks at {hz:.1} Hz")
}

pub(super) fn on_no_fault(case: &Case, context: &Context) -> Conclusion {
    let (order, part) = (case.comb.order / context.shaft.order, case.element.in_words());
    let lines = format!("the modulation at {order:.2} times a revolution, which fits {part},");
    let margin = case.margin(case.suspect_depth(context.settings));
    match case.signature {
        Signature::Ambiguous | Signature::Fault => {
            Conclusion::unknown(format!("{lines} could as well come from {}", case.rival))
        }
        Signature::Faint if stage::has_grown(case, context) => {
            let fit = format!("which is new since the reference and would fit {part}");
            on_impacts(Verdict::BearingDamage, &fit, case, context)
        }
        Signature::Faint => Conclusion::unknown(format!(
            "{lines} is deeper than in most healthy bearings but too shallow to be sure of (depth \
             {:.2}), so measure again and see whether it grows",
            case.depth
        )),
        Signature::Smooth => {
            Conclusion::healthy(margin, format!("{lines} lacks the harmonics of impacts"))
        }
        Signature::Shallow => Conclusion::healthy(
            margin,
            format!("{lines} is as shallow as in a healthy bearing (depth {:.2})", case.depth),
        ),
        _ if context.has_new_impacts() => Conclusion::healthy(
            1.0,
            "there are impacts, but at none of the bearing's defect frequencies, so check the bearing \
             and speed given and look for another source"
                .into(),
        ),
        Signature::Explained => {
            Conclusion::healthy(margin.min(0.7), format!("{lines} comes from {}", case.rival))
        }
        Signature::Absent => Conclusion::healthy(
            margin,
            "no band is modulated at the bearing's defect frequencies by more than noise would be".into(),
        ),
    }
}
