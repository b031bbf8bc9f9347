//! Runs every family of faults on a measurement.

use std::borrow::Cow;
use std::collections::BTreeMap;

use machine::Machine;
use measurement::{Channel, Problem, Speed};

use crate::conclusion::Conclusion;
use crate::error::{Error, check_signal};
use crate::faults::{Family, vibration};
use crate::profile::Profile;
use crate::settings::Settings;
use crate::speed::find_speed;
use crate::survey::{Examined, Survey};
use crate::verdict::Verdict;

/// What the families say, before it is put in order.
#[derive(Default)]
pub(crate) struct Examination {
    pub conclusions: Vec<Conclusion>,
    /// Why each channel that was left out was left out.
    pub unusable: Vec<Conclusion>,
    pub checked: Vec<&'static str>,
    pub not_checked: BTreeMap<&'static str, String>,
    /// The first shaft's speed as it was stated or found, and as the shaft's lines correct it.
    pub nominal_rpm: Option<f64>,
    pub measured_rpm: Option<f64>,
    pub revolutions: f64,
    pub profile: Profile,
}

impl Examination {
    /// Examines channels that have been checked.
    pub fn new(
        channels: &[Cow<Channel>],
        stated: Option<&Speed>,
        references: &[Profile],
        machine: &Machine,
        settings: &Settings,
        families: &[Family],
    ) -> Result<Self, Error> {
        let mut all = Self { nominal_rpm: stated.map(Speed::rpm), ..Self::default() };
        let mut usable = Vec::new();
        for channel in channels {
            match obstacle(channel) {
                Some(why) => all.unusable.push(Conclusion::unknown(why).in_channel(&channel.name)),
                None => usable.push(&**channel),
            }
        }
        let speed = match usable[..] {
            [] => Err("no channel holds vibration".into()),
            _ if stated.is_none() && machine.rpm.is_none() => {
                Err("the speed is not known, so give it; only the overall velocity is judged"
                    .into())
            }
            _ => find_speed(&usable, stated, machine),
        };
        let is_running = |speed: Speed| Some(speed).filter(|speed| speed.rpm() > 0.0);
        let speed = match speed.and_then(|s| is_running(s).ok_or("the shaft stands still".into())) {
            Ok(speed) => speed,
            Err(why) => {
                all.not_checked.extend(families.iter().map(|family| (family.name, why.clone())));
                all.not_checked.extend(references.first().map(|_| ("reference", why.clone())));
                all.conclusions.extend(usable.first().map(|_| Conclusion::unknown(why)));
                return Ok(all);
            }
        };
        let mut by_angle = Vec::new();
        for &channel in &usable {
            let samples = speed.by_angle(&channel.samples, channel.rate, channel.start)?;
            check_signal(&samples)?;
            by_angle.push((channel, samples));
        }
        let survey = Survey::new(&by_angle, references, machine, settings)?;
        for family in families {
            let said = (family.examine)(&survey)?;
            all.note(family.name, said);
        }
        all.not_checked.extend(survey.mismatch.clone().map(|why| ("reference", why)));
        for channel in &usable {
            // What the problem hides may be a fault.
            let doubt =
                channel.unrepaired().map(|problem| Conclusion::unknown(problem.to_string()));
            all.conclusions.extend(doubt.map(|doubt| doubt.in_channel(&channel.name)));
        }

        let first = &survey.lead().subject.shafts[0];
        let is_measured = first.correction.measured || stated != Some(&speed);
        all.nominal_rpm = Some(speed.rpm());
        all.measured_rpm =
            (is_measured || matches!(speed, Speed::Tracked(_))).then(|| 60.0 * first.hz());
        all.revolutions = first.by_angle.revolutions() * first.correction.order;
        // A clipped channel understates its levels, and so would make any later one seem risen.
        let is_true =
            |one: &Examined| one.subject.channel.unrepaired().is_none_or(|p| !p.is_grave());
        let channels = survey.channels.into_iter().filter(is_true).map(|one| one.now);
        all.profile = Profile { channels: channels.collect() };
        Ok(all)
    }

    /// A family counts as checked only if all its parts were.
    fn note(&mut self, family: &'static str, mut said: Vec<Conclusion>) {
        match said.iter().find(|one| !one.is_checked) {
            Some(first) => drop(self.not_checked.insert(family, first.clause())),
            None => self.checked.push(family),
        }
        // It is only as surely healthy as its most doubtful part, which speaks for the others.
        let is_well = |one: &Conclusion| one.is_checked && one.verdict == Verdict::NoFaultFound;
        let well = said
            .extract_if(.., |one| is_well(one))
            .min_by(|a, b| a.confidence.total_cmp(&b.confidence));
        self.conclusions.extend(said.into_iter().chain(well));
    }

    /// The zone is judged without a speed too.
    pub fn has_zone(&mut self) {
        if self.not_checked.remove(vibration::NAME).is_some() {
            self.checked.push(vibration::NAME);
        }
    }
}

/// Why a channel cannot be examined, if it cannot.
fn obstacle(channel: &Channel) -> Option<String> {
    let remedy = "so choose another, or name it and give its unit if that is wrong";
    match (channel.other_quantity, channel.unrepaired()) {
        (Some(quantity), _) => {
            Some(format!("the channel holds {quantity} and no vibration, {remedy}"))
        }
        (_, Some(Problem::Dead)) => Some(Problem::Dead.to_string()),
        _ => None,
    }
}
