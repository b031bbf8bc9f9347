//! Sixteen samples side by side. The width is the same on every CPU and lanes never mix, so a
//! sample's result does not depend on its neighbours.

use fearless_simd::{f32x16, f64x8, prelude::*, u32x16};

use crate::samples::Samples;

pub(crate) const LANES: usize = 16;

pub(crate) type Lanes<S> = f32x16<S>;

/// Deals the rows into blocks of sixteen, each with a vector per column. Spare lanes are zero.
pub(crate) fn pack<S: Simd>(simd: S, x: &Samples<f32>) -> Vec<Lanes<S>> {
    let mut blocks = filled(simd, 0.0, x.len().div_ceil(LANES) * x.width);
    for (index, row) in x.rows().enumerate() {
        for (column, &value) in blocks[index / LANES * x.width..].iter_mut().zip(row) {
            column[index % LANES] = value;
        }
    }
    blocks
}

pub(crate) fn filled<S: Simd>(simd: S, value: f32, vectors: usize) -> Vec<Lanes<S>> {
    vec![Lanes::simd_from(simd, [value; LANES]); vectors]
}

/// The value at `index` of vectors read as one list.
#[inline(always)]
pub(crate) fn get<S: Simd>(vectors: &[Lanes<S>], index: usize) -> f32 {
    vectors[index / LANES][index % LANES]
}

#[inline(always)]
pub(crate) fn set<S: Simd>(vectors: &mut [Lanes<S>], index: usize, value: f32) {
    vectors[index / LANES][index % LANES] = value;
}

/// From `point` to each sample of a packed block.
#[inline(always)]
pub(crate) fn squared_distances<S: Simd>(simd: S, point: &[f32], block: &[Lanes<S>]) -> Lanes<S> {
    let mut sum = Lanes::splat(simd, 0.0);
    for (&column, &value) in block.iter().zip(point) {
        let gap = column - value;
        sum = gap.mul_add(gap, sum);
    }
    sum
}

/// eˣ to about one unit in the last place, with x held within ±40 so that no later product is
/// infinite or subnormal, which is slow.
#[inline(always)]
pub(crate) fn exp<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    // Adding this rounds to an integer and leaves it, with the exponent's bias, in the low bits.
    const ROUND: f32 = 12_582_912.0 + 127.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
    let x = x.max(-40.0).min(40.0);
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUND);
    let power = shifted - ROUND;
    let rest = power.mul_add(-LN_2_LOW, power.mul_add(-LN_2_HIGH, x));
    let mut series = rest.mul_add(1.0 / 5040.0, 1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, coefficient);
    }
    series * (shifted.bitcast::<u32x16<S>>() << 23).bitcast::<Lanes<S>>()
}

/// Sixteen sums in double precision, for large terms that nearly cancel.
#[derive(Clone, Copy)]
pub(crate) struct Sums<S: Simd>(f64x8<S>, f64x8<S>);

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub fn new(start: Lanes<S>) -> Self {
        let (low, high) = start.widen();
        Self(low, high)
    }

    #[inline(always)]
    pub fn add(&mut self, weight: f64, terms: Lanes<S>) {
        let (low, high) = terms.widen();
        *self = Self(low.mul_add(weight, self.0), high.mul_add(weight, self.1));
    }

    #[inline(always)]
    pub fn total(self) -> Lanes<S> {
        self.0.narrow(self.1)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn exp_is_accurate_to_single_precision() {
        for step in -4000..=4000 {
            let x = step as f32 / 100.0;
            let found = dispatch!(Level::new(), simd => exp(Lanes::splat(simd, x))[3]);
            assert!((f64::from(found) / f64::from(x).exp() - 1.0).abs() < 2e-7, "at {x}");
        }
    }
}
