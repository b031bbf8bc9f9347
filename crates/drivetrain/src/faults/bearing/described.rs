//! Bearings whose defect frequencies are known.

use std::sync::Arc;

use dsp::envelope::Band;
use machine::Element;

use super::case::{Case, Context, WANDER};
use super::rivals::CARRIED_BALL;
use super::trains::Train;
use super::words;
use crate::comb::{Comb, HARMONICS, SLIP};
use crate::conclusion::{Conclusion, Impacts, SUREST_KNOCK};
use crate::evidence::Signature;
use crate::survey::Examined;

/// Two parts that claim impacts this close, as a share, claim the same ones.
const SAME_IMPACTS: f64 = 2.0 * WANDER;
/// Other impacts that are this many times deeper than a defect's are not its own.
const DOMINANT: f64 = 1.2;

/// At least one conclusion for each type of bearing on each shaft.
pub(super) fn examine(channel: &Examined) -> Vec<Conclusion> {
    let subject = &channel.subject;
    let (machine, position) = (subject.machine, &subject.channel.position);
    let mut conclusions = Vec::new();
    for (at, (shaft, view)) in machine.shafts.iter().zip(&subject.shafts).enumerate() {
        let bearings: Vec<_> = shaft.rolling_bearings().collect();
        for (index, &(_, orders)) in bearings.iter().enumerate() {
            if bearings[..index].iter().any(|&(_, earlier)| earlier == orders) {
                continue;
            }
            // Nothing but the sensor's place tells bearings of one type apart.
            let alike = bearings.iter().filter(|&&(_, other)| other == orders);
            let names: Vec<&str> =
                alike.filter_map(|(bearing, _)| bearing.name.as_deref()).collect();
            let nearest = position.bearing.as_deref().filter(|_| position.shaft == shaft.name);
            let part = match nearest.filter(|nearest| names.contains(nearest)) {
                Some(nearest) => Some(nearest.to_owned()),
                None => Some(names.join(" or ")).filter(|names| !names.is_empty()),
            };
            let found = match (view.bearing_shortfall(orders.highest()), &view.envelopes) {
                (None, Some(envelopes)) => judge(Context::new(channel, at, envelopes, orders)),
                (why, _) => vec![Conclusion::hidden(why.unwrap_or_default())],
            };
            let place = |one| Conclusion { shaft: shaft.name.clone(), part: part.clone(), ..one };
            conclusions.extend(found.into_iter().map(place));
        }
    }
    conclusions
}

fn judge(context: Context) -> Vec<Conclusion> {
    let trains = context.trains(context.settings.min_depth);
    let context = &context.among(&trains);
    let cases = context.cases();
    let (conclusions, band) = conclude(&cases, &trains, context);
    let mut evidence = context.evidence(band, &cases);
    if conclusions[0].better_speed.is_some() {
        let elements = evidence.elements.iter_mut();
        elements.for_each(|one| one.signature = one.signature.min(Signature::Ambiguous));
    }
    let evidence = Arc::new(evidence);
    conclusions
        .into_iter()
        .map(|one| Conclusion { bearing: Some(evidence.clone()), ..one })
        .collect()
}

/// The conclusions, and the band that shows them.
fn conclude<'a>(
    cases: &[Case<'a>],
    trains: &[Train<'a>],
    context: &Context,
) -> (Vec<Conclusion>, &'a Band) {
    let first = &cases[0];
    let is_named = first.signature == Signature::Fault;
    let named = is_named.then_some((first.comb, first.band, Some(first.element)));
    let others = || trains.iter().filter(|train| !is_named || train.depth > DOMINANT * first.depth);
    let foreign = others().filter(|train| !context.is_on_known_shafts(train));
    let impacts = foreign.map(|train| (train.comb, train.band, None)).chain(named);
    let readings = impacts.filter_map(|(comb, band, element)| {
        Some((context.better_reading(comb, band, element)?, band))
    });
    let best = readings.reduce(|a, b| if b.0.support() > a.0.support() { b } else { a });
    if let Some((reading, band)) = best {
        return (vec![words::on_better_reading(reading, context)], band);
    }
    if !is_named && let Some((order, depth, band)) = carried(cases, trains, context) {
        return (vec![words::on_carried(order, depth, band, context)], band);
    }
    let unexplained = others()
        .find(|train| !context.is_synchronous(train) && !context.is_usual(train.comb, train.depth));
    if let Some(train) = unexplained.filter(|_| first.signature < Signature::Ambiguous) {
        return (vec![words::on_unexplained(train, context)], train.band);
    }
    let mut conclusions = words::on_cases(cases, context);
    if let Some(knocks) = context.knocks {
        conclusions[0].reason += &format!(", and {}", words::on_knocks(knocks, context));
        conclusions.iter_mut().for_each(|one| one.confidence = one.confidence.min(SUREST_KNOCK));
    }
    (conclusions, first.band)
}

/// Deep bursts of impacts that come and go with the cage: their order, depth and band. A damaged
/// ball makes them as it passes the load zone, and again where it passes the sensor.
fn carried<'a>(
    cases: &[Case<'a>],
    trains: &[Train<'a>],
    context: &Context,
) -> Option<(f64, f64, &'a Band)> {
    let cage = context.orders.cage? * context.shaft.order;
    let swelling =
        cases.iter().filter(|case| case.element == Element::Cage && case.rival == CARRIED_BALL);
    let twice = trains.iter().filter(|train| (train.comb.order / (2.0 * cage) - 1.0).abs() <= SLIP);
    let twice = twice.filter(|train| context.shaft.measured && !context.is_on_known_shafts(train));
    let mut each = swelling
        .map(|case| (case.comb, case.depth, case.band))
        .chain(twice.map(|t| (t.comb, t.depth, t.band)));
    let is_damage = |&(comb, depth, band): &(Comb, f64, &Band)| {
        depth >= context.settings.min_depth && band.is_impulsive() && !context.is_usual(comb, depth)
    };
    each.find(is_damage)
        .filter(|_| context.knocks.is_none())
        .map(|(comb, depth, band)| (comb.order, depth, band))
}

/// A defect's impacts reach every bearing's analysis. They go to the part that fits them best, and
/// leave no doubt about the others.
pub(super) fn one_part_for_each_source(conclusions: Vec<Conclusion>) -> Vec<Conclusion> {
    let is_outbid = |one: &Conclusion, other: &Conclusion| {
        let (Some(own), Some(rival)) = (&one.bearing, &other.bearing) else { return false };
        !Arc::ptr_eq(own, rival)
            && other.impacts.is_some_and(|rival| one.impacts.is_none_or(|own| explains(rival, own)))
    };
    let is_kept = |one: &&Conclusion| !conclusions.iter().any(|other| is_outbid(one, other));
    conclusions.iter().filter(is_kept).cloned().collect()
}

/// Whether `other` is the same impacts with a worse fit, or a weaker harmonic or sideband of them.
fn explains(impacts: Impacts, other: Impacts) -> bool {
    let is_at = |hz: f64| (other.hz / hz - 1.0).abs() < SAME_IMPACTS;
    let harmonics = (1..=HARMONICS).map(|harmonic| f64::from(harmonic) * impacts.hz);
    let mut lines =
        harmonics.flat_map(|hz| (-2..=2).map(move |n| hz + f64::from(n) * impacts.sidebands));
    match is_at(impacts.hz) {
        true => impacts.miss < other.miss,
        false => impacts.score > other.score && lines.any(is_at),
    }
}
