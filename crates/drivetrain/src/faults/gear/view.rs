//! A stage as one channel shows it, now and in good condition; and what the rules make of it.

use std::sync::Arc;

use machine::{Gear, Machine, Stage};

use crate::conclusion::Conclusion;
use crate::evidence::MeshEvidence;
use crate::survey::Examined;
use crate::urgency::Urgency;
use crate::verdict::Verdict;

/// The lines of a fault are listed up to this multiple, or this far on either side of a mesh.
pub(super) const LISTED: u32 = 3;

pub(super) struct View<'a> {
    pub machine: &'a Machine,
    pub stage: &'a Stage,
    pub channel: &'a str,
    pub now: Arc<MeshEvidence>,
    /// Each reference, with the factor from its unit to this one's.
    good: Vec<(&'a MeshEvidence, f64)>,
}

/// A fault or a doubt.
pub(super) struct Sign<'a> {
    /// `None` if it is on a whole stage.
    pub gear: Option<&'a Gear>,
    pub stage: &'a Stage,
    /// The evidence over its threshold.
    pub margin: f64,
    pub conclusion: Conclusion,
}

impl<'a> View<'a> {
    /// Of the stage `at` this place among the machine's, if it could be measured.
    pub fn new(channel: &'a Examined, stage: &'a Stage, at: usize) -> Option<Self> {
        let now = channel.now.meshes[at].clone()?;
        let comparable = |good: &'a MeshEvidence| {
            let teeth = |mesh: &MeshEvidence| Vec::from_iter(mesh.gears.iter().map(|g| g.teeth));
            let change = good.unit.zip(now.unit).map_or(Some((0, 1.0)), |(from, to)| from.to(to));
            let (derivatives, factor) = change?;
            (derivatives == 0 && teeth(good) == teeth(&now)).then_some((good, factor))
        };
        let good = channel.good.iter().filter_map(|good| good.meshes[at].as_ref());
        let good = good.filter_map(comparable).collect();
        let (machine, channel) = (channel.subject.machine, channel.name());
        Some(Self { machine, stage, channel, now: now.into(), good })
    }

    pub fn has_reference(&self) -> bool {
        !self.good.is_empty()
    }

    /// The highest value that a ratio has in any reference.
    pub fn usual(&self, of: impl Fn(&MeshEvidence) -> f64) -> Option<f64> {
        self.good.iter().map(|(good, _)| of(good)).reduce(f64::max)
    }

    /// An amplitude over the highest that it has in any reference.
    pub fn rise(&self, of: impl Fn(&MeshEvidence) -> f64) -> Option<f64> {
        let usual = self.good.iter().map(|(good, factor)| factor * of(good)).reduce(f64::max)?;
        Some(dsp::stats::ratio(of(&self.now), usual))
    }

    pub fn hz(&self, order: f64) -> f64 {
        order * self.now.hz / self.stage.mesh
    }

    /// A conclusion on a shaft, with this view as its evidence.
    pub fn placed(&self, shaft: usize, conclusion: Conclusion) -> Conclusion {
        let shaft = self.machine.shafts[shaft].name.clone();
        Conclusion { shaft, mesh: Some(self.now.clone()), ..conclusion.in_channel(self.channel) }
    }

    /// A fault of a gear, or of the stage; or a doubt, if the margin is under 1. From the margin
    /// `strong` a repair is to be planned.
    pub fn sign(
        &self,
        gear: Option<&'a Gear>,
        margin: f64,
        strong: f64,
        reason: String,
    ) -> Sign<'a> {
        let shaft = gear.map_or(self.stage.driving, |gear| gear.shaft);
        let is_driven = |stage: &Stage| stage.gears.len() == 2 && stage.gears[1].shaft == shaft;
        let is_mate = is_driven(self.stage) && self.machine.shafts[shaft].name.is_none();
        let verdict = if is_mate { Verdict::MateGear } else { Verdict::Gear };
        let mut conclusion = match margin >= 1.0 {
            true => Conclusion::fault(verdict, margin, reason),
            false => Conclusion::unknown(reason),
        };
        if margin >= strong {
            conclusion.urgency = Urgency::Plan;
        }
        conclusion.part = Some(gear.map_or_else(|| name(&self.stage.gears), |gear| name([gear])));
        Sign { gear, stage: self.stage, margin, conclusion: self.placed(shaft, conclusion) }
    }
}

impl Sign<'_> {
    /// Without the names that differ between the gears that could give it.
    pub fn among(mut self, alike: &[&Gear]) -> Self {
        self.conclusion.part.take_if(|_| alike.len() > 1);
        self.conclusion.shaft.take_if(|_| alike.iter().any(|gear| gear.shaft != alike[0].shaft));
        self
    }
}

/// Such as `the gear with 23 teeth`, or `one of the gears with 96 and 48 teeth`.
pub(super) fn one_of(alike: &[&Gear]) -> String {
    let which = if alike.len() > 1 { "one of the" } else { "the" };
    format!("{which} {}", name(alike.iter().copied()))
}

/// Such as `sun with 21 teeth`, or `gears with 23 and 41 teeth`.
pub(super) fn name<'a>(gears: impl IntoIterator<Item = &'a Gear>) -> String {
    let gears = Vec::from_iter(gears);
    let teeth = Vec::from_iter(gears.iter().map(|gear| gear.teeth.to_string()));
    match teeth.split_last() {
        Some((only, [])) => format!("{} with {only} teeth", gears[0].kind),
        Some((last, others)) => format!("gears with {} and {last} teeth", others.join(", ")),
        None => "gears".into(),
    }
}
