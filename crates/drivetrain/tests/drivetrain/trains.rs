//! Machines with several shafts, bearings and sensors.

use drivetrain::rig::{Fault, Rig};
use drivetrain::{Diagnosis, Element, GearPair, Machine, Measurement, Settings, Verdict, diagnose};
use machine::Zone;
use measurement::Channel;

const FAN: &str = include_str!("../../../../docs/machines/fan.toml");

fn judge(channels: Vec<Channel>, rpm: f64, machine: &Machine) -> Diagnosis {
    let measurement = Measurement { channels, ..Measurement::default() }.at_rpm(rpm);
    diagnose(&measurement, machine, &Settings::default()).unwrap()
}

fn channel(name: &str, rig: &Rig) -> Channel {
    Channel { name: name.into(), ..rig.measure(60_000, 1).unwrap().channels.remove(0) }
}

#[test]
fn a_defect_behind_a_creeping_belt_is_put_on_the_bearing_beside_its_sensor() {
    let fan: Machine = FAN.parse().unwrap();
    let [motor, wheel] = [0, 1].map(|at| {
        let position = fan.sensors[at].position.clone();
        let rig = Rig {
            rpm: [1770.0, 0.985 * 1770.0 * 140.0 / 250.0][at],
            orders: fan.nearest_bearing(&position).unwrap(),
            faults: vec![Fault::Bearing(Element::Inner, at as f64)],
            ..Rig::default()
        };
        Channel { position, ..channel(["motor", "fan"][at], &rig) }
    });
    let found = judge(vec![motor.clone(), wheel], 1770.0, &fan);
    assert_eq!(found.verdict, Verdict::Bearing(Element::Inner));
    assert!(!found.also.iter().any(|other| other.is_of_a_part()));
    let place = (found.channel.as_str(), found.shaft.as_deref(), found.part.as_deref());
    assert_eq!(place, ("fan", Some("fan"), Some("pulley-side")), "{}", found.reason);
    assert_eq!(judge(vec![motor], 1770.0, &fan).verdict, Verdict::NoFaultFound);
}

#[test]
fn a_broken_tooth_in_a_second_stage_is_put_on_its_shaft() {
    let text = "[[shaft]]\n[[shaft]]\nname = 'idler'\ngears = [17, 29]\n\
        [[shaft]]\nname = 'output'\ngears = [23, 41]";
    let gears = Some(GearPair { teeth: 23, mate_teeth: 41 });
    for (fault, shaft) in
        [(Fault::BrokenTooth(1.5), "idler"), (Fault::BrokenMateTooth(1.5), "output")]
    {
        let rig = Rig { rpm: 2900.0 * 17.0 / 29.0, gears, faults: vec![fault], ..Rig::default() };
        let first_stage = Rig {
            rpm: 2900.0,
            gears: Some(GearPair { teeth: 17, mate_teeth: 29 }),
            ..Rig::default()
        };
        let [mut both, first] = [rig, first_stage].map(|rig| channel("a", &rig));
        both.samples.iter_mut().zip(first.samples).for_each(|(sum, sample)| *sum += sample);
        let found = judge(vec![both], 2880.0, &text.parse().unwrap());
        assert_eq!((found.verdict, found.shaft.as_deref()), (Verdict::Gear, Some(shaft)));
    }
}

#[test]
fn a_dead_channel_is_named_and_another_quantity_is_not_diagnosed() {
    let rig = Rig { faults: vec![Fault::Bearing(Element::Outer, 1.0)], ..Rig::default() };
    let current = Channel { other_quantity: Some("a current"), unit: None, ..channel("I", &rig) };
    let found = judge(vec![current], rig.rpm, &rig.machine());
    assert_eq!((found.verdict, found.severity.velocity_mm_s), (Verdict::Unknown, None));

    let healthy = channel("x", &Rig::default());
    let dead = Channel { name: "y".into(), ..healthy.with_samples(vec![0.0; 60_000]) };
    let found = judge(vec![dead, healthy], rig.rpm, &rig.machine());
    assert_eq!(found.verdict, Verdict::NoFaultFound);
    assert!(found.reason.contains("`y`, the channel is dead"), "{}", found.reason);
}

#[test]
fn the_worst_channel_gives_the_velocity_and_the_zone() {
    let shaking =
        |name, shaft_level| channel(name, &Rig { shaft_level, noise: 0.0, ..Rig::default() });
    let channels = vec![shaking("x", 0.02), shaking("y", 0.1)];
    let severity =
        judge(channels, 1797.0, &"group = 2\nsupport = 'rigid'".parse().unwrap()).severity;
    // 0.1 g at 29.95 Hz is 3.685 mm/s, and the rig's harmonics add 5.6% to that.
    assert!((severity.velocity_mm_s.unwrap() - 3.892).abs() < 0.01, "{severity:?}");
    assert_eq!((severity.zone, severity.velocity_channel.as_deref()), (Some(Zone::C), Some("y")));
}
