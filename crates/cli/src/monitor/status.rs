//! A monitor's verdicts as lines, JSON objects and tables.

use std::path::Path;

use pipelines::monitor::{Follower, Machine, Record, State};
use serde_json::{Value, json};

use crate::listing::{Entry, Listing, counted};

/// One verdict for a person to read.
pub fn line(folder: &Path, record: &Record) -> String {
    let index = record.health_index.map_or(String::new(), |index| format!("{index:.2}"));
    let suspect = record.suspect.map(|element| format!("suspect {element}"));
    let notes: Vec<String> = suspect.into_iter().chain(record.reason.clone()).collect();
    let (file, state) = (folder.join(&record.name), record.state);
    format!("{}  {state:8} {index:>5}  {}", file.display(), notes.join("; ")).trim_end().into()
}

/// One verdict for a program to read.
pub fn object(folder: &Path, record: &Record, names_machine: bool) -> Value {
    let mut object = json!({
        "file": folder.join(&record.name).to_string_lossy(),
        "sequence": record.sequence,
        "state": record.state,
        "health_index": record.health_index,
        "suspect": record.suspect,
        "reason": record.reason,
        "rms": record.rms(),
        "rpm": record.rpm(),
    });
    if let Some(name) = folder.file_name().filter(|_| names_machine) {
        object["machine"] = name.to_string_lossy().into();
    }
    object
}

/// The record that stands for a machine: its latest that was not skipped, if it has one.
fn current(machine: &Machine) -> Option<&Record> {
    machine.history().and_then(|history| history.last_judged.as_ref().or(history.last.as_ref()))
}

fn first_warning(machine: &Machine) -> Option<&str> {
    Some(&machine.history()?.first_warning.as_ref()?.name)
}

/// What keeps a machine's state from being up to date.
fn caveat(machine: &Machine) -> Option<String> {
    match &machine.folder {
        Err(error) => Some(error.to_string()),
        Ok(folder) => skipped_lately(folder.follower()).or_else(|| learning(folder.follower())),
    }
}

fn skipped_lately(follower: &Follower) -> Option<String> {
    let last = follower.history().last.as_ref().filter(|last| last.state == State::Skipped)?;
    Some(format!("The latest recording was skipped: {}.", last.reason.as_ref()?))
}

fn learning(follower: &Follower) -> Option<String> {
    let missing = follower.monitor().still_to_learn();
    (missing > 0).then(|| format!("The baseline needs {}.", counted(missing, "more recording")))
}

/// A machine's row of the fleet table, for a program to read.
pub fn standing(machine: &Machine) -> Value {
    let record = current(machine);
    json!({
        "machine": machine.name(),
        "file": record.map_or(machine.source.clone(), |r| machine.source.join(&r.name)).to_string_lossy(),
        "state": record.map_or(State::Skipped, |record| record.state),
        "health_index": record.and_then(Record::steady_index),
        "suspect": record.and_then(|record| record.suspect),
        "first_warning": first_warning(machine),
        "reason": caveat(machine).or_else(|| record?.reason.clone()),
    })
}

/// The fleet table.
pub fn fleet(machines: &[&Machine]) -> Listing {
    let row = |machine: &&Machine| {
        let record = current(machine);
        [
            machine.name().into(),
            record.map_or(State::Skipped, |record| record.state).to_string().into(),
            Entry::Number(record.and_then(Record::steady_index).unwrap_or(f64::NAN), 2),
            record.and_then(|record| record.suspect).map_or("-", |element| element.name()).into(),
            first_warning(machine).unwrap_or("-").into(),
            record.map_or("-", |record| &record.name).into(),
            caveat(machine).unwrap_or_default().into(),
        ]
    };
    let header = "Machine,State,Health index,Suspect,First warning,As of,Note";
    Listing::new(header.split(','), machines.iter().map(row))
}

/// A machine's state in a few words, and the sentences that go with it.
pub fn summary(follower: &Follower) -> (String, String) {
    let history = follower.history();
    let headline = history.last_judged.as_ref().map_or("no usable recording".into(), |record| {
        let index = record.steady_index().map(|index| format!(", health index {index:.2}"));
        let suspect = record.suspect.map(|element| format!(", suspect {element}"));
        format!("{}{}{}", record.state, index.unwrap_or_default(), suspect.unwrap_or_default())
    });
    let skipped = history.last.as_ref().map_or(0, |last| last.skipped);
    let count = counted(follower.monitor().count() as usize, "recording");
    let first = |what, record: &Option<Record>| {
        record.as_ref().map(|record| format!("First {what}: {}.", record.name))
    };
    let sentences = [
        Some(format!("{count}, {skipped} skipped.")),
        first("warning", &history.first_warning),
        first("alarm", &history.first_alarm),
        learning(follower),
        skipped_lately(follower),
    ];
    (headline, sentences.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
