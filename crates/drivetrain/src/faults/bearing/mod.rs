//! Local defects of rolling bearings, from the lines that their impacts put in the envelope spectrum.

mod case;
mod rivals;
mod search;
mod speeds;
mod trains;
mod words;

use std::rc::Rc;

use dsp::envelope::{Band, Envelopes};
use machine::Orders;

use crate::comb::HARMONICS;
use crate::conclusion::{Conclusion, Impacts, SUREST_KNOCK};
use crate::error::Error;
use crate::evidence::{BearingEvidence, EnvelopeSpectrum, Signature};
use crate::subject::Subject;
use crate::survey::{Examined, Survey};
use crate::verdict::Verdict;
use case::{Case, Context, WANDER};
use trains::Train;

/// Two parts that claim impacts this close, as a share, claim the same ones.
const SAME_IMPACTS: f64 = 2.0 * WANDER;
/// Other impacts that are this many times deeper than a defect's are not its own.
const DOMINANT: f64 = 1.2;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    let mut each: Vec<Vec<Conclusion>> = survey.channels.iter().map(in_channel).collect();
    each.retain(|conclusions| !conclusions.is_empty());
    each.sort_by(|a, b| standing(a).partial_cmp(&standing(b)).expect("confidences are finite"));
    let mut each = each.into_iter();
    let mut told = each.next().unwrap_or_default();
    for found in each.flatten() {
        let is_told = |one: &Conclusion| (one.verdict, &one.shaft) == (found.verdict, &found.shaft);
        let is_further = found.verdict.is_fault() && told[0].verdict.is_fault();
        if is_further && !told[0].explains(&found) && !told.iter().any(is_told) {
            told.push(found);
        }
    }
    Ok(Conclusion::or_undescribed(told, "bearings"))
}

/// Lowest for the channel that gives the verdict: one whose impacts call for another speed, or else
/// the surest fault, or the least sure health.
fn standing(conclusions: &[Conclusion]) -> (bool, (bool, bool), f64) {
    let first = &conclusions[0];
    let least = conclusions.iter().map(|one| one.confidence).fold(1.0, f64::min);
    let trusts_speed = first.better_speed.is_none() || first.impacts.is_none();
    (trusts_speed, first.rank(), if first.verdict.is_fault() { -first.confidence } else { least })
}

/// What one channel shows, the gravest first.
fn in_channel(channel: &Examined) -> Vec<Conclusion> {
    let subject = &channel.subject;
    let mut conclusions = described(subject);
    conclusions.sort_by_key(|one| (one.rank(), one.better_speed.is_none()));
    // Heavy impacts make a series of lines of their own.
    let quiet = conclusions.first_mut().filter(|lead| lead.verdict == Verdict::NoFaultFound);
    if let Some((lead, better)) = quiet.and_then(|lead| Some((lead, subject.better_speed()?))) {
        let first = &subject.shafts[0];
        let [given, rpm] = [1.0, better].map(|speed| 60.0 * first.by_angle.hz * speed);
        lead.reason += &format!(
            ", but the signal fits {rpm:.0} rpm better than the {given:.0} rpm given, so check the speed"
        );
        (lead.better_speed, lead.confidence) = (Some(better), lead.confidence.min(0.5));
        // Impacts were sought at the wrong orders, so they may yet be a defect's.
        if first.envelopes.as_ref().is_some_and(Envelopes::is_impulsive) {
            (lead.verdict, lead.confidence) = (Verdict::Unknown, 0.0);
        }
    }
    conclusions.into_iter().map(|one| one.in_channel(channel.name())).collect()
}

fn described(subject: &Subject) -> Vec<Conclusion> {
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
            let found = match (view.bearing_shortfall(&orders), &view.envelopes) {
                (None, Some(envelopes)) => judge(context(subject, at, envelopes, orders)),
                (why, _) => vec![Conclusion::hidden(why.unwrap_or_default())],
            };
            let place = |one| Conclusion { shaft: shaft.name.clone(), part: part.clone(), ..one };
            conclusions.extend(found.into_iter().map(place));
        }
    }
    one_part_for_each_source(conclusions)
}

fn context<'a>(
    subject: &'a Subject,
    at: usize,
    envelopes: &'a Envelopes,
    orders: Orders,
) -> Context<'a> {
    let (view, shafts) = (&subject.shafts[at], &subject.machine.shafts);
    let others = shafts.iter().map(|other| other.order / shafts[at].order);
    Context {
        envelopes,
        orders,
        other_shafts: others.filter(|&order| order != 1.0).collect(),
        mains: subject.mains(),
        shaft: view.correction,
        hz: view.by_angle.hz,
        steady: view.by_angle.steady,
        knocks: None,
        settings: subject.settings,
    }
}

fn judge(context: Context) -> Vec<Conclusion> {
    let trains = context.deep_trains();
    let knocks = trains.iter().find(|train| train.is_slow(&context) && train.is_brief());
    let context = &Context { knocks: knocks.map(|train| train.comb.order), ..context };
    let (cases, shaft) = (context.cases(), context.shaft.order);
    let (conclusions, band) = conclude(&cases, &trains, context);
    let amplitudes = |power: &[f64]| power.iter().map(|value| value.sqrt()).collect();
    let mut elements: Vec<_> = cases.iter().map(|case| case.evidence(shaft, context.hz)).collect();
    elements.sort_by_key(|evidence| evidence.element);
    if conclusions[0].better_speed.is_some() {
        elements.iter_mut().for_each(|one| one.signature = one.signature.min(Signature::Ambiguous));
    }
    let evidence = Rc::new(BearingEvidence {
        rpm: 60.0 * context.hz * shaft,
        spectrum: EnvelopeSpectrum {
            band: band.filter.edges.map(|order| order * context.hz),
            step: band.spectrum.step / shaft,
            depth: amplitudes(&band.spectrum.power),
            floor: amplitudes(&band.spectrum.floor),
        },
        elements,
    });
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
    let unexplained = others().find(|train| !context.is_synchronous(train));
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

/// A defect's impacts reach every bearing's analysis. They go to the part that fits them best, and
/// leave no doubt about the others.
fn one_part_for_each_source(conclusions: Vec<Conclusion>) -> Vec<Conclusion> {
    let is_outbid = |one: &Conclusion, other: &Conclusion| {
        let (Some(own), Some(rival)) = (&one.bearing, &other.bearing) else { return false };
        !Rc::ptr_eq(own, rival)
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
