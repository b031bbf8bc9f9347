//! What one family of faults says of one part.

use std::sync::Arc;

use machine::Element;

use crate::evidence::{BearingEvidence, MeshEvidence, Signature};
use crate::urgency::Urgency;
use crate::verdict::Verdict;

/// No rig has given enough verdicts to show that more than this share of them is right.
const SUREST_DEFECT: f64 = 0.98;
/// Slow impacts are the least telling: a tooth or a cage makes them, but so may a healthy mesh or
/// anything nearby, and they put lines among those of any other defect.
pub(crate) const SUREST_KNOCK: f64 = 0.7;
/// Real faults often leave no trace in one recording, however clean it looks.
const SUREST_HEALTH: f64 = 0.75;
/// The doubt about a fault falls with this power of its margin, to 0.2 at an eighth past the threshold.
const STEEPNESS: i32 = 8;

/// A verdict on one part.
#[derive(Clone)]
pub(crate) struct Conclusion {
    pub verdict: Verdict,
    pub confidence: f64,
    pub urgency: Urgency,
    /// Whether the part could be examined.
    pub is_checked: bool,
    /// A clause, without a capital or a full stop. Empty where a level is just as it should be.
    pub reason: String,
    /// The channel that shows it best.
    pub channel: Option<String>,
    /// A fault's share of the velocity's power.
    pub share: f64,
    /// The frequencies of the lines that support a fault.
    pub lines_hz: Vec<f64>,
    /// The names of the part's shaft and of the part itself.
    pub shaft: Option<String>,
    pub part: Option<String>,
    /// The impacts that a fault is named for.
    pub impacts: Option<Impacts>,
    /// A speed that fits the signal better, over the stated one.
    pub better_speed: Option<f64>,
    pub bearing: Option<Arc<BearingEvidence>>,
    pub mesh: Option<Arc<MeshEvidence>>,
}

/// Impacts, and how well they fit the part that they are put down to.
#[derive(Clone, Copy)]
pub(crate) struct Impacts {
    pub hz: f64,
    /// The spacing of their sidebands in Hz, or 0.
    pub sidebands: f64,
    /// How surely they are there.
    pub score: f64,
    /// How far they lie from the part's own frequency, as a share of it.
    pub miss: f64,
}

impl Conclusion {
    pub fn unknown(reason: String) -> Self {
        Self {
            verdict: Verdict::Unknown,
            confidence: 0.0,
            urgency: Urgency::None,
            is_checked: true,
            reason,
            channel: None,
            share: 0.0,
            lines_hz: Vec::new(),
            shaft: None,
            part: None,
            impacts: None,
            better_speed: None,
            bearing: None,
            mesh: None,
        }
    }

    /// A part that was described, and that the recording cannot show. That leaves the verdict open.
    pub fn hidden(reason: String) -> Self {
        Self { is_checked: false, ..Self::unknown(reason) }
    }

    /// Something that was not looked for. The verdict rests on the rest.
    pub fn not_checked(reason: impl Into<String>) -> Self {
        Self { is_checked: false, ..Self::healthy(0.0, reason.into()) }
    }

    /// The conclusions on some parts, or else one that says that the machine has none.
    pub fn or_undescribed(each: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut each = Vec::from_iter(each);
        if each.is_empty() {
            each.push(Self::not_checked(
                "none is described; if there is one, name it in a machine file",
            ));
        }
        each
    }

    /// A level that is as it should be.
    pub fn calm() -> Self {
        Self::healthy(0.0, String::new())
    }

    pub fn in_channel(self, name: &str) -> Self {
        Self { channel: Some(name.to_owned()), ..self }
    }

    /// `margin` is the evidence over its threshold. A fault is at least to be watched.
    pub fn fault(verdict: Verdict, margin: f64, reason: String) -> Self {
        let surest = match verdict {
            Verdict::Bearing(Element::Outer | Element::Inner | Element::Ball) => SUREST_DEFECT,
            _ => SUREST_KNOCK,
        };
        let confidence = surest - (surest - 0.5) / margin.powi(STEEPNESS);
        Self { verdict, confidence, urgency: Urgency::Watch, ..Self::unknown(reason) }
    }

    pub fn healthy(margin: f64, reason: String) -> Self {
        let confidence = SUREST_HEALTH - (SUREST_HEALTH - 0.5) * margin.min(1.0).powi(2);
        Self { verdict: Verdict::NoFaultFound, confidence, ..Self::unknown(reason) }
    }

    /// Whether this fault's own evidence puts the lines of another down to something else.
    pub fn explains(&self, other: &Self) -> bool {
        let mut elements = self.bearing.iter().flat_map(|bearing| &bearing.elements);
        self.shaft == other.shaft
            && elements.any(|lines| {
                Verdict::Bearing(lines.element) == other.verdict
                    && lines.signature == Signature::Explained
            })
    }

    /// Faults come first, then doubts.
    pub fn rank(&self) -> (bool, bool) {
        (!self.verdict.is_fault(), self.verdict != Verdict::Unknown)
    }

    /// The reason, after the part's name if it has one.
    pub fn clause(&self) -> String {
        let names: Vec<&str> = self.shaft.iter().chain(&self.part).map(String::as_str).collect();
        match names[..] {
            [] => self.reason.clone(),
            _ => format!("at {}, {}", names.join(" / "), self.reason),
        }
    }
}
