//! Samples that do not fit their neighbours. A real impact passes the sensor's filter and rings on;
//! a fault of the logger does neither.

use std::ops::Range;

use dsp::stats;

use super::predictor::{ORDER, Predictor};

/// A misfit of this many standard deviations is a jolt. Noise gives one in 500 million samples.
const JOLT: f64 = 6.0;
/// A lone one must be this large to be worth replacing.
const LONE_SPIKE: f64 = 12.0;
/// Replacing a spike takes at least this share of the surprise out of its surroundings.
const EXPLAINED: f64 = 0.75;
/// An impact can look like a spike by chance, but is then no larger than this many times the others.
const ABOVE_IMPACTS: f64 = 1.5;
/// More spikes than this may be impacts that a low sample rate has left no ringing.
const MOST_LONE_SPIKES: usize = 8;
/// Three jolts may be evenly spaced by chance.
const LEAST_GLITCHES: usize = 4;
/// A jump at a buffer's edge is often too small to see, so only this share of the edges need show it.
const SHOWN_EDGES: f64 = 0.4;
/// It takes this share where most jolts are others.
const SHOWN_AMONG_IMPACTS: f64 = 0.85;
/// Jolts within this factor of each other are of a size.
const LIKE_SIZE: f64 = 1.5;
/// Among others of its size, a glitch must show this often. A drive's switching spikes keep to a clock
/// too, and on one rig up to 11 in a row met some long period.
const LEAST_AMONG_LIKE: usize = 24;
/// A glitch may spoil this many samples on either side of the one that misfits most.
const SPREAD: usize = 3;
/// No logger has smaller buffers, and a glitch spoils fewer samples.
pub(super) const WIDEST_GLITCH: usize = 2 * ORDER;
/// Impacts raise the power of the samples after them by more than this factor.
const RINGING: f64 = 1.5;
/// So many jolts and periods are tried, which keeps the search linear in the signal's length.
const COMPARED: usize = 48;
/// Samples are examined this many at a time, which stay in the cache.
const BLOCK: usize = 1 << 13;
/// The least spread of the surprises, in standard deviations of the signal. A signal without noise
/// would else make a jolt of every rounding.
const LEAST_SPREAD: f64 = 1e-3;

pub(super) struct Jolt {
    at: usize,
    size: f64,
    /// Whether it is large, and all in one sample.
    is_spike: bool,
}

/// The largest misfit of each group of neighbouring ones.
pub(super) fn jolts(signal: &[f64], predictor: &Predictor) -> Vec<Jolt> {
    let mut jolts = Vec::new();
    let usable = 2 * ORDER..signal.len().saturating_sub(2 * ORDER);
    for start in usable.clone().step_by(BLOCK) {
        let len = BLOCK.min(usable.end - start);
        let surprises = predictor.surprises(signal, start - ORDER..start + len + 2 * ORDER);
        let misfits = predictor.misfits(&surprises);
        let sizes: Vec<f64> = misfits.iter().step_by(7).map(|x| x.abs()).collect();
        let spread = (stats::median(&sizes) / stats::MEDIAN_MAGNITUDE).max(LEAST_SPREAD);
        for i in (ORDER..ORDER + len).filter(|&i| misfits[i].abs() > JOLT * spread) {
            let size = misfits[i].abs();
            if size >= stats::peak(&misfits[i - ORDER..=i + ORDER]) {
                let around = stats::sum_by(&surprises[i - ORDER..i + 2 * ORDER], |x| x * x);
                let excess = around - (3 * ORDER) as f64 * spread * spread;
                let is_spike = size > LONE_SPIKE * spread && size * size > EXPLAINED * excess;
                jolts.push(Jolt { at: start + i - ORDER, size, is_spike });
            }
        }
    }
    jolts
}

/// The places of the spikes, if they are few and stand above any impacts.
pub(super) fn lone_spikes(jolts: &[Jolt]) -> Vec<usize> {
    let impacts = jolts.iter().filter(|jolt| !jolt.is_spike).map(|jolt| jolt.size);
    let least = ABOVE_IMPACTS * impacts.fold(0.0, f64::max);
    let spikes = jolts.iter().filter(|jolt| jolt.is_spike && jolt.size > least);
    let spikes: Vec<usize> = spikes.map(|jolt| jolt.at).collect();
    if spikes.len() <= MOST_LONE_SPIKES { spikes } else { Vec::new() }
}

/// The shortest distances that occur more than once between the first of these jolts.
fn recurring_distances(jolts: &[&Jolt]) -> Vec<usize> {
    let some = &jolts[..jolts.len().min(COMPARED)];
    let from = |i: usize| some[i + 1..].iter().map(move |to| to.at.abs_diff(some[i].at));
    let mut distances: Vec<usize> = (0..some.len()).flat_map(from).collect();
    distances.retain(|&distance| distance >= WIDEST_GLITCH);
    distances.sort_unstable();
    let recurring = distances.chunk_by(|a, b| a == b).filter(|same| same.len() > 1);
    recurring.map(|same| same[0]).take(COMPARED).collect()
}

