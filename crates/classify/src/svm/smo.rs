//! The two-class dual problem, by sequential minimal optimisation with second-order pair selection.
//!
//! A sample's weight is its multiplier times its sign, so it lies in `0..=c` or `-c..=0` and the
//! weights sum to zero. Its residual is its sign less the weighted sum of its kernel row. At the
//! optimum, no weight that can rise has a larger residual than one that can fall.

use fearless_simd::prelude::*;

use super::cache::{CACHE_BYTES, Cache, Fill};
use crate::lanes::{LANES, Lanes, Sums, filled, get, set};

/// The largest violation that counts as optimal; libsvm's default.
const TOLERANCE: f32 = 1e-3;
/// Stands in for the zero curvature between two copies of a point.
const LEAST_CURVATURE: f32 = 1e-7;
/// Steps between attempts to set aside the samples that have settled at a bound.
const STEPS_PER_ROUND: usize = 200;
/// A problem smaller than this is not worth shrinking.
const SMALL: usize = 128;
/// Bounds the time spent on a hopelessly large `c`.
const MAX_STEPS_PER_SAMPLE: usize = 2000;

pub(super) struct Solution {
    pub weights: Vec<f64>,
    pub bias: f64,
    /// Each sample's decision value times its sign.
    pub margins: Vec<f64>,
}

/// Separates the first `positives` samples from the next `negatives`. The kernel's diagonal is one.
pub(super) fn solve<S: Simd>(
    simd: S,
    [positives, negatives]: [usize; 2],
    c: f64,
    kernel_row: Fill<'_, S>,
) -> Solution {
    let count = positives + negatives;
    let sign = |sample: usize| if sample < positives { 1.0 } else { -1.0 };
    let start = (0..count).map(|i| (Weight { value: 0.0, bound: sign(i) * c }, sign(i) as f32));
    let mut dual = Dual::new(simd, start);
    dual.optimise(kernel_row, &mut (MAX_STEPS_PER_SAMPLE * count.max(1000)));

    let residual = |sample| f64::from(get(&dual.residuals, sample));
    let free: Vec<f64> = (0..count).filter(|&i| dual.weights[i].is_free()).map(residual).collect();
    let bias = if free.is_empty() {
        let (highest, lowest) = dual.extremes();
        f64::from(highest + lowest) / 2.0
    } else {
        free.iter().sum::<f64>() / free.len() as f64
    };
    Solution {
        weights: dual.weights.iter().map(|weight| weight.value).collect(),
        bias,
        margins: (0..count).map(|i| 1.0 + sign(i) * (bias - residual(i))).collect(),
    }
}

/// A value between zero and `bound`.
#[derive(Clone, Copy)]
struct Weight {
    value: f64,
    bound: f64,
}

impl Weight {
    fn room_above(self) -> f64 {
        self.bound.max(0.0) - self.value
    }

    fn room_below(self) -> f64 {
        self.value - self.bound.min(0.0)
    }

    fn is_free(self) -> bool {
        self.room_above() > 0.0 && self.room_below() > 0.0
    }

    /// Lands exactly on a bound that rounding would just miss.
    fn moved(self, step: f64) -> Self {
        let value = self.value + step;
        let is_at = |end: &f64| (value - end).abs() <= 1e-14 * self.bound.abs();
        Self { value: [0.0, self.bound].into_iter().find(is_at).unwrap_or(value), ..self }
    }
}

struct Dual<S: Simd> {
    simd: S,
    weights: Vec<Weight>,
    residuals: Vec<Lanes<S>>,
    /// Zero where the weight can rise, else infinite: subtracting it masks a residual.
    rise_barriers: Vec<Lanes<S>>,
    /// Likewise for falling.
    fall_barriers: Vec<Lanes<S>>,
}

impl<S: Simd> Dual<S> {
    fn new(simd: S, samples: impl ExactSizeIterator<Item = (Weight, f32)>) -> Self {
        let vectors = samples.len().div_ceil(LANES);
        let mut dual = Self {
            simd,
            weights: Vec::with_capacity(samples.len()),
            residuals: filled(simd, 0.0, vectors),
            rise_barriers: filled(simd, f32::INFINITY, vectors),
            fall_barriers: filled(simd, f32::INFINITY, vectors),
        };
        for (sample, (weight, residual)) in samples.enumerate() {
            dual.weights.push(weight);
            dual.set_weight(sample, weight);
            set(&mut dual.residuals, sample, residual);
        }
        dual
    }

    #[inline(always)]
    fn set_weight(&mut self, sample: usize, weight: Weight) {
        let barrier = |room: f64| if room > 0.0 { 0.0 } else { f32::INFINITY };
        self.weights[sample] = weight;
        set(&mut self.rise_barriers, sample, barrier(weight.room_above()));
        set(&mut self.fall_barriers, sample, barrier(weight.room_below()));
    }

    /// The sample's residual as a candidate to rise, and as one to fall.
    fn masked_residuals(&self, sample: usize) -> (f32, f32) {
        let residual = get(&self.residuals, sample);
        (residual - get(&self.rise_barriers, sample), residual + get(&self.fall_barriers, sample))
    }

    /// The highest residual of a weight that can rise, and the lowest of one that can fall.
    fn extremes(&self) -> (f32, f32) {
        let residuals = (0..self.weights.len()).map(|sample| self.masked_residuals(sample));
        residuals
            .fold((f32::MIN, f32::MAX), |(high, low), (up, down)| (high.max(up), low.min(down)))
    }

