//! Local defects of rolling bearings, from the lines that their impacts put in the envelope spectrum.

mod case;
mod damage;
mod described;
mod rivals;
mod search;
mod speeds;
mod stage;
mod trains;
mod unknown;
mod words;

use dsp::envelope::Envelopes;
use rayon::prelude::*;

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::{Examined, Survey};
use crate::verdict::Verdict;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    let mut each: Vec<Vec<Conclusion>> = survey.channels.par_iter().map(in_channel).collect();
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
    let has_rolling_bearings = !told.is_empty();
    if has_rolling_bearings && !told[0].verdict.is_fault() {
        // The damage accounts for any doubt, and the evidence on the elements stays with it.
        let bearing = told[0].bearing.clone();
        told = damage::examine(survey).map_or(told, |fault| vec![Conclusion { bearing, ..fault }]);
    }
    told.extend(
        (!has_rolling_bearings)
            .then(|| Conclusion::not_checked("it has only sleeve bearings, which make no impacts")),
    );
    Ok(told)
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
    let mut conclusions = described::examine(channel);
    conclusions.extend(unknown::examine(channel));
    let mut conclusions = described::one_part_for_each_source(conclusions);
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
