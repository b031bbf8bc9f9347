//! A support vector machine with a Gaussian kernel, one class against another.

mod cache;
mod calibration;
mod pairs;
mod smo;
mod tuning;

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{in_range, intact, is_table},
    lanes::{LANES, Lanes, Sums, exp, pack, squared_distances},
    samples::{Labels, Samples},
    stratify::{deal, members},
};
use pairs::pairs;
pub(crate) use tuning::tune;

/// Settings of the support vector machine, whose kernel is exp(−`gamma` ‖a − b‖²).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Svm {
    /// The cost of a sample inside the margin: smaller is smoother. Default 100.
    #[serde(alias = "C")]
    pub c: f64,
    /// The kernel's inverse width. Default 0.1.
    pub gamma: f64,
    /// Whether to give each column unit variance first. Default true.
    #[serde(alias = "standardize")]
    pub standardise: bool,
    /// A pair of classes with more samples than this is dealt into parts half this large, whose
    /// boundaries are averaged. That keeps the time linear. Default 5,000.
    pub pair_samples: usize,
}

impl Default for Svm {
    fn default() -> Self {
        Self { c: 100.0, gamma: 0.1, standardise: true, pair_samples: 5000 }
    }
}

impl Svm {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("c", self.c, 1e-6..=1e6)?;
        in_range("gamma", self.gamma, 1e-12..=1e12)?;
        // The solver counts positions in single precision.
        in_range("pair-samples", self.pair_samples, 10..=10_000_000)
    }

    pub(crate) fn fit(&self, x: &Samples, labels: &Labels, seed: u64) -> Machine {
        let x = x.single();
        let members = members(&labels.of_sample);
        let fit_pair = |pair: [usize; 2]| {
            let sides = pair.map(|class| members[class].as_slice());
            let separate = |part: &[Vec<usize>; 2]| dispatch!(Level::new(), simd => self.separate(simd, &x, part));
            if sides[0].len() + sides[1].len() <= self.pair_samples {
                return separate(&sides.map(<[_]>::to_vec));
            }
            let parts = deal(sides, self.pair_samples / 2, seed);
            Boundary::mean(parts.par_iter().map(separate).collect())
        };
        let pairs: Vec<_> = pairs(labels.classes()).collect();
        let mut boundaries: Vec<Boundary> = pairs.into_par_iter().map(fit_pair).collect();

        let mut support: Vec<usize> = boundaries.iter().flat_map(|b| &b.vectors).copied().collect();
        support.sort_unstable();
        support.dedup();
        for vector in boundaries.iter_mut().flat_map(|boundary| &mut boundary.vectors) {
            *vector = support.partition_point(|row| row < vector);
        }
        Machine {
            c: Some(self.c),
            gamma: self.gamma as f32,
            vectors: x.select(&support).values,
            boundaries,
        }
    }

    /// The boundary between two sets of rows, with its vectors given as rows of `x`.
    fn separate<S: Simd>(&self, simd: S, x: &Samples<f32>, sides: &[Vec<usize>; 2]) -> Boundary {
        let rows = sides.concat();
        let (blocks, exponent) = (pack(simd, &x.select(&rows)), -self.gamma as f32);
        let mut kernel_row = |sample: usize, row: &mut [Lanes<S>]| {
            let point = x.row(rows[sample]);
            simd.vectorize(
                #[inline(always)]
                || {
                    for (value, block) in row.iter_mut().zip(blocks.chunks_exact(x.width)) {
                        *value = exp(squared_distances(simd, point, block) * exponent);
                    }
                },
            );
        };
        let solution = smo::solve(simd, sides.each_ref().map(Vec::len), self.c, &mut kernel_row);
        let terms = rows.into_iter().zip(solution.weights);
        let (vectors, weights) = terms.filter(|&(_, weight)| weight != 0.0).unzip();
        let slope = calibration::slope(&solution.margins, sides[0].len());
        Boundary { vectors, weights, bias: solution.bias, slope }
    }
}

/// Positive on the side of the first class of its pair.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Boundary {
    /// Positions among the machine's support vectors.
    vectors: Vec<usize>,
    weights: Vec<f64>,
    bias: f64,
    /// Log odds per unit of decision value.
    slope: f64,
}

impl Boundary {
    fn mean(parts: Vec<Self>) -> Self {
        let share = 1.0 / parts.len() as f64;
        Self {
            vectors: parts.iter().flat_map(|part| &part.vectors).copied().collect(),
            weights: parts.iter().flat_map(|part| &part.weights).map(|w| w * share).collect(),
            bias: parts.iter().map(|part| part.bias * share).sum(),
            slope: parts.iter().map(|part| part.slope * share).sum(),
        }
    }
}

/// The support vectors, row after row, and a boundary for each pair of classes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    /// Only to be told, since a swarm may have chosen it.
    #[serde(default)]
    c: Option<f64>,
    gamma: f32,
    vectors: Vec<f32>,
    boundaries: Vec<Boundary>,
}

impl Machine {
    pub fn probabilities(&self, x: &Samples, classes: usize) -> Samples {
        let mut values = vec![0.0; x.len() * classes];
        let mut wins = vec![0; classes];
        let mut rows = values.chunks_exact_mut(classes);
        let mut couple_block = |decisions: &[[f32; LANES]]| {
            for (lane, row) in (0..LANES).zip(&mut rows) {
                let decided = decisions.iter().zip(&self.boundaries);
                let log_odds = decided.map(|(block, pair)| f64::from(block[lane]) * pair.slope);
                calibration::couple(log_odds, row, &mut wins);
            }
        };
        dispatch!(Level::new(), simd => self.decide(simd, &x.single(), &mut couple_block));
        Samples { values, width: classes }
    }

    /// Hands over every boundary's decision values, for one block of rows after another.
    #[inline(always)]
    fn decide<S: Simd>(&self, simd: S, x: &Samples<f32>, mut take: impl FnMut(&[[f32; LANES]])) {
        let mut similarities = Vec::with_capacity(self.vectors.len() / x.width);
        let mut decisions = vec![[0.0; LANES]; self.boundaries.len()];
        for block in pack(simd, x).chunks_exact(x.width) {
            similarities.clear();
            for vector in self.vectors.chunks_exact(x.width) {
                similarities.push(exp(squared_distances(simd, vector, block) * -self.gamma));
            }
            for (decision, boundary) in decisions.iter_mut().zip(&self.boundaries) {
                let mut sums = Sums::new(Lanes::splat(simd, boundary.bias as f32));
                for (&vector, &weight) in boundary.vectors.iter().zip(&boundary.weights) {
                    sums.add(weight, similarities[vector]);
                }
                *decision = sums.total().to_array();
            }
            take(&decisions);
        }
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        let count = self.vectors.len() / width;
        let is_valid = |boundary: &Boundary| {
            boundary.vectors.iter().all(|&vector| vector < count)
                && is_table(&boundary.weights, 1, boundary.vectors.len())
                && boundary.bias.is_finite()
                && (f64::MIN_POSITIVE..=f64::MAX).contains(&boundary.slope)
        };
        intact(
            "support vectors",
            (f32::MIN_POSITIVE..=f32::MAX).contains(&self.gamma)
                && is_table(&self.vectors, count, width)
                && self.boundaries.len() == pairs(classes).count()
                && self.boundaries.iter().all(is_valid),
        )
    }
}
