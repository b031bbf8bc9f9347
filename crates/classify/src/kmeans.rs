//! k-means clustering.

use rand::{RngExt, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::samples::{Samples, squared_distance};

pub(crate) struct Clusters {
    pub centres: Samples,
    pub of_sample: Vec<usize>,
    /// The summed squared distance of the samples to their centres.
    pub scatter: f64,
}

/// k-means++: each centre is drawn by its squared distance from the earlier ones.
pub(crate) fn spread_centres(x: &Samples, count: usize, rng: &mut Xoshiro256PlusPlus) -> Samples {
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

/// Moves each centre to the mean of its samples, until they settle or for `iterations` rounds.
pub(crate) fn lloyd(x: &Samples, mut centres: Samples, iterations: usize) -> Clusters {
    let (mut scatter, mut clusters) = (f64::INFINITY, vec![0; x.len()]);
    for _ in 0..iterations {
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
    Clusters { centres, of_sample: clusters, scatter }
}
