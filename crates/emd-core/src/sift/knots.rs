//! The knots of both envelopes, in one list.

use super::lanes::{Aligned, BLOCK, is_wide, store};
use super::turns::{Turns, WORD};
use fearless_simd::{f64x8, mask64x8, prelude::*};

/// Knots hold this share of their samples, so that a sift just adds both envelopes.
const SHARE: f64 = -0.5;

/// With fewer samples than this to an extremum, compressing every block beats picking each value.
const CROWDED: usize = 5;

/// A place is twice a position, since the middle of a plateau can lie between samples, plus two,
/// so that half of it is the first sample after it.
#[inline(always)]
pub(super) fn place_of(sample: usize) -> u32 {
    2 * sample as u32 + 2
}

/// The block of the first sample after `place`.
#[inline(always)]
pub(super) fn block_of(place: u32) -> usize {
    place as usize / (2 * BLOCK)
}

/// Two knots at the first sample, the extrema, and two knots at the last sample.
#[derive(Default)]
pub(super) struct Knots {
    pub(super) places: Vec<u32>,
    pub(super) values: Aligned,
    pub(super) extrema: usize,
    pub(super) turns: Turns,
    samples: usize,
}

impl Knots {
    /// Index of the first extremum.
    pub(super) const FIRST: usize = 2;

    pub(super) fn new(samples: usize) -> Self {
        // Whole vectors are read and written from any knot on.
        let capacity = samples + WORD + 2 * BLOCK;
        Self {
            places: vec![0; capacity],
            values: Aligned::zeros(capacity),
            extrema: 0,
            turns: Turns::new(samples),
            samples,
        }
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.extrema + 2 * Self::FIRST
    }

    /// Whether two extrema in a row are further apart than `least`.
    pub(super) fn swing_exceeds(&self, least: f64) -> bool {
        let extreme_values = &self.values[Self::FIRST..][..self.extrema];
        extreme_values.windows(2).any(|pair| (pair[0] - pair[1]).abs() > least * SHARE.abs())
    }

    /// Finishes the scan of `mode`, which is padded to whole words with NaN, and lists its extrema.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&mut self, simd: S, mode: &[f64]) {
        self.turns.scan(simd, mode);
        if self.turns.tied {
            return self.find_with_plateaus(mode);
        }
        let (places, values) = (&mut self.places[Self::FIRST..], &mut self.values[Self::FIRST..]);
        self.extrema = self.turns.list(simd, self.samples, places);
        if is_wide::<S>() && self.extrema * CROWDED > self.samples {
            let (mut last, mut found) = (f64x8::splat(simd, 0.0), 0);
            for (block, &turns) in mode.as_chunks().0.iter().zip(&self.turns.bits) {
                let block = f64x8::load_array(simd, *block) * SHARE;
                let turning = mask64x8::from_bitmask(simd, turns.into());
                store(last.slide::<7>(block).compress(turning), values, found);
                (last, found) = (block, found + turns.count_ones() as usize);
            }
            return;
        }
        // Four at a time is quicker, so a few valid places follow the last.
        places[self.extrema..][..4].fill(place_of(0));
        let fours = places.as_chunks::<4>().0.iter().zip(values.as_chunks_mut::<4>().0);
        for (places, values) in fours.take(self.extrema.div_ceil(4)) {
            for (&place, value) in places.iter().zip(values) {
                *value = SHARE * mode[(place / 2) as usize - 1];
            }
        }
    }

    /// The slow search, for signals with equal neighbours: a plateau counts once, at its middle.
    #[cold]
    fn find_with_plateaus(&mut self, mode: &[f64]) {
        self.turns.bits.fill(0);
        self.extrema = 0;
        let (mut was_rising, mut plateau_start) = (None, 0);
        for (last, pair) in mode[..self.samples].windows(2).enumerate() {
            if pair[0] == pair[1] {
                continue;
            }
            let rising = pair[1] > pair[0];
            if was_rising == Some(!rising) {
                let place = place_of(plateau_start).midpoint(place_of(last));
                self.places[Self::FIRST + self.extrema] = place;
                self.values[Self::FIRST + self.extrema] = SHARE * pair[0];
                self.extrema += 1;
                self.turns.bits[block_of(place)] |= 1 << (place as usize / 2 % BLOCK);
            }
            (was_rising, plateau_start) = (Some(rising), last + 1);
        }
    }

    /// Sets the four end knots: the end sample, or the line through the envelope's two nearest
    /// extrema where that lies further out.
    #[inline(always)]
    pub(super) fn add_ends(&mut self, mode: &[f64]) {
        let (count, last) = (self.count(), self.samples - 1);
        let (x, y) = (&mut self.places[..count], &mut self.values[..count]);
        let upper_parity = usize::from(y[Self::FIRST] < SHARE * mode[0]);
        for side in 0..2 {
            let right = count - 1 - side;
            // Near and far are both extrema only if the envelope has four knots or more.
            let extends = side + 6 < count;
            for (end, near, far, sample) in
                [(side, side + 2, side + 4, 0), (right, right - 2, right.wrapping_sub(4), last)]
            {
                (x[end], y[end]) = (place_of(sample), SHARE * mode[sample]);
                if extends {
                    let distance = |knot: usize| f64::from(x[knot].abs_diff(x[near]));
                    let line = y[near] + (y[near] - y[far]) * (distance(end) / distance(far));
                    let outward = if end % 2 == upper_parity { 1.0 } else { -1.0 };
                    y[end] = outward * (outward * line).max(outward * y[end]);
                }
            }
        }
    }
}
