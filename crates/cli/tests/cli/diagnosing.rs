//! `diagnose` without a model.

use drivetrain::rig::{Fault, Rig};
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
    assert!(!report.contains("<script") && !report.contains("src="));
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
fn a_broken_tooth_is_found_from_the_tooth_counts() {
    let gears = Some(GearPair { teeth: 23, mate_teeth: 41 });
    let (desk, rig) =
        (Desk::new(), Rig { gears, faults: vec![Fault::BrokenTooth(1.5)], ..Rig::default() });
    desk.write("a.csv", export(&rig, 48_000, 1));
    let ran = desk.run("diagnose a.csv --rpm 1797 --gears 23,41 --json --report r.html");
    assert_eq!(ran.each("verdict"), ["gear"]);
    assert_holds(&desk.read("r.html"), &["23 teeth"]);
}
