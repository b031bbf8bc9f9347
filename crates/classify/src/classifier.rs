//! The choice of method, and the fitted classifier that all methods share.

use faer::{Mat, MatRef};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Bpnn, BpnnSvm, Error, Knn, Logistic, MAX_CLASSES, Prototypes, Result, Svm,
    bpnn::Network,
    error::intact,
    knn::Neighbours,
    logistic::Linear,
    prototypes::Mixture,
    samples::{Labels, Samples, argmax},
    scaler::Scaler,
    svm::Machine,
};

/// Rows that a thread predicts at a time.
const BATCH: usize = 256;

/// A method and its settings, as in the TOML table `method = "svm"`, `c = 100`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub enum Settings {
    /// A vote among the nearest neighbours.
    Knn(Knn),
    /// A back-propagation neural network.
    Bpnn(Bpnn),
    /// A support vector machine with a Gaussian kernel.
    Svm(Svm),
    /// A support vector machine on a network's outputs, tuned by a particle swarm.
    BpnnSvm(BpnnSvm),
    /// Multinomial logistic regression.
    Logistic(Logistic),
    /// A soft vote among the centres of each class's clusters.
    Prototypes(Prototypes),
}

impl Settings {
    /// The method's name, as written in TOML.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Knn(_) => "knn",
            Self::Bpnn(_) => "bpnn",
            Self::Svm(_) => "svm",
            Self::BpnnSvm(_) => "bpnn-svm",
            Self::Logistic(_) => "logistic",
            Self::Prototypes(_) => "prototypes",
        }
    }

    /// Checks that every setting is finite and in range. [`fit`](Self::fit) does so too.
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Knn(knn) => knn.validate(),
            Self::Bpnn(bpnn) => bpnn.validate(),
            Self::Svm(svm) => svm.validate(),
            Self::BpnnSvm(both) => both.validate(),
            Self::Logistic(logistic) => logistic.validate(),
            Self::Prototypes(prototypes) => prototypes.validate(),
        }
    }

    /// Fits a classifier to `x`, a row per sample, and to labels that count from zero.
    ///
    /// At least two classes must occur. A label below the largest that never occurs, as may happen
    /// in a fold, gets probability zero.
    pub fn fit(&self, x: MatRef<'_, f64>, labels: &[usize], seed: u64) -> Result<Classifier> {
        self.validate()?;
        let mut x = Samples::new(x)?;
        let labels = Labels::new(labels, x.len())?;
        let scaler = match self {
            Self::Knn(Knn { standardise: false, .. }) => Scaler::identity(x.width),
            Self::Svm(Svm { standardise: false, .. })
            | Self::Logistic(Logistic { standardise: false, .. }) => Scaler::centring(&x),
            _ => Scaler::standardising(&x),
        };
        scaler.apply(&mut x);
        let model = match self {
            Self::Knn(knn) => Model::Knn(knn.fit(&x, &labels)),
            Self::Bpnn(bpnn) => Model::Bpnn(bpnn.fit(&x, &labels, seed)),
            Self::Svm(svm) => Model::Svm(svm.fit(&x, &labels, seed)),
            Self::BpnnSvm(both) => {
                let (network, machine) = both.fit(&x, &labels, seed)?;
                Model::BpnnSvm(network, machine)
            }
            Self::Logistic(logistic) => Model::Logistic(logistic.fit(&x, &labels)),
            Self::Prototypes(prototypes) => Model::Prototypes(prototypes.fit(&x, &labels, seed)),
        };
        Ok(Classifier { labels: labels.original, scaler, model })
    }
}

/// A fitted classifier. After deserialising one, call [`validate`](Self::validate) before all else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Classifier {
    /// The label of each of the model's outputs, ascending.
    labels: Vec<usize>,
    scaler: Scaler,
    model: Model,
}

/// Stored by position: new methods go at the end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Model {
    Knn(Neighbours),
    Bpnn(Network),
    Svm(Machine),
    BpnnSvm(Network, Machine),
    Logistic(Linear),
    Prototypes(Mixture),
}

impl Classifier {
    /// The largest training label plus one.
    pub fn classes(&self) -> usize {
        self.labels.last().map_or(0, |last| last + 1)
    }

    /// The number of columns that it was fitted on.
    pub fn input_dimensions(&self) -> usize {
        self.scaler.width()
    }

    /// A row for each row of `x` and a column for each class. Rows sum to one.
    pub fn probabilities(&self, x: MatRef<'_, f64>) -> Result<Mat<f64>> {
        let outputs = self.outputs(x)?;
        let mut probabilities = Mat::zeros(outputs.len(), self.classes());
        for (row, output) in outputs.rows().enumerate() {
            for (&label, &probability) in self.labels.iter().zip(output) {
                probabilities[(row, label)] = probability;
            }
        }
        Ok(probabilities)
    }

    /// The most probable label for each row of `x`; the lowest of equals.
    pub fn predict(&self, x: MatRef<'_, f64>) -> Result<Vec<usize>> {
        Ok(self.outputs(x)?.rows().map(|output| self.labels[argmax(output)]).collect())
    }

    /// Checks the shapes and values of a stored classifier, so that using it cannot panic.
    pub fn validate(&self) -> Result<()> {
        let (width, classes) = (self.input_dimensions(), self.labels.len());
        let ascending = self.labels.is_sorted_by(|a, b| a < b);
        intact("labels", classes >= 2 && ascending && self.labels[classes - 1] < MAX_CLASSES)?;
        self.scaler.validate()?;
        match &self.model {
            Model::Knn(neighbours) => neighbours.validate(width, classes),
            Model::Bpnn(network) => network.validate(width, classes),
            Model::Svm(machine) => machine.validate(width, classes),
            Model::BpnnSvm(network, machine) => {
                network.validate(width, classes)?;
                machine.validate(classes, classes)
            }
            Model::Logistic(linear) => linear.validate(width, classes),
            Model::Prototypes(mixture) => mixture.validate(width, classes),
        }
    }

    /// The probabilities of the classes that occurred in training.
    fn outputs(&self, x: MatRef<'_, f64>) -> Result<Samples> {
        let (width, classes) = (self.input_dimensions(), self.labels.len());
        if x.ncols() != width {
            return Err(Error::Dimensions { expected: width, found: x.ncols() });
        }
        let x = Samples::new(x)?;
        let predict_batch = |batch: &[f64]| {
            let mut x = Samples { values: batch.to_vec(), width };
            self.scaler.apply(&mut x);
            let outputs = match &self.model {
                Model::Knn(neighbours) => neighbours.probabilities(&x, classes),
                Model::Bpnn(network) => network.probabilities(&x, classes),
                Model::Svm(machine) => machine.probabilities(&x, classes),
                Model::BpnnSvm(network, machine) => {
                    machine.probabilities(&network.probabilities(&x, classes), classes)
                }
                Model::Logistic(linear) => linear.probabilities(&x),
                Model::Prototypes(mixture) => mixture.probabilities(&x, classes),
            };
            outputs.values
        };
        let values: Vec<f64> =
            x.values.par_chunks(BATCH * width).flat_map_iter(predict_batch).collect();
        // Finite but absurd weights pass `validate`, and overflow only here.
        intact("weights", values.iter().all(|value| value.is_finite()))?;
        Ok(Samples { values, width: classes })
    }
}
