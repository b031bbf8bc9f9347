//! Vibration that is too high, or has risen, whatever makes it.

use super::sources::Source;
use super::tonal::{self, Excess, Tones};
use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::profile::ChannelProfile;
use crate::severity::Severity;
use crate::survey::{Examined, Survey};
use crate::urgency::Urgency;
use crate::verdict::Verdict;

pub(crate) const NAME: &str = "vibration";
/// Faults with this share of the power explain the vibration, and so does one line.
const MOST: f64 = 0.5;
/// A line this near to a whole order is that harmonic.
const WHOLE: f64 = 0.02;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    if let Some(why) = tonal::shortfall(survey) {
        return Ok(vec![why]);
    }
    let overall = |channel: &Examined, profile: &ChannelProfile| {
        let tops = channel.good.iter().map(|good| good.levels.top());
        profile.levels.overall(tops.fold(channel.now.levels.top(), f64::min))
    };
    let Some(excess) = Excess::of(&tonal::comparable(survey), overall) else {
        return Ok(vec![Conclusion::calm()]);
    };
    let mut fault = excess.fault(Verdict::Vibration, "the overall velocity");
    let levels = &excess.channel.now.levels;
    let tallest = levels.tallest();
    let order = tallest.hz / excess.channel.now.shafts_hz[0];
    let meshes = Tones::of(survey, |source| source == Source::Mesh);
    let is_mesh = meshes.lines.iter().any(|line| (line.hz / tallest.hz - 1.0).abs() < WHOLE / 2.0);
    fault.reason += &match order {
        _ if tallest.power < MOST * MOST * levels.overall(f64::MAX) => {
            ", spread over many frequencies, as from turbulence, cavitation or another machine"
                .into()
        }
        _ => format!(
            ", with a line at {:.1} Hz ({order:.2}×) {}",
            tallest.hz,
            match order {
                _ if is_mesh => "where the gears mesh, as under a heavy load or out of line",
                2.5.. if (order - order.round()).abs() < WHOLE * order.sqrt() => {
                    "that is blade pass if the rotor has that many blades"
                }
                0.38..0.49 => "as from oil whirl in a sleeve bearing",
                _ => "that no part of the description makes",
            }
        ),
    };
    Ok(vec![Conclusion { lines_hz: vec![tallest.hz], ..fault }])
}

/// Gives the urgency of the overall velocity to the fault that explains it, or else makes it a
/// fault of its own. `faults` holds no other conclusions.
pub(crate) fn settle(faults: &mut Vec<Conclusion>, severity: &Severity) {
    let has_bad_bearing = faults.iter().any(|fault| fault.verdict.is_of_a_bearing());
    for fault in faults.iter_mut().filter(|fault| has_bad_bearing && fault.verdict.is_of_a_rotor())
    {
        fault.verdict = Verdict::Rotor;
        fault.reason += "; the damaged bearing's play could do that too, so see to it first";
    }
    let found = faults.iter().position(|fault| fault.verdict == Verdict::Vibration);
    let by_zone = severity.zone.map_or(Urgency::None, Urgency::of_zone);
    let Some(mut high) = found.map(|at| faults.remove(at)).or_else(|| by_zone_alone(severity))
    else {
        return;
    };
    high.urgency = high.urgency.max(by_zone);
    let is_explained = faults.iter().map(|fault| fault.share).sum::<f64>() >= MOST;
    // A part that is far gone shakes the machine at every frequency.
    let is_cause = |fault: &&mut Conclusion| match is_explained {
        true => fault.share > 0.0,
        false => fault.verdict.is_of_a_part() && fault.urgency >= Urgency::Plan,
    };
    match faults.iter_mut().filter(is_cause).max_by(|a, b| a.share.total_cmp(&b.share)) {
        Some(cause) => cause.urgency = cause.urgency.max(high.urgency),
        None => faults.push(high),
    }
}

/// What the zone says where the spectrum could not be examined.
fn by_zone_alone(severity: &Severity) -> Option<Conclusion> {
    let (velocity, zone) = severity.velocity_mm_s.zip(severity.zone)?;
    let reason = format!("the overall velocity is {velocity:.1} mm/s (zone {zone})");
    let fault = Conclusion::fault(Verdict::Vibration, f64::MAX, reason);
    (Urgency::of_zone(zone) > Urgency::None)
        .then(|| Conclusion { channel: severity.velocity_channel.clone(), ..fault })
}
