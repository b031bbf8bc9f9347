//! A recording's features, or the reason why it has none.

use std::borrow::Cow;
use std::sync::Arc;

use machine::Machine;
use measurement::{Channel, Measurement, Problem, Speed, Time};
use recordings::Original;

use crate::features::Features;
use crate::problem::NotedProblem;
use crate::signal::Signal;
use crate::spectra::Spectra;
use crate::spectrum::MIN_SAMPLES;

/// A gap of this share of a recording is a cable that came loose or a machine that stopped, and
/// what came before it is not to be trusted.
const LONG_GAP: f64 = 0.25;

/// A recording with its features, or the reason why it has none. Measuring needs no monitor, so many
/// recordings can be measured at once.
#[derive(Debug, Clone)]
pub struct Measured {
    pub(crate) name: String,
    pub(crate) time: Option<Time>,
    pub(crate) unreadable: bool,
    pub(crate) problems: Vec<NotedProblem>,
    /// What a state keeps of it.
    pub(crate) spectra: Option<Arc<Spectra>>,
    pub(crate) outcome: Result<Usable, String>,
}

/// The channels of a recording that say something of its machine.
#[derive(Debug, Clone)]
pub(crate) struct Usable {
    /// At least one.
    pub channels: Vec<(Signal, Features)>,
    /// That of the machine's first shaft.
    pub speed: Option<Speed>,
    pub machine: Machine,
    /// Why each other channel says nothing.
    pub left_out: Vec<String>,
}

impl Measured {
    /// Repairs and measures each channel of a recording.
    pub fn new(measurement: Measurement, machine: &Machine) -> Self {
        let Measurement { name, channels, speed, time } = measurement;
        let mut problems = Vec::new();
        let outcome = || {
            machine.validate().map_err(|error| error.to_string())?;
            let names: Vec<String> = channels.iter().map(|channel| channel.name.clone()).collect();
            let each: Vec<_> =
                channels.into_iter().map(|one| repaired(one, &mut problems)).collect();
            // In a range, the speed decides which part of the baseline a recording is compared with.
            let speed = speed.or_else(|| {
                let sound = Vec::from_iter(each.iter().flatten());
                drivetrain::find_speed(&sound, None, machine.rpm.as_ref().map(|_| machine)?).ok()
            });
            let (mut channels, mut left_out) = (Vec::new(), Vec::new());
            for (channel, name) in each.into_iter().zip(&names) {
                match channel
                    .and_then(|one| measure(Signal::new(one, speed.clone(), machine), true))
                {
                    Ok(measured) => channels.push(measured),
                    Err(why) if names.len() > 1 => left_out.push(format!("in `{name}`, {why}")),
                    Err(why) => left_out.push(why),
                }
            }
            if channels.is_empty() {
                return Err(left_out.into_iter().next().unwrap_or("it has no channel".into()));
            }
            Ok(Usable { channels, speed, machine: machine.clone(), left_out })
        };
        let outcome = outcome();
        let spectra = outcome.as_ref().ok().map(|usable| {
            let kept = Vec::from_iter(usable.channels.iter().map(|(signal, _)| &signal.channel));
            Spectra::new(&kept, usable.speed.as_ref()).into()
        });
        let problems = problems.into_iter().map(Into::into).collect();
        Self { name, time, unreadable: false, problems, spectra, outcome }
    }

    /// A recording that could not be had, and why.
    pub fn missing(name: impl Into<String>, reason: impl ToString) -> Self {
        Self {
            name: name.into(),
            time: None,
            unreadable: true,
            problems: Vec::new(),
            spectra: None,
            outcome: Err(reason.to_string()),
        }
    }

    /// With what its file and its manifest said, which an edited machine file is then applied to.
    pub(crate) fn stated(
        mut self,
        originals: &[(String, Original)],
        bearing: Option<String>,
    ) -> Self {
        if let Some(spectra) = self.spectra.as_mut().map(Arc::make_mut) {
            let mut originals = originals.iter();
            for kept in &mut spectra.channels {
                kept.original = originals
                    .find(|(name, _)| *name == kept.name)
                    .map(|one| one.1.clone())
                    .unwrap_or_default();
            }
            spectra.bearing = bearing;
        }
        self
    }
}

/// Why a channel is refused, if it is no vibration.
pub(crate) fn refusal(name: &str, quantity: Option<&str>) -> Option<String> {
    quantity.map(|what| format!("the channel `{name}` holds {what}, not vibration; choose another"))
}

fn repaired(channel: Channel, problems: &mut Vec<Problem>) -> Result<Channel, String> {
    dsp::check_finite(&channel.samples, 0).map_err(|error| error.to_string())?;
    let len = channel.samples.len() as f64;
    let channel = match channel.checked() {
        Cow::Owned(repaired) => repaired,
        Cow::Borrowed(_) => channel,
    };
    problems.extend(&channel.problems);
    let is_lost = |problem: &Problem| match *problem {
        Problem::Flat { gap: [from, to], .. } => (to - from) as f64 >= LONG_GAP * len,
        other => other == Problem::Dead,
    };
    // An empty channel counts as dead too, but is better called short.
    if channel.problems.iter().any(is_lost) && !channel.samples.is_empty() {
        return Err("dead sensor or stopped machine: the signal is flat".into());
    }
    Ok(channel)
}

pub(crate) fn measure(signal: Signal, tracks: bool) -> Result<(Signal, Features), String> {
    let Channel { name, samples, rate, other_quantity, .. } = &signal.channel;
    let count = samples.len();
    dsp::check_finite(samples, 0).map_err(|error| error.to_string())?;
    if !(rate.is_finite() && *rate > 0.0) {
        return Err(format!("the sample rate is {rate}, not a positive number"));
    }
    match signal.rpm() {
        Some(0.0) => return Err("stopped machine: the shaft stands still".into()),
        Some(rpm) if !(rpm.is_finite() && rpm > 0.0) => {
            return Err(format!("the speed is {rpm} rpm, not a positive number"));
        }
        _ => {}
    }
    if count < MIN_SAMPLES {
        return Err(format!("too short: {count} samples, and it takes {MIN_SAMPLES}"));
    }
    refusal(name, *other_quantity).map_or(Ok(()), Err)?;
    let features = Features::of(&signal, tracks);
    Ok((signal, features))
}
