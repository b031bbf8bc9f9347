//! Each class as a few cluster centres: a Gaussian mixture with one shared width.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{in_range, intact, is_table},
    kmeans::{lloyd, spread_centres},
    logistic::softmax,
    samples::{Labels, Samples, normalise, squared_distance},
    stratify::members,
};

/// A centre should be the mean of about this many samples, or it is as noisy as they are.
const SAMPLES_PER_CENTRE: usize = 10;
/// The centres need only cover their class, so k-means is not run until it settles.
const ITERATIONS: usize = 6;
/// Samples that all lie on their centres still need a width, in standardised units.
const LEAST_VARIANCE: f64 = 1e-4;

/// Settings of the vote among prototypes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Prototypes {
    /// The most centres that a class gets. Default 32.
    pub per_class: usize,
    /// The variance of a centre's vote over that of the samples about their centres. Default 4,
    /// since columns are correlated and new data lies further out than the training data.
    pub smoothing: f64,
}

impl Default for Prototypes {
    fn default() -> Self {
        Self { per_class: 32, smoothing: 4.0 }
    }
}

impl Prototypes {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("per-class", self.per_class, 1..=1024)?;
        in_range("smoothing", self.smoothing, 1e-3..=1e3)
    }

    pub(crate) fn fit(&self, x: &Samples, labels: &Labels, seed: u64) -> Mixture {
        let cluster = |rows: &Vec<usize>| {
            let (x, mut rng) = (x.select(rows), Xoshiro256PlusPlus::seed_from_u64(seed));
            let count = (rows.len() / SAMPLES_PER_CENTRE).clamp(1, self.per_class);
            lloyd(&x, spread_centres(&x, count, &mut rng), ITERATIONS)
        };
        let each: Vec<_> = members(&labels.of_sample).par_iter().map(cluster).collect();
        let scatter: f64 = each.iter().map(|clusters| clusters.scatter).sum();
        let classes = each.iter().zip(0..).flat_map(|(c, class)| vec![class; c.centres.len()]);
        Mixture {
            centres: each.iter().flat_map(|clusters| &clusters.centres.values).copied().collect(),
            classes: classes.collect(),
            variance: self.smoothing * (scatter / x.values.len() as f64).max(LEAST_VARIANCE),
        }
    }
}

/// The centres, the class of each, and the variance of their votes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mixture {
    centres: Vec<f64>,
    classes: Vec<usize>,
    variance: f64,
}

impl Mixture {
    pub fn probabilities(&self, x: &Samples, classes: usize) -> Samples {
        let mut values = vec![0.0; x.len() * classes];
        for (row, shares) in x.rows().zip(values.chunks_exact_mut(classes)) {
            // Far enough out, the distance overflows.
            let score =
                |centre| (-0.5 * squared_distance(row, centre) / self.variance).max(f64::MIN);
            let mut votes: Vec<f64> = self.centres.chunks_exact(x.width).map(score).collect();
            softmax(&mut votes);
            self.classes.iter().zip(votes).for_each(|(&class, vote)| shares[class] += vote);
            normalise(shares);
        }
        Samples { values, width: classes }
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        intact(
            "prototypes",
            !self.classes.is_empty()
                && is_table(&self.centres, self.classes.len(), width)
                && self.classes.iter().all(|&class| class < classes)
                && self.variance.is_normal()
                && self.variance > 0.0,
        )
    }
}
