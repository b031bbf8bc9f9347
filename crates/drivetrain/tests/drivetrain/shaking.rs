//! Faults that shake a whole simulated machine, and how urgent they are.

use drivetrain::rig::{Fault, Force, Rig, machine_conditions};
use drivetrain::{Diagnosis, Element, Machine, Measurement, Settings, Urgency, Verdict, diagnose};

const SAMPLES: usize = 36_000;

fn blower(faults: &[Fault]) -> Rig {
    Rig { faults: faults.to_vec(), ..machine_conditions().remove(0).rig }
}

fn judge(measurement: &Measurement, machine: &Machine) -> Diagnosis {
    diagnose(measurement, machine, &Settings::default()).unwrap()
}

fn axes(rig: &Rig) -> Diagnosis {
    judge(&rig.measure_axes(SAMPLES, 1).unwrap(), &rig.machine())
}

fn faults(found: &Diagnosis) -> Vec<(&str, Urgency)> {
    found.findings.iter().map(|finding| (finding.fault.name(), finding.urgency)).collect()
}

#[test]
fn each_force_gets_its_own_name_and_no_other_at_any_speed() {
    for condition in machine_conditions() {
        for rpm in [1170.0, 1480.0, 1770.0, 2950.0] {
            let rig = Rig { rpm, ..condition.rig.clone() };
            let stated = rig.measure_axes(SAMPLES, rpm as u64).unwrap().at_rpm(1.02 * rpm);
            let found = judge(&stated, &rig.machine());
            let names = Vec::from_iter(found.findings.iter().map(|finding| finding.fault.name()));
            let expected = Vec::from_iter(Some(condition.label).filter(|&label| label != "normal"));
            assert_eq!(names, expected, "at {rpm} rpm: {}", found.reason);
        }
    }
}

#[test]
fn urgency_follows_the_zone() {
    for (severity, urgency) in [(0.5, Urgency::None), (1.2, Urgency::Plan), (2.0, Urgency::Now)] {
        let found = axes(&blower(&[Fault::Shaking(Force::Unbalance, severity)]));
        assert_eq!(found.urgency, Some(urgency), "{}", found.reason);
        assert_eq!(found.findings.is_empty(), urgency == Urgency::None);
    }
}

#[test]
fn one_axis_cannot_tell_unbalance_and_says_what_would() {
    let rig = blower(&[Fault::Shaking(Force::Unbalance, 2.0)]);
    let found = judge(&rig.measure(SAMPLES, 1).unwrap(), &rig.machine());
    assert_eq!(found.verdict, Verdict::Rotor);
    assert!(found.reason.contains("record horizontal and vertical together"), "{}", found.reason);
    assert!((found.findings[0].lines_hz[0] - rig.rpm / 60.0).abs() < 0.3);
}

#[test]
fn an_orbit_along_one_line_is_not_called_unbalance() {
    let rig = blower(&[Fault::Shaking(Force::Unbalance, 2.0)]);
    let mut measurement = rig.measure_axes(SAMPLES, 1).unwrap();
    measurement.channels[1].samples =
        measurement.channels[0].samples.iter().map(|x| -0.6 * x).collect();
    assert_eq!(judge(&measurement, &rig.machine()).verdict, Verdict::Rotor);
}

#[test]
fn twice_the_mains_beside_2x_is_left_open_if_the_recording_cannot_part_them() {
    let rig = Rig { rpm: 2985.0, ..blower(&[Fault::Shaking(Force::MagneticPull, 2.0)]) };
    let of = |samples| judge(&rig.measure_axes(samples, 1).unwrap(), &rig.orders.into());
    assert_eq!(of(12_000).verdict, Verdict::Rotor);
    assert!(of(12_000).reason.contains("the power is cut"));
    let parted = Rig { rpm: 2950.0, ..rig.clone() };
    assert_eq!(
        judge(&parted.measure_axes(60_000, 1).unwrap(), &rig.orders.into()).verdict,
        Verdict::Electrical
    );
}

#[test]
fn what_nothing_described_explains_is_still_urgent() {
    let rig = blower(&[Fault::Shaking(Force::BladePass, 2.0)]);
    let mut measurement = rig.measure_axes(SAMPLES, 1).unwrap();
    let found = judge(&measurement, &Machine::default());
    assert_eq!(faults(&found), [("vibration", Urgency::Now)]);
    assert!(
        found.reason.contains("(7.00×)") && found.not_checked.contains_key("blade"),
        "{}",
        found.reason
    );

    measurement.speed = None;
    let found = judge(&measurement, &Machine::default());
    assert_eq!(
        (faults(&found), &found.checked[..]),
        (vec![("vibration", Urgency::Now)], &["vibration"][..])
    );
}

#[test]
fn findings_come_worst_first() {
    let pit = Fault::Bearing(Element::Outer, 1.0);
    let found = axes(&blower(&[pit, Fault::Shaking(Force::BladePass, 2.0)]));
    assert_eq!(faults(&found), [("blade", Urgency::Now), ("outer", Urgency::Plan)]);
    assert_eq!(
        (found.verdict, &found.also[..]),
        (Verdict::Blade, &[Verdict::Bearing(Element::Outer)][..])
    );
}
