//! A fault that was found, and what to do about it.

use serde::Serialize;

use crate::urgency::Urgency;
use crate::verdict::Verdict;

/// A fault, with where it is and how urgent.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// What is wrong.
    pub fault: Verdict,
    /// The part's shaft, by its name in the machine's description.
    pub shaft: Option<String>,
    /// The part, likewise.
    pub part: Option<String>,
    /// The channel that shows it best.
    pub channel: String,
    /// How soon it must be seen to.
    pub urgency: Urgency,
    /// About the share of such findings that are right.
    pub confidence: f64,
    /// One plain sentence on why.
    pub reason: String,
    /// The next step, as a sentence.
    pub action: String,
    /// The frequencies in Hz of the lines that support it: in the envelope spectrum for impacts,
    /// and else in the signal's own.
    pub lines_hz: Vec<f64>,
}

impl Finding {
    /// One that is placed nowhere yet, with the next step that goes with it.
    pub fn new(fault: Verdict, urgency: Urgency, confidence: f64, reason: String) -> Self {
        let (action, channel) = (action(fault, urgency), String::new());
        Self {
            fault,
            shaft: None,
            part: None,
            channel,
            urgency,
            confidence,
            reason,
            action,
            lines_hz: Vec::new(),
        }
    }

    /// Changes its urgency, and the next step with it.
    pub fn set_urgency(&mut self, urgency: Urgency) {
        (self.urgency, self.action) = (urgency, action(self.fault, urgency));
    }
}

/// The next step for a fault, in a mechanic's words.
fn action(fault: Verdict, urgency: Urgency) -> String {
    let when = match urgency {
        Urgency::Now => "Stop the machine as soon as you safely can, and",
        Urgency::Plan => "At the next planned stop,",
        _ => "Run on, and measure twice as often. If it grows,",
    };
    let work = match fault {
        Verdict::Bearing(_) => "replace the bearing",
        Verdict::BearingDamage => "check the bearing's lubricant, and replace it if it runs rough",
        Verdict::Gear | Verdict::MateGear => {
            "inspect the gear's teeth and run-out, and check the oil for metal"
        }
        Verdict::Unbalance => "clean the rotor, look for lost or bent parts, and balance it",
        Verdict::Misalignment => "check the coupling and the feet, and align the shafts",
        Verdict::Looseness => "tighten the bolts, and check the bearings' fits and the base",
        Verdict::Rotor => "check the bolts, then the alignment, then the balance",
        Verdict::Belt => "check the belts' wear and tension, and line up the pulleys",
        Verdict::Blade => "check the flow, and the blades for fouling, wear and clearance",
        Verdict::Electrical => "check the motor's supply, its feet and its air gap",
        _ => "find what shakes: check the mounts and the pipes, and knock-test for a resonance",
    };
    format!("{when} {work}.")
}
