//! Not-a-knot cubic splines through the knots, and their sum as one piecewise cubic.
//!
//! The unknowns are the slopes at the knots. With each equation divided by twice the widths of its
//! two intervals the system is symmetric and positive definite, the not-a-knot rows included.

use super::knots::position_of;
use super::lanes::{Aligned, BLOCK, load, one_before, store, two_after};
use super::tridiagonal::{self, System};
use fearless_simd::{f64x8, prelude::*};

/// Room for the solver past the last piece. It also keeps the columns in different cache sets.
const COLUMN: usize = Pieces::MOST + (tridiagonal::SPARE + 9) * BLOCK;

/// The sum of both splines. Piece `k` runs from knot `k` to the next; the first in use is 1.
///
/// Until a fit ends, the coefficients' columns hold each interval's inverse width and the system of
/// equations. With memory of their own, a thousand samples would not fit in the fastest cache.
#[derive(Default)]
pub(super) struct Pieces(Aligned);

impl Pieces {
    /// The most knots in one fit. A power of two, so that a remainder can stand in for a bounds check.
    pub(super) const MOST: usize = 2048;

    pub(super) fn new() -> Self {
        Self(Aligned::zeros(5 * COLUMN))
    }

    /// The origin, and the coefficients of the powers 0 to 3 of the distance from it.
    #[inline(always)]
    pub(super) fn columns(&self) -> &[[f64; COLUMN]; 5] {
        self.0.as_chunks().0.first_chunk().expect("there are five columns")
    }

    /// `values` must go on, with any finite numbers, for two blocks after the last place.
    #[inline(always)]
    pub(super) fn fit<S: Simd>(&mut self, simd: S, places: &[u32], values: &[f64]) {
        let count = places.len();
        let columns = self.0.as_chunks_mut().0.first_chunk_mut().expect("there are five columns");
        set_origins(simd, columns, places);
        set_inner_rows(simd, columns, values, count);
        set_end_rows(columns, values, count);
        let [_, _, value, diagonal, coupling] = columns.each_mut().map(|c| c.as_chunks_mut().0);
        System { diagonal, coupling, value }.solve(simd, count);
        set_cubics(simd, columns, values, count);
    }
}

type Columns = [[f64; COLUMN]; 5];

/// Made-up knots fill the last block, so that its rows stay finite.
#[inline(always)]
fn set_origins<S: Simd>(simd: S, [x, ..]: &mut Columns, places: &[u32]) {
    for (x, &place) in x.iter_mut().zip(places) {
        *x = position_of(place);
    }
    let beyond = f64x8::from_fn(simd, |lane| f64::from(u32::MAX) + lane as f64);
    store(beyond, x, places.len());
    store(beyond + BLOCK as f64, x, places.len() + BLOCK);
}

#[inline(always)]
fn set_inner_rows<S: Simd>(simd: S, columns: &mut Columns, y: &[f64], count: usize) {
    let [x, inverse_widths, value, diagonal, coupling] = columns;
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let (mut last_inverse, mut last_pull) = (zero, zero);
    for (block, y) in y.windows(BLOCK + 2).step_by(BLOCK).take(count.div_ceil(BLOCK)).enumerate() {
        let k = BLOCK * block % Pieces::MOST;
        let inverse = one / (load(simd, x, k + 2) - load(simd, x, k));
        let pull = (load(simd, y, 2) - load(simd, y, 0)) * inverse * inverse;
        store(last_inverse.slide::<6>(inverse) + inverse, diagonal, k);
        store(inverse * -0.5, coupling, k);
        store((last_pull.slide::<6>(pull) + pull) * 1.5, value, k);
        store(inverse, inverse_widths, k);
        (last_inverse, last_pull) = (inverse, pull);
    }
}

/// Sets each envelope's first and last row, and cuts the made-up knots off.
#[inline(always)]
fn set_end_rows(columns: &mut Columns, y: &[f64], count: usize) {
    let [_, inverse, values, diagonals, couplings] = columns;
    let secant = |k: usize| (y[k + 2] - y[k]) * inverse[k];
    for side in 0..2 {
        let (knots, right) = ((count - side).div_ceil(2), count - 1 - side);
        couplings[right] = 0.0;
        for (row, outer, inner) in
            [(side, side, side + 2), (right, right - 2, right.wrapping_sub(4))]
        {
            let (diagonal, value) = match knots {
                // No curvature: a line.
                2 => (2.0, 3.0 * secant(outer)),
                // No cubic term: a parabola.
                3 => (1.0, 2.0 * secant(outer)),
                // The same cubic term in the outer two intervals.
                _ => {
                    let w = inverse[outer] / (inverse[outer] + inverse[inner]);
                    (w, (3.0 - w) * w * secant(outer) + (1.0 - w).powi(2) * secant(inner))
                }
            };
            diagonals[row] = diagonal * inverse[outer] / 2.0;
            values[row] = value * inverse[outer] / 2.0;
        }
    }
}

/// Gives each knot the cubic of its own envelope plus the other's, which started one knot earlier.
#[inline(always)]
fn set_cubics<S: Simd>(simd: S, [x, c0, c1, c2, c3]: &mut Columns, y: &[f64], count: usize) {
    let width = S::f64s::LEN;
    let mut last = [S::f64s::splat(simd, 0.0); 5];
    for (vector, y) in y.windows(width + 2).step_by(width).take(count.div_ceil(width)).enumerate() {
        let k = width * vector % Pieces::MOST;
        let start = S::f64s::from_slice(simd, &x[k..k + width]);
        let value = S::f64s::from_slice(simd, &y[..width]);
        let inverse = S::f64s::from_slice(simd, &c0[k..k + width]);
        let slope = S::f64s::from_slice(simd, &c1[k..k + width]);
        let end_slope = two_after::<S>(slope, S::f64s::from_slice(simd, &c1[k + width..][..width]));
        let secant = (S::f64s::from_slice(simd, &y[2..]) - value) * inverse;
        let excess = secant.mul_add(-2.0, slope) + end_slope;
        let (square, cube) = ((secant - slope - excess) * inverse, excess * (inverse * inverse));

        let shift = start - one_before::<S>(last[0], start);
        let (a0, a1) = (one_before::<S>(last[1], value), one_before::<S>(last[2], slope));
        let (a2, a3) = (one_before::<S>(last[3], square), one_before::<S>(last[4], cube));
        // Horner's scheme three times over moves the other cubic's origin here.
        let b2 = a3.mul_add(shift, a2);
        let b1 = b2.mul_add(shift, a1);
        let d2 = a3.mul_add(shift, b2);
        b1.mul_add(shift, a0 + value).store_slice(&mut c0[k..k + width]);
        d2.mul_add(shift, b1 + slope).store_slice(&mut c1[k..k + width]);
        a3.mul_add(shift, d2 + square).store_slice(&mut c2[k..k + width]);
        (a3 + cube).store_slice(&mut c3[k..k + width]);
        last = [start, value, slope, square, cube];
    }
}
