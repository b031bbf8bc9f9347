//! The one speed within a range that the lines of a recording bear out.

use std::ops::RangeInclusive;

use machine::Machine;
use measurement::ByAngle;

use super::candidate::{Candidate, Expected};
use super::estimate::{Estimate, LINE};
use super::hum::Hum;
use super::spectra::Spectra;
use crate::comb::SLIP;

/// The evidence that a speed needs: that of 1× to 3×, each 24 dB above the floor.
const LEAST_EVIDENCE: f64 = 8.0;
/// It needs this many times its nearest rival's. Two shafts of one gearbox come within a fifth.
const MARGIN: f64 = 1.3;
/// Speeds within this share of each other are one.
pub(super) const SAME: f64 = 0.01;
/// The share by which a speed may lie outside its range, as a motor's slip puts it.
const OVERRUN: f64 = 0.035;
/// Speeds down to this share of the range's start are weighed too, for their harmonics lie in it.
const BELOW: f64 = 0.3;
/// The tallest lines of each spectrum that are tried as a speed.
const SEEDS: usize = 24;
/// Lines are sought up to this multiple of the speed. Further up, its wander smears them.
const HIGHEST_MULTIPLE: f64 = 100.0;

/// The first shaft's speed, which lies in `rpm`, over the `supposed` rpm by which the channels are
/// sampled.
pub(super) fn search(
    channels: &[ByAngle],
    supposed: f64,
    rpm: &RangeInclusive<f64>,
    machine: &Machine,
) -> Result<f64, String> {
    let steady = channels.iter().all(|channel| channel.steady);
    let range = rpm.start() * (1.0 - OVERRUN) / supposed..=rpm.end() * (1.0 + OVERRUN) / supposed;
    let hum = if steady { Hum::new(machine, supposed) } else { Hum::default() };
    let mut all = candidates(channels, &range, machine, &hum);
    let order = |candidate: &Candidate| candidate.speed.order;
    let shafts: Vec<f64> =
        all.iter().filter(|c| is_sure(c) && range.contains(&order(c))).map(order).collect();
    all.retain(|c| !shafts.iter().any(|&shaft| is_defect(order(c), shaft, machine)));

    let mut within = all.iter().filter(|candidate| range.contains(&order(candidate)));
    let best = within.next().filter(|best| is_sure(best)).ok_or_else(|| no_lines(rpm))?;
    let rival =
        all.iter().find(|other| is_rival(other, best, range.contains(&order(other)), machine));
    let Some(rival) = rival else { return Ok(order(best)) };
    let [best, rival] = [best, rival].map(|candidate| supposed * order(candidate));
    Err(format!(
        "the signal fits both {best:.0} and {rival:.0} rpm, so give the speed, a tachometer, a \
         narrower range or the machine's gears and blades"
    ))
}

fn no_lines(rpm: &RangeInclusive<f64>) -> String {
    format!(
        "no speed from {:.0} to {:.0} rpm has clear lines that differ from mains hum, so give the \
         speed or a tachometer, or record for longer",
        rpm.start(),
        rpm.end()
    )
}

/// The speeds whose 1× or 2× is a line, the best first.
fn candidates(
    channels: &[ByAngle],
    range: &RangeInclusive<f64>,
    machine: &Machine,
    hum: &Hum,
) -> Vec<Candidate> {
    let mut expected = Expected::of(machine);
    expected.retain(|line| line.multiple <= HIGHEST_MULTIPLE);
    let highest = expected.iter().map(|line| line.multiple).fold(1.0, f64::max);
    let spectra = Spectra::new(channels, *range.start(), (highest + 1.0) * range.end());
    let mut all = Vec::new();
    for spectrum in spectra.direct.iter().chain(&spectra.envelopes) {
        for multiple in [1.0, 2.0] {
            let orders = multiple * BELOW * range.start()..=multiple * range.end();
            for line in spectrum.lines(orders, LINE).into_iter().take(SEEDS) {
                let seed = Estimate { order: line / multiple, error: 0.0 }.line(spectrum, multiple);
                all.extend(seed.map(|(seed, _)| Candidate::new(seed, &spectra, &expected, hum)));
            }
        }
    }
    all.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
    all
}

/// A lone line could be anything, and a series without its 1× another speed's.
fn is_sure(candidate: &Candidate) -> bool {
    candidate.evidence >= LEAST_EVIDENCE && candidate.lines.len() >= 2 && candidate.has_first
}

/// Whether `other` is the speed of one of the machine's shafts, with the first at `speed`.
fn is_shaft(other: f64, speed: f64, machine: &Machine) -> bool {
    machine.shafts.iter().any(|shaft| (other / (speed * shaft.order) - 1.0).abs() < SAME)
}

/// Whether the series at `order` is that of a defect in a bearing of a first shaft at `speed`.
fn is_defect(order: f64, speed: f64, machine: &Machine) -> bool {
    let bearings = machine.shafts[0].rolling_bearings();
    let defects = bearings.flat_map(|(_, orders)| orders.known()).map(|(_, defect)| defect);
    let mut lines =
        defects.filter(|&defect| defect > 1.0).flat_map(|defect| [defect, 2.0 * defect]);
    !is_shaft(speed, order, machine)
        && lines.any(|line| (order / (speed * line) - 1.0).abs() < SLIP)
}

/// Whether `other` leaves the best speed in doubt.
fn is_rival(other: &Candidate, best: &Candidate, is_in_range: bool, machine: &Machine) -> bool {
    let ratio = best.speed.order / other.speed.order;
    let is_harmonic = ratio > 1.5 && (ratio / ratio.round() - 1.0).abs() < SAME / 2.0;
    // What looks like hum may be a shaft at nearly the speed of the mains.
    let evidence = other.evidence + other.hum / 2.0;
    // However weak they are, the best speed cannot explain the lines between its own.
    let mut between = other.lines.iter().filter(|&&line| line % ratio.round() != 0.0);
    let has_own_lines = other.lines.contains(&1.0) || between.nth(1).is_some();
    match (is_shaft(other.speed.order, best.speed.order, machine), is_in_range) {
        (true, _) => {
            is_in_range && (ratio - 1.0).abs() >= SAME && MARGIN * evidence > best.evidence
        }
        (false, true) => MARGIN * evidence > best.evidence || is_harmonic && has_own_lines,
        (false, false) => is_harmonic && evidence > best.evidence,
    }
}
