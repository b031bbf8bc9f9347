//! `diagnose` without a model.

use drivetrain::rig::{Fault, Force, Rig};
use drivetrain::{Element, GearPair};

use crate::{Desk, assert_holds, column, export, rig};

#[test]
fn one_bad_file_does_not_stop_a_batch() {
    let desk = Desk::new();
    desk.write("1.csv", export(&rig(Some(Element::Inner)), 24_000, 1));
    desk.write("2.csv", column(&rig(None), 24_000, 2));
    desk.write("3.csv", export(&rig(None), 24_000, 3));
    desk.write("4.csv", export(&rig(Some(Element::Outer)), 1000, 4));
    let ran = desk.exits(1, "diagnose . --rpm 1790 --bearing 6205 --json --report r.html");
    assert_eq!(ran.each("verdict"), ["inner", "no-fault-found", "unknown"]);
    assert!(ran.each("confidence")[0].as_f64() > Some(0.5));
    ran.says(&["2.csv", "--rate"]);
    let report = desk.read("r.html");
    assert_holds(&report, &["Inner-race fault", "envelope spectrum", "2.csv"]);
    assert!(!report.contains("src="));
}

#[test]
fn a_bearing_may_be_named_measured_or_given_by_its_orders() {
    let desk = Desk::new();
    desk.write("a.csv", export(&rig(Some(Element::Outer)), 24_000, 1));
    for bearing in [
        "--bearing 6205-2RS",
        "--bearing elements=9,diameter=7.94,pitch=39.04",
        "--orders outer=3.585,inner=5.415",
    ] {
        let ran = desk.run(&format!("diagnose a.csv --rpm 1797 {bearing} --json"));
        assert_eq!(ran.each("verdict"), ["outer"], "{bearing}");
    }
    desk.exits(1, "diagnose a.csv --bearing 6205").says(&["a.csv", "--rpm"]);
}

#[test]
fn a_run_up_is_followed_by_its_tachometer() {
    let (desk, rig) =
        (Desk::new(), Rig { rpm: 1050.0, final_rpm: Some(1950.0), ..rig(Some(Element::Inner)) });
    let run = rig.record(48_000, 1).unwrap();
    let rows = run.vibration.iter().zip(&run.tachometer).map(|(x, pulse)| format!("{x},{pulse}\n"));
    desk.write("a.csv", "acc,key\n".to_owned() + &String::from_iter(rows));
    let ran =
        desk.run("diagnose a.csv --rate 12000 --channel acc --tach key --bearing 6205 --json");
    assert_eq!(ran.each("verdict"), ["inner"]);
}

#[test]
fn a_range_of_speeds_is_searched() {
    let desk = Desk::new();
    desk.write("a.csv", export(&Rig { rpm: 2345.0, ..rig(Some(Element::Outer)) }, 24_000, 1));
    desk.write("machine.toml", "rpm = 900");
    let ran = desk.run("diagnose a.csv --rpm 1500-3300 --bearing 6205 --json");
    assert_eq!(ran.each("verdict"), ["outer"]);
    assert!((ran.each("rpm")[0].as_f64().unwrap() - 2345.0).abs() < 2.0);
    desk.exits(2, "diagnose a.csv --rpm 3300-1500").says(&["lower speed first"]);
    desk.exits(2, "diagnose a.csv --rpm 1500-").says(&["--rpm"]);
}

#[test]
fn a_broken_tooth_is_found_from_the_tooth_counts() {
    let gears = Some(GearPair { teeth: 23, mate_teeth: 41 });
    let (desk, rig) =
        (Desk::new(), Rig { gears, faults: vec![Fault::BrokenTooth(1.5)], ..Rig::default() });
    desk.write("a.csv", export(&rig, 48_000, 1));
    let ran = desk.run("diagnose a.csv --rpm 1797 --gears 23,41 --json --report r.html");
    assert_eq!(ran.each("verdict"), ["gear"]);
    assert_holds(&desk.read("r.html"), &["23 teeth"]);
}

fn unbalanced(severity: f64) -> Rig {
    Rig {
        faults: vec![Fault::Shaking(Force::Unbalance, severity)],
        shaft_level: 0.02,
        ..Rig::default()
    }
}

#[test]
fn high_vibration_is_urgent_and_gets_no_green_tick() {
    let desk = Desk::new();
    desk.write("a.csv", export(&unbalanced(6.0), 24_000, 1));
    let printed = desk.run("diagnose a.csv --rpm 1797 --unit g --report r.html").printed();
    let opening = Vec::from_iter(printed.lines().take(2));
    assert_holds(opening[0], &["rotor", "urgency: NOW"]);
    assert_holds(opening[1], &["Next: Stop the machine"]);
    assert_holds(&printed, &["Checked: bearing, rotor", "Not checked (belt, blade, gear)"]);
    assert!(!desk.read("r.html").contains("verdict good"));

    // Without a unit or a reference the level is not judged, and the page must not say that it is.
    desk.write("b.csv", column(&unbalanced(6.0), 24_000, 1));
    let ran = desk.run("diagnose b.csv --rpm 1797 --rate 12000 --json --report r.html");
    assert!(ran.objects()[0]["not_checked"]["rotor"].as_str().unwrap().contains("unit"));
    assert!(!desk.read("r.html").contains("verdict good"));
    desk.write("c.csv", export(&unbalanced(0.0), 24_000, 1));
    desk.run("diagnose c.csv --rpm 1797 --unit g --report r.html");
    assert_holds(&desk.read("r.html"), &["verdict good"]);
}

#[test]
fn a_reference_is_read_as_a_recording_of_the_same_machine() {
    let desk = Desk::new();
    desk.write("pump/machine.toml", "rpm = 1797\nrate = 12000");
    desk.write("pump/now.csv", column(&unbalanced(0.4), 24_000, 1));
    desk.write("pump/list.csv", "path,time\nnow.csv,2026-03-14\n");
    desk.write("good/1.csv", column(&unbalanced(0.0), 24_000, 2));
    desk.write("good/2.csv", column(&unbalanced(0.0), 24_000, 3));
    for (recordings, reference) in [("pump/now.csv", "good"), ("pump/list.csv", "good/2.csv")] {
        let ran = desk.run(&format!("diagnose {recordings} --reference {reference} --json"));
        assert_eq!(ran.each("verdict"), ["rotor"]);
    }
    desk.exits(1, "diagnose pump/now.csv --reference gone.csv").says(&["gone.csv"]);
}
