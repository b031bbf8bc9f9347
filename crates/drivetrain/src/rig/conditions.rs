//! Labelled states of the rig, for experiments in classification. All are sampled at 12 kHz.

use machine::{Belt, Element, GearPair};

use super::parameters::{Fault, Force, Rig};

/// A state of the rig and its name.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    /// The class label.
    pub label: &'static str,
    /// The machine in that state.
    pub rig: Rig,
}

fn condition(label: &'static str, faults: &[Fault], machine: &Rig) -> Condition {
    Condition { label, rig: Rig { faults: faults.to_vec(), ..machine.clone() } }
}

/// A fault's name, and the fault at a severity.
type Named = (&'static str, fn(f64) -> Fault);

const FAULTS: [Named; 15] = [
    ("outer", |severity| Fault::Bearing(Element::Outer, severity)),
    ("inner", |severity| Fault::Bearing(Element::Inner, severity)),
    ("ball", |severity| Fault::Bearing(Element::Ball, severity)),
    ("cage", |severity| Fault::Bearing(Element::Cage, severity)),
    ("wear", Fault::GearWear),
    ("broken-tooth", Fault::BrokenTooth),
    ("broken-mate-tooth", Fault::BrokenMateTooth),
    ("eccentric-gear", Fault::EccentricGear),
    ("eccentric-mate", Fault::EccentricMate),
    ("unbalance", |severity| Fault::Shaking(Force::Unbalance, severity)),
    ("misalignment", |severity| Fault::Shaking(Force::Misalignment, severity)),
    ("looseness", |severity| Fault::Shaking(Force::Looseness, severity)),
    ("belt", |severity| Fault::Shaking(Force::Belt, severity)),
    ("blade", |severity| Fault::Shaking(Force::BladePass, severity)),
    ("electrical", |severity| Fault::Shaking(Force::MagneticPull, severity)),
];

impl Rig {
    /// Adds the fault of this name. The error says why it cannot be, or lists the names.
    pub fn add_fault(&mut self, name: &str, severity: f64) -> Result<(), String> {
        let Some((_, fault)) = FAULTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            let known = FAULTS.map(|(name, _)| name).join(", ");
            return Err(format!("the rig has no fault called {name:?}; choose from {known}"));
        };
        let (part, is_there) = match fault(severity) {
            Fault::Bearing(element, _) => {
                ("bearing", self.orders.known().any(|(known, _)| known == element))
            }
            Fault::Shaking(Force::Belt, _) => ("belt", self.belt.is_some()),
            Fault::Shaking(Force::BladePass, _) => ("blades", self.blades.is_some()),
            Fault::Shaking(..) => ("", true),
            _ => ("gears", self.gears.is_some()),
        };
        self.faults.extend(is_there.then(|| fault(severity)));
        is_there
            .then_some(())
            .ok_or_else(|| format!("the fault `{name}` needs its part; describe the {part}"))
    }
}

/// A 6205 bearing at 1797 rpm: `normal`, `inner`, `ball` and `outer`.
pub fn bearing_conditions() -> Vec<Condition> {
    let machine = Rig::default();
    let defective = [(Element::Inner, 1.5), (Element::Ball, 1.2), (Element::Outer, 1.0)].map(
        |(element, severity)| {
            condition(element.name(), &[Fault::Bearing(element, severity)], &machine)
        },
    );
    [condition("normal", &[], &machine)].into_iter().chain(defective).collect()
}

/// Gears of 23 and 41 teeth at 1797 rpm: `normal`, `wear` and `broken-tooth`.
pub fn gear_conditions() -> Vec<Condition> {
    let machine = Rig { gears: Some(GearPair { teeth: 23, mate_teeth: 41 }), ..Rig::default() };
    vec![
        condition("normal", &[], &machine),
        condition("wear", &[Fault::GearWear(1.0)], &machine),
        condition("broken-tooth", &[Fault::BrokenTooth(1.5)], &machine),
    ]
}

/// A belt-driven blower's motor at 1480 rpm, with a fan of seven blades: `normal`, `unbalance`,
/// `misalignment`, `looseness`, `belt`, `blade` and `electrical`.
pub fn machine_conditions() -> Vec<Condition> {
    let belt = Some(Belt { driving: 125.0, driven: 200.0, length: Some(1400.0) });
    let machine = Rig { rpm: 1480.0, belt, blades: Some(7), shaft_level: 0.03, ..Rig::default() };
    let forces = [
        ("unbalance", Force::Unbalance),
        ("misalignment", Force::Misalignment),
        ("looseness", Force::Looseness),
        ("belt", Force::Belt),
        ("blade", Force::BladePass),
        ("electrical", Force::MagneticPull),
    ];
    let faulty =
        forces.map(|(label, force)| condition(label, &[Fault::Shaking(force, 1.2)], &machine));
    [condition("normal", &[], &machine)].into_iter().chain(faulty).collect()
}

/// The life of a bearing, `stage-1` to `stage-5`: healthy, a pit in the inner race, damage carried
/// to the outer race, then to the balls, and at last a rough and loose bearing.
pub fn wear_stages() -> Vec<Condition> {
    let machine = Rig::default();
    let loose = Rig { shaft_level: 1.2, noise: 0.3, slip: 0.03, ..Rig::default() };
    let defects = |inner, outer, ball| {
        [(Element::Inner, inner), (Element::Outer, outer), (Element::Ball, ball)]
            .map(|(element, severity)| Fault::Bearing(element, severity))
    };
    vec![
        condition("stage-1", &[], &machine),
        condition("stage-2", &defects(0.8, 0.0, 0.0), &machine),
        condition("stage-3", &defects(0.8, 1.0, 0.0), &machine),
        condition("stage-4", &defects(0.8, 1.0, 2.5), &machine),
        condition("stage-5", &defects(2.0, 2.0, 3.0), &loose),
    ]
}
