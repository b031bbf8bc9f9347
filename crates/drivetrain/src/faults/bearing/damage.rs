//! Damage that leaves no steady comb, and so shows only against a reference: a ball whose defect
//! drifts in and out of the track, or worn races that only hiss.

use dsp::stats;

use super::stage::hiss_rise;
use crate::conclusion::Conclusion;
use crate::faults::tonal;
use crate::survey::{Examined, Survey};
use crate::urgency::Urgency;
use crate::verdict::Verdict;

/// Load, speed and a sensor's mounting each move the noise by up to twice, and seldom all one way.
const HISSING: f64 = 5.0;
/// Impacts are new from this many times the reference's impulsiveness.
const MORE_IMPULSIVE: f64 = 3.0;
/// Impacts that most revolutions have give at least this impulsiveness; noise gives 1 to 3.
const RECURRING: f64 = 3.5;
/// A rattle or a tooth keeps to a shaft's angle, and puts more than this share of the modulation on
/// its harmonics.
const IN_STEP: f64 = 0.08;

pub(super) fn examine(survey: &Survey) -> Option<Conclusion> {
    let (channel, fault) = hiss(survey).or_else(|| irregular_impacts(survey))?;
    let (machine, position) = (survey.machine, &channel.subject.channel.position);
    let shaft = position
        .shaft
        .clone()
        .or(machine.shafts[0].name.clone().filter(|_| machine.shafts.len() == 1));
    Some(Conclusion { shaft, part: position.bearing.clone(), ..fault }.in_channel(channel.name()))
}

fn hiss<'a>(survey: &'a Survey) -> Option<(&'a Examined<'a>, Conclusion)> {
    let channels = tonal::comparable(survey);
    let rise = hiss_rise(&channels).filter(|&rise| rise >= HISSING)?;
    let own = |one: &Examined| hiss_rise(&[one]).unwrap_or(0.0);
    let loudest = channels.into_iter().max_by(|a, b| own(a).total_cmp(&own(b)))?;
    let reason = format!(
        "the noise above 1 kHz is {rise:.1} times the reference's, as from a worn or dry bearing; in a \
         pump, rule out cavitation too"
    );
    let urgency = if rise >= 2.0 * HISSING { Urgency::Plan } else { Urgency::Watch };
    Some((
        loudest,
        Conclusion { urgency, ..Conclusion::fault(Verdict::BearingDamage, rise / HISSING, reason) },
    ))
}

/// A bearing's impacts reach every axis, and a tap on a cable only one.
fn irregular_impacts<'a>(survey: &'a Survey) -> Option<(&'a Examined<'a>, Conclusion)> {
    let growth = |one: &'a Examined<'a>| {
        let now = &one.now.impacts;
        let growth = stats::ratio(now.impulsiveness, one.usual(|good| good.impacts.impulsiveness)?);
        (growth >= MORE_IMPULSIVE && now.recurring >= RECURRING && now.in_step < IN_STEP)
            .then_some((one, growth))
    };
    let grown: Vec<_> = survey.channels.iter().filter_map(growth).collect();
    let is_most = 2 * grown.len() > survey.channels.len();
    let &(channel, growth) = grown.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| is_most)?;
    let reason = format!(
        "the signal is {growth:.0} times as impulsive as the reference, with impacts in most \
         revolutions that keep to no rate and no angle, as from a damaged ball or roller"
    );
    Some((channel, Conclusion::fault(Verdict::BearingDamage, growth / MORE_IMPULSIVE, reason)))
}
