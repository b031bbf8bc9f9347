//! The baseline's recordings themselves, as their spectra keep them. They are the references of each
//! diagnosis, and are measured again for a recording that has less to compare.

use drivetrain::SAME_SPEED;
use std::collections::VecDeque;
use std::sync::Arc;

use drivetrain::{Profile, Settings};
use machine::Machine;
use measurement::{Channel, Measurement};

use crate::spectra::Spectra;

/// The latest this many are kept, which bounds the memory to 3 MB.
pub(crate) const KEPT: usize = 32;
/// This many are the references. The highest level of three covers most of what is normal.
const REFERENCES: usize = 3;

struct Exemplar {
    spectra: Arc<Spectra>,
    /// With whether its shaft's lines showed.
    profile: Option<(Profile, bool)>,
}

#[derive(Default)]
pub(crate) struct Exemplars {
    kept: VecDeque<Exemplar>,
    /// What the profiles were made for.
    machine: Option<Machine>,
}

impl Exemplars {
    pub fn learn(&mut self, spectra: Arc<Spectra>, most: usize) {
        self.kept.push_back(Exemplar { spectra, profile: None });
        if self.kept.len() > most.min(KEPT) {
            self.kept.pop_front();
        }
    }

    /// Each as a measurement, with its sensors where those of the channels `now` are.
    pub fn measurements<'a>(
        &'a self,
        now: &'a [&Channel],
    ) -> impl Iterator<Item = Measurement> + 'a {
        self.kept.iter().filter_map(|one| placed(&one.spectra, now))
    }

    /// The profiles of the earliest few at about a measurement's speed, which a creeping fault has
    /// touched least; and whether the shaft was seen to turn in any of them.
    pub fn references(&mut self, now: &Measurement, machine: &Machine) -> (Vec<Profile>, bool) {
        if self.machine.replace(machine.clone()).as_ref() != Some(machine) {
            self.kept.iter_mut().for_each(|one| one.profile = None);
        }
        let channels = Vec::from_iter(&now.channels);
        let is_near = |one: &&mut Exemplar| {
            let rpm = dsp::stats::mean(&one.spectra.rpm);
            now.rpm().is_some_and(|now| {
                !one.spectra.rpm.is_empty() && (rpm / now).ln().abs() <= SAME_SPEED
            })
        };
        let profile = |one: &mut Exemplar| {
            if one.profile.is_none() {
                let then = placed(&one.spectra, &channels)?;
                one.profile = drivetrain::profile(&then, machine, &Settings::default()).ok();
            }
            one.profile.clone()
        };
        let (profiles, turned): (Vec<_>, Vec<bool>) =
            self.kept.iter_mut().filter(is_near).take(REFERENCES).filter_map(profile).unzip();
        (profiles, turned.contains(&true))
    }
}

fn placed(spectra: &Spectra, now: &[&Channel]) -> Option<Measurement> {
    let mut measurement = spectra.measurement()?;
    for channel in &mut measurement.channels {
        let same = now.iter().find(|other| other.name == channel.name).or(now.first());
        channel.position = same?.position.clone();
    }
    Some(measurement)
}
