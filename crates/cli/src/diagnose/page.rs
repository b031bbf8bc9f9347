//! The report on one recording or many.

use drivetrain::{Element, Verdict};
use pipelines::untrained::Summary;
use report::{Page, Tone};

use super::{Case, Finding, MOST_DRAWN, evidence, faults, rated};
use crate::listing::{Entry, Listing};

/// The verdicts, then the evidence for each.
pub fn page(subtitle: &str, cases: Vec<Case>, failures: &[String]) -> Page {
    let mut page = Page::new("Diagnosis");
    page.subtitle(subtitle);
    if cases.len() > 1 {
        page.table(overview(&cases).table("The verdict on each recording."));
    }
    if cases.iter().any(|case| case.figures.is_empty()) {
        page.paragraph(&format!(
            "The evidence is drawn for the first {MOST_DRAWN} files. For another's, diagnose it alone."
        ));
    }
    if !failures.is_empty() {
        page.section("Files that failed").list(failures);
    }
    for case in cases.into_iter().filter(|case| !case.figures.is_empty()) {
        add_case(page.section(&case.file), case);
    }
    page
}

fn overview(cases: &[Case]) -> Listing {
    let second_opinion = |case: &Case| match &case.finding {
        Finding::Trained { untrained, .. } => untrained.as_ref().map(faults),
        Finding::Untrained(_) => None,
    };
    let columns = if cases.iter().any(|case| second_opinion(case).is_some()) { 4 } else { 3 };
    let row = |case: &Case| {
        let (verdict, confidence, _) = case.conclusion();
        let confidence = Entry::Number(if confidence > 0.0 { confidence } else { f64::NAN }, 2);
        let second = second_opinion(case).unwrap_or_default();
        [(&case.file).into(), verdict.into(), confidence, second.into()][..columns].to_vec()
    };
    let header = ["Recording", "Verdict", "Confidence", "Without the model"];
    Listing::new(header.into_iter().take(columns), cases.iter().map(row))
}

fn add_case(page: &mut Page, case: Case) {
    let mut opening = "";
    if let Finding::Trained { verdict, .. } = &case.finding {
        // Only the user knows which labels are bad news.
        let headline = format!("The model says: {}", rated(&verdict.verdict, verdict.confidence));
        page.verdict(Tone::Neutral, &headline, &verdict.reason);
        opening = "Without the model: ";
    }
    if let Some(summary) = case.untrained() {
        let tone = match summary.verdict {
            Verdict::NoFaultFound => Tone::Good,
            Verdict::Unknown => Tone::Neutral,
            _ => Tone::Bad,
        };
        page.verdict(tone, &(opening.to_owned() + &headline(summary)), &summary.reason);
        page.paragraph(&evidence::speed(summary));
    }
    let listings = evidence::listings(&case);
    case.figures.into_iter().fold(&mut *page, Page::figure);
    for (caption, listing) in listings {
        page.table(listing.table(caption));
    }
}

fn headline(summary: &Summary) -> String {
    let in_words = |verdict: &Verdict| match verdict {
        Verdict::Bearing(Element::Outer) => "Outer-race fault",
        Verdict::Bearing(Element::Inner) => "Inner-race fault",
        Verdict::Bearing(Element::Ball) => "Ball or roller fault",
        Verdict::Bearing(Element::Cage) => "Cage fault",
        Verdict::Gear => "Damaged tooth on the shaft's gear",
        Verdict::MateGear => "Damaged tooth on the mating gear",
        Verdict::NoFaultFound => "No fault found",
        Verdict::Unknown => "Unknown",
    };
    let also =
        summary.also.iter().map(|fault| format!(", also {}", in_words(fault).to_lowercase()));
    rated(in_words(&summary.verdict), summary.confidence) + &also.collect::<String>()
}
