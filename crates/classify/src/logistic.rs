//! Multinomial logistic regression with an L2 penalty.

use faer::{Accum, Mat, MatMut, MatRef, Par, linalg::matmul::matmul};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{in_range, intact, is_table},
    lbfgs,
    samples::{Labels, Samples, argmax, dot, normalise},
};

/// The largest partial derivative of the mean loss that counts as converged.
const TOLERANCE: f64 = 1e-7;

/// Settings of logistic regression, which minimises `c` × the summed log loss + ½‖weights‖².
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Logistic {
    /// The inverse strength of the penalty: smaller is smoother. Default 1.
    #[serde(alias = "C")]
    pub c: f64,
    /// Whether each class weighs the same, however many samples it has. Default true.
    pub balanced: bool,
    /// Whether to give each column unit variance first. Default true.
    #[serde(alias = "standardize")]
    pub standardise: bool,
}

impl Default for Logistic {
    fn default() -> Self {
        Self { c: 1.0, balanced: true, standardise: true }
    }
}

impl Logistic {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("c", self.c, 1e-9..=1e9)
    }

    pub(crate) fn fit(&self, x: &Samples, labels: &Labels) -> Linear {
        let (count, classes, width) = (x.len(), labels.classes(), x.width);
        let share = |&members: &usize| if self.balanced { members * classes } else { count };
        let shares: Vec<f64> = labels.counts().iter().map(|m| 1.0 / share(m) as f64).collect();
        let penalty = 1.0 / (self.c * count as f64);
        // Solving for weights in units that give each about the same curvature takes far fewer
        // steps when the columns are unscaled or the penalty is strong. The last is the bias.
        let mean_square = |j| x.rows().map(|row| row[j] * row[j]).sum::<f64>() / count as f64;
        let units: Vec<f64> =
            (0..width).map(|j| (mean_square(j) + penalty).sqrt().recip()).chain([1.0]).collect();
        let design =
            Mat::from_fn(width + 1, count, |j, i| x.row(i).get(j).unwrap_or(&1.0) * units[j]);

        let mut errors = Mat::zeros(classes, count);
        let objective = |weights: &[f64]| {
            let matrix = MatRef::from_column_major_slice(weights, width + 1, classes);
            matmul(&mut errors, Accum::Replace, matrix.transpose(), &design, 1.0, Par::Seq);
            let mut loss = 0.0;
            for (sample, &class) in labels.of_sample.iter().enumerate() {
                let scores = errors.col_as_slice_mut(sample);
                let own = scores[class];
                loss += shares[class] * (softmax(scores) - own);
                scores[class] -= 1.0;
                scores.iter_mut().for_each(|error| *error *= shares[class]);
            }
            let mut gradient = weights.to_vec();
            for row in gradient.chunks_exact_mut(width + 1) {
                row.iter_mut()
                    .zip(&units)
                    .for_each(|(slope, unit)| *slope *= penalty * unit * unit);
                row[width] = 0.0;
            }
            loss += dot(&gradient, weights) / 2.0;
            let sums = MatMut::from_column_major_slice_mut(&mut gradient, width + 1, classes);
            matmul(sums, Accum::Add, &design, errors.transpose(), 1.0, Par::Seq);
            (loss, gradient)
        };
        let solution = lbfgs::minimise(vec![0.0; classes * (width + 1)], TOLERANCE, objective);
        Linear { weights: solution.iter().zip(units.iter().cycle()).map(|(w, u)| w * u).collect() }
    }
}

/// For each class, a weight per column and then a bias.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Linear {
    weights: Vec<f64>,
}

impl Linear {
    pub fn probabilities(&self, x: &Samples) -> Samples {
        let classes = self.weights.chunks_exact(x.width + 1);
        let mut values = vec![0.0; x.len() * classes.len()];
        for (row, scores) in x.rows().zip(values.chunks_exact_mut(classes.len())) {
            for (score, weights) in scores.iter_mut().zip(classes.clone()) {
                *score = dot(row, weights) + weights[x.width];
            }
            softmax(scores);
        }
        Samples { values, width: classes.len() }
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        intact("weights", is_table(&self.weights, classes, width + 1))
    }
}

/// Turns scores into probabilities, and returns the log of the sum of their exponentials.
pub(crate) fn softmax(scores: &mut [f64]) -> f64 {
    let top = scores[argmax(scores)];
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    top + normalise(scores).ln()
}
