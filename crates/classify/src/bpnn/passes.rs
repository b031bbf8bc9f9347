//! The network's forward and backward passes, on a tile of samples at a time.

use fearless_simd::prelude::*;

use crate::{
    lanes::{LANES, Lanes, exp, filled, get, set},
    samples::Samples,
};

/// Four independent vectors hide the latency of a chain of multiply-adds.
const VECTORS: usize = 4;
const TILE: usize = VECTORS * LANES;

/// One quantity for each sample of a tile.
type Tile<S> = [Lanes<S>; VECTORS];

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub inputs: usize,
    pub hidden: usize,
    pub outputs: usize,
}

impl Shape {
    fn hidden_weights(self) -> usize {
        self.hidden * (self.inputs + 1)
    }

    pub fn weights(self) -> usize {
        self.hidden_weights() + self.outputs * (self.hidden + 1)
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, value: f32) -> Tile<S> {
    [Lanes::splat(simd, value); VECTORS]
}

/// Each tile's columns and then a column of ones, for the bias. Spare lanes are zero throughout.
fn tiles<S: Simd>(simd: S, x: &Samples<f32>) -> Vec<Tile<S>> {
    let mut tiles = vec![splat(simd, 0.0); x.len().div_ceil(TILE) * (x.width + 1)];
    for (index, row) in x.rows().enumerate() {
        let columns = tiles[index / TILE * (x.width + 1)..].iter_mut();
        for (column, &value) in columns.zip(row.iter().chain(&[1.0])) {
            set(column, index % TILE, value);
        }
    }
    tiles
}

#[inline(always)]
fn weighted_sum<'a, S: Simd>(
    simd: S,
    weights: impl IntoIterator<Item = &'a f32>,
    terms: &[Tile<S>],
) -> Tile<S> {
    let mut sum = splat(simd, 0.0);
    for (term, &weight) in terms.iter().zip(weights) {
        for v in 0..VECTORS {
            sum[v] = term[v].mul_add(weight, sum[v]);
        }
    }
    sum
}

/// Adds one unit's error times each of its inputs to the gradients of its weights.
#[inline(always)]
fn accumulate<S: Simd>(gradients: &mut [Lanes<S>], error: Tile<S>, inputs: &[Tile<S>]) {
    for (gradient, input) in gradients.iter_mut().zip(inputs) {
        let mut sum = *gradient;
        for v in 0..VECTORS {
            sum = error[v].mul_add(input[v], sum);
        }
        *gradient = sum;
    }
}

/// The units' values on one tile.
struct Activations<S: Simd> {
    shape: Shape,
    /// Ends with a constant one, for the bias.
    hidden: Vec<Tile<S>>,
    outputs: Vec<Tile<S>>,
}

impl<S: Simd> Activations<S> {
    fn new(simd: S, shape: Shape) -> Self {
        let ones = |units| vec![splat(simd, 1.0); units];
        Self { shape, hidden: ones(shape.hidden + 1), outputs: ones(shape.outputs) }
    }

    #[inline(always)]
    fn forward(&mut self, simd: S, weights: &[f32], inputs: &[Tile<S>]) {
        let (first, second) = weights.split_at(self.shape.hidden_weights());
        for (unit, weights) in self.hidden.iter_mut().zip(first.chunks_exact(inputs.len())) {
            *unit = weighted_sum(simd, weights, inputs);
        }
        for value in self.hidden[..self.shape.hidden].as_flattened_mut() {
            let growth = exp(*value + *value);
            *value = (growth - 1.0) / (growth + 1.0);
        }
        let mut top = splat(simd, f32::MIN);
        for (unit, weights) in self.outputs.iter_mut().zip(second.chunks_exact(self.hidden.len())) {
            *unit = weighted_sum(simd, weights, &self.hidden);
            for v in 0..VECTORS {
                top[v] = top[v].max(unit[v]);
            }
        }
        let mut scale = splat(simd, 0.0);
        for unit in &mut self.outputs {
            for v in 0..VECTORS {
                unit[v] = exp(unit[v] - top[v]);
                scale[v] += unit[v];
            }
        }
        for sum in &mut scale {
            *sum = sum.recip();
        }
        for unit in &mut self.outputs {
            for v in 0..VECTORS {
                unit[v] *= scale[v];
            }
        }
    }
}

/// The outputs for each row of `x`, row after row.
#[inline(always)]
pub(super) fn outputs<S: Simd>(
    simd: S,
    shape: Shape,
    weights: &[f32],
    x: &Samples<f32>,
) -> Vec<f64> {
    let mut units = Activations::new(simd, shape);
    let mut values = Vec::new();
    for inputs in tiles(simd, x).chunks_exact(shape.inputs + 1) {
        units.forward(simd, weights, inputs);
        for sample in 0..TILE {
            values.extend(units.outputs.iter().map(|unit| f64::from(get(unit, sample))));
        }
    }
    values.truncate(x.len() * shape.outputs);
    values
}

