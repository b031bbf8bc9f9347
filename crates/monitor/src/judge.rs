//! Judges each recording by those before it.

use drivetrain::SAME_SPEED;
use std::ops::RangeInclusive;
use std::sync::Arc;

use drivetrain::{Diagnosis, Settings, Urgency};
use dsp::stats;
use machine::Machine;
use measurement::{Channel, Measurement};

use crate::baseline::speed_allowance;
use crate::error::{Error, Result};
use crate::evidence::{Evidence, Rise};
use crate::exemplars::Exemplars;
use crate::features::Features;
use crate::index::{DOUBLING, SURE_PEERS};
use crate::lane::{Admitted, Lane};
use crate::measured::{Measured, Usable};
use crate::outlook::outlook;
use crate::record::{Episode, Record};
use crate::signal::Signal;
use crate::spectra::Spectra;
use crate::state::State;
use crate::trend::{Level, Trend, WARNING};
use crate::urgency;

/// The sizes that a baseline may be given: three give a spread, and the most take about 80 MB.
pub const BASELINE_SIZES: RangeInclusive<usize> = 3..=100_000;
/// A baseline that is given none grows to this many recordings, which fix a spread to a sixth.
const USUAL_SIZE: usize = 20;
/// It follows a machine that has been quieter by this many dB, for this many recordings in a row.
const RUN_IN: (f64, usize) = (1.0, 5);
/// Once it has a spread, it takes only recordings whose index is below this.
const LEARNT_BELOW: f64 = 0.6;
/// A jump is to twice the level of every one of this many latest readings.
const JUMP_MEMORY: usize = 10;

/// Learns what is normal for a measuring point, and judges each recording by the past alone. Its
/// memory and its work for a recording depend on the baseline's size, and not on how many followed.
#[derive(Default)]
pub struct Monitor {
    /// The size that the baseline was given.
    pub(crate) size: Option<usize>,
    lanes: Vec<Lane>,
    exemplars: Exemplars,
    pub(crate) trend: Trend,
    episode: Option<Episode>,
    sequence: u64,
    skipped: u64,
    has_warned: bool,
}

impl Monitor {
    /// A monitor that learns from its first `baseline` sound recordings. With `None`, it judges each
    /// from the second on, and learns from those that are normal.
    pub fn new(baseline: impl Into<Option<usize>>) -> Result<Self> {
        let size = baseline.into();
        if let Some(size) = size.filter(|size| !BASELINE_SIZES.contains(size)) {
            let (least, most) = BASELINE_SIZES.into_inner();
            let message = format!("takes {least} to {most} recordings, not {size}");
            return Err(Error::mended_by("baseline", "the baseline", message));
        }
        Ok(Self { size, ..Self::default() })
    }

    fn members(&self) -> usize {
        self.lanes.iter().map(|lane| lane.baseline.members.len()).max().unwrap_or(0)
    }

    fn most_members(&self) -> usize {
        self.size.unwrap_or(USUAL_SIZE)
    }

    /// How many more recordings the baseline needs before any is compared with it.
    pub fn still_to_learn(&self) -> usize {
        self.size.unwrap_or(1).saturating_sub(self.members())
    }

    /// How many recordings it has seen, skipped ones included.
    pub fn count(&self) -> u64 {
        self.sequence
    }

    /// Judges the next recording.
    pub fn observe(&mut self, measurement: &Measurement, machine: &Machine) -> Record {
        self.observe_measured(Measured::new(measurement.clone(), machine))
    }

    /// The same for one that has been measured.
    pub fn observe_measured(&mut self, measured: Measured) -> Record {
        let Measured { name, time, unreadable, problems, spectra, outcome } = measured;
        self.sequence += 1;
        let mut record = Record {
            sequence: self.sequence,
            name,
            time,
            unreadable,
            problems,
            ..Record::default()
        };
        if let Err(reason) = outcome.and_then(|usable| self.take(&usable, &mut record)) {
            self.skipped += 1;
            record.reason = Some(reason);
        }
        if let Some(spectra) = spectra.filter(|_| record.learnt) {
            self.recall(spectra);
        }
        Record { skipped: self.skipped, steady_index: self.trend.index(), ..record }
    }

    /// Goes on from a record of an earlier run. Given in order, those that were learnt since the last
    /// restart, that restart, the first warning, the last thirty that were judged and the last of all
    /// are enough to go on from. The diagnosis then has no reference until one is learnt.
    pub fn restore(&mut self, record: &Record) {
        if record.restarted {
            self.restart();
        }
        self.absorb(record);
        (self.sequence, self.skipped) = (record.sequence, record.skipped);
        if record.state != State::Skipped {
            self.trend.advance(record.step(), false);
            self.trend.conclude(record.state, record.suspect);
            self.episode.clone_from(&record.episode);
        }
        self.has_warned |= record.state >= State::Warning;
    }

    /// Takes back the spectra of a record that was learnt. They come in order.
    pub(crate) fn recall(&mut self, spectra: Arc<Spectra>) {
        self.exemplars.learn(spectra, self.most_members());
    }

