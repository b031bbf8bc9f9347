//! How well the classes form clusters.

use faer::MatRef;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::{Confusion, matching::best_total};
use crate::{
    Result,
    kmeans::{lloyd, spread_centres},
    samples::{Labels, Samples, squared_distance},
};

const RESTARTS: usize = 10;
const MAX_ITERATIONS: usize = 300;

/// The share of samples whose k-means cluster is their class, under the best one-to-one matching
/// of clusters to classes. The tightest of ten k-means++ runs counts; the labels give only k.
pub fn kmeans_agreement(x: MatRef<'_, f64>, labels: &[usize], seed: u64) -> Result<f64> {
    let x = Samples::new(x)?;
    let labels = Labels::new(labels, x.len())?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let starts: Vec<_> =
        (0..RESTARTS).map(|_| spread_centres(&x, labels.classes(), &mut rng)).collect();
    let runs: Vec<_> =
        starts.into_par_iter().map(|centres| lloyd(&x, centres, MAX_ITERATIONS)).collect();
    let tightest =
        runs.iter().fold(&runs[0], |best, run| if run.scatter < best.scatter { run } else { best });
    let table = Confusion::new(&labels.of_sample, &tightest.of_sample, labels.classes())?;
    Ok(best_total(table.counts()) as f64 / x.len() as f64)
}

/// The mean silhouette, from -1 to 1: how much nearer samples are to their own class than to the
/// next nearest. A sample alone in its class scores zero. The time grows with the square of the rows.
pub fn silhouette(x: MatRef<'_, f64>, labels: &[usize]) -> Result<f64> {
    let x = Samples::new(x)?;
    let labels = Labels::new(labels, x.len())?;
    let counts = labels.counts();
    let score = |(sample, &own): (usize, &usize)| {
        let mut sums = vec![0.0; counts.len()];
        for (other, &class) in x.rows().zip(&labels.of_sample) {
            sums[class] += squared_distance(x.row(sample), other).sqrt();
        }
        let others = (0..counts.len()).filter(|&class| class != own);
        let between =
            others.map(|class| sums[class] / counts[class] as f64).fold(f64::MAX, f64::min);
        let within = sums[own] / (counts[own] - 1) as f64;
        if counts[own] == 1 || within == between {
            0.0
        } else {
            (between - within) / between.max(within)
        }
    };
    let scores: Vec<f64> = labels.of_sample.par_iter().enumerate().map(score).collect();
    Ok(scores.iter().sum::<f64>() / x.len() as f64)
}
