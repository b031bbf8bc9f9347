//! Aligned storage and the few lane shuffles that the portable vector types lack.

use fearless_simd::{f64x8, prelude::*};
use std::ops::{Deref, DerefMut};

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

/// Lanes of `a` (0 to 7) and `b` (8 to 15). With constant `lanes` this compiles to a shuffle.
#[inline(always)]
pub(super) fn shuffle<S: Simd>(a: f64x8<S>, b: f64x8<S>, lanes: [usize; 8]) -> f64x8<S> {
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

/// Lane `i` of the result is `values[lanes[i]]`.
#[inline(always)]
pub(super) fn pick<S: Simd>(simd: S, values: &[f64], lanes: [u8; 8]) -> S::f64s {
    let values = &values[..S::f64s::LEN];
    // The portable swizzle works on bytes, which takes a table eight times the size and, on
    // AVX2, five instructions in place of one.
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::f64x4;
        let lanes = i64::from_le_bytes(lanes);
        if let Some(avx512) = simd.level().as_avx512() {
            let picked = x86::pick8(avx512, f64x8::from_slice(avx512, values), lanes);
            return S::f64s::from_slice(simd, picked.as_slice());
        }
        if let Some(avx2) = simd.level().as_avx2() {
            let picked = x86::pick4(avx2, f64x4::from_slice(avx2, values), lanes);
            return S::f64s::from_slice(simd, picked.as_slice());
        }
    }
    S::f64s::from_fn(simd, |i| values[usize::from(lanes[i]) % S::f64s::LEN])
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use fearless_simd::{Avx2, Avx512, f64x4, f64x8, kernel, prelude::*};
    use std::arch::x86_64::*;

    kernel!(
        #[inline(always)]
        pub(super) fn pick8(avx512: Avx512, values: f64x8<Avx512>, lanes: i64) -> f64x8<Avx512> {
            let lanes = _mm512_cvtepu8_epi64(_mm_cvtsi64_si128(lanes));
            _mm512_permutexvar_pd(lanes, values.into()).simd_into(avx512)
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn pick4(avx2: Avx2, values: f64x4<Avx2>, lanes: i64) -> f64x4<Avx2> {
            // Lane i is made of the 32-bit halves 2i and 2i + 1.
            let doubled = _mm_cvtsi64_si128(lanes << 1);
            let odd = _mm_or_si128(doubled, _mm_set1_epi8(1));
            let halves = _mm256_cvtepu8_epi32(_mm_unpacklo_epi8(doubled, odd));
            let picked = _mm256_permutevar8x32_ps(_mm256_castpd_ps(values.into()), halves);
            _mm256_castps_pd(picked).simd_into(avx2)
        }
    );
}
