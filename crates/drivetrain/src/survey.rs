//! Every channel of a measurement, made ready for the families of faults.

use machine::Machine;
use measurement::{ByAngle, Channel};
use rayon::prelude::*;

use crate::error::Error;
use crate::profile::{ChannelProfile, Profile};
use crate::settings::Settings;
use crate::subject::Subject;

/// What a family of faults examines.
pub(crate) struct Survey<'a> {
    pub machine: &'a Machine,
    /// At least one.
    pub channels: Vec<Examined<'a>>,
    /// Why a channel has nothing to be compared with, though references were given.
    pub mismatch: Option<String>,
}

/// One channel, and the same channel in good condition.
pub(crate) struct Examined<'a> {
    pub subject: Subject<'a>,
    pub now: ChannelProfile,
    /// From each reference at about the same speed. There may be none.
    pub good: Vec<&'a ChannelProfile>,
}

impl<'a> Survey<'a> {
    /// Each channel comes with its samples by the angle of the machine's first shaft.
    pub fn new(
        channels: &'a [(&'a Channel, ByAngle<'a>)],
        references: &'a [Profile],
        machine: &'a Machine,
        settings: &'a Settings,
    ) -> Result<Self, Error> {
        let subject = |(channel, by_angle): &'a (&Channel, _)| {
            Subject::new(channel, by_angle, machine, settings)
        };
        let mut subjects: Vec<Subject> = channels.par_iter().map(subject).collect();
        Subject::agree_on_speeds(&mut subjects);
        let profiles =
            subjects.par_iter().map(ChannelProfile::new).collect::<Result<Vec<_>, _>>()?;
        let mut mismatch = None;
        let mut good = |at: usize| {
            let each = references.iter().map(|reference| reference.counterpart(&profiles, at));
            let good: Vec<_> = each.clone().flatten().collect();
            mismatch = mismatch.take().or(each.filter_map(Result::err).find(|_| good.is_empty()));
            good
        };
        let good: Vec<_> = (0..profiles.len()).map(&mut good).collect();
        let channels = subjects.into_iter().zip(profiles).zip(good);
        let channels = channels.map(|((subject, now), good)| Examined { subject, now, good });
        Ok(Self { machine, channels: channels.collect(), mismatch })
    }

    /// The first channel. All agree on the speeds of the shafts.
    pub fn lead(&self) -> &Examined<'a> {
        &self.channels[0]
    }
}

impl Examined<'_> {
    pub fn name(&self) -> &str {
        &self.subject.channel.name
    }

    /// The highest value that something has in any reference.
    pub fn usual(&self, of: impl Fn(&ChannelProfile) -> f64) -> Option<f64> {
        self.good.iter().map(|good| of(good)).reduce(f64::max)
    }
}
