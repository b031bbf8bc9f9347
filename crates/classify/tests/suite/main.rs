//! The crate's public behaviour.

mod conformance;
mod methods;
mod metrics;
mod search;
mod settings;
mod svm;

use classify::{Classifier, Settings, faer::Mat, metrics::accuracy};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

struct Data {
    x: Mat<f64>,
    labels: Vec<usize>,
}

impl Data {
    /// Unit Gaussians whose centres lie on a circle in the first two columns.
    fn blobs(rows: usize, columns: usize, classes: usize, radius: f64, seed: u64) -> Self {
        let mut rng = rng(seed);
        let labels: Vec<usize> = (0..rows).map(|row| row % classes).collect();
        let x = Mat::from_fn(rows, columns, |row, column| {
            let angle = std::f64::consts::TAU * labels[row] as f64 / classes as f64;
            let centre = [angle.cos(), angle.sin()].get(column).map_or(0.0, |unit| unit * radius);
            centre + rng.sample::<f64, _>(StandardNormal)
        });
        Self { x, labels }
    }

    fn map(&self, change: impl Fn(usize, f64) -> f64) -> Self {
        let x = Mat::from_fn(self.x.nrows(), self.x.ncols(), |i, j| change(j, self.x[(i, j)]));
        Self { x, labels: self.labels.clone() }
    }

    fn select(&self, keep: impl Fn(usize, usize) -> bool) -> Self {
        let rows: Vec<_> = (0..self.x.nrows()).filter(|&row| keep(row, self.labels[row])).collect();
        Self {
            x: Mat::from_fn(rows.len(), self.x.ncols(), |i, j| self.x[(rows[i], j)]),
            labels: rows.iter().map(|&row| self.labels[row]).collect(),
        }
    }

    fn fit(&self, settings: &Settings) -> Classifier {
        settings.fit(self.x.as_ref(), &self.labels, 1).unwrap()
    }

    fn probabilities(&self, classifier: &Classifier) -> Mat<f64> {
        classifier.probabilities(self.x.as_ref()).unwrap()
    }

    fn accuracy(&self, classifier: &Classifier) -> f64 {
        accuracy(&self.labels, &classifier.predict(self.x.as_ref()).unwrap()).unwrap()
    }
}

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A method with further lines of its TOML table.
fn settings(method: &str, lines: &str) -> Settings {
    toml::from_str(&format!("method = '{method}'\n{lines}")).unwrap()
}

const METHODS: [&str; 6] = ["knn", "bpnn", "svm", "bpnn-svm", "logistic", "prototypes"];
