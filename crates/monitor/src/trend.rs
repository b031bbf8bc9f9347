//! From a run of readings to a state, with the patience that their interval allows.

use std::collections::VecDeque;

use dsp::stats;
use machine::Element;

use crate::state::State;

/// The health index from which a recording counts towards a warning: the limit of what is normal.
pub const WARNING: f64 = 1.0;
/// The health index from which it counts towards an alarm: twice the amplitude of a warning.
pub const ALARM: f64 = 2.0;
/// The most recordings in a row that must reach a threshold. A knock can touch two.
pub const PERSISTENCE: usize = 3;
/// The most that must lie below a threshold before its state ends: more than start it.
const RECOVERY: usize = 5;
/// Nobody should wait longer than this many days for the readings that bear one out.
const LONGEST_WAIT: f64 = 3.0;
/// The suspect is the element named most often in this many recordings.
const VOTES: usize = 10;
/// The readings that are remembered: enough for a trend.
pub(crate) const RECENT: usize = 30;

/// What a trend keeps of a reading that was not skipped.
#[derive(Debug, Clone, Default)]
pub(crate) struct Step {
    pub day: Option<f64>,
    pub index: Option<f64>,
    /// The index, or the threshold that its findings stand for if that is higher.
    pub pressure: f64,
    pub named: Option<Element>,
    pub velocity: Option<f64>,
    /// One for each channel.
    pub levels: Vec<Level>,
}

/// A channel's level in dB, with its knocks and without.
#[derive(Debug, Clone)]
pub(crate) struct Level {
    pub channel: String,
    pub whole: f64,
    pub steady: f64,
    pub rpm: Option<f64>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Trend {
    /// The latest first.
    pub steps: VecDeque<Step>,
    suspect: Option<Element>,
    warning: bool,
    alarm: bool,
}

impl Trend {
    /// A reading that `is_plain` needs no other to bear it out.
    pub fn advance(&mut self, step: Step, is_plain: bool) {
        self.steps.push_front(step);
        self.steps.truncate(RECENT);
        let patience = self.patience();
        self.alarm = self.holds(ALARM, self.alarm, patience);
        self.warning = self.holds(WARNING, self.warning, patience) || self.alarm || is_plain;
        let votes = || self.steps.iter().take(VOTES).filter_map(|step| step.named);
        let count = |element: &Element| votes().filter(|vote| vote == element).count();
        let is_enough = |element: &Element| count(element) > 1 || patience == 1 || is_plain;
        // Advanced damage can drown the lines that named it, so a suspect stays.
        let suspect = votes().rev().max_by_key(count).filter(is_enough).or(self.suspect);
        self.suspect = suspect.filter(|_| self.warning);
    }

    /// Takes over what an earlier run concluded.
    pub fn conclude(&mut self, state: State, suspect: Option<Element>) {
        (self.warning, self.alarm) = (state >= State::Warning, state == State::Alarm);
        self.suspect = suspect;
    }

    /// The days from each reading to the next.
    pub fn intervals(&self) -> Vec<f64> {
        let days = Vec::from_iter(self.steps.iter().filter_map(|step| step.day));
        days.array_windows().map(|[later, earlier]| later - earlier).collect()
    }

    /// Their median, or none without dates.
    pub fn usual_interval(&self) -> f64 {
        let intervals = self.intervals();
        if intervals.is_empty() { 0.0 } else { stats::median(&intervals).max(0.0) }
    }

    /// How many readings in a row must reach a threshold.
    pub fn patience(&self) -> usize {
        ((LONGEST_WAIT / self.usual_interval()) as usize).saturating_add(1).min(PERSISTENCE)
    }

    /// How many of the latest readings in a row have reached one.
    pub fn run(&self, threshold: f64) -> usize {
        self.steps.iter().take_while(|step| step.pressure >= threshold).count()
    }

    fn holds(&self, threshold: f64, held: bool, patience: usize) -> bool {
        let mut latest = self.steps.iter().take((2 * patience).min(RECOVERY));
        match held {
            true => latest.any(|step| step.pressure >= threshold),
            false => self.run(threshold) >= patience,
        }
    }

    pub fn state(&self) -> State {
        match (self.alarm, self.warning) {
            (true, _) => State::Alarm,
            (_, true) => State::Warning,
            _ => State::Normal,
        }
    }

    /// The least index that takes nothing back of what has been seen.
    pub fn floor(&self) -> f64 {
        let held = match self.state() {
            State::Alarm => ALARM,
            State::Warning => WARNING,
            _ => 0.0,
        };
        self.index().map_or(held, |steady| steady.max(held))
    }

    pub fn suspect(&self) -> Option<Element> {
        self.suspect
    }

    /// The median of as many of the latest indices as it waits for, which no single knock moves.
    pub fn index(&self) -> Option<f64> {
        let latest: Vec<f64> =
            self.steps.iter().take(self.patience()).filter_map(|step| step.index).collect();
        (!latest.is_empty()).then(|| stats::median(&latest))
    }
}
