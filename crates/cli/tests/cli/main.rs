//! The binary, run as a user runs it.

mod diagnosing;
mod files;
#[cfg(unix)]
mod kills;
mod machines;
mod monitoring;
mod training;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use drivetrain::Element;
use drivetrain::rig::{Fault, Rig};
use serde_json::Value;
use tempfile::TempDir;

/// A folder to work in.
struct Desk(TempDir);

/// What a command did.
struct Ran(Output);

fn rig(defect: Option<Element>) -> Rig {
    Rig { faults: Vec::from_iter(defect.map(|part| Fault::Bearing(part, 1.0))), ..Rig::default() }
}

fn column(rig: &Rig, samples: usize, seed: u64) -> String {
    rig.record(samples, seed).unwrap().vibration.iter().map(|x| format!("{x:+.5}\n")).collect()
}

/// A recording that states its rate.
fn export(rig: &Rig, samples: usize, seed: u64) -> String {
    format!("Sample rate: {} Hz\nAcceleration (g)\n{}", rig.rate, column(rig, samples, seed))
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a data set `set`, in which each label has two recordings.
    fn with_set(labels: [&str; 2]) -> Self {
        let desk = Self::new();
        for (seed, (label, defect)) in
            (0..).zip(labels.into_iter().zip([None, Some(Element::Outer)]))
        {
            for take in 0..2 {
                desk.write(
                    &format!("set/{label}/{take}.csv"),
                    export(&rig(defect), 12_288, 2 * seed + take),
                );
            }
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vibdx"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command.env("HOME", self.path("home")).env_remove("XDG_STATE_HOME");
        command
    }

    #[track_caller]
    fn exits(&self, code: i32, line: &str) -> Ran {
        let ran = Ran(self.command(line).output().unwrap());
        assert_eq!(ran.0.status.code(), Some(code), "vibdx {line}: {}", ran.messages());
        ran
    }

    #[track_caller]
    fn run(&self, line: &str) -> Ran {
        self.exits(0, line)
    }
}

impl Ran {
    fn printed(&self) -> String {
        String::from_utf8_lossy(&self.0.stdout).into_owned()
    }

    fn messages(&self) -> String {
        String::from_utf8_lossy(&self.0.stderr).into_owned()
    }

    fn objects(&self) -> Vec<Value> {
        self.printed().lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// One key of every object.
    fn each(&self, key: &str) -> Vec<Value> {
        self.objects().iter().map(|object| object.get(key).expect(key).clone()).collect()
    }

    #[track_caller]
    fn says(self, parts: &[&str]) -> Self {
        assert_holds(&self.messages(), parts);
        self
    }
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text:.2000}");
    }
}

#[test]
fn the_demo_is_right_and_its_suggestions_run() {
    let desk = Desk::new();
    let json = desk.run("demo --json");
    let mut verdicts = json.each("verdict");
    assert_eq!(std::mem::replace(&mut verdicts[4], "normal".into()), "no-fault-found");
    assert_eq!((verdicts, json.objects().len()), (json.each("truth"), 11));
    let printed = desk.run("demo").printed();
    let suggested = printed.lines().filter_map(|line| line.strip_prefix("  vibdx "));
    assert_eq!(Vec::from_iter(suggested.map(|line| desk.run(line))).len(), 7);
    assert_holds(&desk.read("vibdx-demo/embedding.svg"), &["<svg", "outer"]);

    desk.write("mine/model.vibdx", "my own");
    desk.exits(1, "demo --out mine").says(&["model.vibdx", "--out"]);
    assert_eq!(desk.read("mine/model.vibdx"), "my own");
}

#[test]
fn the_engineers_page_runs_as_written() {
    let (desk, page) = (Desk::new(), include_str!("../../../../docs/engineers.md"));
    page.lines()
        .filter_map(|line| line.strip_prefix("vibdx "))
        .for_each(|line| drop(desk.run(line)));
    assert_holds(&desk.read("vibdx-demo/monday.csv"), &["pump-4", "outer"]);
    let blocks = page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    desk.write("pump.toml", Vec::from_iter(blocks).into_iter().rev().collect::<String>());
    assert_holds(&desk.run("bearings --machine pump.toml").printed(), &["drive-end", "fan-end"]);
}

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::new();
    for line in [
        "",
        "diagnose a.csv --unit furlong",
        "diagnose a.csv --bearing 1234567 --rpm 900",
        "inspect a.csv --rate -5",
        "inspect a.csv --rate nan",
        "inspect a.csv --report a.txt",
        "decompose a.csv --out b.xls",
        "decompose a.csv --out b.csv --trials 0",
        "monitor . --baseline 1",
        "monitor . --baseline 5 --window 1",
    ] {
        assert_eq!(desk.exits(2, line).printed(), "", "{line}");
    }
}

#[test]
fn the_manual_covers_every_command_and_flag() {
    let (desk, page) = (Desk::new(), include_str!("../../../../docs/command-line.md"));
    let manual = desk.run("man").printed();
    let help = desk.run("--help").printed();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 8);
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert_holds(&manual, &[&format!("VIBDX {}", command.to_uppercase())]);
        let help = desk.run(&format!("{command} --help")).printed();
        let words = help.split(|c: char| !c.is_alphanumeric() && c != '-');
        assert_holds(page, &words.filter(|word| word.starts_with("--")).collect::<Vec<_>>());
        assert_holds(page, &[&format!("vibdx {command}")]);
    }
    assert_holds(&desk.run("completions bash").printed(), &["--baseline"]);
}
