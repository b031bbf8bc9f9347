//! The trial of the whole machine: each recording with its unit, against a reference, and without
//! its bearings.

use anyhow::{Context, Result};
use drivetrain::rig::{Condition, machine_conditions};
use drivetrain::{
    Diagnosis, Machine, Measurement, Profile, Settings, Urgency, Verdict, diagnose_against,
};
use machine::{Group, Limits, Support};
use measurement::Unit;

use super::disturbances;
use super::rigs::Subject;
use super::truth::Truth;

pub const SIMULATED: &str = "simulated";
/// The speeds of the simulated blower: of motors with six, four and two poles.
const SIMULATED_RPM: [f64; 3] = [1170.0, 1480.0, 2950.0];
const SIMULATED_SECONDS: f64 = 3.0;
/// Recordings are at one speed if their nominal speeds agree this well, in rpm.
const SAME_RPM: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Alone,
    WithReference,
    WithoutBearing,
    Disturbed,
}

#[derive(Clone, Debug)]
pub struct WholeRun {
    pub rig: &'static str,
    pub recording: String,
    pub truth: Truth,
    pub way: Way,
    pub faults: Vec<Verdict>,
    pub urgency: Option<Urgency>,
    /// Whether a race was rightly named with the bearing given.
    pub has_named_race: bool,
}

/// The simulated blower in each of its states, since no real rig has a belt, blades or a bad motor.
pub fn simulated() -> Result<Vec<Subject>> {
    let states = SIMULATED_RPM
        .into_iter()
        .flat_map(|rpm| machine_conditions().into_iter().map(move |c| (rpm, c)));
    let subject = |(number, (rpm, Condition { label, mut rig })): (usize, (f64, Condition))| {
        rig.rpm = rpm;
        let mut measurement =
            rig.measure_axes((SIMULATED_SECONDS * rig.rate) as usize, number as u64)?;
        measurement.name = format!("{SIMULATED}/{label} at {rpm} rpm");
        let (machine, truth) = (rig.machine(), Truth::of(label)?);
        Ok(Subject { rig: SIMULATED, number, measurement, machine, truth, clear: None })
    };
    states.enumerate().map(subject).collect()
}

/// A subject with what its publishers say of its unit and its size.
fn described(subject: &Subject) -> (Measurement, Machine) {
    let (mut measurement, mut machine) = (subject.measurement.clone(), subject.machine.clone());
    if ["vbl", "ims", "xjtu"].contains(&subject.rig) {
        measurement.channels.iter_mut().for_each(|channel| channel.unit = Some(Unit::G));
    }
    if subject.rig == "vbl" {
        machine.limits = Limits::Standard(Some(Group::Medium), Some(Support::Rigid));
    }
    (measurement, machine)
}

/// The first other flawless recording of the same machine and channels, at the same speed and load.
fn reference<'a>(subject: &Subject, all: &'a [Subject]) -> Option<&'a Subject> {
    let conditions = |one: &Subject| {
        let name = one.name();
        let load = ["00lb", "11lb", "High", "Low"].map(|load| name.contains(load));
        (one.rig, load, name.rsplit_once('(').map(|(_, channels)| channels.to_owned()))
    };
    all.iter().find(|other| {
        let rpm = [subject, other].map(|one| one.measurement.rpm().unwrap_or(0.0));
        other.truth.is_flawless()
            && other.number != subject.number
            && conditions(other) == conditions(subject)
            && other.machine == subject.machine
            && (rpm[0] - rpm[1]).abs() < SAME_RPM
    })
}

impl WholeRun {
    pub fn all(subject: &Subject, all: &[Subject]) -> Result<Vec<Self>> {
        let (measurement, machine) = described(subject);
        let judge = |measurement: &Measurement, references: &[Profile], machine: &Machine| {
            diagnose_against(measurement, references, machine, &Settings::default())
                .with_context(|| format!("cannot diagnose {}", measurement.name))
        };
        let alone = judge(&measurement, &[], &machine)?;
        let is_race = |fault| {
            matches!(
                fault,
                Verdict::Bearing(drivetrain::Element::Outer | drivetrain::Element::Inner)
            )
        };
        let has_named_race = alone
            .findings
            .iter()
            .any(|one| is_race(one.fault) && subject.truth.bears_out(one.fault));
        let run = |way, found: Diagnosis| Self {
            rig: subject.rig,
            recording: subject.name().to_owned(),
            truth: subject.truth.clone(),
            way,
            faults: found.findings.iter().map(|finding| finding.fault).collect(),
            urgency: found.urgency,
            has_named_race,
        };
        let mut runs = vec![run(Way::Alone, alone)];
        if let Some(good) = reference(subject, all) {
            let good = judge(&described(good).0, &[], &machine)?.profile;
            runs.push(run(Way::WithReference, judge(&measurement, &[good], &machine)?));
        }
        if has_named_race || subject.truth.is_healthy() {
            let mut blind = machine.clone();
            blind.shafts.iter_mut().for_each(|shaft| shaft.bearings.clear());
            runs.push(run(Way::WithoutBearing, judge(&measurement, &[], &blind)?));
        }
        if [SIMULATED, "vbl"].contains(&subject.rig) && subject.truth.is_healthy() {
            for (_, how) in disturbances::of(subject) {
                runs.push(run(Way::Disturbed, judge(&how.spoil(&measurement), &[], &machine)?));
            }
        }
        Ok(runs)
    }

    pub fn is(&self, rig: &str, way: Way) -> bool {
        self.rig == rig && self.way == way
    }

    /// Whether its file's name has one of these words.
    pub fn is_any_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.recording.contains(word))
    }

    pub fn finds(&self, is_sought: impl Fn(Verdict) -> bool) -> bool {
        self.faults.iter().copied().any(is_sought)
    }

    pub fn is_wrong(&self) -> bool {
        self.finds(|fault| !self.truth.bears_out(fault))
    }
}
