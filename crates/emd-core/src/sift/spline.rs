//! Not-a-knot cubic splines through the knots, and their sum as one piecewise cubic.
//!
//! The unknowns are the slopes at the knots. With each equation divided by twice the widths of its
//! two intervals the system is symmetric and positive definite, the not-a-knot rows included.

use super::knots::position_of;
use super::lanes::{Aligned, BLOCK, load, one_before, store};
use super::tridiagonal::{self, Rows};
use fearless_simd::{f64x8, prelude::*};

/// Room for whole vectors past the last piece. It also keeps the columns in different cache sets.
const COLUMN: usize = Pieces::MOST + 9 * BLOCK;

/// The sum of both splines. Piece `k` runs from knot `k` to the next; the first in use is 1.
#[derive(Default)]
pub(super) struct Pieces(Aligned);

impl Pieces {
    /// The most knots in one fit. A power of two, so that a remainder can stand in for a bounds check.
    pub(super) const MOST: usize = 2048;

    /// The origin, and the coefficients of the powers 0 to 3 of the distance from it.
    #[inline(always)]
    pub(super) fn columns(&self) -> &[[f64; COLUMN]; 5] {
        self.0.as_chunks().0.first_chunk().expect("there are five columns")
    }

    #[inline(always)]
    fn columns_mut(&mut self) -> &mut [[f64; COLUMN]; 5] {
        self.0.as_chunks_mut().0.first_chunk_mut().expect("there are five columns")
    }
}

#[derive(Default)]
pub(super) struct Envelopes {
    rows: Vec<Rows>,
    pieces: Pieces,
}

impl Envelopes {
    pub(super) fn new(knots: usize) -> Self {
        Self {
            rows: vec![Rows::PADDING; knots.min(Pieces::MOST) / BLOCK + Rows::SPARE],
            pieces: Pieces(Aligned::zeros(5 * COLUMN)),
        }
    }

    /// `values` must go on, with any finite numbers, for two blocks after the last place.
    #[inline(always)]
    pub(super) fn fit<S: Simd>(&mut self, simd: S, places: &[u32], values: &[f64]) -> &Pieces {
        let count = places.len();
        self.set_origins(simd, places);
        self.set_inner_rows(simd, values, count);
        self.set_end_rows(count);
        tridiagonal::solve(simd, &mut self.rows, count);
        self.set_cubics(simd, count);
        self.sum_cubics(simd, values, count);
        &self.pieces
    }

    /// Made-up knots fill the last block, so that its rows stay finite.
    #[inline(always)]
    fn set_origins<S: Simd>(&mut self, simd: S, places: &[u32]) {
        let [x, ..] = self.pieces.columns_mut();
        for (x, &place) in x.iter_mut().zip(places) {
            *x = position_of(place);
        }
        let beyond = f64x8::from_fn(simd, |lane| f64::from(u32::MAX) + lane as f64);
        store(beyond, x, places.len());
        store(beyond + BLOCK as f64, x, places.len() + BLOCK);
    }

    /// Also leaves each interval's secant slope and inverse width in the top two coefficients.
    #[inline(always)]
    fn set_inner_rows<S: Simd>(&mut self, simd: S, y: &[f64], count: usize) {
        let [x, _, _, secants, inverse_widths] = self.pieces.columns_mut();
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let (mut last_inverse, mut last_pull) = (zero, zero);
        for (block, rows) in self.rows[..count.div_ceil(BLOCK)].iter_mut().enumerate() {
            let k = BLOCK * block % Pieces::MOST;
            let inverse = one / (load(simd, x, k + 2) - load(simd, x, k));
            let secant = (load(simd, y, k + 2) - load(simd, y, k)) * inverse;
            let pull = secant * inverse;
            *rows = Rows {
                diagonal: (last_inverse.slide::<6>(inverse) + inverse).to_array(),
                coupling: (inverse * -0.5).to_array(),
                value: ((last_pull.slide::<6>(pull) + pull) * 1.5).to_array(),
            };
            store(secant, secants, k);
            store(inverse, inverse_widths, k);
            (last_inverse, last_pull) = (inverse, pull);
        }
    }

    /// Sets each envelope's first and last row, and cuts the made-up knots off.
    #[inline(always)]
    fn set_end_rows(&mut self, count: usize) {
        let [.., secant, inverse] = self.pieces.columns();
        for side in 0..2 {
            let (knots, right) = ((count - side).div_ceil(2), count - 1 - side);
            self.rows[right / BLOCK].coupling[right % BLOCK] = 0.0;
            for (row, outer, inner) in
                [(side, side, side + 2), (right, right - 2, right.wrapping_sub(4))]
            {
                let (diagonal, value) = match knots {
                    // No curvature: a line.
                    2 => (2.0, 3.0 * secant[outer]),
                    // No cubic term: a parabola.
                    3 => (1.0, 2.0 * secant[outer]),
                    // The same cubic term in the outer two intervals.
                    _ => {
                        let w = inverse[outer] / (inverse[outer] + inverse[inner]);
                        (w, (3.0 - w) * w * secant[outer] + (1.0 - w).powi(2) * secant[inner])
                    }
                };
                self.rows[row / BLOCK].diagonal[row % BLOCK] = diagonal * inverse[outer] / 2.0;
                self.rows[row / BLOCK].value[row % BLOCK] = value * inverse[outer] / 2.0;
            }
        }
    }

    /// Gives each knot the cubic of its own envelope, but for the constant.
    #[inline(always)]
    fn set_cubics<S: Simd>(&mut self, simd: S, count: usize) {
        let [_, _, c1, c2, c3] = self.pieces.columns_mut();
        for (block, rows) in self.rows[..=count.div_ceil(BLOCK)].windows(2).enumerate() {
            let k = BLOCK * block % Pieces::MOST;
            let (secant, inverse) = (load(simd, c2, k), load(simd, c3, k));
            let slope = f64x8::load_array(simd, rows[0].value);
            let end_slope = slope.slide::<2>(f64x8::load_array(simd, rows[1].value));
            let excess = secant.mul_add(-2.0, slope) + end_slope;
            store(slope, c1, k);
            store((secant - slope - excess) * inverse, c2, k);
            store(excess * (inverse * inverse), c3, k);
        }
    }

    /// Adds to the cubic that starts at each knot the other envelope's, which started one earlier.
    #[inline(always)]
    fn sum_cubics<S: Simd>(&mut self, simd: S, y: &[f64], count: usize) {
        let width = S::f64s::LEN;
        let [x, c0, c1, c2, c3] = self.pieces.columns_mut();
        let mut last = [S::f64s::splat(simd, 0.0); 5];
        for (vector, y) in y.chunks_exact(width).take(count.div_ceil(width)).enumerate() {
            let k = width * vector % Pieces::MOST;
            let start = S::f64s::from_slice(simd, &x[k..k + width]);
            let value = S::f64s::from_slice(simd, y);
            let slope = S::f64s::from_slice(simd, &c1[k..k + width]);
            let square = S::f64s::from_slice(simd, &c2[k..k + width]);
            let cube = S::f64s::from_slice(simd, &c3[k..k + width]);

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
}
