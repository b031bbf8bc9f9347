//! The fast sifter against the plain one, with every set of vector instructions that runs here.

use super::*;
use crate::plain::{self, assert_close, white_noise};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    lower.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

/// Checks the first `imfs` IMFs. Both versions start each one from the same residue.
#[track_caller]
fn check(signal: &[f64], settings: &Settings, imfs: usize, tolerance: f64, case: &str) {
    let mut sifters: Vec<_> = levels().into_iter().map(Sifter::with_level).collect();
    let mut rest = signal.to_vec();
    for index in 0..imfs {
        let expected = plain::first_imf(&rest, settings);
        for sifter in &mut sifters {
            let case = format!("{case}, {} samples, IMF {index}, {:?}", rest.len(), sifter.level);
            sifter.prepare(settings, rest.len());
            let found = sifter.take_imf(&mut rest.clone());
            assert_eq!(found.is_some(), plain::has_imf(&rest), "{case}");
            assert_close(found.unwrap_or(&vec![0.0; rest.len()]), &expected, tolerance, &case);
        }
        rest = plain::plus(&rest, -1.0, &expected);
    }
}

/// Where neighbours are equal, rounding in one sift decides the extrema of the next, so such
/// signals can be compared for one sift only.
fn one_sift() -> Settings {
    Settings { sifts: Some(1), ..Settings::default() }
}

#[test]
fn noise_of_every_short_length() {
    for samples in 1..=200 {
        check(&white_noise(samples as u64, 0, samples), &Settings::default(), 4, 1e-11, "noise");
    }
}

#[test]
fn noise_with_more_knots_than_one_fit_takes() {
    for samples in [1024, 3071, 12_000] {
        check(&white_noise(3, 0, samples), &Settings::default(), 10, 1e-11, "noise");
    }
    check(&white_noise(4, 0, 40_001), &one_sift(), 5, 1e-11, "noise");
}

#[test]
fn an_extremum_at_every_sample() {
    for samples in (3..70).chain(Pieces::MOST - 12..Pieces::MOST + 12).chain(3950..3980) {
        let mut signal = white_noise(5, 0, samples);
        signal.iter_mut().step_by(2).for_each(|value| *value += 20.0);
        check(&signal, &one_sift(), 1, 1e-13, "zigzag");
    }
}

#[test]
fn quantised_and_clipped_signals() {
    for samples in [9, 64, 65, 500, 9000] {
        let tone: Vec<f64> = (0..samples).map(|t| 2.0 * (t as f64 / 11.0).sin()).collect();
        for noise in [0.0, 0.1, 2.0] {
            let signal = plain::plus(&tone, noise, &white_noise(6, 0, samples));
            // Rounding makes zeros of both signs, which are equal too.
            let quantised: Vec<f64> = signal.iter().map(|value| (value * 2.0).round()).collect();
            let clipped: Vec<f64> = signal.iter().map(|value| value.clamp(-1.0, 1.5)).collect();
            check(&quantised, &one_sift(), 1, 1e-11, "quantised");
            check(&clipped, &one_sift(), 1, 1e-11, "clipped");
        }
    }
}

#[test]
fn a_single_tie_anywhere() {
    for tie in 1..130 {
        let mut signal = white_noise(7, 0, 130);
        (signal[tie - 1], signal[tie]) = (0.0, -0.0);
        check(&signal, &one_sift(), 1, 1e-11, &format!("tie at {tie}"));
    }
}

#[test]
fn stopping_rules() {
    let stops =
        [Stop::SNumber(1), Stop::SNumber(4), Stop::RelativeChange(0.2), Stop::RelativeChange(1e-4)];
    for (stop, sifts) in stops.into_iter().flat_map(|stop| [(stop, None), (stop, Some(3))]) {
        let settings = Settings { stop, sifts, ..Settings::default() };
        check(&white_noise(8, 0, 333), &settings, 5, 1e-10, &format!("{stop:?} within {sifts:?}"));
    }
}

#[test]
fn what_was_sifted_before_leaves_no_trace() {
    let settings = Settings::default();
    for (level, samples) in levels().into_iter().flat_map(|level| [(level, 61), (level, 5000)]) {
        let (mut fresh, mut used) = (Sifter::with_level(level), Sifter::with_level(level));
        fresh.prepare(&settings, samples);
        used.prepare(&settings, samples);
        let mut rest = white_noise(9, 0, samples);
        for _ in 0..8 {
            let mut junk: Vec<f64> =
                white_noise(10, 0, samples).iter().map(|value| value * 1e100).collect();
            used.take_imf(&mut junk);
            assert_eq!(used.take_imf(&mut rest.clone()), fresh.take_imf(&mut rest));
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn very_uneven_knots(
        ramps in prop::collection::vec((prop_oneof![8 => 1..4usize, 1 => 4..1500usize], 0.01..1.0f64), 3..120),
    ) {
        let mut signal = vec![0.0];
        for (index, (length, height)) in ramps.into_iter().enumerate() {
            let (from, to) = (signal[signal.len() - 1], if index % 2 == 0 { height } else { -height });
            signal.extend((1..=length).map(|step| from + (to - from) * step as f64 / length as f64));
        }
        check(&signal, &one_sift(), 1, 1e-9, "ramps");
    }
}
