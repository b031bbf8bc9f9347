//! Squared distances and Gaussian kernel values, in vector code.
//!
//! Distances are sums of squared differences. The faster-looking ‖a‖² + ‖b‖² − 2a·b loses close
//! pairs to cancellation, and does not give duplicates a distance of zero.

use faer::{Mat, MatRef};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, u64x8};

pub const LANES: usize = 8;
/// Queries that share each load of the points.
const QUERIES: usize = 4;

/// Points laid out for distance queries: groups of `LANES` points, feature by feature.
pub struct Points {
    packed: Vec<[f64; LANES]>,
    count: usize,
    features: usize,
}

impl Points {
    pub fn new(x: MatRef<'_, f64>) -> Self {
        let (count, features) = x.shape();
        let group = |start: usize| {
            (0..features).map(move |j| std::array::from_fn(|l| x[((start + l).min(count - 1), j)]))
        };
        Self { packed: (0..count).step_by(LANES).flat_map(group).collect(), count, features }
    }

    /// Hands `visit` each query's number and its squared distances to the first `count` points,
    /// padded with infinities.
    pub fn for_each(
        &self,
        queries: MatRef<'_, f64>,
        count: usize,
        mut visit: impl FnMut(usize, &mut [[f64; LANES]]),
    ) {
        let level = Level::new();
        let groups = count.div_ceil(LANES);
        let points = &self.packed[..groups * self.features];
        let mut out: [_; QUERIES] = std::array::from_fn(|_| vec![[0.0; LANES]; groups]);
        let mut batch = vec![[0.0; QUERIES]; self.features];
        for start in (0..queries.nrows()).step_by(QUERIES) {
            for (j, values) in batch.iter_mut().enumerate() {
                *values =
                    std::array::from_fn(|q| queries[((start + q).min(queries.nrows() - 1), j)]);
            }
            dispatch!(level, simd => squared_distances(simd, points, &batch, &mut out));
            for (query, distances) in (start..queries.nrows()).zip(&mut out) {
                distances.as_flattened_mut()[count..].fill(f64::INFINITY);
                visit(query, distances);
            }
        }
    }

    /// Kernel values with a row for each of the first `count` points and a column per query.
    pub fn kernel(&self, queries: MatRef<'_, f64>, count: usize, gamma: f64) -> Mat<f64> {
        let level = Level::new();
        let mut values = Mat::zeros(count, queries.nrows());
        self.for_each(queries, count, |query, distances| {
            dispatch!(level, simd => gaussian(simd, distances, gamma));
            values.col_as_slice_mut(query).copy_from_slice(&distances.as_flattened()[..count]);
        });
        values
    }

    /// Each query's kernel values times `weights`, which has a row per point.
    pub fn project(
        &self,
        queries: MatRef<'_, f64>,
        gamma: f64,
        weights: MatRef<'_, f64>,
    ) -> Mat<f64> {
        let mut y = Mat::zeros(queries.nrows(), weights.ncols());
        for rows in blocks(queries.nrows(), 32) {
            let values = self.kernel(queries.get(rows.clone(), ..), self.count, gamma);
            y.get_mut(rows, ..).copy_from(values.transpose() * weights);
        }
        y
    }
}

/// Splits `0..count` into runs of at most `size`.
pub fn blocks(count: usize, size: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

#[inline(always)]
fn squared_distances<S: Simd>(
    simd: S,
    points: &[[f64; LANES]],
    queries: &[[f64; QUERIES]],
    out: &mut [Vec<[f64; LANES]>; QUERIES],
) {
    for (g, group) in points.chunks_exact(queries.len()).enumerate() {
        let mut sums = [f64x8::splat(simd, 0.0); QUERIES];
        for (feature, values) in group.iter().zip(queries) {
            let feature = f64x8::from_slice(simd, feature);
            for (sum, &value) in sums.iter_mut().zip(values) {
                let difference = feature - f64x8::splat(simd, value);
                *sum = difference.mul_add(difference, *sum);
            }
        }
        for (sum, out) in sums.iter().zip(out.iter_mut()) {
            sum.store_slice(&mut out[g]);
        }
    }
}

/// Replaces each d by exp(−γd), as a whole power of two times a series in the remainder.
#[inline(always)]
fn gaussian<S: Simd>(simd: S, distances: &mut [[f64; LANES]], gamma: f64) {
    // Adding this rounds to an integer, and leaves its exponent field in the low bits.
    const ROUND: f64 = 1.5 * (1u64 << 52) as f64 + 1023.0;
    // Negligible beside 1, yet products of such values stay clear of slow subnormal numbers.
    const LOWEST: f64 = -100.0;
    const SERIES: [f64; 13] = {
        let mut terms = [1.0; 13];
        let mut k = 1;
        while k < terms.len() {
            terms[k] = terms[k - 1] * std::f64::consts::LN_2 / k as f64;
            k += 1;
        }
        terms
    };
    let rate = -gamma * std::f64::consts::LOG2_E;
    for group in distances {
        let power = (f64x8::from_slice(simd, group) * rate).max(LOWEST);
        let rounded = power + ROUND;
        let rest = power - (rounded - ROUND);
        let mut series = f64x8::splat(simd, SERIES[12]);
        for &term in SERIES[..12].iter().rev() {
            series = series.mul_add(rest, term);
        }
        let whole: f64x8<S> = (rounded.bitcast::<u64x8<S>>() << 52).bitcast();
        (series * whole).store_slice(group);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernel_matches_the_standard_library() {
        let x = Mat::from_fn(203, 1, |i, _| i as f64 * 0.0871);
        let values = Points::new(x.as_ref()).kernel(x.get(..7, ..), 203, 0.7);
        let expected = Mat::from_fn(203, 7, |i, j| (-0.7 * (x[(i, 0)] - x[(j, 0)]).powi(2)).exp());
        assert!((values - expected).norm_max() < 1e-15);
    }
}
