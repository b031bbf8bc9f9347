//! A bearing of unknown type, from regular impacts that keep in step with no shaft.

use std::ops::RangeInclusive;
use std::sync::Arc;

use machine::{Element, Orders};

use super::case::{Case, Context};
use super::trains::Train;
use super::words;
use crate::comb::SEEN;
use crate::conclusion::{Conclusion, SUREST_KNOCK};
use crate::evidence::Signature;
use crate::subject::USUAL_BPFI;
use crate::survey::Examined;
use crate::verdict::Verdict;

/// From the BPFO of six balls to the BPFI of thirty rollers.
const DEFECT_ORDERS: RangeInclusive<f64> = 2.1..=17.0;
/// A coupling or a small compressor strikes up to this many times in a revolution.
const MOST_JAWS: f64 = 4.0;

/// One conclusion, if the sensor's shaft has no bearing described.
pub(super) fn examine(channel: &Examined) -> Option<Conclusion> {
    let subject = &channel.subject;
    let at = subject.unknown_bearing?;
    let view = &subject.shafts[at];
    let envelopes = match (view.bearing_shortfall(USUAL_BPFI), &view.envelopes) {
        (None, Some(envelopes)) => envelopes,
        (why, _) => return Some(Conclusion::not_checked(why.unwrap_or_default())),
    };
    let mut context = Context::new(channel, at, envelopes, Orders::default());
    // If the speed is wrong, impacts in step with the right one are no bearing's either.
    context.other_shafts.extend(subject.better_speed().map(|speed| speed / context.shaft.order));
    let trains = context.trains(context.settings.suspect_depth());
    let deep: Vec<Train> =
        trains.iter().copied().filter(|t| t.depth >= context.settings.min_depth).collect();
    let conclusion = judge(&trains, &deep, &context.among(&deep));
    let position = &subject.channel.position;
    let is_placed = subject.machine.shafts.len() == 1 || position.shaft.is_some();
    let shaft = subject.machine.shafts[at].name.clone().filter(|_| is_placed);
    Some(Conclusion { shaft, part: position.bearing.clone(), ..conclusion })
}

fn judge(trains: &[Train], deep: &[Train], context: &Context) -> Conclusion {
    let is_possible =
        |train: &&Train| DEFECT_ORDERS.contains(&(train.comb.order / context.shaft.order));
    let guesses = trains.iter().filter(is_possible).map(|train| guess(train, context));
    let best = guesses.min_by(|a, b| Case::by_seriousness(&a.0, &b.0));
    let is_odd = |train: &&Train| {
        !context.is_synchronous(train) && !context.is_usual(train.comb, train.depth)
    };
    let (conclusion, band) = match (&best, deep.iter().find(is_odd)) {
        (Some((case, guessed)), _) if case.signature == Signature::Fault => {
            (on_fault(case, guessed), case.band)
        }
        (Some((case, guessed)), _) if case.signature >= Signature::Ambiguous => {
            (words::on_no_fault(case, guessed), case.band)
        }
        (_, Some(train)) => (words::on_unexplained(train, context), train.band),
        _ => {
            let margin = if context.has_new_impacts() { 1.0 } else { 0.7 };
            let reason = "no band holds regular impacts that are out of step with the shaft";
            (Conclusion::healthy(margin, reason.into()), &context.envelopes.bands[0])
        }
    };
    let cases = Vec::from_iter(
        best.iter().map(|best| best.0).filter(|case| case.signature >= Signature::Ambiguous),
    );
    Conclusion { bearing: Some(Arc::new(context.evidence(band, &cases))), ..conclusion }
}

/// The case for a bearing that has a train's order on either race. Its sidebands tell which.
fn guess<'a>(train: &Train, context: &Context<'a>) -> (Case<'a>, Context<'a>) {
    let order = Some(train.comb.order / context.shaft.order);
    let context = Context {
        orders: Orders { outer: order, inner: order, ..Orders::default() },
        ..context.clone()
    };
    let mut case = context.cases()[0];
    if case.signature > Signature::Ambiguous && may_be_in_step(&case, &context) {
        (case.signature, case.rival) =
            (Signature::Ambiguous, "a harmonic of the shaft, whose exact speed does not show");
    }
    (case, context)
}

/// Whether a speed that is only stated could make the impacts a harmonic, and something speaks for
/// that: blades or a coupling of that count, or a line at the speed that it takes.
fn may_be_in_step(case: &Case, context: &Context) -> bool {
    let (shaft, order) = (context.shaft, case.comb.order);
    let count = (order / shaft.order).round();
    let has_blades =
        context.channel.subject.machine.shafts.iter().any(|own| own.blades == Some(count as u32));
    let has_line = |k: f64| {
        context
            .envelopes
            .direct
            .level(k * order / count, 0.0)
            .is_some_and(|line| line.evidence >= 2.0 * SEEN)
    };
    !shaft.measured
        && context.coincides(case.comb, shaft.order, shaft.error)
        && (count <= MOST_JAWS || has_blades || [1.0, 2.0].into_iter().any(has_line))
}

fn on_fault(case: &Case, context: &Context) -> Conclusion {
    let likely = if case.element == Element::Inner { "inner" } else { "outer" };
    let fit = format!(
        "out of step with the shaft, as from a bearing's defect and most likely on the {likely} race"
    );
    let fault = words::on_impacts(Verdict::BearingDamage, &fit, case, context);
    Conclusion { confidence: fault.confidence.min(SUREST_KNOCK), ..fault }
}
