//! The rough course of a speed, from the lines that move together through a spectrogram.
//!
//! Over the logarithm of frequency, a change of speed shifts all of a machine's lines alike. So each
//! frame is matched with one pattern of lines, whichever orders they are.

use dsp::{Complex64, fft, stats};

use super::frames::{REVOLUTIONS, between, frames};

/// The step of the grid of log frequencies: half a percent.
const STEP: f64 = 0.005;
/// Steps by which a frame may lie either side of the pattern: a factor of three.
const SHIFTS: usize = 220;
/// Steps by which the speed may change in a revolution: 2%, which smears 6× over a whole order.
const STEEPEST: usize = 4;
/// To bound the cost, a long recording's frames lie further apart, and the speed changes no more
/// between them than in this many revolutions.
const MOST_FRAMES: usize = 64;
const LONGEST_HOP: usize = 5;
/// The floor of a frequency is this quantile of its power over time, so a line that stays there for
/// three quarters of the recording, as hum does, is part of it.
const FLOOR_QUANTILE: f64 = 0.25;
/// Noise reaches this many floors in one bin of 400.
const PEAK: f64 = 6.0;
/// The tallest peaks of a frame that are matched.
const PEAKS: usize = 16;
/// The weight of most frames' peaks, if lines move: one of 22 dB. That of noise is about 1.
const LEAST_WEIGHT: f64 = 4.0;
/// The share of the peaks' weight that must lie on the pattern. Noise puts about a tenth there.
const LEAST_MATCH: f64 = 0.25;
/// What a change of speed by one step between frames costs, as a share of a frame's mean weight.
const STIFFNESS: f64 = 0.002;
/// The course is smoothed by straight lines through this many frames either way.
const SMOOTHING: usize = 3;

/// A peak of one frame.
struct Peak {
    /// On the grid of log frequencies, which leaves room for every shift.
    place: usize,
    /// Steps by which it may be off.
    reach: usize,
    weight: f64,
}

/// The speed at each sample, at any scale, if lines move. The signals are of one length, and the
/// share `band` of their spectrum is used.
pub(super) fn course(signals: &[Vec<f64>], per_revolution: f64, band: f64) -> Option<Vec<f64>> {
    let (samples, len) =
        (signals[0].len(), fft::quick_len((REVOLUTIONS as f64 * per_revolution) as usize));
    let hop = (samples.checked_sub(len)? / (MOST_FRAMES - 1)).max(len / 4);
    let peaks: Vec<Vec<Peak>> = moving_power(signals, len, hop, (band * len as f64 / 2.0) as usize)
        .iter()
        .map(|frame| peaks(frame))
        .collect();
    let weights: Vec<f64> =
        peaks.iter().map(|frame| frame.iter().map(|peak| peak.weight).sum()).collect();
    let richest = (0..peaks.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b]))?;
    if stats::median(&weights) < LEAST_WEIGHT {
        return None;
    }
    let steepest = STEEPEST * LONGEST_HOP.min((hop * REVOLUTIONS).div_ceil(len));
    let cost = STIFFNESS * stats::mean(&weights);
    let follow = |pattern: Vec<f64>| {
        let matches: Vec<Vec<f64>> = peaks.iter().map(|frame| matches(frame, &pattern)).collect();
        let path = best_path(&matches, steepest, cost);
        let share = |((matches, &shift), &all): ((&Vec<f64>, &usize), &f64)| {
            stats::ratio(matches[shift], all)
        };
        let shares: Vec<f64> = matches.iter().zip(&path).zip(&weights).map(share).collect();
        (path, stats::median(&shares))
    };
    let (path, share) = follow(pattern([(&peaks[richest], SHIFTS)].into_iter(), len));
    if share < LEAST_MATCH {
        return None;
    }
    let (path, _) = follow(pattern(peaks.iter().zip(path), len));

    // One knot a hop from the first sample on, so the ends follow the slope of the nearest frames.
    let logs: Vec<f64> = path.iter().map(|&shift| STEP * (SHIFTS as f64 - shift as f64)).collect();
    let knot = |i: usize| fitted(&logs, i as f64 - len as f64 / 2.0 / hop as f64).exp();
    let knots: Vec<f64> = (0..=samples.div_ceil(hop)).map(knot).collect();
    Some((0..samples).map(|i| between(&knots, i as f64 / hop as f64)).collect())
}

