//! The sum of both envelopes, as one piecewise cubic over places.

use super::lanes::{Aligned, BLOCK, load, store};
use super::slopes::{Row, Splines};
use fearless_simd::prelude::*;

/// Room to load a block from the last piece. It also keeps the columns in different cache sets.
const COLUMN: usize = Pieces::MOST + 25 * BLOCK;

/// Piece `k` runs from knot `k` to the next; the first in use is 1.
#[derive(Default)]
pub(super) struct Pieces {
    columns: Aligned,
    rows: Vec<Row>,
}

impl Pieces {
    /// The most knots in one fit. A power of two, so that a remainder can stand in for a bounds check.
    pub(super) const MOST: usize = 2048;

    pub(super) fn new() -> Self {
        Self { columns: Aligned::zeros(5 * COLUMN), rows: vec![Row::default(); Self::MOST / 4] }
    }

    /// The origin, and the coefficients of the powers 0 to 3 of the distance from it.
    #[inline(always)]
    pub(super) fn columns(&self) -> &[[f64; COLUMN]; 5] {
        self.columns.as_chunks().0.first_chunk().expect("there are five columns")
    }

    /// There must be four knots or more, and `values` must go on for a block after the last.
    #[inline(always)]
    pub(super) fn fit<S: Simd>(&mut self, simd: S, places: &[u32], values: &[f64]) {
        let columns = self.columns.as_chunks_mut::<COLUMN>().0.first_chunk_mut();
        let [x, c0, c1, c2, c3] = columns.expect("there are five columns");
        // Only signed integers convert in one vector instruction.
        x.iter_mut().zip(places).for_each(|(x, place)| *x = f64::from(place.cast_signed()));
        let (mut count, mut y) = (places.len(), values);
        // Five knots make one row too many from each end, so the envelope that is a line gets a third.
        let mut six = [0.0; 2 * BLOCK];
        if let [a, b, c, d, e] = y[..count] {
            six[..6].copy_from_slice(&[a, b, c, b + (d - b) * (x[2] - x[1]) / (x[3] - x[1]), e, d]);
            (x[3], x[5], count, y) = (x[2], x[4], 6, &six);
        }
        Splines { simd, x: &x[..count], y }.solve(&mut self.rows, [c1, c2, c3]);

        // Each knot's cubic gains the one that began a knot earlier. From the end, so that that one is still there.
        let y = &y[..count.next_multiple_of(BLOCK) + 1];
        for block in (0..(count - 3).div_ceil(BLOCK)).rev() {
            let earlier = BLOCK * block % Self::MOST;
            let (k, y) = (earlier + 1, &y[earlier..][..=BLOCK]);
            let shift = load(simd, x, k) - load(simd, x, earlier);
            let (a1, a2, a3) =
                (load(simd, c1, earlier), load(simd, c2, earlier), load(simd, c3, earlier));
            // Horner's scheme three times over moves its origin here.
            let b2 = a3.mul_add(shift, a2);
            let b1 = b2.mul_add(shift, a1);
            let d2 = a3.mul_add(shift, b2);
            store(b1.mul_add(shift, load(simd, y, 0) + load(simd, y, 1)), c0, k);
            store(d2.mul_add(shift, b1 + load(simd, c1, k)), c1, k);
            store(a3.mul_add(shift, d2 + load(simd, c2, k)), c2, k);
            store(a3 + load(simd, c3, k), c3, k);
        }
    }
}