    /// Solves the problem. Whenever half the samples have settled, the rest are solved on their
    /// own, in the same way, and the result is checked against all.
    fn optimise(&mut self, kernel_row: Fill<'_, S>, steps_left: &mut usize) {
        let (simd, count) = (self.simd, self.weights.len());
        let mut kernel = Cache::new(self.residuals[0], count, CACHE_BYTES, kernel_row);
        while *steps_left >= STEPS_PER_ROUND {
            *steps_left -= STEPS_PER_ROUND;
            let optimal = simd.vectorize(
                #[inline(always)]
                || self.round(&mut kernel),
            );
            if optimal {
                return;
            }
            if count >= SMALL {
                let active = self.unsettled();
                if (2..=count / 2).contains(&active.len()) {
                    self.optimise_part(&active, &mut kernel, steps_left);
                }
            }
        }
    }

    /// The samples that are part of some violating pair.
    fn unsettled(&self) -> Vec<usize> {
        let (highest, lowest) = self.extremes();
        let violates = |&sample: &usize| {
            let (up, down) = self.masked_residuals(sample);
            up >= lowest || down <= highest
        };
        (0..self.weights.len()).filter(violates).collect()
    }

    fn optimise_part(
        &mut self,
        active: &[usize],
        kernel: &mut Cache<'_, S>,
        steps_left: &mut usize,
    ) {
        let samples = active.iter().map(|&i| (self.weights[i], get(&self.residuals, i)));
        let mut part = Self::new(self.simd, samples);
        let mut part_row = |index: usize, row: &mut [Lanes<S>]| {
            let whole = kernel.row(active[index]);
            for (vector, samples) in row.iter_mut().zip(active.chunks(LANES)) {
                for (value, &sample) in vector.iter_mut().zip(samples) {
                    *value = get(whole, sample);
                }
            }
        };
        part.optimise(&mut part_row, steps_left);
        self.simd.vectorize(
            #[inline(always)]
            || self.adopt(active, &part.weights, kernel),
        );
    }

    /// Gives `samples` new weights, and brings every residual up to date.
    #[inline(always)]
    fn adopt(&mut self, samples: &[usize], weights: &[Weight], kernel: &mut Cache<'_, S>) {
        let mut sums: Vec<_> = self.residuals.iter().map(|&start| Sums::new(start)).collect();
        for (&sample, &weight) in samples.iter().zip(weights) {
            let fall = self.weights[sample].value - weight.value;
            if fall != 0.0 {
                self.set_weight(sample, weight);
                for (sum, &similarity) in sums.iter_mut().zip(kernel.row(sample)) {
                    sum.add(fall, similarity);
                }
            }
        }
        for (residual, sum) in self.residuals.iter_mut().zip(sums) {
            *residual = sum.total();
        }
    }

    /// Takes a round of steps, and says whether it reached the optimum.
    #[inline(always)]
    fn round(&mut self, kernel: &mut Cache<'_, S>) -> bool {
        let mut risers = Leader::new(self.simd);
        for (&residual, &barrier) in self.residuals.iter().zip(&self.rise_barriers) {
            risers.offer(residual - barrier);
        }
        for _ in 0..STEPS_PER_ROUND {
            let (riser, highest) = risers.winner();
            let Some(faller) = self.partner(highest, kernel.row(riser)) else { return true };
            let (riser_row, faller_row) = kernel.two_rows(riser, faller);
            let curvature = (2.0 - 2.0 * get(riser_row, faller)).max(LEAST_CURVATURE);
            let step = f64::from((highest - get(&self.residuals, faller)) / curvature)
                .min(self.weights[riser].room_above())
                .min(self.weights[faller].room_below());
            self.set_weight(riser, self.weights[riser].moved(step));
            self.set_weight(faller, self.weights[faller].moved(-step));

            risers = Leader::new(self.simd);
            let rows = riser_row.iter().zip(faller_row).zip(&self.rise_barriers);
            for (residual, ((&up, &down), &barrier)) in self.residuals.iter_mut().zip(rows) {
                *residual = (down - up).mul_add(step as f32, *residual);
                risers.offer(*residual - barrier);
            }
        }
        false
    }

    /// The weight whose fall gains most with the rise of the one whose residual and kernel row are
    /// given, or none at the optimum.
    #[inline(always)]
    fn partner(&self, highest: f32, row: &[Lanes<S>]) -> Option<usize> {
        let highest = Lanes::splat(self.simd, highest);
        let mut widest = Lanes::splat(self.simd, 0.0);
        let mut gains = Leader::new(self.simd);
        let candidates = self.residuals.iter().zip(&self.fall_barriers);
        for ((&residual, &barrier), &similarity) in candidates.zip(row) {
            let gap = (highest - residual - barrier).max(0.0);
            widest = widest.max(gap);
            gains.offer(gap * gap / similarity.mul_add(-2.0, 2.0).max(LEAST_CURVATURE));
        }
        if widest.reduce_max() < TOLERANCE { None } else { Some(gains.winner().0) }
    }
}

/// The largest value in a stream of vectors, and its first position.
struct Leader<S: Simd> {
    values: Lanes<S>,
    positions: Lanes<S>,
    next: Lanes<S>,
}

impl<S: Simd> Leader<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let next = Lanes::simd_from(simd, std::array::from_fn(|lane| lane as f32));
        Self { values: Lanes::splat(simd, f32::MIN), positions: next, next }
    }

    #[inline(always)]
    fn offer(&mut self, values: Lanes<S>) {
        self.positions = values.simd_gt(self.values).select(self.next, self.positions);
        self.values = self.values.max(values);
        self.next += LANES as f32;
    }

    #[inline(always)]
    fn winner(&self) -> (usize, f32) {
        let top = self.values.reduce_max();
        let position = self.values.simd_eq(top).select(self.positions, self.next).reduce_min();
        (position as usize, top)
    }
}
