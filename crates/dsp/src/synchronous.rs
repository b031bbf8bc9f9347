//! The time-synchronous average: what a signal repeats in every cycle of a shaft.

use std::f64::consts::PI;

use crate::fft::{self, quick_len};
use crate::{Complex64, stats};

/// The Fourier coefficients of a signal's mean cycle, from the mean to harmonic `highest`. Each is
/// half the amplitude of its harmonic. The shaft has made `revolutions` at each sample, from 0 up,
/// and each of them holds `order` cycles.
///
/// The first and last cycle fade in and out. Every angle then has the same weight whatever the
/// signal's length, and a tone that is not synchronous leaves no step where the signal was cut.
pub fn synchronous_harmonics(
    signal: &[f64],
    revolutions: &[f64],
    order: f64,
    highest: usize,
) -> Vec<Complex64> {
    // Each sample is shared between two points of a fine grid, which is far cheaper than resampling.
    let len = quick_len(4 * (highest + 1));
    let [first, last] =
        [revolutions.first(), revolutions.last()].map(|r| r.unwrap_or(&0.0) * order);
    let (mut grid, mut total) = (vec![0.0; len + 1], 0.0);
    for (sample, revolution) in signal.iter().zip(revolutions) {
        let cycle = revolution * order;
        let weight = (cycle - first).min(last - cycle).min(1.0);
        let place = (cycle - f64::from(cycle as i32)) * len as f64;
        let point = (place as u32 as usize).min(len - 1);
        let after = weight * sample * (place - point as f64);
        grid[point] += weight * sample - after;
        grid[point + 1] += after;
        total += weight;
    }
    grid[0] += grid.pop().unwrap_or(0.0);
    let undrooped = |(k, bin): (usize, Complex64)| {
        let x = PI * k as f64 / len as f64;
        bin * stats::ratio(if k == 0 { 1.0 } else { (x / x.sin()).powi(2) }, total)
    };
    fft::forward(grid).into_iter().take(highest + 1).enumerate().map(undrooped).collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn harmonics_are_kept_and_another_tone_leaves_no_step() {
        let revolutions: Vec<f64> = (0..9000).map(|i| f64::from(i) / 201.3).collect();
        let tone = |order: f64, revolution: f64| (TAU * order * revolution).cos();
        let signal: Vec<f64> = revolutions
            .iter()
            .map(|&r| tone(1.5, r) + 0.5 * tone(80.0, r) + tone(9.7, r))
            .collect();
        let bins = synchronous_harmonics(&signal, &revolutions, 0.5, 200);
        assert!((bins[3] - 0.5).norm() < 1e-3 && (bins[160] - 0.25).norm() < 1e-3);
        // Cut off squarely, the tone would leave 5e-4 here.
        assert!(bins[40..60].iter().all(|bin| bin.norm() < 5e-5));
        assert_eq!(synchronous_harmonics(&[], &[], 1.0, 1), [Complex64::ZERO; 2]);
    }
}
