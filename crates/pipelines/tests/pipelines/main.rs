//! Tests of the public interface, on the simulated rig unless they are marked as needing data.

mod descriptions;
mod embeddings;
mod evaluation;
mod features;
mod model_files;
mod monitor;
mod real_data;
mod verdicts;

use drivetrain::rig::{Rig, bearing_conditions};
use pipelines::{Dataset, Pipeline, Signal};
use rand::{RngExt, SeedableRng};

const RATE: f64 = 12_000.0;

fn record(rig: &Rig, samples: usize, seed: u64) -> Signal {
    Signal::new(format!("take {seed}"), rig.record(samples, seed).unwrap().vibration, rig.rate)
}

/// One recording of each bearing condition.
fn bearings(samples: usize) -> Dataset {
    let mut dataset = Dataset::default();
    for (condition, seed) in bearing_conditions().iter().zip(0..) {
        dataset.push(record(&condition.rig, samples, seed), condition.label, None);
    }
    dataset
}

fn white_noise(samples: usize, deviation: f64, seed: u64) -> Signal {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let sample = |_| deviation * random.sample::<f64, _>(rand_distr::StandardNormal);
    Signal::new(format!("noise {seed}"), (0..samples).map(sample).collect(), RATE)
}

/// Nearest neighbours on one block of features, with any further TOML.
fn knn_on(block: &str) -> Pipeline {
    format!("classifier.method = 'knn'\n[[features]]\n{block}").parse().unwrap()
}

fn message<T>(result: pipelines::Result<T>) -> String {
    result.err().expect("it should fail").to_string()
}

#[track_caller]
fn assert_mentions(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in: {message}");
}
