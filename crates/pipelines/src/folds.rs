//! Splits for validation that keep related segments on one side.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Training data is remembered, and takes its turn at the levels of noise, in runs of this many
/// segments: enough for a steady mean spectrum.
pub(crate) const RUN: usize = 32;

/// A run of segments of one member of a data set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// The member's index.
    pub member: usize,
    /// Which of its segments.
    pub segments: Range<usize>,
    /// Its class.
    pub class: usize,
    /// Its group.
    pub group: usize,
}

/// Parts dealt into folds, none of them empty.
pub(crate) struct Folds {
    folds: Vec<Vec<Part>>,
    /// The classes that have a single group, which was therefore cut by time.
    pub by_time: Vec<usize>,
}

impl Folds {
    /// Deals whole groups into at most `most` folds, spreading each class as evenly as they allow.
    pub fn new(parts: &[Part], most: usize) -> Self {
        Self::shuffled(parts, most, None)
    }

    /// The same with the groups taken in a random order, if there is a seed.
    pub fn shuffled(parts: &[Part], most: usize, seed: Option<u64>) -> Self {
        let mut groups_of: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        for part in parts {
            groups_of.entry(part.class).or_default().insert(part.group);
        }
        let count = match groups_of.values().map(BTreeSet::len).max() {
            Some(groups @ 2..) => groups.min(most),
            _ => most,
        };
        groups_of.retain(|_, groups| groups.len() == 1);
        let by_time: Vec<usize> = groups_of.into_keys().collect();

        let mut folds = vec![Vec::new(); count];
        deal_groups(parts.iter().filter(|part| !by_time.contains(&part.class)), seed, &mut folds);
        for &class in &by_time {
            cut_by_time(parts.iter().filter(|part| part.class == class), &mut folds);
        }
        folds.retain(|fold| !fold.is_empty());
        Self { folds, by_time }
    }

    /// The training and the test parts, for each fold in turn.
    pub fn splits(&self) -> impl Iterator<Item = (Vec<Part>, &[Part])> {
        self.folds.iter().enumerate().map(|(index, test)| {
            let mut train = [&self.folds[..index], &self.folds[index + 1..]].concat().concat();
            train.sort_by_key(|part| (part.member, part.segments.start));
            (train, &test[..])
        })
    }
}

fn deal_groups<'a>(
    parts: impl Iterator<Item = &'a Part>,
    seed: Option<u64>,
    folds: &mut [Vec<Part>],
) {
    let mut groups: BTreeMap<usize, Vec<Part>> = BTreeMap::new();
    parts.for_each(|part| groups.entry(part.group).or_default().push(part.clone()));
    // The segments of each class in each fold.
    let mut held = vec![BTreeMap::<usize, usize>::new(); folds.len()];
    let mut groups = Vec::from_iter(groups.into_values());
    seed.inspect(|&seed| groups.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed)));
    for group in groups {
        let classes: BTreeSet<usize> = group.iter().map(|part| part.class).collect();
        let load = |&fold: &usize| {
            let alike: usize = classes.iter().filter_map(|class| held[fold].get(class)).sum();
            (alike, held[fold].values().sum::<usize>())
        };
        let fold = (0..folds.len()).min_by_key(load).unwrap_or(0);
        for part in &group {
            *held[fold].entry(part.class).or_default() += part.segments.len();
        }
        folds[fold].extend(group);
    }
}

/// Gives each fold one unbroken stretch of the parts laid end to end.
fn cut_by_time<'a>(parts: impl Iterator<Item = &'a Part> + Clone, folds: &mut [Vec<Part>]) {
    let (total, count) =
        (parts.clone().map(|part| part.segments.len()).sum::<usize>(), folds.len());
    let mut passed = 0;
    for part in parts {
        let Range { start, end } = part.segments;
        let edge = |fold: usize| (start + (fold * total / count).saturating_sub(passed)).min(end);
        for (index, fold) in folds.iter_mut().enumerate() {
            let segments = edge(index)..edge(index + 1);
            if !segments.is_empty() {
                fold.push(Part { segments, ..*part });
            }
        }
        passed += end - start;
    }
}

/// Cuts the parts into runs of up to `run` segments, and keeps about `most` of them: an equal share
/// for each class, evenly spaced. Runs start at multiples of `run`.
pub(crate) fn spread(parts: &[Part], most: usize, run: usize) -> Vec<Part> {
    let mut classes: BTreeMap<usize, Vec<Part>> = BTreeMap::new();
    for part in parts {
        let Range { start, end } = part.segments;
        let cut = |at: usize| Part {
            segments: (at * run).max(start)..(at * run + run).min(end),
            ..*part
        };
        classes.entry(part.class).or_default().extend((start / run..end.div_ceil(run)).map(cut));
    }
    let share = most.div_ceil(classes.len().max(1));
    let thin = |runs: &Vec<Part>| {
        let kept = share.min(runs.len());
        (0..kept).map(|index| runs[index * runs.len() / kept].clone()).collect::<Vec<_>>()
    };
    classes.values().flat_map(thin).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn each_segment_is_tested_once_and_groups_stay_whole(
            members in prop::collection::vec((0..3usize, 0..6usize, 1..9usize), 1..14),
        ) {
            let part = |(member, &(class, group, count))| Part { member, segments: 0..count, class, group };
            let parts: Vec<Part> = members.iter().enumerate().map(part).collect();
            let segments = |parts: &[Part]| -> Vec<(usize, usize)> {
                parts.iter().flat_map(|p| p.segments.clone().map(|s| (p.member, s))).collect()
            };
            let folds = Folds::new(&parts, 5);
            let mut tested = Vec::new();
            for (train, test) in folds.splits() {
                let mut both = [segments(&train), segments(test)].concat();
                both.sort_unstable();
                prop_assert_eq!(both, segments(&parts));
                let whole = |part: &&Part| !folds.by_time.contains(&part.class);
                for tested in test.iter().filter(whole) {
                    prop_assert!(train.iter().filter(whole).all(|part| part.group != tested.group));
                }
                tested.extend(segments(test));
            }
            tested.sort_unstable();
            prop_assert_eq!(tested, segments(&parts));
        }
    }
}
