//! A case's signals and splits.

use std::ops::Range;

use pipelines::{Dataset, Signal};

/// A case with one split repeats it with this many seeds.
pub const REPEATS: usize = 3;

/// The part of `range` that exists. Each side of a split gets stretches of its own, which are
/// resampled, filtered and segmented alone, so that nothing crosses the split.
pub fn cut(signal: &Signal, range: Range<usize>) -> Signal {
    let end = range.end.min(signal.samples.len());
    Signal { samples: signal.samples[range.start.min(end)..end].to_vec(), ..signal.clone() }
}

/// Members of the data set that are scored together.
#[derive(Clone, Debug)]
pub struct Test {
    pub members: Vec<usize>,
    /// The signal-to-noise ratio in dB, if noise was added.
    pub snr: Option<i32>,
}

impl From<Vec<usize>> for Test {
    fn from(members: Vec<usize>) -> Self {
        Self { members, snr: None }
    }
}

/// One model to fit, and what to score it on.
#[derive(Clone, Debug)]
pub struct Split {
    pub train: Vec<usize>,
    pub tests: Vec<Test>,
    pub seed: u64,
}

#[derive(Debug, Default)]
pub struct Data {
    pub dataset: Dataset,
    pub splits: Vec<Split>,
}

impl Data {
    /// Adds a signal and returns its index. Stretches of one recording form a group.
    pub fn add(&mut self, label: &str, signal: Signal) -> usize {
        self.dataset.push(signal, label, None)
    }

    /// Adds a split, with a seed of its own.
    pub fn split(&mut self, train: Vec<usize>, tests: impl IntoIterator<Item = impl Into<Test>>) {
        let tests = tests.into_iter().map(Into::into).collect();
        self.splits.push(Split { train, tests, seed: self.splits.len() as u64 });
    }

    /// Adds one split, once for each seed.
    pub fn repeated_split(&mut self, train: &[usize], test: &[usize]) {
        (0..REPEATS).for_each(|_| self.split(train.to_vec(), [test.to_vec()]));
    }

    /// Up to `most` segments of each recording, counted at the lowest rate, of which the first half train.
    pub fn halves(recordings: Vec<(&str, Signal)>, segment: usize, most: usize) -> Self {
        let (mut data, mut train, mut test) = (Self::default(), Vec::new(), Vec::new());
        let lowest = recordings.iter().map(|(_, signal)| signal.rate).fold(f64::INFINITY, f64::min);
        for (label, recording) in recordings {
            let segment = (segment as f64 * recording.rate / lowest).round() as usize;
            let count = most.min(recording.samples.len() / segment);
            let middle = count / 2 * segment;
            train.push(data.add(label, cut(&recording, 0..middle)));
            test.push(data.add(label, cut(&recording, middle..count * segment)));
        }
        data.repeated_split(&train, &test);
        data
    }

    /// Trains on each group of members in turn, and tests on each of the others.
    pub fn across(&mut self, groups: &[Vec<usize>]) {
        for group in groups {
            self.split(group.clone(), groups.iter().filter(|other| *other != group).cloned());
        }
    }
}
