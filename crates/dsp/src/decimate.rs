//! A quick way down to a fraction of the sample rate, for following slow tones.

use std::f64::consts::{PI, TAU};

use crate::stats;

/// The filter spans this many output samples, which is also its multiplications for each input.
const SPAN: usize = 6;

/// Every `factor`th sample from the first, after a short low-pass, at any scale and without the
/// mean. It is several times quicker than [`resample`](crate::resample) and far less exact: in the
/// lower half of the new band aliases are 40 dB down, and above that they grow.
pub fn decimate(signal: &[f64], factor: usize) -> Vec<f64> {
    let factor = factor.clamp(1, signal.len().max(1));
    let (reach, scale) = (SPAN * factor / 2, stats::unit_scale(signal));
    let tap = |i: usize| {
        let x = PI * (i as f64 - reach as f64) / factor as f64;
        let hann = 0.5 - 0.5 * (TAU * i as f64 / (2 * reach) as f64).cos();
        if i == reach { 1.0 } else { hann * x.sin() / x }
    };
    let taps: Vec<f64> = (0..2 * reach).map(tap).collect();
    let mut edge = Vec::new();
    let filtered = |at: usize| {
        let inside = at.checked_sub(reach).and_then(|start| signal.get(start..at + reach));
        let near = inside.unwrap_or_else(|| {
            let held = |i: usize| signal[i.saturating_sub(reach).min(signal.len() - 1)];
            edge = (at..at + 2 * reach).map(held).collect();
            &edge
        });
        dot(near, &taps, scale)
    };
    stats::standardised(&(0..signal.len()).step_by(factor).map(filtered).collect::<Vec<_>>())
}

/// The sum of products, in lanes that let the compiler use vector instructions.
fn dot(samples: &[f64], taps: &[f64], scale: f64) -> f64 {
    let mut lanes = [0.0; SPAN];
    for (samples, taps) in samples.as_chunks::<SPAN>().0.iter().zip(taps.as_chunks::<SPAN>().0) {
        lanes = std::array::from_fn(|i| lanes[i] + samples[i] * scale * taps[i]);
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_tone_keeps_its_timing_and_a_fast_one_goes() {
        let tone = |cycles: f64, i: usize| (TAU * cycles * i as f64).sin();
        let signal: Vec<f64> =
            (0..20_000).map(|i| 1e300 * (3.0 + tone(0.02, i) + tone(0.081, i))).collect();
        let slow = decimate(&signal, 10);
        assert_eq!(slow.len(), 2000);
        for (i, value) in slow.iter().enumerate().take(1990).skip(10) {
            assert!((value / 2f64.sqrt() - tone(0.2, i)).abs() < 0.01, "{i}");
        }
        assert_eq!((decimate(&[], 0), decimate(&[1.0], usize::MAX)), (vec![], vec![0.0]));
    }
}