/// Each frame's power over the floor of each frequency, as the mean of the signals'.
fn moving_power(signals: &[Vec<f64>], len: usize, hop: usize, bins: usize) -> Vec<Vec<f64>> {
    let mut ratios = Vec::new();
    for signal in signals {
        let frames = frames(signal, len, hop, bins);
        ratios.resize(frames.len(), vec![0.0; bins]);
        for bin in 0..bins {
            let power: Vec<f64> =
                frames.iter().map(|frame| Complex64::norm_sqr(&frame[bin])).collect();
            // The mean of noise with that quantile, and no less than what rounding leaves.
            let floor = stats::quantile(&power, FLOOR_QUANTILE) / -(1.0 - FLOOR_QUANTILE).ln();
            let gain = (floor.max(1e-6) * signals.len() as f64).recip();
            ratios.iter_mut().zip(power).for_each(|(frame, power)| frame[bin] += gain * power);
        }
    }
    ratios
}

fn peaks(ratios: &[f64]) -> Vec<Peak> {
    // A knock lifts a whole frame.
    let least = PEAK * stats::median(ratios).max(1.0);
    let peak = |(bin, near): (usize, &[f64])| {
        let is_peak = near[1] > least && near[1] > near[0] && near[1] >= near[2];
        is_peak.then(|| {
            let at = (bin + 1) as f64
                + (near[2].sqrt() - near[0].sqrt())
                    / (near[0].sqrt() + near[1].sqrt() + near[2].sqrt());
            let reach = (0.7 / at / STEP) as usize + 2;
            Peak {
                place: 2 * SHIFTS + (at.ln() / STEP) as usize,
                reach,
                weight: (2.0 * near[1] / least).ln(),
            }
        })
    };
    // The lowest bins hold drift.
    let mut peaks: Vec<Peak> = ratios.windows(3).enumerate().skip(2).filter_map(peak).collect();
    peaks.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    peaks.truncate(PEAKS);
    peaks
}

/// How often these frames, each with its shift, have a peak at each place.
fn pattern<'a>(
    frames: impl ExactSizeIterator<Item = (&'a Vec<Peak>, usize)>,
    len: usize,
) -> Vec<f64> {
    let mut pattern = vec![0.0; 4 * SHIFTS + ((len as f64).ln() / STEP) as usize];
    let share = 1.0 / frames.len() as f64;
    for (peaks, shift) in frames {
        for &Peak { place, reach, .. } in peaks {
            let centre = place + shift - SHIFTS;
            for (i, value) in pattern[centre - reach..=centre + reach].iter_mut().enumerate() {
                *value += share * (1.0 - (i as f64 / reach as f64 - 1.0).powi(2));
            }
        }
    }
    pattern
}

/// The weight of a frame's peaks that lies on the pattern, at each shift.
fn matches(peaks: &[Peak], pattern: &[f64]) -> Vec<f64> {
    let mut matches = vec![0.0; 2 * SHIFTS + 1];
    for peak in peaks {
        let shifted = &pattern[peak.place - SHIFTS..];
        matches.iter_mut().zip(shifted).for_each(|(sum, value)| *sum += peak.weight * value);
    }
    matches
}

/// The shift of each frame on the path with the best matches (Viterbi). A change by `n` steps costs
/// `cost` times `n²`.
fn best_path(matches: &[Vec<f64>], steepest: usize, cost: f64) -> Vec<usize> {
    let toll = |steps: usize| cost * (steps * steps) as f64;
    let mut totals: Vec<Vec<f64>> = vec![matches[0].clone()];
    for frame in &matches[1..] {
        let before = &totals[totals.len() - 1];
        let mut best = before.clone();
        for steps in 1..=steepest {
            let reach = |(best, &from): (&mut f64, &f64)| {
                let total = from - toll(steps);
                *best = if total > *best { total } else { *best };
            };
            best[steps..].iter_mut().zip(before).for_each(reach);
            best.iter_mut().zip(&before[steps..]).for_each(reach);
        }
        totals.push(best.iter().zip(frame).map(|(best, own)| best + own).collect());
    }
    let mut path: Vec<usize> = Vec::new();
    for totals in totals.iter().rev() {
        let steps = |shift: usize| path.last().map_or(0, |next| next.abs_diff(shift));
        let total = |&shift: &usize| totals[shift] - toll(steps(shift));
        let open = (0..totals.len()).filter(|&shift| steps(shift) <= steepest);
        path.extend(open.max_by(|a, b| total(a).total_cmp(&total(b))));
    }
    path.reverse();
    path
}

/// The straight line through the values nearest to a position, there.
fn fitted(values: &[f64], position: f64) -> f64 {
    let count = values.len().min(2 * SMOOTHING + 1);
    let start = (position.round() as usize).saturating_sub(SMOOTHING).min(values.len() - count);
    let (near, middle) = (&values[start..start + count], (count - 1) as f64 / 2.0);
    let offsets = (0..count).map(|i| i as f64 - middle);
    let moment: f64 = offsets.clone().zip(near).map(|(offset, value)| offset * value).sum();
    let slope = stats::ratio(moment, offsets.map(|offset| offset * offset).sum());
    stats::mean(near) + slope * (position - start as f64 - middle)
}
