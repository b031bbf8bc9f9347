//! The knots of both envelopes, in one list.

use super::lanes::Aligned;
use fearless_simd::prelude::*;

/// Two knots at the first sample, the extrema, and two knots at the last sample.
#[derive(Default)]
pub(super) struct Knots {
    pub(super) x: Aligned,
    pub(super) y: Aligned,
    pub(super) extrema: usize,
    /// A bit per sample and a byte per vector: set on the first sample after each extremum.
    pub(super) turns: Vec<u8>,
    /// The bits of `turns` that may be set, since the end samples are not extrema.
    pub(super) interior: Vec<u8>,
    pub(super) samples: usize,
}

impl Knots {
    /// Index of the first extremum.
    pub(super) const FIRST: usize = 2;

    pub(super) fn new<S: Simd>(_: S, samples: usize) -> Self {
        let width = S::f64s::LEN;
        let mut interior = vec![u8::MAX >> (8 - width); samples.next_multiple_of(8) / width];
        for outside in [0, 1].into_iter().chain(samples..samples.next_multiple_of(8)) {
            interior[outside / width] &= !(1 << (outside % width));
        }
        // Whole vectors are read and written from any knot on.
        let capacity = samples + 32;
        let (x, y) = (Aligned::zeros(capacity), Aligned::zeros(capacity));
        Self { x, y, extrema: 0, turns: vec![0; interior.len()], interior, samples }
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.extrema + 2 * Self::FIRST
    }

    pub(super) fn extreme_values(&self) -> &[f64] {
        &self.y[Self::FIRST..][..self.extrema]
    }

    /// The slow search, for signals with equal neighbours: a plateau counts once, at its middle.
    #[cold]
    pub(super) fn find_with_plateaus(&mut self, mode: &[f64], width: usize) {
        self.turns.fill(0);
        self.extrema = 0;
        let (mut was_rising, mut plateau_start) = (None, 0);
        for (last, pair) in mode[..self.samples].windows(2).enumerate() {
            if pair[0] == pair[1] {
                continue;
            }
            let rising = pair[1] > pair[0];
            if was_rising == Some(!rising) {
                self.x[Self::FIRST + self.extrema] = (plateau_start + last) as f64 / 2.0;
                self.y[Self::FIRST + self.extrema] = pair[0];
                self.extrema += 1;
                let after = (plateau_start + last) / 2 + 1;
                self.turns[after / width] |= 1 << (after % width);
            }
            (was_rising, plateau_start) = (Some(rising), last + 1);
        }
    }

    /// Sets the four end knots: the end sample, or the line through the envelope's two nearest
    /// extrema where that lies further out.
    #[inline(always)]
    pub(super) fn add_ends(&mut self, mode: &[f64]) {
        let (count, last) = (self.count(), mode.len() - 1);
        let (x, y) = (&mut self.x[..count], &mut self.y[..count]);
        let upper_parity = usize::from(y[Self::FIRST] < mode[0]);
        for side in 0..2 {
            let right = count - 1 - side;
            // Near and far are both extrema only if the envelope has four knots or more.
            let extends = side + 6 < count;
            for (end, near, far, sample) in
                [(side, side + 2, side + 4, 0), (right, right - 2, right.wrapping_sub(4), last)]
            {
                (x[end], y[end]) = (sample as f64, mode[sample]);
                if extends {
                    let line =
                        y[near] + (y[far] - y[near]) / (x[far] - x[near]) * (x[end] - x[near]);
                    let outward = if end % 2 == upper_parity { 1.0 } else { -1.0 };
                    y[end] = outward * (outward * line).max(outward * y[end]);
                }
            }
        }
    }
}
