use std::f64::consts::TAU;

use dsp::stats;
use measurement::{Checked, Problem};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

const RATE: f64 = 12_000.0;
const LEN: usize = 48_000;

/// Noise that falls off with frequency, and a shaft's tone.
fn healthy(seed: u64) -> Vec<f64> {
    let (mut random, mut noise) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0.0);
    let sample = |i| {
        noise = 0.7 * noise + 0.05 * random.sample::<f64, _>(StandardNormal);
        noise + 0.05 * (TAU * 29.95 * i as f64 / RATE).sin()
    };
    (0..LEN).map(sample).collect()
}

fn changed(signal: &[f64], change: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    signal.iter().enumerate().map(|(i, &x)| change(i, x)).collect()
}

/// With an impact at every `period` samples, which rings at 3 kHz.
fn with_impacts(signal: &[f64], period: f64, size: f64) -> Vec<f64> {
    changed(signal, |i, x| {
        let age = i as f64 % period / RATE;
        x + size * (-900.0 * age).exp() * (TAU * 3000.0 * age).sin()
    })
}

fn kinds(signal: &[f64]) -> Vec<&'static str> {
    Checked::new(signal).problems.iter().map(|problem| problem.kind()).collect()
}

/// The RMS of what the repair misses, over the signal's.
fn error(checked: &Checked, original: &[f64]) -> f64 {
    let errors = checked.samples.iter().zip(&original[checked.start..]).map(|(a, b)| a - b);
    stats::sd(&errors.collect::<Vec<_>>()) / stats::sd(original)
}

#[test]
fn vibration_of_every_kind_is_left_alone() {
    for seed in 0..10 {
        let noise = healthy(seed);
        let tone = |i: usize, hz: f64| (TAU * hz * i as f64 / RATE + seed as f64).sin();
        let signals = [
            with_impacts(&noise, 111.8, 1.0),
            with_impacts(&noise, 120.0, 3.0),
            with_impacts(&noise, 3000.0, 50.0),
            changed(&noise, |i, x| x * (0.1 + i as f64 / LEN as f64)),
            changed(&noise, |i, x| 0.1 * x + tone(i, 0.7 + seed as f64)),
            changed(&noise, |i, _| tone(i, 31.0)),
            changed(&noise, |_, x| (20.0 * x).round()),
            changed(&noise, |_, x| 1e200 * (x + 9.81)),
            noise,
        ];
        for (index, signal) in signals.iter().enumerate() {
            assert_eq!(Checked::new(signal).problems, [], "signal {index}, seed {seed}");
        }
    }
}

#[test]
fn error_codes_and_spikes_are_named_and_replaced() {
    for original in [healthy(1), with_impacts(&healthy(1), 111.8, 1.0)] {
        for (places, value) in
            [(16_060..16_061, -9999.0), (0..1, 32_767.0), (500..510, 9.9e37), (16_060..16_061, 2.0)]
        {
            let spoilt = changed(&original, |i, x| if places.contains(&i) { value } else { x });
            let checked = Checked::new(&spoilt);
            let expected =
                Problem::Outliers { count: places.len(), sample: places.start + 1, value };
            assert_eq!(checked.problems, [expected]);
            assert!(error(&checked, &original) < 0.02, "{value}: {}", error(&checked, &original));
        }
    }
}

#[test]
fn a_glitch_at_each_buffers_edge_is_found_and_smoothed() {
    for original in [healthy(2), with_impacts(&healthy(2), 111.8, 0.5)] {
        let size = stats::sd(&original);
        for period in [100, 256, 1024, 4096] {
            for (width, times) in [(1, 20.0), (1, -9.0), (2, 20.0)] {
                let jolt = |i: usize| if i % period < width { times * size } else { 0.0 };
                let spoilt = changed(&original, |i, x| x + jolt(i));
                let checked = Checked::new(&spoilt);
                assert_eq!(checked.problems, [Problem::Glitch { period }], "{width} × {times}");
                assert!(error(&checked, &original) < 0.15, "{period}, {width} × {times}");
            }
        }
    }
}

#[test]
fn a_few_of_a_drives_many_spikes_are_no_glitch() {
    let (mut signal, mut random) = (healthy(7), Xoshiro256PlusPlus::seed_from_u64(7));
    let size = 20.0 * stats::sd(&signal);
    for (at, block) in signal.chunks_mut(100).enumerate() {
        match at % 90 {
            5 => block[50] += 1.2 * size,
            _ => block[random.random_range(20..80)] += size,
        }
    }
    assert_eq!(Checked::new(&signal).problems, []);
}

#[test]
fn only_the_longest_live_stretch_is_kept() {
    let original = healthy(3);
    for (gap, gain, kept) in [
        (24_000..LEN, 0.0, 0..24_000),
        (24_000..LEN, 0.01, 0..24_000),
        (9000..9100, 0.0, 9100..LEN),
    ] {
        let spoilt = changed(&original, |i, x| if gap.contains(&i) { gain * x } else { x });
        let checked = Checked::new(&spoilt);
        assert_eq!(kinds(&spoilt), ["flat"]);
        assert_eq!((checked.start, &checked.samples[..]), (kept.start, &original[kept]));
    }
}

#[test]
fn a_settling_sensors_offset_is_taken_out() {
    let original = healthy(4);
    for (volts, seconds) in [(5.0, 0.02), (-2.0, 0.3), (50.0, 1.0), (1.0, 5.0)] {
        let spoilt = changed(&original, |i, x| x + volts * (-(i as f64) / RATE / seconds).exp());
        let checked = Checked::new(&spoilt);
        assert_eq!(kinds(&spoilt), ["settling"], "{seconds} s");
        assert!(checked.start <= LEN / 2 && error(&checked, &original) < 0.2, "{seconds} s");
    }
}

#[test]
fn what_cannot_be_repaired_is_named() {
    let clipped = changed(&with_impacts(&healthy(5), 111.8, 1.0), |_, x| x.clamp(-0.03, 0.03));
    let with_a_code = changed(&clipped, |i, x| if i == 700 { -9999.0 } else { x });
    assert_eq!(
        (kinds(&clipped), kinds(&with_a_code)),
        (vec!["clipped"], vec!["clipped", "outliers"])
    );
    for dead in [&[][..], &[1.0], &[0.25; 5000]] {
        assert_eq!(Checked::new(dead).problems, [Problem::Dead]);
    }
}

#[test]
fn neither_a_glitch_nor_an_error_code_makes_vibration_a_tachometers_pulses() {
    let original = healthy(6);
    let size = 30.0 * dsp::stats::sd(&original);
    let glitched = changed(&original, |i, x| if i % 1024 == 0 { x + size } else { x });
    let with_a_code = changed(&original, |i, x| if i == 700 { -9999.0 } else { x });
    let pulses =
        changed(&original, |i, x| if (i as f64 / 400.7).fract() < 0.01 { x + size } else { x });
    let kinds = [glitched, with_a_code, pulses].map(|x| measurement::other_quantity("", None, &x));
    assert_eq!(kinds, [None, None, Some("a tachometer's pulses")]);
}
