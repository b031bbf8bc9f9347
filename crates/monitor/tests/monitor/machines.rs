//! What a machine's description, a unit and a tachometer change.

use std::fs;

use drivetrain::rig::Rig;
use machine::{Element, Machine};
use measurement::{Measurement, Speed, Unit};
use monitor::{Monitor, Record, State, Wait};

use crate::site::{Site, as_text, poll};
use crate::{
    RATE, assert_mentions, changed, defective, error, first_warning, follow, healthy, letters,
    machine, record, samples, scaled, take,
};

fn in_g(measurement: Measurement) -> Measurement {
    changed(measurement, |channel| channel.unit = Some(Unit::G))
}

fn converted(measurement: Measurement, unit: &str) -> Measurement {
    changed(in_g(measurement), |c| *c = c.converted(unit.parse().unwrap()).unwrap().into_owned())
}

#[test]
fn a_change_of_unit_raises_no_alarm_and_hides_no_defect() {
    let life = |i: u64| take(&defective(Element::Outer, 0.5 * (i / 15) as f64), i);
    let usual = follow(10, (0..20).map(life));
    assert_eq!(first_warning(&usual), Some(17));
    for (first, later) in [("g", "m/s2"), ("m/s2", "g"), ("g", "mm/s"), ("in/s", "g"), ("g", "um")]
    {
        let records =
            follow(10, (0..20).map(|i| converted(life(i), if i < 7 { first } else { later })));
        assert_eq!(first_warning(&records), Some(17), "{first} to {later}: {}", letters(&records));
        assert!(records[10..15].iter().all(|r| r.health_index < Some(1.0)), "{first} to {later}");
        assert!(records.iter().all(|record| record.unit() == first.parse().ok()));
    }
    let volts = changed(healthy(3), |channel| channel.unit = Some(Unit::VOLT));
    let records = follow(3, (0..3).map(healthy).map(in_g).chain([volts]));
    assert_mentions(records[3].reason.as_ref().unwrap(), &["in V and the baseline in g"]);
}

#[test]
fn a_baseline_without_a_unit_adopts_one_only_at_its_own_level() {
    let later = |first: Measurement| {
        let rest = (11..14).map(|i| converted(healthy(i), "m/s2"));
        follow(10, (0..10).map(healthy).chain([first]).chain(rest))
    };
    let adopted = later(in_g(healthy(10)));
    assert_eq!((letters(&adopted[10..]).as_str(), adopted[13].unit()), ("nnnn", Some(Unit::G)));
    // Ten times the level may be another unit or a failure, and is not taken for the first.
    assert_eq!(letters(&later(in_g(scaled(healthy(10), 10.0)))[10..]), "wwaa");
}

/// Follows a folder whose machine file is edited after the baseline, with a new run for each file.
fn edited(before: &str, after: &str, life: impl Fn(u64) -> Measurement) -> Vec<Record> {
    let site = Site::new(0);
    let run = |i| {
        site.write(i, &as_text(samples(&life(i))));
        fs::write(site.path("machine.toml"), if i < 7 { before } else { after }).unwrap();
        site.run()
    };
    (0..13).flat_map(run).collect()
}

#[test]
fn an_edited_machine_file_raises_no_warning() {
    // The baseline has this bearing's lines, but they are sought only after the edit.
    let worn = |i| take(&defective(Element::Outer, 0.3), i);
    let right = "rpm = 1797\n[[shaft]]\nbearings.a = '6205'";
    let wrong = [
        "",
        "rpm = 1797\n[[shaft]]\nbearings.a = '6308'",
        "rpm = 1900\n[[shaft]]\nbearings.a = '6205'",
    ];
    for before in wrong {
        let records = edited(before, right, worn);
        assert!(records[5..].iter().all(|r| r.health_index < Some(1.0)), "{before}");
    }
    for before in ["", "[[sensor]]\nunit = 'V'"] {
        let records = edited(before, "[[sensor]]\nsensitivity = '2000 mV/g'", healthy);
        assert_eq!(
            (letters(&records).as_str(), records[12].unit()),
            ("bbbbbnnnnnnnn", Some(Unit::G))
        );
    }
}

