//! When a part's lines in the velocity spectrum are a fault: they make the machine shake too hard, or
//! they have grown.

use dsp::stats;
use machine::Zone;

use super::sources::{self, Expected, Source};
use crate::conclusion::Conclusion;
use crate::profile::ChannelProfile;
use crate::profile::levels::Scale;
use crate::survey::{Examined, Survey};
use crate::urgency::{RISEN, Urgency};
use crate::verdict::Verdict;

/// Lines with this share of the power have half the overall amplitude.
const NOTABLE: f64 = 0.25;
/// Lines with under this share of the worst channel's power may be no more than an effect of what
/// shakes it: a motor that is bent out of line hums too.
const DWARFED: f64 = 0.1;
/// A rise counts if it adds this share of the power that the whole machine had.
const ADDED: f64 = 0.5;
/// A rise below this many mm/s is no reason to touch a machine: a quarter of the strictest zone A.
const SLIGHT: f64 = 0.35;

/// The lines of one source in every channel.
pub(super) struct Tones<'a> {
    pub lines: Vec<Expected>,
    /// The channels on the same scale as the first of the best known.
    pub channels: Vec<&'a Examined<'a>>,
}

/// How hard something shakes, and why that is a fault.
pub(super) struct Excess<'a> {
    pub channel: &'a Examined<'a>,
    pub urgency: Urgency,
    /// Its share of the power in that channel.
    pub share: f64,
    /// The evidence over its threshold.
    margin: f64,
    /// Its level, as the end of a clause.
    pub words: String,
}

/// Why levels cannot be judged at all, if they cannot.
pub(super) fn shortfall(survey: &Survey) -> Option<Conclusion> {
    let has_yardstick = |one: &Examined| !one.good.is_empty() || zone(one, 0.0).is_some();
    let is_calibrated = survey.channels.iter().any(|one| one.now.levels.scale == Scale::Vibration);
    (!survey.channels.iter().any(has_yardstick)).then(|| {
        Conclusion::not_checked(match is_calibrated {
            true => "the shaft is too slow for the standard's zones, so give limits or a reference",
            false => "the level has no scale, so give the unit, or a reference in good condition",
        })
    })
}

/// The zone of a mean square velocity in a channel.
fn zone(channel: &Examined, power: f64) -> Option<Zone> {
    let subject = &channel.subject;
    let order = subject.machine.nearest_shaft(&subject.channel.position).order;
    let zone =
        subject.machine.limits.zone(power.sqrt(), Some(60.0 * order * subject.shafts[0].hz()));
    zone.filter(|_| channel.now.levels.scale == Scale::Vibration)
}

/// The channels whose levels can be added up: those in a unit of vibration, if any is.
pub(super) fn comparable<'a>(survey: &'a Survey) -> Vec<&'a Examined<'a>> {
    let scales = || survey.channels.iter().map(|one| one.now.levels.scale);
    let best = scales().find(|&scale| scale == Scale::Vibration).or(scales().next());
    survey.channels.iter().filter(|one| Some(one.now.levels.scale) == best).collect()
}

impl<'a> Tones<'a> {
    pub fn of(survey: &'a Survey, is_wanted: impl Fn(Source) -> bool) -> Self {
        let channels = comparable(survey);
        let mut lines = sources::expected(&channels[0].subject, &channels[0].now);
        lines.retain(|line| is_wanted(line.source));
        Self { lines, channels }
    }

    /// Only some of its lines.
    pub fn only(&self, is_kept: impl Fn(&Expected) -> bool) -> Self {
        let lines = self.lines.iter().copied().filter(is_kept).collect();
        Self { lines, channels: self.channels.clone() }
    }

    /// The mean square velocity of its lines in a channel, now or in one of its references.
    pub fn power(&self, channel: &Examined, profile: &ChannelProfile) -> f64 {
        self.lines.iter().map(|line| line.tone(profile, &channel.now).power).sum()
    }

    /// The same over all channels, less what their references have.
    pub fn added(&self) -> f64 {
        let added = |one: &&Examined| {
            self.power(one, &one.now) - one.usual(|good| self.power(one, good)).unwrap_or(0.0)
        };
        self.channels.iter().map(added).sum::<f64>().max(0.0)
    }

