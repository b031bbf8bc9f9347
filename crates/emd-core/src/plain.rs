//! EMD written as it is described, with no thought for speed. The tests hold the rest to it.
//!
//! It shares no formula with the fast version: each envelope is fitted on its own, in terms of
//! its second derivatives, by plain elimination.

use crate::sift::ROUNDING;
use crate::{Settings, Stop};

/// A position and a value.
type Point = (f64, f64);

/// The maxima for a `sign` of 1, the minima for −1.
fn extrema(signal: &[f64], sign: f64) -> Vec<Point> {
    let (mut found, mut first) = (Vec::new(), 0);
    for plateau in signal.chunk_by(|a, b| a == b) {
        let (last, value) = (first + plateau.len() - 1, plateau[0]);
        let passes = |neighbour: usize| sign * value > sign * signal[neighbour];
        if first > 0 && last + 1 < signal.len() && passes(first - 1) && passes(last + 1) {
            found.push(((first + last) as f64 / 2.0, value));
        }
        first = last + 1;
    }
    found
}

fn envelope(signal: &[f64], sign: f64) -> Vec<f64> {
    let mut knots = extrema(signal, sign);
    let (mut left, mut right) =
        ((0.0, signal[0]), ((signal.len() - 1) as f64, signal[signal.len() - 1]));
    if let ([a, b, ..], [.., d, c]) = (&knots[..], &knots[..]) {
        for (end, near, far) in [(&mut left, a, b), (&mut right, c, d)] {
            let line = near.1 + (far.1 - near.1) / (far.0 - near.0) * (end.0 - near.0);
            end.1 = sign * (sign * line).max(sign * end.1);
        }
    }
    knots.insert(0, left);
    knots.push(right);

    let (bends, mut k) = (second_derivatives(&knots), 0);
    let at = |sample: usize| {
        while knots[k + 1].0 < sample as f64 {
            k += 1;
        }
        let ((x0, y0), (x1, y1)) = (knots[k], knots[k + 1]);
        let (width, past, to_go) = (x1 - x0, sample as f64 - x0, x1 - sample as f64);
        let sag = (bends[k] * (width + to_go) + bends[k + 1] * (width + past)) * past * to_go / 6.0;
        y0 + ((y1 - y0) * past - sag) / width
    };
    (0..signal.len()).map(at).collect()
}

/// Those of the not-a-knot spline.
fn second_derivatives(knots: &[Point]) -> Vec<f64> {
    let h: Vec<f64> = knots.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    let slope = |k: usize| (knots[k + 1].1 - knots[k].1) / h[k];
    let inner = match knots.len() {
        2 => return vec![0.0; 2],
        3 => return vec![2.0 * (slope(1) - slope(0)) / (h[0] + h[1]); 3],
        count => count - 2,
    };
    // Below, on and above the diagonal, and the right-hand side.
    let row = |k: usize| [h[k], 2.0 * (h[k] + h[k + 1]), h[k + 1], 6.0 * (slope(k + 1) - slope(k))];
    let mut rows: Vec<[f64; 4]> = (0..inner).map(row).collect();
    // The second derivative is one line over the outer two intervals.
    let (left, right) = (h[0] / h[1], h[inner] / h[inner - 1]);
    rows[0][1] += h[0] * (1.0 + left);
    rows[0][2] -= h[0] * left;
    rows[inner - 1][1] += h[inner] * (1.0 + right);
    rows[inner - 1][0] -= h[inner] * right;

    for k in 1..inner {
        let factor = rows[k][0] / rows[k - 1][1];
        rows[k][1] -= factor * rows[k - 1][2];
        rows[k][3] -= factor * rows[k - 1][3];
    }
    let mut bends = vec![0.0; inner + 2];
    for k in (0..inner).rev() {
        bends[k + 1] = (rows[k][3] - rows[k][2] * bends[k + 2]) / rows[k][1];
    }
    bends[0] = bends[1] + left * (bends[1] - bends[2]);
    bends[inner + 1] = bends[inner] + right * (bends[inner] - bends[inner - 1]);
    bends
}

/// `a + factor * b`.
pub(crate) fn plus(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

pub(crate) fn has_imf(signal: &[f64]) -> bool {
    let (maxima, minima) = (extrema(signal, 1.0), extrema(signal, -1.0));
    maxima.iter().zip(&minima).any(|(high, low)| high.1 - low.1 > ROUNDING)
}

/// Zero if there is none.
pub(crate) fn first_imf(signal: &[f64], settings: &Settings) -> Vec<f64> {
    if !has_imf(signal) {
        return vec![0.0; signal.len()];
    }
    let energy = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
    let (mut mode, mut history) = (signal.to_vec(), Vec::new());
    for _ in 0..settings.most_sifts() {
        let sifted = plus(&mode, -0.5, &plus(&envelope(&mode, 1.0), 1.0, &envelope(&mode, -1.0)));
        let before = std::mem::replace(&mut mode, sifted);
        let done = match settings.stop {
            Stop::Count => false,
            Stop::SNumber(streak) => {
                let turns = extrema(&mode, 1.0).len() + extrema(&mode, -1.0).len();
                let crossings =
                    mode[1..mode.len() - 1].chunk_by(|a, b| (*a < 0.0) == (*b < 0.0)).count() - 1;
                history.push((turns, crossings));
                turns.abs_diff(crossings) <= 1
                    && history.ends_with(&vec![(turns, crossings); streak])
            }
            Stop::RelativeChange(least) => {
                energy(&plus(&mode, -1.0, &before)) / energy(&before) < least
            }
        };
        if done {
            break;
        }
    }
    mode
}

pub(crate) fn emd(signal: &[f64], settings: &Settings) -> Vec<Vec<f64>> {
    let mut rest = signal.to_vec();
    let next = |_| {
        let imf = first_imf(&rest, settings);
        rest = plus(&rest, -1.0, &imf);
        imf
    };
    (0..settings.most_imfs(signal.len())).map(next).collect()
}

/// `count` values of white noise, from the generator `jumps` jumps after the seed.
pub(crate) fn white_noise(seed: u64, jumps: usize, count: usize) -> Vec<f64> {
    use rand::{RngExt, SeedableRng};
    let mut generator = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..jumps).for_each(|_| generator.jump());
    (0..count).map(|_| generator.sample(rand_distr::StandardNormal)).collect()
}

/// Fails unless `found` is within `tolerance` times the peak of `expected`, or of 1 if that is more.
#[track_caller]
pub(crate) fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, case: &str) {
    assert_eq!(found.len(), expected.len(), "{case}");
    let peak = expected.iter().fold(1.0, |peak, value| value.abs().max(peak));
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance * peak,
            "{case}: {found} for {expected} at {index}"
        );
    }
}
