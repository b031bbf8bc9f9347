//! The healthy recordings, and the choice among them of those that a new one is compared with.

use drivetrain::SAME_SPEED;
use dsp::stats;
use measurement::Unit;

use crate::features::Features;

/// A recording this many dB below the running machine, a fifth of its RMS, is of a stopped one.
const STOPPED: f64 = 14.0;
/// The fewest recordings that a new one is compared with, if the baseline has as many: a median of five bears two knocks.
const MIN_PEERS: usize = 5;
/// No more than this many are used, spread evenly, which bounds the cost of a comparison.
const MAX_PEERS: usize = 1000;
/// One member in this many, and at least [`MIN_LOUD`], must be far louder to prove a standstill.
const LOUD_PART: usize = 10;
/// More than a knock can touch.
const MIN_LOUD: usize = 3;

/// The most that vibration rises, in dB, when the speed rises by a factor: as its cube.
pub(crate) fn speed_allowance(factor: f64) -> f64 {
    60.0 * factor.log10().max(0.0)
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Baseline {
    /// In the order of their arrival.
    pub members: Vec<Features>,
    /// That of their levels, once it is known.
    pub unit: Option<Unit>,
}

impl Baseline {
    /// Adds a recording. Returns how many members left, since they now prove to be of a stopped
    /// machine.
    pub fn learn(&mut self, features: Features) -> usize {
        self.members.push(features);
        let Some((new, earlier)) = self.members.split_last() else { return 0 };
        let stopped: Vec<bool> =
            earlier.iter().map(|old| is_dwarfed(old, new) && self.is_stopped(old)).collect();
        let mut verdicts = stopped.iter();
        self.members.retain(|_| verdicts.next() != Some(&true));
        stopped.iter().filter(|&&stopped| stopped).count()
    }

    /// Whether a recording is so far louder than every member that they may be of a stopped machine.
    pub fn is_dwarfed_by(&self, features: &Features) -> bool {
        !self.members.is_empty() && self.members.iter().all(|member| is_dwarfed(member, features))
    }

    /// Whether enough members are far louder that it is not they who are the exception.
    pub fn is_stopped(&self, features: &Features) -> bool {
        let count = self.members.len();
        let quorum = (count / LOUD_PART).max(MIN_LOUD).min(count).max(1);
        self.members.iter().filter(|member| is_dwarfed(features, member)).nth(quorum - 1).is_some()
    }

    /// The usual length of a recording, in samples.
    pub fn usual_samples(&self) -> f64 {
        let latest = self.members.iter().rev().take(MAX_PEERS);
        stats::median(&latest.map(|member| member.samples as f64).collect::<Vec<_>>())
    }

    /// The usual level at a speed.
    pub fn usual_level(&self, rpm: Option<f64>) -> f64 {
        stats::median(&self.peers(rpm).iter().map(|peer| peer.level).collect::<Vec<_>>())
    }

    /// The members at the speed nearest to `rpm`, or all if speeds are not known.
    pub fn peers(&self, rpm: Option<f64>) -> Vec<&Features> {
        let distance = |member: &Features| Some((member.rpm? / rpm?).ln().abs());
        let mut distances: Vec<f64> = self.members.iter().filter_map(distance).collect();
        distances.sort_unstable_by(f64::total_cmp);
        let reach = distances.get(MIN_PEERS - 1).map(|last| last.max(distances[0] + SAME_SPEED));
        let is_peer = |member: &&Features| {
            reach.is_none_or(|reach| distance(member).is_some_and(|distance| distance <= reach))
        };
        let peers: Vec<_> = self.members.iter().filter(is_peer).collect();
        peers.iter().step_by(peers.len().div_ceil(MAX_PEERS).max(1)).copied().collect()
    }
}

fn is_dwarfed(quiet: &Features, loud: &Features) -> bool {
    let gap = loud.steady_level - quiet.steady_level - STOPPED;
    gap > 0.0 && gap > loud.rpm.zip(quiet.rpm).map_or(0.0, |(a, b)| speed_allowance(a / b))
}