/// Jolts that are locked to the sample clock, as nothing in a machine is.
pub(super) struct Glitch {
    pub period: usize,
    /// The samples that the first one spoils.
    first: Range<usize>,
    /// How many jolts it accounts for.
    shown: usize,
}

impl Glitch {
    pub fn find(signal: &[f64], jolts: &[Jolt]) -> Option<Self> {
        // A period is a distance that recurs between the first jolts, or between the largest.
        let mut largest: Vec<&Jolt> = jolts.iter().collect();
        largest.sort_by(|a, b| b.size.total_cmp(&a.size));
        let periods = [jolts.iter().collect(), largest].map(|some| recurring_distances(&some));
        let glitches = periods.iter().flatten().filter_map(|&at| Self::at(at, signal.len(), jolts));
        let glitches = glitches.map(|glitch| glitch.widened(signal));
        glitches.filter(|glitch| !glitch.rings(signal)).max_by_key(|glitch| glitch.shown)
    }

    /// The glitch at this period, if enough jolts share a place in it.
    fn at(period: usize, len: usize, jolts: &[Jolt]) -> Option<Self> {
        let mut phases: Vec<usize> = jolts.iter().map(|jolt| jolt.at % period).collect();
        phases.sort_unstable();
        let fullest = phases.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        // The largest misfit of a jump is on either side of it.
        let offset = |phase: usize| (phase + period + ORDER / 2 - fullest[0]) % period;
        let near = phases.chunk_by(|a, b| a == b).filter(|same| offset(same[0]) <= ORDER);
        let near: Vec<&[usize]> = near.filter(|same| 4 * same.len() >= fullest.len()).collect();
        let count: usize = near.iter().map(|same| same.len()).sum();
        let offsets = || near.iter().map(|same| offset(same[0]));
        let (from, to) = (offsets().min()?, offsets().max()?);
        let start = (fullest[0] + period + from - ORDER / 2) % period;
        // Among many impacts, some fall at any period by chance.
        let least = if 2 * count >= jolts.len() { SHOWN_EDGES } else { SHOWN_AMONG_IMPACTS };
        let is_shown = count as f64 >= least * len as f64 / period as f64;
        let glitch = Self { period, first: start..start + to - from + 1, shown: count };
        let is_locked = fullest.len() >= LEAST_GLITCHES && 2 * fullest.len() >= count;
        (is_locked && is_shown && glitch.stands_apart(jolts)).then_some(glitch)
    }

    /// Whether it is more than a few of many like jolts, which fit some long period or other.
    fn stands_apart(&self, jolts: &[Jolt]) -> bool {
        let phase = |jolt: &Jolt| (jolt.at + self.period - self.first.start) % self.period;
        let own = jolts.iter().filter(|jolt| phase(jolt) < self.first.len());
        let size = stats::median(&Vec::from_iter(own.map(|jolt| jolt.size)));
        let like = size / LIKE_SIZE..size * LIKE_SIZE;
        let like = jolts.iter().filter(|jolt| like.contains(&jolt.size)).count();
        2 * self.shown >= like || self.shown >= LEAST_AMONG_LIKE
    }

    /// The signal's mean power at this offset from each jolt's first sample.
    fn power(&self, signal: &[f64], mean: f64, offset: isize) -> f64 {
        let start = (self.first.start + self.period).saturating_add_signed(offset) % self.period;
        let samples = signal[start..].iter().step_by(self.period);
        samples.clone().map(|x| (x - mean).powi(2)).sum::<f64>() / samples.len() as f64
    }

    /// With the neighbouring samples that are nearly as far off.
    fn widened(self, signal: &[f64]) -> Self {
        let (mean, len) = (stats::mean(signal), self.first.len() as isize);
        let power = |offset| self.power(signal, mean, offset);
        let usual = stats::median(&Vec::from_iter((1..=ORDER as isize).map(|back| power(-back))));
        let limit = (JOLT * usual).max(power(0) / 4.0);
        let count = |offsets: &mut dyn Iterator<Item = isize>| {
            offsets.take(SPREAD).take_while(|&offset| power(offset) > limit).count()
        };
        let (before, after) = (count(&mut (1..).map(|back| -back)), count(&mut (len..)));
        let start = (self.first.start + self.period - before) % self.period;
        Self { first: start..start + before + self.first.len() + after, ..self }
    }

    /// Whether the signal is stronger after each jolt than before it, as after an impact.
    fn rings(&self, signal: &[f64]) -> bool {
        let (mean, reach) = (stats::mean(signal), ORDER as isize / 2);
        let power =
            |from: isize| (from..from + reach).map(|at| self.power(signal, mean, at)).sum::<f64>();
        power(self.first.len() as isize) > RINGING * power(-2 * reach)
    }

    /// The spoilt samples of each one.
    pub fn gaps(&self, len: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = (self.first.start..len).step_by(self.period);
        starts.map(move |start| start..len.min(start + self.first.len()))
    }
}
