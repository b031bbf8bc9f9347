//! What is left of a speed's error, from the phases of the lines in signals that were sampled by it.

use std::f64::consts::TAU;

use dsp::{Complex64, stats};

use super::frames::{REVOLUTIONS, between, frames};

/// Revolutions between frames. A line's phase then tells its order to a quarter either way.
const HOP: usize = 2;
/// The variance of a line's amplitude over its squared mean is below this. That of noise is 0.27.
const UNSTEADY: f64 = 0.12;
/// No line counts as steadier than this, so that no single one outvotes the rest.
const STEADIEST: f64 = 0.003;

/// The true speed over the supposed one, along the supposed revolutions.
pub(super) struct Drift(Vec<f64>);

/// What one line says.
struct Witness {
    /// The share by which its order exceeds its usual one, from each frame to the next.
    excess: Vec<f64>,
    /// The inverse of that share's variance, at any scale.
    weight: f64,
}

impl Drift {
    /// From the lines below the order `top` of signals that have `per_revolution` samples in each
    /// supposed revolution. `None` if they have no line.
    pub fn of(signals: &[Vec<f64>], per_revolution: usize, top: f64) -> Option<Self> {
        let (len, bins) = (REVOLUTIONS * per_revolution, (top * REVOLUTIONS as f64) as usize);
        let each = signals.iter().map(|signal| frames(signal, len, HOP * per_revolution, bins));
        let witnesses: Vec<Witness> = each.flat_map(|frames| witnesses(&frames, bins)).collect();
        let half = witnesses.iter().map(|witness| witness.weight).sum::<f64>() / 2.0;
        // The weighted median, which a line that crosses hum does not move.
        let verdict = |step: usize| {
            let mut votes: Vec<_> = witnesses.iter().map(|w| (w.excess[step], w.weight)).collect();
            votes.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut counted = 0.0;
            let is_past_half = |vote: &&(f64, f64)| {
                counted += vote.1;
                counted >= half
            };
            1.0 + votes.iter().find(is_past_half).map_or(0.0, |vote| vote.0)
        };
        let steps = witnesses.first()?.excess.len();
        Some(Self((0..steps).map(verdict).collect()))
    }

    /// The factor so many revolutions from the start.
    pub fn at(&self, revolutions: f64) -> f64 {
        between(&self.0, (revolutions - (REVOLUTIONS + HOP) as f64 / 2.0) / HOP as f64)
    }
}

/// The peaks whose amplitude is steady. A high harmonic's is so only once the error is small, and
/// then it tells the most.
fn witnesses(frames: &[Vec<Complex64>], bins: usize) -> Vec<Witness> {
    let amplitudes = |bin: usize| -> Vec<f64> {
        frames.iter().map(|frame| frame[bin].norm_sqr().sqrt()).collect()
    };
    let means: Vec<f64> = (0..bins).map(|bin| stats::mean(&amplitudes(bin))).collect();
    let witness = |bin: usize| {
        let unsteadiness = (stats::sd(&amplitudes(bin)) / means[bin]).powi(2).max(STEADIEST);
        (unsteadiness < UNSTEADY && frames.len() > 1).then(|| {
            let due = TAU * (bin * HOP) as f64 / REVOLUTIONS as f64;
            let back = Complex64::cis(-due);
            let advance =
                |pair: &[Vec<Complex64>]| due + (pair[1][bin] * pair[0][bin].conj() * back).arg();
            let advances: Vec<f64> = frames.windows(2).map(advance).collect();
            let usual = stats::mean(&advances);
            Witness {
                excess: advances.iter().map(|advance| advance / usual - 1.0).collect(),
                weight: (bin * bin) as f64 * (unsteadiness.recip() - UNSTEADY.recip()),
            }
        })
    };
    let is_peak = |&bin: &usize| means[bin] > means[bin - 1] && means[bin] >= means[bin + 1];
    (REVOLUTIONS / 2..bins.saturating_sub(1)).filter(is_peak).filter_map(witness).collect()
}
