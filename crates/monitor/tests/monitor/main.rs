//! Tests of the public interface, on the simulated rig unless they are marked as needing data.

mod files;
mod lives;
mod machines;
mod plants;
mod quality;
mod revisions;
mod routes;
mod site;
mod states;
mod verdicts;

use std::fmt::Display;

use drivetrain::rig::{Fault, Rig};
use machine::{Element, Machine};
use measurement::{Channel, Measurement};
use monitor::{Monitor, Record, State};

const RATE: f64 = 12_000.0;

/// A recording of which only the rate is known.
fn record(rig: &Rig, samples: usize, seed: u64) -> Measurement {
    Measurement::new(format!("take {seed}"), rig.record(samples, seed).unwrap().vibration, rig.rate)
}

/// A third of a second of the rig, with its speed.
fn take(rig: &Rig, seed: u64) -> Measurement {
    record(rig, 4096, seed).at_rpm(rig.rpm)
}

fn healthy(seed: u64) -> Measurement {
    take(&Rig::default(), seed)
}

fn samples(measurement: &Measurement) -> &[f64] {
    &measurement.channels[0].samples
}

fn changed(mut measurement: Measurement, change: impl FnOnce(&mut Channel)) -> Measurement {
    change(&mut measurement.channels[0]);
    measurement
}

fn scaled(measurement: Measurement, gain: f64) -> Measurement {
    changed(measurement, |channel| channel.samples.iter_mut().for_each(|x| *x *= gain))
}

fn defective(element: Element, severity: f64) -> Rig {
    Rig { faults: vec![Fault::Bearing(element, severity)], ..Rig::default() }
}

/// The rig's shaft in its bearing.
fn machine() -> Machine {
    Rig::default().orders.into()
}

fn follow(
    baseline: impl Into<Option<usize>>,
    life: impl IntoIterator<Item = Measurement>,
) -> Vec<Record> {
    let (mut monitor, machine) = (Monitor::new(baseline).unwrap(), machine());
    life.into_iter().map(|measurement| monitor.observe(&measurement, &machine)).collect()
}

fn error<T>(result: monitor::Result<T>) -> monitor::Error {
    result.err().expect("it should fail")
}

#[track_caller]
fn assert_mentions(message: impl Display, words: &[&str]) {
    let message = message.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} not in: {message}");
    assert!(!message.contains("--"), "a flag in: {message}");
}

fn first_warning(records: &[Record]) -> Option<usize> {
    records.iter().position(|record| record.state >= State::Warning)
}

/// The first letter of each state.
fn letters(records: &[Record]) -> String {
    records.iter().filter_map(|record| record.state.to_string().chars().next()).collect()
}