    /// Frees most of its memory, for a time in which it is given no recording.
    pub(crate) fn shed(&mut self) {
        self.exemplars = Exemplars::default();
    }

    fn restart(&mut self) {
        *self = Self {
            size: self.size,
            sequence: self.sequence,
            skipped: self.skipped,
            has_warned: self.has_warned,
            ..Self::default()
        };
    }

    /// The lane of a channel: by its name, or else by its place if no other channel claims that.
    fn lane(&mut self, at: usize, all: &[&Features]) -> usize {
        let is_named = |lane: &Lane| lane.name == all[at].channel;
        let twins_before =
            all[..at].iter().filter(|other| other.channel == all[at].channel).count();
        let by_name =
            (0..self.lanes.len()).filter(|&lane| is_named(&self.lanes[lane])).nth(twins_before);
        let is_free = |lane: &Lane| all.iter().all(|other| other.channel != lane.name);
        by_name.or(self.lanes.get(at).is_some_and(is_free).then_some(at)).unwrap_or_else(|| {
            self.lanes.push(Lane::new(&all[at].channel));
            self.lanes.len() - 1
        })
    }

    /// What a record changes in the baseline. Returns how many members proved to be of a stopped machine.
    fn absorb(&mut self, record: &Record) -> usize {
        let (all, most) = (Vec::from_iter(&record.features), self.most_members());
        let each = all.iter().enumerate().map(|(at, &features)| {
            let at = self.lane(at, &all);
            let lane = &mut self.lanes[at];
            (lane.name, lane.baseline.unit) = (features.channel.clone(), features.baseline_unit);
            if record.learnt { lane.learn(features.clone(), most) } else { 0 }
        });
        each.max().unwrap_or(0)
    }

    /// Judges a recording, or says why it is skipped.
    fn take(&mut self, usable: &Usable, record: &mut Record) -> Result<(), String> {
        let last = self.trend.steps.front().and_then(|step| step.day);
        let is_since_last = |&repair: &f64| {
            last.zip(record.time).is_some_and(|(last, now)| last < repair && repair <= now.day())
        };
        let is_repaired = usable
            .machine
            .repairs
            .iter()
            .map(|&repair| repair.day())
            .any(|repair| is_since_last(&repair));
        let (mut diagnosis, was_still) =
            if is_repaired { (None, false) } else { self.diagnose(usable) };
        if is_repaired || was_still {
            self.restart();
            (record.restarted, diagnosis) = (true, self.diagnose(usable).0);
        }
        let findings = diagnosis.as_ref().map(|found| found.findings.clone()).unwrap_or_default();

        let (all, is_judged) =
            (Vec::from_iter(usable.channels.iter().map(|one| &one.1)), self.still_to_learn() == 0);
        let (mut admitted, mut left_out) = (Vec::new(), Vec::new());
        for (at, measured) in usable.channels.iter().enumerate() {
            let lane = self.lane(at, &all);
            match self.lanes[lane].admit(measured, &self.exemplars, is_judged) {
                Ok(channel) => admitted.push(channel),
                Err(why) => left_out.push(why),
            }
        }
        let worst = admitted
            .iter()
            .filter(|one| one.index().is_some())
            .max_by(|a, b| a.index().partial_cmp(&b.index()).expect("indices are finite"));
        let (own, is_clipped) =
            (worst.and_then(Admitted::index), admitted.iter().any(Admitted::is_clipped));
        let is_quiet =
            findings.is_empty() && own < Some(WARNING) && self.trend.state() < State::Warning;
        match (left_out.first(), is_judged) {
            (Some(why), _) if admitted.is_empty() && findings.is_empty() => return Err(why.clone()),
            (_, false) if is_clipped && is_quiet => {
                return Err("clipped: it cannot serve as a baseline".into());
            }
            _ if is_clipped && is_quiet => {
                return Err("clipped: it shows no rise, but could hide one".into());
            }
            _ => {}
        }

        let risen = worst.filter(|_| own >= Some(WARNING));
        let has_jumped =
            admitted.iter().any(|one| one.index() >= Some(WARNING) && self.has_jumped(one));
        // With nothing to compare it with, no later reading could make a finding surer.
        let is_plain = has_jumped || self.members() == 0 && urgency::pressure(&findings) >= WARNING;
        record.health_index =
            own.map(|own| if is_clipped { own.max(self.trend.floor()) } else { own });
        record.pressure = record.health_index.unwrap_or(0.0).max(urgency::pressure(&findings));
        record.features = admitted.iter().map(|one| one.features.clone()).collect();
        record.reason = risen.map(|one| Rise::new(&one.readings[0], one.features.rate).to_string());
        if let Some(found) = &diagnosis {
            (record.velocity_mm_s, record.zone) =
                (found.severity.velocity_mm_s, found.severity.zone);
            record.urgency = found.urgency;
            record.named = urgency::named(found, risen.map_or(&[], |one| &one.readings));
        }
        record.findings = findings;
        self.trend.advance(record.step(), is_plain);
        (record.state, record.suspect) = (self.trend.state(), self.trend.suspect());
        urgency::reconcile(
            record,
            has_jumped || self.episode.as_ref().is_some_and(|so_far| so_far.worst >= Urgency::Plan),
            &worst.or(admitted.first()).map_or(all[0], |one| &one.features).channel,
            risen.map_or(drivetrain::Verdict::Vibration, |one| {
                urgency::likely_fault(&one.readings[0], one.features.rate, &usable.machine)
            }),
        );
        self.episode = urgency::episode(self.episode.take(), record);
        record.episode.clone_from(&self.episode);
        (record.course, record.projection) =
            outlook(&self.trend, usable.machine.limits, record.zone);
        if record.state >= State::Warning && !std::mem::replace(&mut self.has_warned, true) {
            record.evidence = worst.and_then(Evidence::new);
        }

        let is_whole =
            !is_clipped && !admitted.is_empty() && admitted.iter().all(|one| !one.is_reduced);
        record.learnt = is_whole && self.would_learn(record);
        if record.learnt {
            record.state = if is_judged { record.state } else { State::Baseline };
        }
        let stopped = self.absorb(record);
        let stopped = (stopped > 0).then(|| {
            format!(
                "the machine was stopped in {stopped} earlier recordings; they leave the baseline"
            )
        });
        let notes = record
            .reason
            .take()
            .into_iter()
            .chain(stopped)
            .chain(usable.left_out.iter().cloned())
            .chain(left_out);
        record.reason = notes.reduce(|all, note| format!("{all}; {note}"));
        Ok(())
    }

