//! How far a bearing's defect has come.
//!
//! It first shows as faint impacts at high frequency. They grow until they rule their band, and at
//! last the defect shakes the machine at its own frequency.

use dsp::stats;

use super::case::{Case, Context};
use crate::survey::Examined;
use crate::urgency::{RISEN, Urgency};

/// From this many times the depth at which they are named, impacts rule their band. Four harmonics
/// of impacts with no noise between them reach a depth of nearly 4.
const STRONG: f64 = 1.3;
/// A defect shakes the machine if its own lines have this share of the velocity's power: a third of
/// its amplitude.
const SHAKING: f64 = 0.1;
/// Faint impacts count as new from this many times the reference's depth, if the noise has doubled
/// in power too.
const NEW: f64 = 3.0;

/// How urgent a case is, and the end of a clause that says why.
pub(super) fn of(case: &Case, context: &Context) -> (Urgency, String) {
    let levels = &context.channel.now.levels;
    let tones = [1.0, 2.0, 3.0].map(|k| levels.tone(k * case.comb.order * context.hz, 0.0).power);
    let shakes = stats::ratio(tones.iter().sum(), levels.overall(f64::MAX)) >= SHAKING;
    let rise = hiss_rise(&[context.channel]).filter(|&rise| rise >= RISEN);
    let is_strong = shakes || case.depth >= STRONG * context.settings.min_depth;
    let by_rise = rise.map_or(Urgency::None, Urgency::of_rise);
    let urgency = match (is_strong, shakes) {
        (_, true) => by_rise.max(Urgency::Plan),
        (true, _) => Urgency::Plan,
        _ => by_rise.clamp(Urgency::Watch, Urgency::Plan),
    };
    let louder = rise.map(|rise| format!(", {rise:.1} times as loud as the reference above 1 kHz"));
    let late = if shakes { ", and its lines have reached the velocity spectrum" } else { "" };
    (urgency, louder.unwrap_or_default() + late)
}

/// Whether faint impacts have come since the reference.
pub(super) fn has_grown(case: &Case, context: &Context) -> bool {
    context.usual_depth(case.comb).is_some_and(|usual| case.depth >= NEW * usual)
        && hiss_rise(&[context.channel]).is_some_and(|rise| rise >= RISEN.sqrt())
}

/// The noise at high frequency over the loudest reference's, in these channels together.
pub(super) fn hiss_rise(channels: &[&Examined]) -> Option<f64> {
    let powers = channels.iter().filter_map(|channel| {
        let each =
            channel.good.iter().filter_map(|good| channel.now.levels.hiss_beside(&good.levels));
        each.min_by(|a, b| (a[0] * b[1]).total_cmp(&(b[0] * a[1])))
    });
    let [now, usual] = powers.reduce(|a, b| [a[0] + b[0], a[1] + b[1]])?;
    Some(stats::ratio(now, usual).sqrt())
}
