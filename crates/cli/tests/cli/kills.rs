//! `monitor`, killed at random moments.

use std::collections::BTreeSet;
use std::f64::consts::GOLDEN_RATIO;
use std::fs::{self, File};
use std::time::Instant;

use drivetrain::Element;
use drivetrain::rig::{Fault, Rig};
use serde_json::Value;

use crate::{Desk, column, rig};

const KILLS: usize = 500;
const COMMAND: &str = "monitor pump --rate 12000 --rpm 1797 --bearing 6205 --state state --settle 0.001 --json --quiet";

fn record(desk: &Desk, name: &str, number: u64) {
    let defect = (number >= 8).then_some(Element::Outer);
    desk.write(&format!("pump/{name}.txt"), column(&rig(defect), 4096, number));
}

/// From a state, again and again: runs that are killed, until one ends. Together they must print
/// and store what one run does.
fn survives_kills(desk: &Desk, command: &str, state: &[u8]) {
    let replay = || desk.command(&format!("{command} --replay")).output().unwrap().stdout;
    let lines = |text: &str| {
        let whole = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        BTreeSet::from_iter(whole.map(|object| object.to_string()))
    };
    desk.write("state", state);
    let started = Instant::now();
    let printed = lines(&desk.run(command).printed());
    let (length, stored) = (started.elapsed(), replay());
    assert!(printed.len() >= 3 && stored.len() > 1000);

    let (mut kills, mut runs) = (0, 0.0);
    while kills < KILLS {
        desk.write("state", state);
        let mut seen = BTreeSet::new();
        loop {
            let out = File::create(desk.path("out")).unwrap();
            let mut child = desk.command(command).stdout(out).spawn().unwrap();
            runs += 1.0;
            // Its multiples spread evenly, and in no order, over a run.
            std::thread::sleep(length.mul_f64(1.2 * (runs * GOLDEN_RATIO).fract()));
            child.kill().unwrap();
            let code = child.wait().unwrap().code();
            seen.extend(lines(&desk.read("out")));
            match code {
                Some(code) => break assert_eq!(code, 0),
                None => kills += 1,
            }
        }
        assert_eq!(seen, printed);
        assert!(replay() == stored, "after {kills} kills");
    }
}

#[test]
#[ignore = "takes a minute"]
fn kills_during_a_migration_lose_nothing_and_count_nothing_twice() {
    let desk = Desk::new();
    // One recording that the state knows shows that this is its folder.
    let first = Rig { faults: vec![Fault::Bearing(Element::Outer, 0.0)], ..Rig::default() };
    let samples = first.record(4096, 0).unwrap().vibration;
    desk.write("pump/0.txt", String::from_iter(samples.iter().map(|x| format!("{x:+.4}\n"))));
    (0..4).for_each(|number| record(&desk, &format!("new-{number}"), number));
    let state = include_bytes!("../../../monitor/tests/fixtures/folder-1.vibdx");
    survives_kills(&desk, &format!("{COMMAND} --baseline 10"), state);
}

#[test]
#[ignore = "takes a minute"]
fn kills_while_a_history_is_judged_again_lose_nothing_and_count_nothing_twice() {
    let desk = Desk::new();
    let month = |number: u64| record(&desk, &format!("2026-{number:02}-14"), number);
    [1, 2, 4, 5, 8].into_iter().for_each(month);
    desk.run(COMMAND);
    fs::remove_file(desk.path("pump/2026-05-14.txt")).unwrap();
    [3, 9, 10].into_iter().for_each(month);
    desk.write("machine.toml", "group = 2\nsupport = 'rigid'\n");
    survives_kills(&desk, COMMAND, &fs::read(desk.path("state")).unwrap());
}
