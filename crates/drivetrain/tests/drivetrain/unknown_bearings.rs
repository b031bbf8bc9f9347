//! Simulated bearings whose type is not given.

use drivetrain::rig::{Disturbance, Fault, Rig};
use drivetrain::{Element, Machine, Settings, Verdict, diagnose};

use crate::machines::Trial;

#[test]
fn a_race_defect_is_found_with_its_order_and_its_likely_race() {
    let (mut named, mut found) = (0, 0);
    for seed in 0..60 {
        let (mut trial, element) =
            (Trial::random(seed), [Element::Outer, Element::Inner][seed as usize / 2 % 2]);
        trial.rig.faults = vec![Fault::Bearing(element, 1.5)];
        if trial.diagnose_bearing().verdict != Verdict::Bearing(element) {
            continue;
        }
        named += 1;
        let blind = trial.diagnose(&Machine::default());
        let Some(finding) = blind.findings.first() else { continue };
        let order = blind.bearing.as_ref().unwrap().elements[0].order;
        assert_eq!(finding.fault, Verdict::BearingDamage);
        let is_right = (order / trial.rig.orders.of(element).unwrap() - 1.0).abs() < 0.04;
        found += usize::from(is_right && finding.reason.contains(&format!("the {element} race")));
    }
    assert!(named >= 50 && 10 * found >= 9 * named, "{found} of {named}");
}

#[test]
fn healthy_machines_are_not_blamed_even_with_gears_that_nobody_mentions() {
    for trial in (0..150).map(Trial::random) {
        let found = trial.diagnose(&Machine::default());
        assert!(found.findings.is_empty(), "{trial:?}: {}", found.reason);
    }
}

#[test]
fn knocks_and_a_drive_s_tones_are_no_bearing() {
    let healthy = Rig::default().measure(36_000, 1).unwrap();
    let knocks = [2.0, 4.0, 9.0].map(|hz| Disturbance::Knocks { hz, size: 15.0 });
    let drive = Disturbance::Inverter { carrier: 4000.0, order: 2.04, size: 3.0 };
    for disturbance in knocks.into_iter().chain([drive]) {
        let found =
            diagnose(&disturbance.spoil(&healthy), &Machine::default(), &Settings::default());
        assert!(found.unwrap().findings.is_empty(), "{disturbance:?}");
    }
}