    pub fn excess(&self) -> Option<Excess<'a>> {
        Excess::of(&self.channels, |channel, profile| self.power(channel, profile))
    }

    /// The fault that these lines amount to. `what` opens its reason.
    pub fn fault(&self, verdict: Verdict, excess: &Excess, what: &str) -> Conclusion {
        let now = &excess.channel.now;
        let tones = || self.lines.iter().map(|line| line.tone(now, now));
        let tallest = tones().map(|tone| tone.power).fold(0.0, f64::max);
        let shown = tones().filter(|tone| tone.power > NOTABLE.powi(3) * tallest);
        Conclusion { lines_hz: shown.map(|tone| tone.hz).collect(), ..excess.fault(verdict, what) }
    }

    /// A conclusion on a source that has one fault.
    pub fn judge(&self, verdict: Verdict, what: &str) -> Conclusion {
        match self.excess() {
            _ if self.lines.is_empty() => Conclusion::not_checked(format!(
                "{what} lies above the velocity's band, or on another part's line"
            )),
            // At a wrong speed, any line may land on these.
            Some(_) if self.lines.iter().any(|line| !line.is_placed) => {
                Conclusion::not_checked(format!(
                    "{what} is high, but the shaft's own lines do not bear the speed out, so check that"
                ))
            }
            Some(excess) => self.fault(verdict, &excess, what),
            None => Conclusion::calm(),
        }
    }
}

impl<'a> Excess<'a> {
    /// Judges a mean square velocity by the zones in each channel, and by its rise in all together.
    pub fn of(
        channels: &[&'a Examined<'a>],
        power: impl Fn(&Examined, &ChannelProfile) -> f64,
    ) -> Option<Self> {
        let overall = |one: &Examined| one.now.levels.overall(f64::MAX);
        let own = |one: &Examined| power(one, &one.now);
        let is_high = |one: &Examined| {
            zone(one, overall(one)) >= Some(Zone::C) && own(one) >= NOTABLE * overall(one)
        };
        let worst = |a: &&&Examined, b: &&&Examined| {
            is_high(a).cmp(&is_high(b)).then(own(a).total_cmp(&own(b)))
        };
        let channel = *channels.iter().max_by(worst)?;
        let rise = rise(channels, &power);
        let is_dwarfed = channels.iter().any(|one| own(channel) < DWARFED * overall(one));
        if is_dwarfed || !is_high(channel) && rise.is_none() {
            return None;
        }
        let own_zone = zone(channel, own(channel));
        // A rise alone does not stop a machine that the standard finds fit to run.
        let most = match zone(channel, overall(channel)) {
            Some(Zone::A) => Urgency::Watch,
            Some(Zone::B | Zone::C) => Urgency::Plan,
            _ => Urgency::Now,
        };
        let by_rise = rise.map_or(Urgency::Watch, Urgency::of_rise).min(most);
        let share = stats::ratio(own(channel), overall(channel)).min(1.0);
        let level = own_zone.map(|zone| format!("{:.1} mm/s (zone {zone})", own(channel).sqrt()));
        let risen = rise.map(|rise| format!("{rise:.1} times the reference's"));
        Some(Self {
            channel,
            urgency: own_zone.map_or(by_rise, |zone| Urgency::of_zone(zone).max(by_rise)),
            share,
            margin: rise
                .map_or(0.0, |rise| rise / RISEN)
                .max(f64::from(is_high(channel)) * (share / NOTABLE).sqrt()),
            words: Vec::from_iter(level.into_iter().chain(risen)).join(", "),
        })
    }

    pub fn fault(&self, verdict: Verdict, what: &str) -> Conclusion {
        let reason = format!("{what} is {}", self.words);
        Conclusion {
            channel: Some(self.channel.name().to_owned()),
            urgency: self.urgency,
            share: self.share,
            ..Conclusion::fault(verdict, self.margin, reason)
        }
    }
}

/// The amplitude over the references', if it has risen by enough to matter.
fn rise(channels: &[&Examined], power: impl Fn(&Examined, &ChannelProfile) -> f64) -> Option<f64> {
    let (mut now, mut before, mut overall, mut overall_now) = (0.0, 0.0, 0.0, 0.0);
    for one in channels {
        let Some(usual) = one.usual(|good| power(one, good)) else { continue };
        (now, before) = (now + power(one, &one.now), before + usual);
        overall += one.usual(|good| good.levels.overall(one.now.levels.top()))?;
        overall_now += one.now.levels.overall(f64::MAX);
    }
    // A line that stood elsewhere in the reference, as at a wrong speed, adds nothing to the whole.
    let has_moved = overall_now - overall < ADDED * (now - before);
    let is_calibrated = channels[0].now.levels.scale == Scale::Vibration;
    let is_slight = is_calibrated && now.sqrt() - before.sqrt() < SLIGHT;
    // A line that was not there at all has not grown without bound.
    let rise = stats::ratio(now, before.max(NOTABLE.powi(2) * overall)).sqrt();
    (rise >= RISEN && now - before >= ADDED * overall && !is_slight && !has_moved).then_some(rise)
}