#[test]
fn a_baseline_in_volts_that_cannot_be_judged_again_goes_on_in_volts() {
    let calibrated: Machine = "[[sensor]]\nsensitivity = '5000 mV/g'".parse().unwrap();
    let mut monitor = Monitor::new(5).unwrap();
    let records = Vec::from_iter((0..9).map(|i| match i {
        0..6 => monitor.observe(&healthy(i), &Machine::default()),
        _ => monitor.observe(&in_g(scaled(healthy(i), 0.2)), &calibrated),
    }));
    assert_eq!((letters(&records).as_str(), records[8].unit()), ("bbbbbnnnn", Some(Unit::VOLT)));
}

#[test]
fn a_slip_in_the_machine_file_costs_no_recording() {
    let site = Site::new(2);
    let mut folder = site.resumed().unwrap();
    poll(&mut folder, Wait::No);
    site.write(2, &as_text(samples(&healthy(2))));
    fs::write(site.path("machine.toml"), "rmp = 1797").unwrap();
    assert_mentions(error(folder.poll(Wait::No, |_| Ok(()))), &["machine.toml", "rmp"]);
    fs::write(site.path("machine.toml"), "rpm = 1797").unwrap();
    assert_eq!(letters(&poll(&mut folder, Wait::No)), "b");
}

#[test]
fn speed_and_orders_are_those_nearest_to_the_sensor() {
    let machine: Machine = "[[shaft]]\nname = 'motor'\nbearings.a = '6308'
        [[shaft]]\nname = 'drum'\ndriven_by = 'motor'\ngears = [20, 40]
        bearings = { near = '6205', far = '6312' }"
        .parse()
        .unwrap();
    let mut monitor = Monitor::new(10).unwrap();
    let observe = |i: u64| {
        let measurement = take(&defective(Element::Inner, (i / 10) as f64), i).at_rpm(2.0 * 1797.0);
        let measurement = changed(measurement, |channel| {
            channel.position.shaft = Some("drum".into());
            channel.position.bearing = Some("near".into());
        });
        monitor.observe(&measurement, &machine)
    };
    let last = (0..14).map(observe).last().unwrap();
    assert_eq!((last.rpm(), last.suspect), (Some(1797.0), Some(Element::Inner)));
}

/// Two seconds in which the speed rises by two thirds, with the tachometer or only the mean speed.
fn run_up(severity: f64, seed: u64, tracked: bool) -> Measurement {
    let rig = Rig { rpm: 1200.0, final_rpm: Some(2000.0), ..defective(Element::Outer, severity) };
    let speed = Speed::from_pulses(&rig.record(24_000, seed).unwrap().tachometer, RATE, 1).unwrap();
    let speed = if tracked { speed } else { Speed::Stated(speed.rpm()) };
    Measurement { speed: Some(speed), ..record(&rig, 24_000, seed) }
}

#[test]
fn a_tachometer_shows_a_faint_defect_in_a_run_up() {
    let life = |tracked| follow(10, (0..20).map(|i| run_up(0.08 * (i / 15) as f64, i, tracked)));
    let records = life(true);
    assert_eq!((first_warning(&records), records[19].suspect), (Some(17), Some(Element::Outer)));
    let evidence = records[17].evidence.as_ref().unwrap();
    let tallest = evidence.envelope.iter().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap()[0];
    assert!((tallest / evidence.fault_frequencies[0].1 - 1.0).abs() < 0.02, "{tallest}");
    assert_eq!(first_warning(&life(false)), None);
}

#[test]
fn a_baseline_that_was_not_tracked_is_not_compared_with_sharper_lines() {
    let (mut monitor, machine) = (Monitor::new(10).unwrap(), machine());
    let records =
        Vec::from_iter((0..15).map(|i| monitor.observe(&run_up(0.08, i, i >= 10), &machine)));
    assert!(records[10..].iter().all(|r| r.state == State::Normal && r.health_index < Some(1.0)));
}
