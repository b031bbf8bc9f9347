//! What is wrong with a machine by its label, and how a diagnosis compares with that.

use anyhow::{Result, bail};
use drivetrain::{Element, Verdict};

/// The faults that a label names.
#[derive(Clone, Debug, Default)]
pub struct Truth {
    elements: Vec<Element>,
    /// A bearing is faulty, and the label does not say where.
    any_element: bool,
    gear: bool,
    /// What shakes the whole machine. `Rotor` stands for a fault of a shaft that no verdict names.
    forces: Vec<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Right,
    /// `unknown`.
    Abstained,
    /// `no-fault-found` for a faulty machine.
    Missed,
    /// The verdict names a fault that is not there.
    WrongVerdict,
    /// The verdict is right, and `also` names a fault that is not there.
    WrongAlso,
}

impl Truth {
    /// Reads a catalogue's label, whose conditions are joined by `+`.
    pub fn of(label: &str) -> Result<Self> {
        let mut truth = Self::default();
        for condition in label.split('+') {
            match condition {
                "outer" => truth.elements.push(Element::Outer),
                "inner" => truth.elements.push(Element::Inner),
                "ball" => truth.elements.push(Element::Ball),
                "bearing" => truth.any_element = true,
                "gear" => truth.gear = true,
                "unbalance" => truth.forces.push(Verdict::Unbalance),
                "misalignment" => truth.forces.push(Verdict::Misalignment),
                "looseness" => truth.forces.push(Verdict::Looseness),
                "belt" => truth.forces.push(Verdict::Belt),
                "blade" => truth.forces.push(Verdict::Blade),
                "electrical" => truth.forces.push(Verdict::Electrical),
                "bent-shaft" | "keyway" => truth.forces.push(Verdict::Rotor),
                "normal" => {}
                _ => bail!("the label `{label}` names the unknown condition `{condition}`"),
            }
        }
        Ok(truth)
    }

    /// Whether its bearings and gears are.
    pub fn is_healthy(&self) -> bool {
        !self.has_bad_bearing() && !self.gear
    }

    pub fn is_flawless(&self) -> bool {
        self.is_healthy() && self.forces.is_empty()
    }

    pub fn has_bad_bearing(&self) -> bool {
        self.any_element || !self.elements.is_empty()
    }

    pub fn has(&self, force: Verdict) -> bool {
        self.forces.contains(&force)
    }

    pub fn bears_out(&self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Bearing(element) => self.any_element || self.elements.contains(&element),
            Verdict::BearingDamage => self.has_bad_bearing(),
            Verdict::Gear | Verdict::MateGear => self.gear,
            // These say only what was measured, which any fault may have raised.
            Verdict::Rotor | Verdict::Vibration => !self.is_flawless(),
            Verdict::NoFaultFound => self.is_healthy(),
            named => self.has(named),
        }
    }

    pub fn judge(&self, verdict: Verdict, also: &[Verdict]) -> Outcome {
        let is_false = |&named: &Verdict| named.is_fault() && !self.bears_out(named);
        match verdict {
            _ if is_false(&verdict) => Outcome::WrongVerdict,
            _ if also.iter().any(is_false) => Outcome::WrongAlso,
            _ if self.bears_out(verdict) => Outcome::Right,
            Verdict::Unknown => Outcome::Abstained,
            _ => Outcome::Missed,
        }
    }
}

impl Outcome {
    pub const ALL: [Self; 5] =
        [Self::Right, Self::Abstained, Self::Missed, Self::WrongVerdict, Self::WrongAlso];

    pub fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Abstained => "abstained",
            Self::Missed => "missed",
            Self::WrongVerdict => "wrong_verdict",
            Self::WrongAlso => "wrong_also",
        }
    }

    pub fn is_wrong(self) -> bool {
        matches!(self, Self::WrongVerdict | Self::WrongAlso)
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::*;
    use super::*;

    #[test]
    fn a_diagnosis_is_judged_by_everything_that_it_names() {
        let [outer, inner] = [Element::Outer, Element::Inner].map(Verdict::Bearing);
        for (label, verdict, also, outcome) in [
            ("normal", Verdict::NoFaultFound, None, Right),
            ("normal", Verdict::Unknown, None, Abstained),
            ("normal", Verdict::Gear, None, WrongVerdict),
            ("unbalance", Verdict::NoFaultFound, None, Right),
            ("unbalance", Verdict::Rotor, None, Right),
            ("unbalance", Verdict::Misalignment, None, WrongVerdict),
            ("normal", Verdict::Vibration, None, WrongVerdict),
            ("ball", Verdict::BearingDamage, None, Right),
            ("outer", outer, None, Right),
            ("outer", outer, Some(inner), WrongAlso),
            ("outer", inner, Some(outer), WrongVerdict),
            ("outer", Verdict::NoFaultFound, None, Missed),
            ("bearing", inner, None, Right),
            ("bearing", Verdict::NoFaultFound, None, Missed),
            ("gear", Verdict::NoFaultFound, None, Missed),
            ("gear+inner", Verdict::Gear, Some(inner), Right),
        ] {
            let judged = Truth::of(label).unwrap().judge(verdict, also.as_slice());
            assert_eq!(judged, outcome, "{label} called {verdict}");
        }
        assert!(Truth::of("outter").is_err());
    }
}
