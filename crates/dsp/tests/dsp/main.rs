//! The signal processing against closed forms and identities.

mod calculus;
mod condition;
mod impacts;
mod resampling;
mod spectra;
mod statistics;

use std::f64::consts::TAU;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

fn noise(len: usize) -> Vec<f64> {
    StandardNormal.sample_iter(Xoshiro256PlusPlus::seed_from_u64(len as u64)).take(len).collect()
}

/// A cosine of amplitude 1.
fn tone(frequency: f64, rate: f64, len: usize) -> Vec<f64> {
    (0..len).map(|i| (TAU * frequency * i as f64 / rate + 0.4).cos()).collect()
}

fn mapped(signal: &[f64], map: impl Fn(f64) -> f64) -> Vec<f64> {
    signal.iter().copied().map(map).collect()
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    for (i, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance, "value {i} is {actual}, not {expected}");
    }
}
