//! How well the classes form clusters.

use faer::MatRef;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::{Confusion, matching::best_total};
use crate::{
    Result,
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
    let runs: Vec<_> = starts.into_par_iter().map(|centres| lloyd(&x, centres)).collect();
    let tightest = runs.iter().fold(&runs[0], |best, run| if run.0 < best.0 { run } else { best });
    let table = Confusion::new(&labels.of_sample, &tightest.1, labels.classes())?;
    Ok(best_total(table.counts()) as f64 / x.len() as f64)
}

/// k-means++: each centre is drawn by its squared distance from the earlier ones.
fn spread_centres(x: &Samples, count: usize, rng: &mut Xoshiro256PlusPlus) -> Samples {
    let rows: Vec<usize> = (0..x.len()).collect();
    let mut centres = vec![rng.random_range(0..x.len())];
    let mut distances = vec![f64::INFINITY; x.len()];
    while centres.len() < count {
        let newest = x.row(centres[centres.len() - 1]);
        for (distance, row) in distances.iter_mut().zip(x.rows()) {
            *distance = distance.min(squared_distance(row, newest));
        }
        // The draw fails only when every sample already lies on a centre.
        centres.push(rows.choose_weighted(rng, |&row| distances[row]).map_or(0, |&row| row));
    }
    x.select(&centres)
}

/// The summed squared distance to the final centres, and each sample's cluster.
fn lloyd(x: &Samples, mut centres: Samples) -> (f64, Vec<usize>) {
    let (mut scatter, mut clusters) = (f64::INFINITY, vec![0; x.len()]);
    for _ in 0..MAX_ITERATIONS {
        let before = std::mem::replace(&mut scatter, 0.0);
        let (mut sums, mut sizes) = (vec![0.0; centres.values.len()], vec![0usize; centres.len()]);
        for (row, cluster) in x.rows().zip(&mut clusters) {
            let distances = centres.rows().map(|centre| squared_distance(row, centre)).zip(0..);
            let nearest = distances.fold((f64::INFINITY, 0), |a, b| if b.0 < a.0 { b } else { a });
            *cluster = nearest.1;
            scatter += nearest.0;
            sizes[*cluster] += 1;
            sums[*cluster * x.width..].iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        if scatter >= before {
            break;
        }
        for (index, (centre, sum)) in centres.values.iter_mut().zip(sums).enumerate() {
            if let size @ 1.. = sizes[index / x.width] {
                *centre = sum / size as f64;
            }
        }
    }
    (scatter, clusters)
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
