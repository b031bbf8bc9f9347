//! A diagnosis's findings in a mechanic's words.

use drivetrain::{Diagnosis, Element, Finding, Urgency, Verdict};

use crate::{Page, Tone};

/// What a verdict means.
pub fn in_words(verdict: Verdict) -> &'static str {
    match verdict {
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
    }
}

/// An urgency's word, louder where it should be.
pub fn urgency(urgency: Option<Urgency>) -> &'static str {
    match urgency {
        None => "can't tell",
        Some(Urgency::Now) => "NOW",
        Some(urgency) => urgency.name(),
    }
}

/// How an urgency should come across.
pub fn tone(urgency: Urgency) -> Tone {
    match urgency {
        Urgency::None => Tone::Good,
        Urgency::Watch => Tone::Warning,
        Urgency::Plan | Urgency::Now => Tone::Bad,
    }
}

/// `unknown` has no confidence to show.
pub fn rated(verdict: &str, confidence: f64) -> String {
    if confidence > 0.0 {
        format!("{verdict} (confidence {confidence:.2})")
    } else {
        verdict.into()
    }
}

/// The fault and where it is.
pub fn placed(finding: &Finding) -> String {
    let names = Vec::from_iter(finding.shaft.iter().chain(&finding.part).map(String::as_str));
    let at = if names.is_empty() { String::new() } else { format!(" at {}", names.join(" / ")) };
    format!("{}{at}", in_words(finding.fault))
}

/// Its urgency, the fault and where it is, as a sentence.
pub fn headline(finding: &Finding) -> String {
    format!("{}: {}.", urgency(Some(finding.urgency)).to_uppercase(), placed(finding))
}

/// The next step, then each finding, and then whatever else there is to say.
pub fn lines(found: &Diagnosis) -> Vec<String> {
    let each = (1..).zip(&found.findings).map(|(number, finding)| {
        let channel = if finding.channel.is_empty() {
            String::new()
        } else {
            format!(", in `{}`", finding.channel)
        };
        format!("{number}. {} ({}{channel}). {}", placed(finding), finding.urgency, finding.reason)
    });
    [format!("Next: {}", found.action)]
        .into_iter()
        .chain(each)
        .chain(found.remarks.clone())
        .collect()
}

/// What was checked, and what was not. Unless `in_full`, only a reference that was of no use.
pub fn coverage(found: &Diagnosis, in_full: bool) -> Vec<String> {
    let mut reasons: Vec<(Vec<&str>, &str)> = Vec::new();
    for (&family, why) in
        found.not_checked.iter().filter(|(family, _)| in_full || **family == "reference")
    {
        match reasons.iter_mut().find(|(_, other)| other == why) {
            Some((families, _)) => families.push(family),
            None => reasons.push((vec![family], why)),
        }
    }
    let checked = (in_full && !found.checked.is_empty())
        .then(|| format!("Checked: {}.", found.checked.join(", ")));
    let others = reasons
        .into_iter()
        .map(|(families, why)| format!("Not checked ({}): {why}.", families.join(", ")));
    checked.into_iter().chain(others).collect()
}

/// A banner for each finding, or one on why there is none.
pub fn add(page: &mut Page, found: &Diagnosis, opening: &str) {
    for finding in &found.findings {
        let when = urgency(Some(finding.urgency)).to_uppercase();
        let headline = format!("{opening}{when}: {}", rated(&placed(finding), finding.confidence));
        page.verdict(
            tone(finding.urgency),
            &headline,
            &format!("{} {}", finding.action, finding.reason),
        );
    }
    if found.findings.is_empty() {
        // A green tick takes a level that was judged, and bearings that could be heard.
        let is_whole = ["vibration", "bearing"].iter().all(|family| found.checked.contains(family));
        let tone = if found.urgency.is_some() && is_whole { Tone::Good } else { Tone::Neutral };
        let headline = format!("{opening}{}", rated(in_words(found.verdict), found.confidence));
        page.verdict(tone, &headline, &format!("{} {}", found.action, found.reason));
    } else if let Some(remarks) = &found.remarks {
        page.paragraph(remarks);
    }
}
