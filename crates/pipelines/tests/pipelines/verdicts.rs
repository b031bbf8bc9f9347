use std::sync::LazyLock;

use drivetrain::Element;
use drivetrain::rig::{Fault, Resonance, Rig, bearing_conditions, gear_conditions};
use pipelines::{Dataset, Model, PRESETS, Pipeline, Signal, UNKNOWN};

use crate::{RATE, assert_mentions, bearings, knn_on, message, record, white_noise};

static MODELS: LazyLock<[(&str, Model); 3]> = LazyLock::new(|| {
    let dataset = bearings(40 * 1024);
    PRESETS.map(|(name, _)| {
        (name, Model::train(&Pipeline::load(name).unwrap(), &dataset, &()).unwrap())
    })
});

#[track_caller]
fn assert_all_say(signal: &Signal, expected: &str) {
    for (name, model) in &*MODELS {
        let verdict = model.diagnose(signal, &()).unwrap();
        assert_eq!(verdict.verdict, expected, "{name}: {}", verdict.reason);
    }
}

#[test]
fn the_default_preset_names_a_bearing_that_rings_like_another_fault() {
    // In training each fault has a resonance of its own, which a new bearing need not share.
    let rig = |element, frequency| Rig {
        faults: vec![Fault::Bearing(element, 1.0)],
        resonances: vec![Resonance { frequency, damping: 0.04 }],
        ..Rig::default()
    };
    let take = |rig: &Rig, seed| Signal {
        rpm: Some(rig.rpm),
        orders: Some(rig.orders),
        ..crate::record(rig, 48_000, seed)
    };
    let mut dataset = Dataset::default();
    for seed in 0..3 {
        dataset.push(take(&rig(Element::Outer, 2000.0), seed), "outer", None);
        dataset.push(take(&rig(Element::Inner, 3600.0), seed), "inner", None);
    }
    let model = Model::train(&Pipeline::load("robust").unwrap(), &dataset, &()).unwrap();
    for (element, frequency) in [(Element::Outer, 3300.0), (Element::Inner, 2200.0)] {
        let verdict = model.diagnose(&take(&rig(element, frequency), 9), &()).unwrap();
        assert!(verdict.probabilities[element.name()] > 0.5, "{verdict:?}");
    }
}

#[test]
fn a_known_fault_is_named_at_another_load_and_rate() {
    for condition in bearing_conditions() {
        let rig = Rig { load: 0.9 * condition.rig.load, rpm: 1772.0, ..condition.rig };
        let signal = record(&rig, 16 * 1024, 99);
        assert_all_say(&signal, condition.label);
        let samples = dsp::resample(&signal.samples, RATE, 25_600.0).unwrap();
        assert_all_say(&Signal::new("faster", samples, 25_600.0), condition.label);
    }
}

#[test]
fn silence_noise_and_other_machines_are_unknown() {
    let level = dsp::stats::sd(&record(&Rig::default(), 4096, 0).samples);
    let resonances = vec![Resonance { frequency: 900.0, damping: 0.02 }];
    let other = Rig { resonances, rpm: 600.0, noise: 0.01, ..bearing_conditions()[3].rig.clone() };
    for samples in [2048, 32 * 1024] {
        assert_all_say(&white_noise(samples, 0.0, 0), UNKNOWN);
        assert_all_say(&white_noise(samples, level, 1), UNKNOWN);
        assert_all_say(&record(&other, samples, 1), UNKNOWN);
        assert_all_say(&record(&gear_conditions()[1].rig, samples, 1), UNKNOWN);
    }
}

#[test]
fn another_unit_is_unknown_only_to_a_model_that_hears_loudness() {
    let mut signal = record(&bearing_conditions()[1].rig, 8192, 50);
    signal.samples.iter_mut().for_each(|sample| *sample *= 1000.0);
    assert_eq!(MODELS[1].1.diagnose(&signal, &()).unwrap().verdict, "inner");
    let by_level = Model::train(&knn_on("kind = 'band-energies'"), &bearings(8192), &()).unwrap();
    assert_mentions(&by_level.diagnose(&signal, &()).unwrap().reason, &["louder", "unit"]);
}

#[test]
fn a_class_that_is_white_noise_is_known() {
    let mut dataset = Dataset::default();
    dataset.push(white_noise(8192, 0.2, 0), "hiss", None);
    dataset.push(record(&bearing_conditions()[1].rig, 8192, 0), "inner", None);
    let model = Model::train(&Pipeline::load("robust").unwrap(), &dataset, &()).unwrap();
    for seed in 1..50 {
        let signal = white_noise(1024 << (seed % 5), 0.2, seed);
        assert_eq!(model.diagnose(&signal, &()).unwrap().verdict, "hiss");
    }
}

#[test]
fn disagreeing_segments_lower_the_confidence() {
    let [inner, outer] = [1, 3].map(|class| record(&bearing_conditions()[class].rig, 16 * 1024, 7));
    let samples = [&inner.samples[..12 * 1024], &outer.samples[..4096]].concat();
    for (name, model) in &*MODELS {
        let pure = model.diagnose(&inner, &()).unwrap();
        let mixed = model.diagnose(&Signal::new("mixed", samples.clone(), RATE), &()).unwrap();
        assert_eq!(mixed.verdict, "inner", "{name}");
        assert!(mixed.confidence < pure.confidence - 0.1, "{name}");
    }
}

#[test]
fn a_low_rate_or_a_short_recording_is_refused() {
    let model = &MODELS[1].1;
    let slow = Signal { rate: 8000.0, ..white_noise(9000, 1.0, 0) };
    assert_mentions(&message(model.diagnose(&slow, &())), &["noise 0", "8000", "12000"]);
    let short = Signal { rate: 48_000.0, ..white_noise(3000, 1.0, 0) };
    assert_mentions(&message(model.diagnose(&short, &())), &["noise 0", "3000", "4096"]);
}
