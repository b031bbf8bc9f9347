//! The verdicts on one recording or many.

use std::path::{Path, PathBuf};

use drivetrain::{Diagnosis, Urgency};
use machine::{Machine, Zone};
use measurement::Measurement;
use pipelines::{Answer, Judgement, Model};
use recordings::Options;

use super::evidence;
use super::findings::{self, rated};
use crate::explorer::Chunk;
use crate::explorer::reading::Comparison;
use crate::{Cell, Figure, Page, Table, Tone};

/// A report draws the evidence of this many files, and lists the verdicts of all.
pub const MOST_DRAWN: usize = 50;

/// The reference that is drawn is chosen among this many.
pub const MOST_REFERENCES: usize = 8;

/// An answer, with its figures if they were drawn.
pub struct Case {
    /// What was found.
    pub answer: Answer,
    drawn: Option<Drawn>,
}

struct Drawn {
    explorer: Chunk,
    /// What the explorer shows better.
    stills: Vec<Figure>,
    figures: Vec<Figure>,
}

/// What a recording's evidence is drawn with.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// What it was recorded on.
    pub machine: &'a Machine,
    /// Recordings in good condition. The one nearest in speed is laid under it.
    pub references: &'a [Measurement],
    /// What gave the verdict, if one did.
    pub model: Option<&'a Model>,
    /// How many recordings share the page's room.
    pub among: usize,
}

impl From<Answer> for Case {
    fn from(answer: Answer) -> Self {
        Self { answer, drawn: None }
    }
}

impl Case {
    /// Draws the evidence, while the measurement is at hand.
    pub fn drawn(answer: Answer, measurement: &Measurement, setting: Setting) -> Self {
        let Setting { machine, references, model, among } = setting;
        let trained = model.zip(answer.trained()).filter(|(_, verdict)| verdict.segments > 0);
        let mut figures = Vec::from_iter(trained.map(|(model, said)| evidence::place(model, said)));
        let diagnosis = answer.untrained();
        let channel =
            |found: &Diagnosis| measurement.channels.iter().find(|one| one.name == found.channel);
        let shown = diagnosis.and_then(|found| Some((channel(found)?, found)));
        figures.extend(shown.and_then(|(channel, found)| evidence::gears(channel, found)));
        let stills = shown.map_or(Vec::new(), |(channel, found)| evidence::spectra(channel, found));

        let gap = |good: &&Measurement| {
            good.rpm().zip(measurement.rpm()).map_or(0.0, |(a, b)| (a - b).abs())
        };
        let reference = references.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        let comparison = Comparison::new(measurement, machine, diagnosis, reference, among);
        Self { answer, drawn: Some(Drawn { explorer: Chunk::new(&comparison), stills, figures }) }
    }
}

/// The verdict with any further faults, its confidence and the sentence on why.
fn conclusion(answer: &Answer) -> (String, f64, &str) {
    match &answer.judgement {
        Judgement::Untrained(found) => (faults(found), found.confidence, &found.reason),
        Judgement::Trained { verdict, .. } => {
            (verdict.verdict.clone(), verdict.confidence, &verdict.reason)
        }
    }
}

/// The diagnosis that stands beside a model's verdict.
fn second_opinion(answer: &Answer) -> Option<&Diagnosis> {
    answer.trained().and(answer.untrained())
}

/// What an answer says, for a terminal; `in_full` with the figures behind it.
pub fn lines(answer: &Answer, in_full: bool) -> Vec<String> {
    let (verdict, confidence, reason) = conclusion(answer);
    let mut first = format!("{}: {}", answer.file, rated(&verdict, confidence));
    let mut notes = Vec::from_iter(answer.trained().map(|_| reason.to_owned()));
    if let Some(found) = answer.untrained() {
        let urgency = format!("urgency: {}", findings::urgency(found.urgency));
        match second_opinion(answer) {
            Some(_) => notes.push(format!(
                "Without the model: {}, {urgency}",
                rated(&faults(found), found.confidence)
            )),
            None => first += &format!(", {urgency}"),
        }
        notes.extend(findings::lines(found));
    }
    let mut severity = evidence::severity(answer.severity());
    if !in_full {
        severity.truncate(usize::from(answer.severity().velocity_mm_s.is_some()));
    }
    notes.extend(severity.into_iter().chain(machine(answer)));
    if let Some(found) = answer.untrained() {
        notes.extend(evidence::speed(found).filter(|_| in_full));
        notes.extend(findings::coverage(found, in_full));
    }
    let mut lines = vec![first];
    lines.extend(notes.iter().map(|note| format!("  {note}")));
    for table in evidence::tables(answer).iter().filter(|_| in_full) {
        lines.extend([String::new()].into_iter().chain(table.lines()));
    }
    lines
}

