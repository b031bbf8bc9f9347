//! A simulated machine against itself in good condition.

use drivetrain::rig::{Disturbance, Fault, Force, Rig};
use drivetrain::{Diagnosis, Measurement, Settings, Urgency, Verdict, diagnose, diagnose_against};
use measurement::Unit;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::machines::Trial;

const SAMPLES: usize = 36_000;

fn quiet(faults: &[Fault]) -> Rig {
    Rig { faults: faults.to_vec(), shaft_level: 0.02, ..Rig::default() }
}

fn against(now: &Measurement, good: &[Measurement]) -> Diagnosis {
    let (machine, settings) = (Rig::default().machine(), Settings::default());
    let profiles =
        Vec::from_iter(good.iter().map(|one| diagnose(one, &machine, &settings).unwrap().profile));
    diagnose_against(now, &profiles, &machine, &settings).unwrap()
}

fn axes(rig: &Rig, seed: u64) -> Measurement {
    rig.measure_axes(SAMPLES, seed).unwrap()
}

fn without_unit(mut measurement: Measurement, gain: f64) -> Measurement {
    for channel in &mut measurement.channels {
        channel.unit = None;
        channel.samples.iter_mut().for_each(|sample| *sample *= gain);
    }
    measurement
}

#[test]
fn a_machine_that_has_not_changed_has_no_finding() {
    for trial in (0..40).map(Trial::random) {
        let (machine, settings) = (trial.rig.machine(), Settings::default());
        let later =
            Rig { load: 1.3 * trial.rig.load, rpm: 0.99 * trial.rig.rpm, ..trial.rig.clone() };
        let [good, now] = [(&trial.rig, 1), (&later, 2)]
            .map(|(rig, seed)| without_unit(rig.measure(trial.samples, seed).unwrap(), 1.0));
        let good = diagnose(&good, &machine, &settings).unwrap().profile;
        let found = diagnose_against(&now, &[good], &machine, &settings).unwrap();
        assert!(
            found.findings.is_empty() && found.checked.contains(&"rotor"),
            "{trial:?}: {}",
            found.reason
        );
    }
}

#[test]
fn urgency_follows_the_rise_over_the_loudest_reference() {
    let unbalanced = |severity| {
        without_unit(axes(&quiet(&[Fault::Shaking(Force::Unbalance, severity)]), 1), 1.0)
    };
    let good = [unbalanced(0.3), unbalanced(0.1)];
    for (severity, urgency) in
        [(0.4, Urgency::None), (0.8, Urgency::Watch), (2.0, Urgency::Plan), (6.0, Urgency::Now)]
    {
        let found = against(&unbalanced(severity), &good);
        assert_eq!(found.urgency, Some(urgency), "{}", found.reason);
    }
}

#[test]
fn another_unit_is_converted_and_another_gain_is_named() {
    let (good, mut now) = (axes(&quiet(&[]), 1), axes(&quiet(&[]), 2));
    let rescaled = against(&without_unit(now.clone(), 9.81), &[without_unit(good.clone(), 1.0)]);
    assert!(
        rescaled.findings.is_empty() && rescaled.not_checked["reference"].contains("another gain")
    );
    let unit: Unit = "m/s2".parse().unwrap();
    now.channels
        .iter_mut()
        .for_each(|channel| *channel = channel.converted(unit).unwrap().into_owned());
    let converted = against(&now, &[good]);
    assert_eq!(
        (converted.verdict, converted.not_checked.get("reference")),
        (Verdict::NoFaultFound, None)
    );
}

#[test]
fn a_reference_that_cannot_serve_is_named_and_not_used() {
    let now = axes(&quiet(&[Fault::Shaking(Force::Unbalance, 0.5)]), 1);
    let good = axes(&quiet(&[]), 2);
    assert_eq!(against(&now, std::slice::from_ref(&good)).verdict, Verdict::Unbalance);
    for (reference, why) in [
        (axes(&Rig { rpm: 1200.0, ..quiet(&[]) }, 2), "taken at 1200 rpm"),
        (without_unit(good.clone(), 1.0), "known unit"),
        (Disturbance::Clipping(0.3).spoil(&good), "no usable channel"),
    ] {
        let found = against(&now, &[reference]);
        assert!(
            found.findings.is_empty() && found.not_checked["reference"].contains(why),
            "{found:?}"
        );
    }
}

#[test]
fn a_bearing_that_only_hisses_is_found() {
    let rig = |noise| Rig { noise, ..Rig::default() };
    let of = |noise| against(&axes(&rig(noise), 1), &[axes(&rig(0.05), 2)]);
    assert_eq!(of(0.1).verdict, Verdict::NoFaultFound);
    assert_eq!((of(0.6).verdict, of(0.6).urgency), (Verdict::BearingDamage, Some(Urgency::Plan)));
}

#[test]
fn irregular_impacts_are_a_bearing_s_and_a_rattle_is_not() {
    let (good, mut random) = (axes(&Rig::default(), 1), Xoshiro256PlusPlus::seed_from_u64(1));
    let per_revolution = 60.0 * Rig::default().rate / Rig::default().rpm;
    let struck = |starts: Vec<usize>| {
        let mut now = axes(&Rig::default(), 2);
        for (channel, &start) in
            (0..3).flat_map(|channel| starts.iter().map(move |start| (channel, start)))
        {
            let ringing = (0..40)
                .map(|age| 0.9 * (-0.15 * f64::from(age)).exp() * (1.9 * f64::from(age)).sin());
            now.channels[channel].samples[start..]
                .iter_mut()
                .zip(ringing)
                .for_each(|(x, ring)| *x += ring);
        }
        against(&now, std::slice::from_ref(&good))
    };
    assert_eq!(
        struck((0..130).map(|_| random.random_range(0..SAMPLES)).collect()).verdict,
        Verdict::BearingDamage
    );
    assert!(
        struck((0..89).map(|turn| (f64::from(turn) * per_revolution) as usize).collect())
            .findings
            .is_empty()
    );
}
