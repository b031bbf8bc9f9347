//! `monitor` on folders, fleets and streams.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use drivetrain::Element;
use serde_json::Value;

use crate::{Desk, assert_holds, column, export, rig};

const SAMPLES: usize = 4096;

/// Recordings from the tenth on have a defect.
fn snapshot(number: u64) -> String {
    export(&rig((number >= 10).then_some(Element::Outer)), SAMPLES, number)
}

fn fill(desk: &Desk, folder: &str, numbers: impl IntoIterator<Item = u64>) {
    numbers.into_iter().for_each(|n| desk.write(&format!("{folder}/{n}.csv"), snapshot(n)));
}

fn letters(objects: &[Value]) -> String {
    objects.iter().map(|object| &object["state"].as_str().unwrap()[..1]).collect()
}

/// A monitor that runs until it is dropped.
struct Running(Child, Receiver<Value>);

impl Running {
    fn start(desk: &Desk, line: &str) -> Self {
        let mut command = desk.command(line);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stdout.take().unwrap()).lines(), channel());
        let mut objects = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap());
        std::thread::spawn(move || objects.try_for_each(|object| sender.send(object)));
        Self(child, receiver)
    }

    fn next(&self, count: usize) -> Vec<Value> {
        (0..count).map(|_| self.1.recv_timeout(Duration::from_secs(60)).unwrap()).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_folder_is_followed_past_a_bad_file() {
    let desk = Desk::new();
    fill(&desk, "pump", 0..14);
    desk.write("pump/7.csv", "\0\u{1}");
    let command = "monitor pump --baseline 6 --rpm 1797 --bearing 6205";
    let ran = desk.exits(1, &format!("{command} --json --report r.html"));
    assert_eq!(letters(&ran.objects()), "bbbbbbnsnnwwaa");
    assert_eq!(
        (&ran.each("suspect")[9], &ran.each("suspect")[13]),
        (&Value::Null, &"outer".into())
    );
    assert!(ran.each("health_index")[13].as_f64() > Some(2.0));
    ran.says(&["7.csv"]);
    assert_holds(&desk.read("r.html"), &["State: alarm", "LGPE", "At the first warning: 10.csv"]);
    assert_holds(&desk.exits(1, command).printed(), &["First warning: 10.csv"]);
    desk.exits(1, "monitor pump --baseline 20").says(&["pump", "13 usable", "--baseline"]);
    assert!(!desk.path("home").exists());
}

#[test]
fn a_fleet_is_listed_worst_first() {
    let desk = Desk::new();
    fill(&desk, "plant/fan", 0..9);
    fill(&desk, "plant/pump", 3..14);
    desk.write("plant/mill/0.csv", column(&rig(None), SAMPLES, 0));
    desk.write("plant/machines.csv", "name,rpm\nfan,900\npump,1800\n");
    let ran = desk.exits(1, "monitor plant --baseline 6 --json --report r.html");
    assert_eq!(ran.each("machine"), ["pump", "fan", "mill"]);
    assert_eq!(letters(&ran.objects()), "ans");
    ran.says(&["mill", "--rate"]);
    assert_holds(&desk.read("r.html"), &["worst first", "State: alarm", "State: normal"]);

    let kept =
        "monitor plant --baseline 6 --rate 12000 --json --each --state plant/state --settle 0.01";
    assert_eq!(desk.run(kept).objects().len(), 21);
    fill(&desk, "plant/fan", [9]);
    assert_eq!(desk.run(kept).each("machine"), ["fan"]);
}

#[test]
fn watching_waits_for_a_writer_and_goes_on_after_a_kill() {
    let desk = Desk::new();
    fill(&desk, "pump", 0..8);
    let command = "monitor pump --baseline 6 --json --watch --settle 0.5";
    let first = Running::start(&desk, command);
    let mut seen = first.next(8);
    desk.write("pump/8.csv", &snapshot(8)[..20_000]);
    std::thread::sleep(Duration::from_secs(1));
    fill(&desk, "pump", [8]);
    seen.extend(first.next(1));
    drop(first);

    fill(&desk, "pump", 9..14);
    let second = Running::start(&desk, command);
    // A kill between printing a verdict and storing it repeats that one.
    while seen.last().unwrap()["sequence"] != 14 {
        seen.extend(second.next(1));
    }
    seen.dedup();
    drop(second);
    let verdicts = |all: &[Value]| {
        Vec::from_iter(
            all.iter().map(|o| [&o["file"], &o["state"], &o["health_index"]].map(Value::clone)),
        )
    };
    assert_eq!(verdicts(&seen), verdicts(&desk.run("monitor pump --baseline 6 --json").objects()));
    assert_eq!(Running::start(&desk, &format!("{command} --replay")).next(14), seen);
}

#[test]
fn a_stream_is_answered_while_it_flows() {
    let desk = Desk::new();
    let mut running =
        Running::start(&desk, "monitor - --baseline 5 --rate 12000 --window 0.25 --json");
    let mut input = running.0.stdin.take().unwrap();
    let mut seen = Vec::new();
    for window in 0..10 {
        let defect = (window >= 7).then_some(Element::Inner);
        input.write_all(column(&rig(defect), 3000, window).as_bytes()).unwrap();
        seen.extend(running.next(1));
    }
    assert_eq!(letters(&seen), "bbbbbnnnna");
    drop(input);
    assert!(running.0.wait().unwrap().success());
}

#[test]
fn a_report_is_written_though_nobody_reads_the_lines() {
    let desk = Desk::new();
    fill(&desk, "pump", 0..14);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = desk.command("monitor pump --baseline 6 --report r.html").stdout(writer).status();
    assert!(ran.unwrap().success());
    assert_holds(&desk.read("r.html"), &["State: alarm", "14 recordings"]);
}

#[test]
fn a_report_cannot_take_the_place_of_a_new_state() {
    let desk = Desk::new();
    fill(&desk, "pump", 0..7);
    desk.exits(2, "monitor pump --baseline 6 --state s.html --report ./s.html")
        .says(&["two outputs"]);
    assert!(!desk.path("s.html").exists());
}
