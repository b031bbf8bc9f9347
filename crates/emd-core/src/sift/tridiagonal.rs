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

/// The blocks that a system needs after its last row.
pub(super) const SPARE: usize = 1 << (MOST_LEVELS - 1);

/// Four rows of each system.
type Block = [f64; 8];

/// Row `i` is coupled to row `i + 2` by `-coupling[i]`.
pub(super) struct System<'a> {
    pub(super) diagonal: &'a mut [Block],
    pub(super) coupling: &'a mut [Block],
    /// The right-hand side, and after [`solve`](Self::solve) the solution.
    pub(super) value: &'a mut [Block],
}

/// The even and the odd rows of each system.
#[inline(always)]
fn unzip<S: Simd>(simd: S, low: &Block, high: &Block) -> (f64x8<S>, f64x8<S>) {
    let (low, high) = (f64x8::load_array(simd, *low), f64x8::load_array(simd, *high));
    (
        shuffle(low, high, [0, 1, 4, 5, 8, 9, 12, 13]),
        shuffle(low, high, [2, 3, 6, 7, 10, 11, 14, 15]),
    )
}

impl System<'_> {
    /// Solves the first `count` rows. The rest of their last block must not be coupled to them.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(mut self, simd: S, count: usize) {
        let blocks = count.div_ceil(8);
        let levels = count.div_ceil(2).next_power_of_two().ilog2().min(MOST_LEVELS);
        for level in 0..levels {
            self.reduce(simd, blocks, 1 << level);
        }
        let mut block = 0;
        while block < blocks {
            let value = f64x8::load_array(simd, self.value[block]);
            self.value[block] = (value / f64x8::load_array(simd, self.diagonal[block])).to_array();
            block += 1 << levels;
        }
        for level in (0..levels).rev() {
            self.substitute(simd, blocks, 1 << level);
        }
    }

    /// Of each two blocks `stride` apart, the first gets the system of the even rows alone, and the
    /// second what gives each odd row from its neighbours.
    #[inline(always)]
    fn reduce<S: Simd>(&mut self, simd: S, blocks: usize, stride: usize) {
        // An odd block out is paired with rows that touch no others and solve to zero.
        let after = (blocks + stride - 1) & !(stride - 1);
        (self.diagonal[after], self.coupling[after], self.value[after]) =
            ([1.0; 8], [0.0; 8], [0.0; 8]);
        let zero = f64x8::splat(simd, 0.0);
        let (mut last_diagonal_loss, mut last_value_gain) = (zero, zero);
        let mut low = 0;
        while low < blocks {
            let high = low + stride;
            let (diagonal, odd_diagonal) = unzip(simd, &self.diagonal[low], &self.diagonal[high]);
            let (left, right) = unzip(simd, &self.coupling[low], &self.coupling[high]);
            let (value, odd_value) = unzip(simd, &self.value[low], &self.value[high]);

            let inverse = f64x8::splat(simd, 1.0) / odd_diagonal;
            let (from_left, from_right, own) =
                (left * inverse, right * inverse, odd_value * inverse);
            let (diagonal_loss, value_gain) = (right * from_right, right * own);
            let lost = left.mul_add(from_left, last_diagonal_loss.slide::<6>(diagonal_loss));
            let gained = left.mul_add(own, value) + last_value_gain.slide::<6>(value_gain);
            (self.diagonal[low], self.diagonal[high]) =
                ((diagonal - lost).to_array(), from_left.to_array());
            (self.coupling[low], self.coupling[high]) =
                ((left * from_right).to_array(), from_right.to_array());
            (self.value[low], self.value[high]) = (gained.to_array(), own.to_array());
            (last_diagonal_loss, last_value_gain) = (diagonal_loss, value_gain);
            low += 2 * stride;
        }
    }

    /// Undoes one [`reduce`](Self::reduce), from the solved even rows.
    #[inline(always)]
    fn substitute<S: Simd>(&mut self, simd: S, blocks: usize, stride: usize) {
        let mut low = 0;
        while low < blocks {
            let high = low + stride;
            let next = if high + stride < blocks { &self.value[high + stride] } else { &[0.0; 8] };
            let even = f64x8::load_array(simd, self.value[low]);
            let following = even.slide::<2>(f64x8::load_array(simd, *next));
            let odd = even.mul_add(self.diagonal[high], self.value[high]);
            let odd = following.mul_add(self.coupling[high], odd);
            self.value[low] = shuffle(even, odd, [0, 1, 8, 9, 2, 3, 10, 11]).to_array();
            self.value[high] = shuffle(even, odd, [4, 5, 12, 13, 6, 7, 14, 15]).to_array();
            low += 2 * stride;
        }
    }
}
