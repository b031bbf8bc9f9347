//! Folds and subsamples that keep the classes' proportions.

use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{MAX_CLASSES, Result, error::in_range, samples::check_labels};

/// Gives each sample a fold in `0..folds`, at random.
///
/// The folds' sizes differ by at most one, overall and within each class. So a class with two
/// samples is in every training part, and a fold is empty only if there are fewer samples than folds.
pub fn stratified_folds(labels: &[usize], folds: usize, seed: u64) -> Result<Vec<usize>> {
    in_range("folds", folds, 2..=1_000_000)?;
    check_labels(labels, labels.len(), MAX_CLASSES)?;
    let mut fold_of = vec![0; labels.len()];
    for (turn, sample) in shuffled_classes(labels, seed).into_iter().flatten().enumerate() {
        fold_of[sample] = turn % folds;
    }
    Ok(fold_of)
}

/// About `limit` samples, or all if there are no more, as a list for each class.
///
/// A rare class keeps more than its share, lest it vanish; that adds at most a quarter.
pub(crate) fn subsample(labels: &[usize], limit: usize, seed: u64) -> Vec<Vec<usize>> {
    let mut classes = shuffled_classes(labels, seed);
    let floor = limit.div_ceil(4 * classes.len());
    for members in &mut classes {
        members.truncate((members.len() * limit / labels.len()).max(floor));
        members.sort_unstable();
    }
    classes
}

/// Deals two classes' samples into stratified parts of about `size` that hold them all.
///
/// The samples of a rare class are reused, so that it has up to an eighth of each part.
pub(crate) fn deal(sides: [&[usize]; 2], size: usize, seed: u64) -> Vec<[Vec<usize>; 2]> {
    let parts = (sides[0].len() + sides[1].len()).div_ceil(size);
    let mut sides = sides.map(<[_]>::to_vec);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    sides.iter_mut().for_each(|side| side.shuffle(&mut rng));
    let hand = |side: &[usize], part: usize| {
        let count = side.len().div_ceil(parts).max(size.div_ceil(8)).min(side.len());
        let start = part * side.len() / parts;
        (start..start + count).map(|index| side[index % side.len()]).collect()
    };
    (0..parts).map(|part| sides.each_ref().map(|side| hand(side, part))).collect()
}

/// The samples of each class, up to the largest label.
pub(crate) fn members(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut classes = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().enumerate().for_each(|(sample, &label)| classes[label].push(sample));
    classes
}

fn shuffled_classes(labels: &[usize], seed: u64) -> Vec<Vec<usize>> {
    let mut classes = members(labels);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    classes.iter_mut().for_each(|members| members.shuffle(&mut rng));
    classes
}
