//! Two interleaved symmetric tridiagonal systems, solved by cyclic reduction.
//!
//! Elimination row by row waits for a division at every row. Here each level removes every second
//! row at once, in place, so all of it runs in full vectors.

use super::lanes::shuffle;
use fearless_simd::{f64x8, prelude::*};

/// A spline's coupling falls by 2 − √3 per knot on any mesh, so rows 2⁵ apart are coupled by
/// about 1e-18: below rounding.
const MOST_LEVELS: u32 = 5;
pub(super) const REACH: usize = 1 << MOST_LEVELS;

/// Four rows of each system. Row `i` is coupled to row `i + 2` by `-coupling[i]`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rows {
    pub(super) diagonal: [f64; 8],
    pub(super) coupling: [f64; 8],
    /// The right-hand side, and after [`solve`] the solution.
    pub(super) value: [f64; 8],
}

impl Rows {
    /// Rows that touch no others and solve to zero.
    pub(super) const PADDING: Self =
        Self { diagonal: [1.0; 8], coupling: [0.0; 8], value: [0.0; 8] };
    /// The blocks that [`solve`] needs after the last row.
    pub(super) const SPARE: usize = 1 << MOST_LEVELS;
}

/// Solves the first `count` rows. The rest of their last block must not be coupled to them.
#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, rows: &mut [Rows], count: usize) {
    let blocks = count.div_ceil(8);
    let levels = count.div_ceil(2).next_power_of_two().ilog2().min(MOST_LEVELS);
    for level in 0..levels {
        reduce(simd, rows, blocks, 1 << level);
    }
    let mut block = 0;
    while block < blocks {
        let rows = &mut rows[block];
        rows.value = (f64x8::load_array(simd, rows.value) / f64x8::load_array(simd, rows.diagonal))
            .to_array();
        block += 1 << levels;
    }
    for level in (0..levels).rev() {
        substitute(simd, rows, blocks, 1 << level);
    }
}

/// The even and the odd rows of each system.
#[inline(always)]
fn unzip<S: Simd>(simd: S, low: [f64; 8], high: [f64; 8]) -> (f64x8<S>, f64x8<S>) {
    let (low, high) = (f64x8::load_array(simd, low), f64x8::load_array(simd, high));
    (
        shuffle(low, high, [0, 1, 4, 5, 8, 9, 12, 13]),
        shuffle(low, high, [2, 3, 6, 7, 10, 11, 14, 15]),
    )
}

/// Of each two blocks `stride` apart, the first gets the system of the even rows alone, and the
/// second what gives each odd row from its neighbours.
#[inline(always)]
fn reduce<S: Simd>(simd: S, rows: &mut [Rows], blocks: usize, stride: usize) {
    let zero = f64x8::splat(simd, 0.0);
    let (mut last_diagonal_loss, mut last_value_gain) = (zero, zero);
    let mut block = 0;
    while block < blocks {
        let low = &rows[block];
        let high = if block + stride < blocks { &rows[block + stride] } else { &Rows::PADDING };
        let (diagonal, odd_diagonal) = unzip(simd, low.diagonal, high.diagonal);
        let (left, right) = unzip(simd, low.coupling, high.coupling);
        let (value, odd_value) = unzip(simd, low.value, high.value);

        let inverse = f64x8::splat(simd, 1.0) / odd_diagonal;
        let (from_left, from_right, own) = (left * inverse, right * inverse, odd_value * inverse);
        let (diagonal_loss, value_gain) = (right * from_right, right * own);
        let lost = left.mul_add(from_left, last_diagonal_loss.slide::<6>(diagonal_loss));
        rows[block] = Rows {
            diagonal: (diagonal - lost).to_array(),
            coupling: (left * from_right).to_array(),
            value: (left.mul_add(own, value) + last_value_gain.slide::<6>(value_gain)).to_array(),
        };
        rows[block + stride] = Rows {
            diagonal: from_left.to_array(),
            coupling: from_right.to_array(),
            value: own.to_array(),
        };
        (last_diagonal_loss, last_value_gain) = (diagonal_loss, value_gain);
        block += 2 * stride;
    }
}

/// Undoes one [`reduce`], from the solved even rows.
#[inline(always)]
fn substitute<S: Simd>(simd: S, rows: &mut [Rows], blocks: usize, stride: usize) {
    let mut block = 0;
    while block < blocks {
        let next =
            if block + 2 * stride < blocks { &rows[block + 2 * stride] } else { &Rows::PADDING };
        let even = f64x8::load_array(simd, rows[block].value);
        let following = even.slide::<2>(f64x8::load_array(simd, next.value));
        let Rows { diagonal: left, coupling: right, value } = rows[block + stride];
        let odd = following.mul_add(right, even.mul_add(left, value));
        rows[block].value = shuffle(even, odd, [0, 1, 8, 9, 2, 3, 10, 11]).to_array();
        rows[block + stride].value = shuffle(even, odd, [4, 5, 12, 13, 6, 7, 14, 15]).to_array();
        block += 2 * stride;
    }
}
