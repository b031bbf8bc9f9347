//! A back-propagation network: one tanh layer and a softmax, trained by full-batch Adam.

mod passes;

use fearless_simd::{Level, Simd, dispatch};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{in_range, intact, is_table},
    samples::{Labels, Samples, normalise},
};
use passes::{Backpropagation, Shape};

const MAX_HIDDEN: usize = 1000;

/// Settings of the back-propagation network. Its inputs are always standardised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Bpnn {
    /// The number of hidden units. Default 10.
    pub hidden: usize,
    /// Adam's step size. Default 0.01.
    pub learning_rate: f64,
    /// The most passes over the training data. Default 2000.
    pub epochs: usize,
    /// Training stops when the outputs' mean squared error is this low. Default 1e-4.
    pub goal: f64,
    /// Adds this × ½‖weights‖² to the summed cross-entropy, against overfitting. Default 0.
    pub penalty: f64,
}

impl Default for Bpnn {
    fn default() -> Self {
        Self { hidden: 10, learning_rate: 0.01, epochs: 2000, goal: 1e-4, penalty: 0.0 }
    }
}

impl Bpnn {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("hidden", self.hidden, 1..=MAX_HIDDEN)?;
        in_range("learning-rate", self.learning_rate, 1e-9..=10.0)?;
        in_range("epochs", self.epochs, 1..=1_000_000)?;
        in_range("goal", self.goal, 0.0..=1.0)?;
        in_range("penalty", self.penalty, 0.0..=1e6)
    }

    pub(crate) fn fit(&self, x: &Samples, labels: &Labels, seed: u64) -> Network {
        let shape = Shape { inputs: x.width, hidden: self.hidden, outputs: labels.classes() };
        let mut weights = initial_weights(shape, seed);
        dispatch!(Level::new(), simd => {
            self.train(Backpropagation::new(simd, shape, &x.single(), &labels.of_sample), &mut weights)
        });
        Network { hidden: self.hidden, weights }
    }

    #[inline(always)]
    fn train<S: Simd>(&self, mut passes: Backpropagation<S>, weights: &mut [f32]) {
        const MEAN_DECAY: f64 = 0.9;
        const SQUARE_DECAY: f64 = 0.999;
        let decay = self.penalty / passes.samples as f64;
        let mut gradient = vec![0.0; weights.len()];
        let (mut means, mut squares) = (gradient.clone(), gradient.clone());
        for epoch in 1..=self.epochs as i32 {
            if passes.run(weights, &mut gradient) <= self.goal {
                break;
            }
            let unbias = (1.0 - SQUARE_DECAY.powi(epoch)).sqrt() / (1.0 - MEAN_DECAY.powi(epoch));
            let rate = self.learning_rate * unbias;
            let moments = means.iter_mut().zip(&mut squares);
            for ((weight, slope), (mean, square)) in weights.iter_mut().zip(&gradient).zip(moments)
            {
                let slope = slope + decay * f64::from(*weight);
                *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
                *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
                *weight -= (rate * *mean / (square.sqrt() + 1e-8)) as f32;
            }
        }
    }
}

/// Glorot's uniform rule, which starts tanh in its linear range.
fn initial_weights(shape: Shape, seed: u64) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut weights = Vec::new();
    for (inputs, units) in [(shape.inputs, shape.hidden), (shape.hidden, shape.outputs)] {
        let limit = (6.0 / (inputs + units) as f32).sqrt();
        weights.extend((0..units * (inputs + 1)).map(|_| rng.random_range(-limit..limit)));
    }
    weights
}

/// For each hidden unit and then each output, a weight per input and then a bias.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    hidden: usize,
    weights: Vec<f32>,
}

impl Network {
    pub fn probabilities(&self, x: &Samples, classes: usize) -> Samples {
        let shape = Shape { inputs: x.width, hidden: self.hidden, outputs: classes };
        let mut values = dispatch!(Level::new(), simd => passes::outputs(simd, shape, &self.weights, &x.single()));
        for row in values.chunks_exact_mut(classes) {
            normalise(row);
        }
        Samples { values, width: classes }
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        let shape = Shape { inputs: width, hidden: self.hidden, outputs: classes };
        let sized = (1..=MAX_HIDDEN).contains(&self.hidden);
        intact("network", sized && is_table(&self.weights, 1, shape.weights()))
    }
}
