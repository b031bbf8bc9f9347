use machine::{Group, Limits, Machine, Support, Zone, velocity_band};

use crate::{assert_near, machine};

/// The frequencies of this name, in the order of their shafts.
fn hz(machine: &Machine, rpm: f64, name: &str) -> Vec<f64> {
    let all = machine.forcing_frequencies(Some(rpm)).into_iter();
    all.filter(|forcing| forcing.name == name).map(|forcing| forcing.hz.unwrap()).collect()
}

#[track_caller]
fn assert_hz(machine: &Machine, rpm: f64, expected: &[(&str, &[f64])]) {
    for (name, expected) in expected {
        let found = hz(machine, rpm, name);
        assert_eq!(found.len(), expected.len(), "{name}: {found:?}");
        found.iter().zip(*expected).for_each(|(found, one)| assert_near(*found, *one, 1e-3 * one));
    }
}

#[test]
fn a_gearbox_has_each_stages_mesh_and_each_shafts_bearings() {
    let gearbox = machine(include_str!("../../../../docs/machines/gearbox.toml"));
    let expected: [(&str, &[f64]); 5] = [
        ("1×", &[30.0, 10.0, 6.0]),
        ("gear mesh", &[960.0, 480.0]),
        ("hunting tooth", &[10.0, 2.0]),
        ("BPFO", &[91.57, 30.52, 18.31]),
        ("BSF", &[59.76, 19.92, 11.95]),
    ];
    assert_hz(&gearbox, 1800.0, &expected);
}

#[test]
fn a_fan_has_its_belt_blades_and_motor() {
    let fan = machine(include_str!("../../../../docs/machines/fan.toml"));
    let expected: [(&str, &[f64]); 5] = [
        ("1×", &[29.5, 16.52]),
        ("belt", &[7.208]),
        ("blade pass", &[165.2]),
        ("2× mains", &[120.0]),
        ("pole pass", &[2.0]),
    ];
    assert_hz(&fan, 1770.0, &expected);
    let unknown_speed = fan.forcing_frequencies(None);
    assert_eq!(Vec::from_iter(unknown_speed.iter().filter_map(|forcing| forcing.hz)), [120.0]);
}

#[test]
fn a_turbines_planetary_stage_follows_the_tooth_counts() {
    let turbine = machine(include_str!("../../../../docs/machines/wind-turbine.toml"));
    // At 60 rpm each frequency is its order. The fixed ring's teeth pass a planet once in each
    // revolution of the carrier.
    let expected: [(&str, &[f64]); 6] = [
        ("1×", &[1.0, 5.7143, 20.373, 81.491, 81.491]),
        ("gear mesh", &[99.0, 468.57, 1792.8]),
        ("ring defect", &[3.0]),
        ("sun defect", &[14.143]),
        ("planet spin", &[2.5385]),
        ("planet defect", &[5.0769]),
    ];
    assert_hz(&turbine, 60.0, &expected);
}

#[test]
fn every_arrangement_of_a_planetary_stage_has_its_textbook_ratio() {
    for (input, fixed, ratio, mesh) in [
        ("sun", "ring", 0.2, 16.0),
        ("carrier", "ring", 5.0, 80.0),
        ("sun", "carrier", 0.25, 20.0),
        ("ring", "carrier", 4.0, 80.0),
        ("ring", "sun", 0.8, 16.0),
        ("carrier", "sun", 1.25, 20.0),
    ] {
        let stage = format!("{{ sun = 20, ring = 80, input = '{input}', fixed = '{fixed}' }}");
        let stage = machine(&format!("[[shaft]]\n[[shaft]]\nplanetary = {stage}"));
        assert_hz(&stage, 60.0, &[("1×", &[1.0, ratio]), ("gear mesh", &[mesh])]);
    }
}

#[test]
fn speeds_refer_to_the_first_shaft_even_if_it_is_driven() {
    let text = "[[shaft]]\ndriven_by = 'motor'\ngears = [20, 60]\n[[shaft]]\nname = 'motor'";
    assert_hz(&machine(text), 600.0, &[("1×", &[10.0, 30.0]), ("gear mesh", &[600.0])]);
}

#[test]
fn zones_follow_the_group_the_support_and_the_speed() {
    let zones = |limits: Limits| [1.0, 2.5, 4.0, 5.0, 12.0].map(|v| limits.zone(v, None).unwrap());
    use Zone::{A, B, C, D};
    assert_eq!(zones(Limits::Standard(Some(Group::Medium), Some(Support::Rigid))), [A, B, C, D, D]);
    assert_eq!(zones(Limits::Standard(Some(Group::Medium), None)), [A, B, B, C, D]);
    assert_eq!(zones(Limits::Standard(None, Some(Support::Rigid))), [A, B, B, C, D]);
    assert_eq!(zones(Limits::default()), [A, A, B, B, D]);
    assert_eq!(Limits::default().zone(5.0, Some(100.0)), None);
    assert_eq!(Limits::Own([1.0, 2.0, 6.0]).zone(5.0, Some(100.0)), Some(C));
    assert_eq!(
        [Some(599.0), Some(600.0), None].map(|rpm| *velocity_band(rpm).start()),
        [2.0, 10.0, 10.0]
    );
}

#[test]
fn each_gear_of_a_stage_has_its_shaft_and_its_order() {
    let stages = machine(include_str!("../../../../docs/machines/wind-turbine.toml")).stages();
    let gears = stages[0].gears.iter();
    let found: Vec<_> =
        gears.map(|g| (g.kind, g.shaft, g.mates, (100.0 * g.order).round())).collect();
    assert_eq!(found, [("sun", 1, 3, 471.0), ("planet", 0, 1, 254.0), ("ring", 1, 3, 100.0)]);
    assert_eq!(stages.iter().map(|stage| stage.train).collect::<Vec<_>>(), [0, 0, 0]);

    let belted =
        "[[shaft]]\n[[shaft]]\nbelt = { driving = 1, driven = 2 }\n[[shaft]]\ngears = [20, 60]";
    let [stage] = &machine(belted).stages()[..] else { panic!("there is one stage") };
    assert_eq!((stage.train, stage.mesh, stage.slowest().teeth), (1, 10.0, 60));
}
