//! The verdicts on one recording or many.

use std::path::Path;

use drivetrain::{Diagnosis, Element, Verdict};
use machine::Zone;
use measurement::Measurement;
use pipelines::{Answer, Judgement, Model};
use recordings::Options;

use super::evidence;
use crate::{Cell, Figure, Page, Table, Tone};

/// A report draws the evidence of this many files, and lists the verdicts of all.
pub const MOST_DRAWN: usize = 50;

/// An answer, with its figures if they were drawn.
pub struct Case {
    /// What was found.
    pub answer: Answer,
    figures: Option<Vec<Figure>>,
}

impl From<Answer> for Case {
    fn from(answer: Answer) -> Self {
        Self { answer, figures: None }
    }
}

impl Case {
    /// Draws the evidence, while the measurement is at hand.
    pub fn drawn(answer: Answer, measurement: &Measurement, model: Option<&Model>) -> Self {
        let trained = model.zip(answer.trained()).filter(|(_, verdict)| verdict.segments > 0);
        let mut figures = Vec::from_iter(trained.map(|(model, said)| evidence::place(model, said)));
        if let Some(diagnosis) = answer.untrained() {
            let channel = measurement.channels.iter().find(|one| one.name == diagnosis.channel);
            figures.extend(channel.into_iter().flat_map(|one| evidence::figures(one, diagnosis)));
        }
        Self { answer, figures: Some(figures) }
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
    let mut notes = vec![reason.to_owned()];
    notes.extend(second_opinion(answer).map(|found| {
        format!("Without the model: {}. {}", rated(&faults(found), found.confidence), found.reason)
    }));
    let mut severity = evidence::severity(answer.severity());
    if !in_full {
        severity.truncate(usize::from(answer.severity().velocity_mm_s.is_some()));
    }
    notes.extend(severity.into_iter().chain(machine(answer)));
    notes.extend(answer.untrained().and_then(evidence::speed).filter(|_| in_full));
    let mut lines = vec![format!("{}: {}", answer.file, rated(&verdict, confidence))];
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
pub fn basis(options: &Options, model: Option<&Path>) -> String {
    let model = model.map(|path| format!("the model {}", path.display()));
    let bearing = options.bearing.as_ref().map(|bearing| format!("the bearing {bearing}"));
    let gears =
        options.gears.map(|pair| format!("gears of {} and {} teeth", pair.teeth, pair.mate_teeth));
    let parts: Vec<String> = [model, bearing, gears].into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!("From {}", parts.join(", and ")) }
}

/// The verdicts, then the evidence for each.
pub fn page(subtitle: &str, cases: Vec<Case>, failures: &[String]) -> Page {
    let mut page = Page::new("Diagnosis");
    page.subtitle(subtitle);
    if cases.len() > 1 {
        page.table(overview(&Vec::from_iter(cases.iter().map(|case| &case.answer))));
    }
    if cases.iter().any(|case| case.figures.is_none()) {
        page.paragraph(&format!(
            "The evidence is drawn for the first {MOST_DRAWN} files. For another's, diagnose it alone."
        ));
    }
    if !failures.is_empty() {
        page.section("Files that failed").list(failures);
    }
    for Case { answer, figures } in cases {
        if let Some(figures) = figures {
            add_case(page.section(&answer.file), &answer, figures);
        }
    }
    page
}

fn overview(answers: &[&Answer]) -> Table {
    let columns = if answers.iter().any(|one| second_opinion(one).is_some()) { 6 } else { 5 };
    let row = |answer: &&Answer| {
        let ((verdict, confidence, _), severity) = (conclusion(answer), answer.severity());
        let cells = [
            (&answer.file).into(),
            verdict.into(),
            Cell::number(if confidence > 0.0 { confidence } else { f64::NAN }, 2),
            Cell::number(severity.velocity_mm_s.unwrap_or(f64::NAN), 2),
            severity.zone.map(|zone| zone.to_string()).unwrap_or_default().into(),
            second_opinion(answer).map(faults).unwrap_or_default().into(),
        ];
        cells.into_iter().take(columns)
    };
    let header =
        ["Recording", "Verdict", "Confidence", "Velocity (mm/s)", "Zone", "Without the model"];
    Table::of(
        "The verdict on each recording.",
        header.into_iter().take(columns),
        answers.iter().map(row),
    )
}

fn add_case(page: &mut Page, answer: &Answer, figures: Vec<Figure>) {
    let zone = answer.severity().zone.filter(|&zone| zone >= Zone::C);
    let mut severity = evidence::severity(answer.severity()).join(" ");
    if let Some(zone) = zone {
        let tone = if zone == Zone::D { Tone::Bad } else { Tone::Warning };
        page.verdict(tone, &format!("Vibration is in zone {zone}"), &std::mem::take(&mut severity));
    }
    let mut opening = "";
    if let Some(verdict) = answer.trained() {
        // Only the user knows which labels are bad news.
        let headline = format!("The model says: {}", rated(&verdict.verdict, verdict.confidence));
        let tone = if verdict.disagreement.is_some() { Tone::Warning } else { Tone::Neutral };
        page.verdict(tone, &headline, &verdict.reason);
        opening = "Without the model: ";
    }
    if let Some(diagnosis) = answer.untrained() {
        let tone = match diagnosis.verdict {
            Verdict::NoFaultFound if zone.is_none() => Tone::Good,
            Verdict::NoFaultFound | Verdict::Unknown => Tone::Neutral,
            _ => Tone::Bad,
        };
        page.verdict(tone, &(opening.to_owned() + &headline(diagnosis)), &diagnosis.reason);
    }
    let notes = [Some(severity), machine(answer), answer.untrained().and_then(evidence::speed)];
    page.paragraph(Vec::from_iter(notes.into_iter().flatten()).join(" ").trim());
    figures.into_iter().fold(&mut *page, Page::figure);
    evidence::tables(answer).into_iter().fold(page, Page::table);
}

fn headline(diagnosis: &Diagnosis) -> String {
    let in_words = |verdict: &Verdict| match verdict {
        Verdict::Bearing(Element::Outer) => "Outer-race fault",
        Verdict::Bearing(Element::Inner) => "Inner-race fault",
        Verdict::Bearing(Element::Ball) => "Ball or roller fault",
        Verdict::Bearing(Element::Cage) => "Cage fault",
        Verdict::BearingDamage => "Damaged bearing",
        Verdict::Gear => "Faulty gear",
        Verdict::MateGear => "Faulty mating gear",
        Verdict::Unbalance => "Unbalance",
        Verdict::Misalignment => "Misalignment",
        Verdict::Looseness => "Looseness",
        Verdict::Rotor => "High vibration at running speed",
        Verdict::Belt => "Worn or slack belt",
        Verdict::Blade => "High vibration at blade pass",
        Verdict::Electrical => "Electrical fault in the motor",
        Verdict::Vibration => "High vibration",
        Verdict::NoFaultFound => "No fault found",
        Verdict::Unknown => "Unknown",
    };
    let also =
        diagnosis.also.iter().map(|fault| format!(", also {}", in_words(fault).to_lowercase()));
    rated(in_words(&diagnosis.verdict), diagnosis.confidence) + &also.collect::<String>()
}

/// The verdict with any further faults.
fn faults(diagnosis: &Diagnosis) -> String {
    let also = diagnosis.also.iter().map(|fault| format!(", also {fault}"));
    [diagnosis.verdict.to_string()].into_iter().chain(also).collect()
}

/// `unknown` has no confidence to show.
fn rated(verdict: &str, confidence: f64) -> String {
    if confidence > 0.0 {
        format!("{verdict} (confidence {confidence:.2})")
    } else {
        verdict.into()
    }
}