fn machine(answer: &Answer) -> Option<String> {
    let file = answer.machine_file.as_ref()?;
    Some(match &answer.machine {
        Some(name) => format!("Machine: {name}, from {file}."),
        None => format!("Machine: from {file}."),
    })
}

/// What the verdicts rest on besides machine files, for a page's subtitle.
pub fn basis(options: &Options, references: &[PathBuf], model: Option<&Path>) -> String {
    let model = model.map(|path| format!("the model {}", path.display()));
    let bearing = options.bearing.as_ref().map(|bearing| format!("the bearing {bearing}"));
    let gears =
        options.gears.map(|pair| format!("gears of {} and {} teeth", pair.teeth, pair.mate_teeth));
    let good = references.iter().map(|path| format!("the reference {}", path.display()));
    let parts: Vec<String> = [model, bearing, gears].into_iter().flatten().chain(good).collect();
    if parts.is_empty() { String::new() } else { format!("From {}", parts.join(", and ")) }
}

/// The verdicts, then the evidence for each.
pub fn page(subtitle: &str, cases: Vec<Case>, failures: &[String]) -> Page {
    let mut page = Page::new("Diagnosis");
    page.subtitle(subtitle);
    if cases.len() > 1 {
        page.table(overview(&Vec::from_iter(cases.iter().map(|case| &case.answer))));
    }
    if cases.iter().any(|case| case.drawn.is_none()) {
        page.paragraph(&format!(
            "The evidence is drawn for the first {MOST_DRAWN} files. For another's, diagnose it alone."
        ));
    }
    if !failures.is_empty() {
        page.section("Files that failed").list(failures);
    }
    for Case { answer, drawn } in cases {
        if let Some(drawn) = drawn {
            add_case(page.section(&answer.file), &answer, drawn);
        }
    }
    page
}

fn overview(answers: &[&Answer]) -> Table {
    let columns = if answers.iter().any(|one| second_opinion(one).is_some()) { 7 } else { 6 };
    let row = |answer: &&Answer| {
        let ((verdict, confidence, _), severity) = (conclusion(answer), answer.severity());
        let cells = [
            (&answer.file).into(),
            answer.untrained().map_or("", |found| findings::urgency(found.urgency)).into(),
            verdict.into(),
            Cell::number(if confidence > 0.0 { confidence } else { f64::NAN }, 2),
            Cell::number(severity.velocity_mm_s.unwrap_or(f64::NAN), 2),
            severity.zone.map(|zone| zone.to_string()).unwrap_or_default().into(),
            second_opinion(answer).map(faults).unwrap_or_default().into(),
        ];
        cells.into_iter().take(columns)
    };
    let header = [
        "Recording",
        "Urgency",
        "Verdict",
        "Confidence",
        "Velocity (mm/s)",
        "Zone",
        "Without the model",
    ];
    Table::of(
        "The verdict on each recording.",
        header.into_iter().take(columns),
        answers.iter().map(row),
    )
}

fn add_case(page: &mut Page, answer: &Answer, Drawn { explorer, stills, figures }: Drawn) {
    let mut severity = evidence::severity(answer.severity()).join(" ");
    if let Some(verdict) = answer.trained() {
        // Only the user knows which labels are bad news.
        let headline = format!("The model says: {}", rated(&verdict.verdict, verdict.confidence));
        let tone = if verdict.disagreement.is_some() { Tone::Warning } else { Tone::Neutral };
        page.verdict(tone, &headline, &verdict.reason);
    }
    match (answer.untrained(), answer.severity().zone) {
        (Some(found), _) => {
            let opening = if answer.trained().is_some() { "Without the model: " } else { "" };
            findings::add(page, found, opening);
        }
        (None, Some(zone @ (Zone::C | Zone::D))) => {
            let tone = findings::tone(Urgency::of_zone(zone));
            page.verdict(
                tone,
                &format!("Vibration is in zone {zone}"),
                &std::mem::take(&mut severity),
            );
        }
        _ => {}
    }
    let notes = [Some(severity), machine(answer), answer.untrained().and_then(evidence::speed)];
    page.explorer("reading", explorer)
        .still(|page| _ = stills.into_iter().fold(page, Page::figure));
    page.paragraph(Vec::from_iter(notes.into_iter().flatten()).join(" ").trim());
    answer.untrained().map(|found| page.list(findings::coverage(found, true)));
    figures.into_iter().fold(&mut *page, Page::figure);
    evidence::tables(answer).into_iter().fold(page, Page::table);
}

/// The verdict with any further faults.
fn faults(diagnosis: &Diagnosis) -> String {
    let also = diagnosis.also.iter().map(|fault| format!(", also {fault}"));
    [diagnosis.verdict.to_string()].into_iter().chain(also).collect()
}
