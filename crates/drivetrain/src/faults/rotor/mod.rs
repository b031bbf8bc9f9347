//! Unbalance, misalignment and looseness, from a shaft's harmonics, their directions and their phases.

mod orbit;

use measurement::Direction;

use super::sources::Source;
use super::tonal::{self, Tones};
use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::{Examined, Survey};
use crate::verdict::Verdict;

/// A harmonic counts from this share of the tallest one's amplitude.
const RAISED: f64 = 0.2;
/// Looseness clips the motion, which raises at least this many lines besides 1× and 2×.
const MANY: usize = 4;
/// A coupling that is out of line bends twice a revolution, and brings 2× to this share of 1×.
const STRONG_2X: f64 = 0.75;
/// Unbalance alone leaves 2× below this share of 1×.
const WEAK_2X: f64 = 0.5;
/// An orbit is open from this ratio of its axes: for equal amplitudes, 23° out of phase. A force
/// that turns with the shaft opens it, and one that pulls along a line does not.
const OPEN: f64 = 0.2;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    if let Some(why) = tonal::shortfall(survey) {
        return Ok(vec![why]);
    }
    let each = survey.machine.shafts.iter().enumerate().filter_map(|(at, shaft)| {
        let tones = Tones::of(survey, |source| source == Source::Shaft(at));
        // Its 1× may be that of a shaft which turns alike, or lie above the band.
        tones.lines.iter().find(|line| line.harmonic == 1.0)?;
        let shortfall = tones.channels[0].subject.shafts[at].rotor_shortfall();
        let conclusion = shortfall.map_or_else(|| judge(&tones, at), Conclusion::not_checked);
        Some(Conclusion { shaft: shaft.name.clone(), ..conclusion })
    });
    let each: Vec<Conclusion> = each.collect();
    let too_fast =
        || vec![Conclusion::not_checked("the shaft turns faster than the velocity's band")];
    Ok(if each.is_empty() { too_fast() } else { each })
}

fn judge(tones: &Tones, at: usize) -> Conclusion {
    let once = tones.only(|line| line.harmonic == 1.0);
    let Some((excess, what)) = (tones.excess().map(|excess| (excess, "and its harmonics")))
        .into_iter()
        .chain(once.excess().map(|excess| (excess, "alone")))
        .reduce(|all, once| if once.0.urgency > all.0.urgency { once } else { all })
    else {
        return Conclusion::calm();
    };
    let Some((verdict, why)) = name(tones, at) else { return Conclusion::calm() };
    let rpm = 60.0 * excess.channel.now.shafts_hz[at];
    let mut fault =
        tones.fault(verdict, &excess, &format!("the vibration at 1× ({rpm:.0} rpm) {what}"));
    fault.reason += &format!(", {why}");
    fault
}

/// The fault that the lines' pattern shows, and why. One tall harmonic alone is no rotor's.
fn name(tones: &Tones, at: usize) -> Option<(Verdict, String)> {
    let amplitude = |harmonic: f64| tones.only(|line| line.harmonic == harmonic).added().sqrt();
    let each: Vec<(f64, f64)> =
        tones.lines.iter().map(|l| (l.harmonic, amplitude(l.harmonic))).collect();
    let (once, twice) = (amplitude(1.0), amplitude(2.0));
    let others = || each.iter().filter(|(harmonic, _)| ![1.0, 2.0].contains(harmonic)).map(|o| o.1);
    let (rest, tallest) =
        (others().fold(0.0, f64::hypot), others().fold(once.max(twice), f64::max));
    let raised = others().filter(|&other| other > RAISED * tallest).count();

    let is_measured = tones.channels[0].subject.shafts[at].correction.measured;
    let is_2x_shared = tones.lines.iter().any(|line| {
        line.harmonic == 2.0
            && matches!(line.rival, Some(Source::Mains | Source::Drive | Source::Belt(_)))
    });
    let axial = axial_share(tones);
    let is_axial = axial.is_some_and(|share| share >= 1.0);
    let unsettled = |signs: &str, candidates: &str, test: &str| {
        Some((Verdict::Rotor, format!("{signs}: {candidates} would all do that, so {test}")))
    };
    if raised >= MANY && rest >= STRONG_2X * once && is_measured {
        Some((
            Verdict::Looseness,
            format!("with {raised} more lines beyond 2×, as when a part knocks in its play"),
        ))
    } else if rest > once.hypot(twice) {
        None
    } else if twice >= STRONG_2X * once && (is_2x_shared || !is_measured) {
        unsettled(
            "mostly at 2×",
            "misalignment, a motor's magnetic pull or a shaft at twice the speed given",
            "check the speed, and see whether it vanishes the moment the power is cut",
        )
    } else if twice >= STRONG_2X * once {
        Some((
            Verdict::Misalignment,
            format!(
                "with 2× at {:.1} times 1×, as from a coupling out of line",
                twice / once.max(RAISED * RAISED * twice)
            ),
        ))
    } else if is_axial && twice >= RAISED * once {
        Some((
            Verdict::Misalignment,
            "with 2×, and greater along the shaft than across it, as from shafts at an angle"
                .into(),
        ))
    } else if is_axial {
        unsettled(
            "and greater along the shaft than across it",
            "shafts at an angle, a bent shaft or an unbalanced overhung rotor",
            "compare the axial phase on both sides of the coupling: opposite means misalignment",
        )
    } else {
        let candidates = "unbalance, misalignment, a soft foot or a resonance";
        let test = "run the motor uncoupled, or slower: unbalance falls with the square of the speed, \
                    and misalignment hardly at all";
        match orbit::openness(tones, at) {
            _ if twice >= WEAK_2X * once => unsettled("with a marked 2×", candidates, test),
            Some(open @ OPEN..) => Some((
                Verdict::Unbalance,
                format!(
                    "nearly all at 1× and round an open orbit (axes {open:.2} to 1), as from a force that turns with the shaft"
                ),
            )),
            Some(_) => {
                unsettled("nearly all at 1× and to and fro along one line", candidates, test)
            }
            None => unsettled(
                "nearly all at 1×",
                candidates,
                "record horizontal and vertical together: unbalance puts them about 90° apart",
            ),
        }
    }
}

/// The amplitude of 1× and 2× along the shaft over that across it, if both were measured.
fn axial_share(tones: &Tones) -> Option<f64> {
    let low = tones.only(|line| [1.0, 2.0].contains(&line.harmonic));
    let greatest = |is_axial: bool| {
        let points_so = |one: &&&Examined| {
            one.subject
                .channel
                .position
                .direction
                .is_some_and(|d| (d == Direction::Axial) == is_axial)
        };
        low.channels.iter().filter(points_so).map(|one| low.power(one, &one.now)).reduce(f64::max)
    };
    Some((greatest(true)? / greatest(false)?.max(f64::MIN_POSITIVE)).sqrt())
}