/// The training data, and room to find the gradient over it.
pub(super) struct Backpropagation<S: Simd> {
    simd: S,
    pub samples: usize,
    inputs: Vec<Tile<S>>,
    /// For each tile, the samples' classes and then a one for each lane in use.
    targets: Vec<Tile<S>>,
    units: Activations<S>,
    gradients: Vec<Lanes<S>>,
}

impl<S: Simd> Backpropagation<S> {
    pub fn new(simd: S, shape: Shape, x: &Samples<f32>, classes: &[usize]) -> Self {
        let classes = Samples { values: classes.iter().map(|&c| c as f32).collect(), width: 1 };
        Self {
            simd,
            samples: x.len(),
            inputs: tiles(simd, x),
            targets: tiles(simd, &classes),
            units: Activations::new(simd, shape),
            gradients: filled(simd, 0.0, shape.weights()),
        }
    }

    /// Writes the gradient of the mean cross-entropy, and returns the outputs' mean squared error.
    #[inline(always)]
    pub fn run(&mut self, weights: &[f32], gradient: &mut [f64]) -> f64 {
        let (simd, shape) = (self.simd, self.units.shape);
        let output_weights = &weights[shape.hidden_weights()..];
        let (first, second) = self.gradients.split_at_mut(shape.hidden_weights());
        let mut squares = splat(simd, 0.0);
        let tiles = self.inputs.chunks_exact(shape.inputs + 1).zip(self.targets.as_chunks().0);
        for (inputs, [classes, in_use]) in tiles {
            self.units.forward(simd, weights, inputs);
            let Activations { hidden, outputs: errors, .. } = &mut self.units;
            for (class, error) in errors.iter_mut().enumerate() {
                for v in 0..VECTORS {
                    let is_target = classes[v].simd_eq(class as f32);
                    error[v] = is_target.select(error[v] - 1.0, error[v]) * in_use[v];
                    squares[v] = error[v].mul_add(error[v], squares[v]);
                }
                accumulate(&mut second[class * hidden.len()..], *error, hidden);
            }
            for (unit, value) in hidden[..shape.hidden].iter().enumerate() {
                let onward = output_weights[unit..].iter().step_by(hidden.len());
                let mut error = weighted_sum(simd, onward, errors);
                for v in 0..VECTORS {
                    error[v] *= value[v].mul_add(-value[v], 1.0);
                }
                accumulate(&mut first[unit * inputs.len()..], error, inputs);
            }
        }
        let share = 1.0 / self.samples as f64;
        for (slope, sums) in gradient.iter_mut().zip(&mut self.gradients) {
            *slope = f64::from(sums.reduce_sum()) * share;
            *sums = Lanes::splat(simd, 0.0);
        }
        let total = (squares[0] + squares[1] + squares[2] + squares[3]).reduce_sum();
        f64::from(total) * share / shape.outputs as f64
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::bpnn::initial_weights;

    const SHAPE: Shape = Shape { inputs: 3, hidden: 5, outputs: 4 };

    /// The mean cross-entropy, written plainly in double precision.
    fn loss(weights: &[f64], x: &Samples<f32>, classes: &[usize]) -> f64 {
        let layer = |weights: &[f64], inputs: Vec<f64>| -> Vec<f64> {
            let unit = |unit: &[f64]| crate::samples::dot(unit, &inputs) + unit[inputs.len()];
            weights.chunks(inputs.len() + 1).map(unit).collect()
        };
        let (first, second) = weights.split_at(SHAPE.hidden_weights());
        let losses = x.rows().zip(classes).map(|(row, &class)| {
            let hidden = layer(first, row.iter().map(|&value| value.into()).collect());
            let scores = layer(second, hidden.into_iter().map(f64::tanh).collect());
            scores.iter().map(|score| score.exp()).sum::<f64>().ln() - scores[class]
        });
        losses.sum::<f64>() / x.len() as f64
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        // More than a tile, and not a whole number of them.
        let classes: Vec<usize> = (0..75).map(|row| row * row % 7 % 4).collect();
        let x = Samples { values: (0..225).map(|i| 2.0 * (i as f32).sin()).collect(), width: 3 };
        let weights = initial_weights(SHAPE, 0);
        for level in [Level::new(), Level::baseline()] {
            let mut gradient = vec![0.0; weights.len()];
            dispatch!(level, simd => {
                let mut passes = Backpropagation::new(simd, SHAPE, &x, &classes);
                // The first run must leave nothing behind.
                passes.run(&initial_weights(SHAPE, 1), &mut gradient);
                passes.run(&weights, &mut gradient);
            });
            for (index, slope) in gradient.into_iter().enumerate() {
                let [below, above] = [-1e-5, 1e-5].map(|nudge| {
                    let mut nudged: Vec<f64> = weights.iter().map(|&w| w.into()).collect();
                    nudged[index] += nudge;
                    loss(&nudged, &x, &classes)
                });
                assert!((slope - (above - below) / 2e-5).abs() < 1e-6, "weight {index}");
            }
        }
    }
}
