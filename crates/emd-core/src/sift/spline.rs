//! Not-a-knot cubic splines through the knots, and their sum as one piecewise cubic.
//!
//! The unknowns are the slopes at the knots. With each equation divided by the widths of its two
//! intervals the system is symmetric and positive definite, the not-a-knot rows included.

use super::knots::Knots;
use super::lanes::{Aligned, load, store};
use super::tridiagonal::{self, Rows};
use fearless_simd::{f64x8, prelude::*};

/// Upper plus lower envelope. Piece `k` runs from knot `k` to the next; the first in use is 1.
#[derive(Default)]
pub(super) struct Pieces {
    pub(super) origin: Aligned,
    /// Of the powers 0 to 3 of the distance from the origin.
    pub(super) coefficients: [Aligned; 4],
}

#[derive(Default)]
pub(super) struct Envelopes {
    rows: Vec<Rows>,
    pieces: Pieces,
}

impl Envelopes {
    pub(super) fn new(knots: usize) -> Self {
        let coefficients = std::array::from_fn(|_| Aligned::zeros(knots));
        Self {
            rows: vec![Rows::PADDING; knots / 8 + Rows::SPARE],
            pieces: Pieces { origin: Aligned::zeros(knots), coefficients },
        }
    }

    #[inline(always)]
    pub(super) fn fit<S: Simd>(&mut self, simd: S, knots: &Knots) -> &Pieces {
        let count = knots.count();
        self.set_inner_rows(simd, knots);
        self.set_end_rows(count);
        tridiagonal::solve(simd, &mut self.rows, count);
        self.sum_cubics(simd, knots);
        &self.pieces
    }

    /// Also leaves each interval's secant slope and inverse width in the top two coefficients.
    #[inline(always)]
    fn set_inner_rows<S: Simd>(&mut self, simd: S, knots: &Knots) {
        let (x, y, count) = (&*knots.x, &*knots.y, knots.count());
        let [_, _, secants, inverse_widths] = &mut self.pieces.coefficients;
        let (secants, inverse_widths) = (&mut **secants, &mut **inverse_widths);
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let (mut last_inverse, mut last_pull) = (zero, zero);
        let mut remaining = f64x8::from_fn(simd, |lane| -(lane as f64)) + count as f64;
        for (block, rows) in self.rows[..count.div_ceil(8)].iter_mut().enumerate() {
            let k = 8 * block;
            let width = load(simd, x, k + 2) - load(simd, x, k);
            let starts_interval = remaining.simd_gt(2.0);
            let inverse = starts_interval.select(one / width, zero);
            let secant =
                starts_interval.select((load(simd, y, k + 2) - load(simd, y, k)) * inverse, zero);
            let pull = secant * inverse;
            let diagonal = (last_inverse.slide::<6>(inverse) + inverse) * 2.0;
            *rows = Rows {
                diagonal: remaining.simd_gt(0.0).select(diagonal, one).to_array(),
                coupling: inverse.to_array(),
                value: ((last_pull.slide::<6>(pull) + pull) * 3.0).to_array(),
            };
            store(secant, secants, k);
            store(inverse, inverse_widths, k);
            (last_inverse, last_pull) = (inverse, pull);
            remaining -= 8.0;
        }
    }

    /// The rows so far are a natural spline's, which is right for two knots: a line.
    #[inline(always)]
    fn set_end_rows(&mut self, count: usize) {
        let [_, _, secant, inverse] = &self.pieces.coefficients;
        let (secant, inverse) = (&secant[..count], &inverse[..count]);
        for side in 0..2 {
            let (knots, right) = ((count - side).div_ceil(2), count - 1 - side);
            for (row, outer, inner) in
                [(side, side, side + 2), (right, right - 2, right.wrapping_sub(4))]
            {
                let (diagonal, value) = match knots {
                    2 => continue,
                    // No cubic term: a parabola.
                    3 => (1.0, 2.0 * secant[outer]),
                    // The same cubic term in the outer two intervals.
                    _ => {
                        let w = inverse[outer] / (inverse[outer] + inverse[inner]);
                        (w, (3.0 - w) * w * secant[outer] + (1.0 - w).powi(2) * secant[inner])
                    }
                };
                self.rows[row / 8].diagonal[row % 8] = diagonal * inverse[outer];
                self.rows[row / 8].value[row % 8] = value * inverse[outer];
            }
        }
    }

    /// Adds to the cubic that starts at each knot the other envelope's, which started one earlier.
    #[inline(always)]
    fn sum_cubics<S: Simd>(&mut self, simd: S, knots: &Knots) {
        let (x, y, blocks) = (&*knots.x, &*knots.y, knots.count().div_ceil(8));
        let [c0, c1, c2, c3] = &mut self.pieces.coefficients;
        let (origin, c0, c1, c2, c3) =
            (&mut *self.pieces.origin, &mut **c0, &mut **c1, &mut **c2, &mut **c3);
        let mut last = [f64x8::splat(simd, 0.0); 5];
        for (block, rows) in self.rows[..=blocks].windows(2).enumerate() {
            let k = 8 * block;
            let (start, value) = (load(simd, x, k), load(simd, y, k));
            let (secant, inverse) = (load(simd, c2, k), load(simd, c3, k));
            let slope = f64x8::load_array(simd, rows[0].value);
            let end_slope = slope.slide::<2>(f64x8::load_array(simd, rows[1].value));
            let excess = secant.mul_add(-2.0, slope + end_slope);
            let (square, cube) = ((secant - slope - excess) * inverse, excess * inverse * inverse);

            let shift = start - last[0].slide::<7>(start);
            let (a0, a1) = (last[1].slide::<7>(value), last[2].slide::<7>(slope));
            let (a2, a3) = (last[3].slide::<7>(square), last[4].slide::<7>(cube));
            // Horner's scheme three times over moves the other cubic's origin here.
            let b2 = a3.mul_add(shift, a2);
            let b1 = b2.mul_add(shift, a1);
            let d2 = a3.mul_add(shift, b2);
            store(start, origin, k);
            store(b1.mul_add(shift, a0) + value, c0, k);
            store(d2.mul_add(shift, b1) + slope, c1, k);
            store(a3.mul_add(shift, d2) + square, c2, k);
            store(a3 + cube, c3, k);
            last = [start, value, slope, square, cube];
        }
    }
}