    /// The diagnosis, if one can be made; and whether it shows that the machine stood still throughout
    /// the baseline.
    fn diagnose(&mut self, usable: &Usable) -> (Option<Diagnosis>, bool) {
        let checked =
            |(signal, _): &(Signal, _)| Channel { is_checked: true, ..signal.channel.clone() };
        let channels = usable.channels.iter().map(checked).collect();
        let measurement =
            Measurement { channels, speed: usable.speed.clone(), ..Measurement::default() };
        let (references, had_turned) = match self.still_to_learn() {
            0 => self.exemplars.references(&measurement, &usable.machine),
            _ => (Vec::new(), false),
        };
        // Without a speed, the overall velocity is all that can be judged.
        let bare = Machine { limits: usable.machine.limits, ..Machine::default() };
        let machine = if usable.speed.is_some() { &usable.machine } else { &bare };
        let found =
            drivetrain::diagnose_against(&measurement, &references, machine, &Settings::default())
                .ok();
        let has_started = |found: &Diagnosis| {
            found.rpm_measured
                && !found
                    .findings
                    .iter()
                    .any(|one| matches!(one.fault, drivetrain::Verdict::Bearing(_)))
        };
        let was_still = self.size.is_none()
            && !references.is_empty()
            && !had_turned
            && found.as_ref().is_some_and(has_started)
            && self.lanes[0].baseline.is_dwarfed_by(&usable.channels[0].1);
        (found, was_still)
    }

    /// Whether a channel's level has leapt, over its baseline or over all of the latest readings. A
    /// knock leaves the steady level as it is.
    fn has_jumped(&self, channel: &Admitted) -> bool {
        let Features { channel: name, steady_level, rpm, .. } = &channel.features;
        let earlier = self.trend.steps.iter().take(JUMP_MEMORY).flat_map(|step| &step.levels);
        let allowed = earlier.filter(|level| level.channel == *name).map(|level| {
            level.steady + rpm.zip(level.rpm).map_or(0.0, |(now, then)| speed_allowance(now / then))
        });
        channel.readings.iter().any(|reading| reading.is_jump)
            || allowed.reduce(f64::max).is_some_and(|loudest| *steady_level > loudest + DOUBLING)
    }

    /// Whether a whole recording, which the trend already has, joins the baseline.
    fn would_learn(&self, record: &Record) -> bool {
        let is_sound = record.urgency <= Some(Urgency::None) && record.pressure < WARNING;
        // Half way to the limit may be the start of a fault, which must not become the norm.
        let is_usual =
            self.members() < SURE_PEERS || record.pressure < LEARNT_BELOW || self.is_running_in();
        is_sound
            && if self.members() < self.most_members() { is_usual } else { self.is_running_in() }
    }

    fn is_running_in(&self) -> bool {
        let Some(Lane { baseline, .. }) = self.lanes.first().filter(|_| self.size.is_none()) else {
            return false;
        };
        let is_quieter = |&Level { whole: level, rpm, .. }: &Level| {
            let speeds = Vec::from_iter(baseline.peers(rpm).iter().filter_map(|peer| peer.rpm));
            // A slower machine is quieter without having changed.
            let is_as_fast = speeds.is_empty()
                || rpm.is_none_or(|rpm| rpm > (1.0 - SAME_SPEED) * stats::median(&speeds));
            is_as_fast && level < baseline.usual_level(rpm) - RUN_IN.0
        };
        self.trend
            .steps
            .iter()
            .take(RUN_IN.1)
            .all(|step| step.levels.first().is_some_and(is_quieter))
    }
}
