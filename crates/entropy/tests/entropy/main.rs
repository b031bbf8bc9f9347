//! The entropies against peers, plain definitions and awkward input.

mod definitions;
mod imfs;
mod inputs;
mod peers;

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

fn noise(len: usize) -> Vec<f64> {
    StandardNormal.sample_iter(Xoshiro256PlusPlus::seed_from_u64(len as u64)).take(len).collect()
}

fn times(signal: &[f64], factor: f64) -> Vec<f64> {
    signal.iter().map(|x| x * factor).collect()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, context: impl std::fmt::Debug) {
    assert!((actual - expected).abs() < 1e-11, "{actual} is not {expected}: {context:?}");
}
