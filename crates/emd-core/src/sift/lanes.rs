//! Aligned storage and the few lane shuffles that the portable vector types lack.

use fearless_simd::{f64x8, prelude::*};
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
