//! The two not-a-knot cubic splines through the knots.
//!
//! The unknowns are the slopes at the knots. They are eliminated from both ends towards the middle, and
//! found on the way back, so a vector holds a row of four knots: each envelope's next from either end.

use fearless_simd::{f64x2, f64x4, mask64x4, prelude::*};

/// A pivot is under 2²⁸, so the product of this many fits in an `f64`.
const PIVOTS: usize = 32;

/// A row's slopes are `own − pull ×` those of the next row in.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Row {
    own: [f64; 4],
    pull: [f64; 4],
    /// One over the width of the interval to that row, which from the far end is negative.
    inverse: [f64; 4],
    secant: [f64; 4],
}

/// Four knots, or six or more. The last rows from the two ends may overlap.
pub(super) struct Splines<'a, S> {
    pub(super) simd: S,
    pub(super) x: &'a [f64],
    pub(super) y: &'a [f64],
}

impl<S: Simd> Splines<'_, S> {
    /// Gives each knot the coefficients of the powers 1 to 3 of the cubic that starts there.
    #[inline(always)]
    pub(super) fn solve(&self, rows: &mut [Row], cubics: [&mut [f64]; 3]) {
        let rows = &mut rows[..self.x.len().div_ceil(4)];
        self.eliminate(rows);
        self.substitute(rows, cubics);
    }

    #[inline(always)]
    fn eliminate(&self, rows: &mut [Row]) {
        let (simd, one, span) = (self.simd, f64x4::splat(self.simd, 1.0), 2 * rows.len() + 2);
        let from = self.x.len() - span;
        let ([x0, y0], [x1, y1]) = (
            [&self.x[..span], &self.y[..span]].map(|half| half.as_chunks::<2>().0),
            [&self.x[from..], &self.y[from..][..span]].map(|half| half.as_chunks::<2>().0),
        );
        let (xs, ys) = (x0.iter().zip(x1.iter().rev()), y0.iter().zip(y1.iter().rev()));
        let mut knots = xs.zip(ys);
        let (Some(end), Some(next)) = (knots.next(), knots.next()) else { return };
        let (mut x, mut y) = (pairs(simd, next.0), pairs(simd, next.1));
        let width = x - pairs(simd, end.0);
        let mut inverse = one / width;
        let mut secant = (y - pairs(simd, end.1)) * inverse;
        let [mut own, mut pull] = self.end_relation(width, secant);
        rows[0] = Row::new(own, pull, inverse, secant);
        // A pivot would wait for the division by the last. As a ratio of two products, it does not.
        let (mut product, mut earlier) = (one, pull);
        for (index, (row, next)) in rows[1..].iter_mut().zip(knots).enumerate() {
            let (next_x, next_y) = (pairs(simd, next.0), pairs(simd, next.1));
            let (ratio, outer_secant) = ((next_x - x) * inverse, secant);
            inverse = one / (next_x - x);
            secant = (next_y - y) * inverse;
            (product, earlier) =
                (ratio.mul_add(2.0, 2.0).mul_sub(product, ratio * earlier), product);
            pull = earlier / product;
            own = (-(pull * ratio)).mul_add(own, ratio.mul_add(outer_secant, secant) * 3.0 * pull);
            (*row, x, y) = (Row::new(own, pull, inverse, secant), next_x, next_y);
            if index % PIVOTS == PIVOTS - 1 {
                std::hint::cold_path();
                (product, earlier) = (one, pull);
            }
        }
    }

    /// The relation at each envelope's ends, from the width and the secant of its outer interval.
    #[inline(always)]
    fn end_relation(&self, width: f64x4<S>, secant: f64x4<S>) -> [f64x4<S>; 2] {
        let (simd, count) = (self.simd, self.x.len());
        let Some(from) = count.checked_sub(6) else { return [secant, f64x4::splat(simd, 0.0)] };
        // The same cubic term in the outer two intervals.
        let [inner, rise] = [self.x, self.y].map(
            #[inline(always)]
            |column| {
                let (start, end) =
                    (column[2..6].as_chunks::<2>().0, column[from..][..4].as_chunks::<2>().0);
                pairs(simd, (&start[1], &end[0])) - pairs(simd, (&start[0], &end[1]))
            },
        );
        let inverse = f64x4::splat(simd, 1.0) / inner;
        let (ratio, pull) = (width * inverse, (width + inner) * inverse);
        let own = (ratio * ratio).mul_add(rise * inverse, ratio.mul_add(3.0, 2.0) * secant) / pull;
        // With three knots there is no cubic term: a parabola.
        let has_three = mask64x4::from_bitmask(simd, [0b1111, 0b0110, 0][from.min(2)]);
        [has_three.select(secant * 2.0, own), has_three.select(f64x4::splat(simd, 1.0), pull)]
    }

    /// The slopes of the row after the last, where the relations from both ends meet.
    #[inline(always)]
    fn middle(&self, rows: &[Row]) -> f64x4<S> {
        let (simd, last) = (self.simd, &rows[rows.len() - 1]);
        // Those knots are so far from the other end, and have a relation from there.
        let [outer, inner] = [1, 2].map(|step| self.x.len() - 2 * rows.len() - step);
        let ([a, b], [i, j]) = ([&rows[outer / 2], &rows[inner / 2]], [outer % 2, inner % 2]);
        let own = f64x4::load_array(simd, [a.own[3 - i], b.own[3 - j], b.own[j], a.own[i]]);
        let pull = f64x4::load_array(simd, [a.pull[3 - i], b.pull[3 - j], b.pull[j], a.pull[i]]);
        (-pull).mul_add(last.own, own) / (-pull).mul_add(last.pull, 1.0)
    }

    #[inline(always)]
    fn substitute(&self, rows: &[Row], mut cubics: [&mut [f64]; 3]) {
        let (simd, count, mut inner) = (self.simd, self.x.len(), self.middle(rows));
        let is_near = mask64x4::from_bitmask(simd, 0b0011);
        let [c1, c2, c3] = &mut cubics;
        let (c1, c2, c3) = (&mut c1[..count], &mut c2[..count], &mut c3[..count]);
        for (index, row) in rows.iter().enumerate().rev() {
            let (inverse, secant) =
                (f64x4::load_array(simd, row.inverse), f64x4::load_array(simd, row.secant));
            let slope = (-inner).mul_add(row.pull, row.own);
            let (excess, first) =
                (secant.mul_add(-2.0, inner) + slope, is_near.select(slope, inner));
            let (square, cube) =
                ((secant - first - excess) * inverse.abs(), excess * (inverse * inverse));
            for (column, values) in [(&mut *c1, first), (c2, square), (c3, cube)] {
                let (near, far) = values.split();
                near.store_slice(&mut column[2 * index..][..2]);
                far.store_slice(&mut column[count - 4 - 2 * index..][..2]);
            }
            inner = slope;
        }
    }
}

impl Row {
    #[inline(always)]
    fn new<S: Simd>(own: f64x4<S>, pull: f64x4<S>, inverse: f64x4<S>, secant: f64x4<S>) -> Self {
        Self {
            own: own.to_array(),
            pull: pull.to_array(),
            inverse: inverse.to_array(),
            secant: secant.to_array(),
        }
    }
}

#[inline(always)]
fn pairs<S: Simd>(simd: S, (near, far): (&[f64; 2], &[f64; 2])) -> f64x4<S> {
    f64x2::load_array(simd, *near).combine(f64x2::load_array(simd, *far))
}
