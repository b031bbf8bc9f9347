//! A plant's work list as tables.

use drivetrain::Urgency;
use measurement::Time;
use monitor::{Condition, Standing};

use super::findings;
use super::words::counted;
use crate::{Cell, Table};

/// The day of a time, and its hour too unless that is midnight.
pub fn date(time: Option<Time>) -> String {
    time.map(|time| time.clock.strftime("%F %R").to_string().replace(" 00:00", ""))
        .unwrap_or_default()
}

/// The next limit and when it is due, as in "zone C in 20-80 days".
pub fn projection(condition: &Condition) -> Option<String> {
    let [soonest, latest] = condition.days_to_limit?;
    let (unit, scale) = if latest < 2.0 { ("hours", 24.0) } else { ("days", 1.0) };
    Some(format!(
        "{} in {}-{} {unit}",
        condition.limit?,
        (scale * soonest).floor(),
        (scale * latest).ceil()
    ))
}

/// Which way it goes, and where that leads.
pub fn trend(condition: &Condition) -> String {
    let parts = condition
        .trend
        .map(|course| course.name().to_owned())
        .into_iter()
        .chain(projection(condition));
    Vec::from_iter(parts).join(": ")
}

/// What sets a machine apart besides its finding.
pub fn flags(machine: &Standing) -> String {
    let flags =
        [machine.acknowledged.map(|_| "acknowledged"), machine.overdue.then_some("overdue")];
    Vec::from_iter(flags.into_iter().flatten()).join(", ")
}

/// How many machines need what.
pub fn tally(machines: &[Standing]) -> String {
    let count = |is_so: &dyn Fn(&Standing) -> bool| {
        machines.iter().filter(|machine| is_so(machine)).count()
    };
    let urgent = [Urgency::Now, Urgency::Plan, Urgency::Watch]
        .map(|urgency| (count(&|one| one.condition.urgency == Some(urgency)), urgency.name()));
    let others = [
        (count(&|one| one.overdue), "overdue"),
        (count(&|one| one.condition.urgency.is_none()), "not judged"),
    ];
    let parts = Vec::from_iter(
        urgent
            .into_iter()
            .chain(others)
            .filter(|part| part.0 > 0)
            .map(|(count, what)| format!("{count} {what}")),
    );
    let parts = if parts.is_empty() { "no finding".into() } else { parts.join(", ") };
    format!("{}: {parts}.", counted(machines.len(), "machine"))
}

/// The list for a terminal: a short table, and then what to do about each machine that needs it.
pub fn lines(machines: &[Standing]) -> Vec<String> {
    let row = |machine: &Standing| {
        let Standing { condition, .. } = machine;
        let found = Vec::from_iter(condition.findings.iter().map(|finding| finding.fault.name()))
            .join(", ");
        let point = machine.point.unwrap_or_default().to_owned();
        let texts = [
            findings::urgency(condition.urgency).into(),
            machine.machine.into(),
            point,
            found,
            date(machine.since),
            trend(condition),
        ];
        let rest = [
            Cell::number(condition.velocity_mm_s.unwrap_or(f64::NAN), 1),
            machine.state.name().into(),
            date(machine.last_seen).into(),
            flags(machine).into(),
        ];
        texts.map(Cell::from).into_iter().chain(rest)
    };
    let header = "Urgency,Machine,Point,Finding,Since,Trend,mm/s,State,Last seen,";
    let mut lines = vec![tally(machines), String::new()];
    lines.extend(Table::of("", header.split(','), machines.iter().map(row)).lines());
    for machine in machines {
        let worst = machine.condition.findings.first();
        let remark = machine.reason.as_ref().filter(|_| worst.is_none());
        if worst.is_some() || machine.overdue || remark.is_some() {
            let what = worst.map_or(String::new(), |worst| findings::headline(worst) + " ");
            let note = machine
                .acknowledged
                .filter(|note| !note.is_empty())
                .map(|note| format!("Acknowledged: {note}"));
            lines.extend([String::new(), format!("{}: {what}{}", machine.machine, machine.action)]);
            lines.extend(
                [worst.map(|worst| worst.reason.clone()), remark.cloned(), note]
                    .into_iter()
                    .flatten()
                    .map(|line| format!("  {line}")),
            );
        }
    }
    lines
}

/// The list in full, for a spreadsheet. Its columns are named as the keys of the JSON are.
pub fn table(machines: &[Standing]) -> Table {
    let row = |machine: &Standing| {
        let Standing { condition, .. } = machine;
        let worst = condition.findings.first();
        let text = |text: Option<&str>| Cell::from(text.unwrap_or_default());
        let number = |value: Option<f64>, decimals| {
            value.map_or("".into(), |value| Cell::number(value, decimals))
        };
        [
            text(condition.urgency.map(Urgency::name)),
            machine.machine.into(),
            text(machine.point),
            text(worst.map(|worst| worst.fault.name())),
            text(worst.and_then(|worst| worst.shaft.as_deref())),
            text(worst.and_then(|worst| worst.part.as_deref())),
            date(machine.since).into(),
            text(condition.trend.map(|course| course.name())),
            text(condition.limit),
            number(condition.days_to_limit.map(|days| days[0]), 1),
            number(condition.days_to_limit.map(|days| days[1]), 1),
            (&machine.action).into(),
            text(machine.acknowledged.map(|note| if note.is_empty() { "yes" } else { note })),
            machine.overdue.to_string().into(),
            date(machine.last_seen).into(),
            number(condition.velocity_mm_s, 2),
            condition.zone.map(|zone| zone.to_string()).unwrap_or_default().into(),
            machine.state.name().into(),
            number(machine.health_index, 2),
            text(worst.map(|worst| worst.reason.as_str()).or(machine.reason.as_deref())),
            (&machine.file).into(),
        ]
    };
    let header = "urgency,machine,point,finding,shaft,part,since,trend,limit,soonest_days,latest_days,action,\
        acknowledged,overdue,last_seen,velocity_mm_s,zone,state,health_index,reason,file";
    Table::of("The work list.", header.split(','), machines.iter().map(row))
}

/// The list for a page.
pub fn overview(machines: &[Standing]) -> Table {
    let row = |machine: &Standing| {
        let found = machine.condition.findings.first().map(findings::placed).unwrap_or_default();
        let notes = [Some(flags(machine)), machine.acknowledged.map(Into::into)]
            .into_iter()
            .flatten()
            .filter(|note| !note.is_empty());
        let urgency = findings::urgency(machine.condition.urgency).into();
        let (point, notes) =
            (machine.point.unwrap_or_default().into(), Vec::from_iter(notes).join(": "));
        [
            urgency,
            machine.machine.into(),
            point,
            found,
            date(machine.since),
            trend(&machine.condition),
            machine.action.clone(),
            date(machine.last_seen),
            notes,
        ]
        .map(Cell::from)
    };
    let header = "Urgency,Machine,Point,Finding,Since,Trend,Action,Last seen,Note";
    Table::of("The machines, worst first.", header.split(','), machines.iter().map(row))
}
