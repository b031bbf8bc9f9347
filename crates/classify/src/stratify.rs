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
