//! Aligned storage and the few lane shuffles that the portable vector types lack.

use fearless_simd::{f64x8, prelude::*, u8x64};
use std::ops::{Deref, DerefMut};

/// Values in the widest vector, and bits in a byte.
pub(super) const BLOCK: usize = 8;

/// A constant table whose rows don't straddle cache lines.
#[repr(align(64))]
pub(super) struct Table<T>(pub(super) T);

/// Values that start on a cache line and fill whole vectors of eight.
#[derive(Default)]
pub(super) struct Aligned {
    storage: Vec<f64>,
    range: std::ops::Range<usize>,
}

impl Aligned {
    pub(super) fn zeros(at_least: usize) -> Self {
        let len = at_least.next_multiple_of(8);
        let storage = vec![0.0; len + 7];
        let start = storage.as_ptr().addr().wrapping_neg() % 64 / 8;
        Self { storage, range: start..start + len }
    }
}

impl Deref for Aligned {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.storage[self.range.clone()]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.storage[self.range.clone()]
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f64], start: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[start..start + 8])
}

#[inline(always)]
pub(super) fn store<S: Simd>(vector: f64x8<S>, values: &mut [f64], start: usize) {
    vector.store_slice(&mut values[start..start + 8]);
}

/// Whether a block is one register, which one instruction compares, shuffles or compresses.
#[inline(always)]
pub(super) fn is_wide<S: Simd>() -> bool {
    S::f64s::LEN == BLOCK
}

/// Lanes of `a` (0 to 7) and `b` (8 to 15). With constant `lanes` this compiles to a shuffle.
#[inline(always)]
pub(super) fn shuffle<S: Simd>(a: f64x8<S>, b: f64x8<S>, lanes: [usize; 8]) -> f64x8<S> {
    if is_wide::<S>() {
        // Lane by lane, it would be assembled from narrow loads.
        return a
            .concat_swizzle_dyn(b, u8x64::from_fn(a.simd, |i| (8 * lanes[i / 8] + i % 8) as u8));
    }
    f64x8::from_fn(a.simd, |i| if lanes[i] < 8 { a[lanes[i]] } else { b[lanes[i] - 8] })
}

/// `current` moved up one lane, with the last lane of `previous` in front.
#[inline(always)]
pub(super) fn one_before<S: Simd>(previous: S::f64s, current: S::f64s) -> S::f64s {
    match S::f64s::LEN {
        8 => previous.slide::<7>(current),
        4 => previous.slide::<3>(current),
        _ => previous.slide::<1>(current),
    }
}

/// `current` moved down two lanes, with the first two of `next` behind.
#[inline(always)]
pub(super) fn two_after<S: Simd>(current: S::f64s, next: S::f64s) -> S::f64s {
    if S::f64s::LEN == 2 { next } else { current.slide::<2>(next) }
}
