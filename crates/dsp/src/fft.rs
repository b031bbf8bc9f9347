//! Fourier transforms of any length, with plans cached per thread. None of them normalises.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::LocalKey;

use realfft::RealFftPlanner;
pub use realfft::{ComplexToReal, RealToComplex};
use rustfft::FftPlanner;
pub use rustfft::{Fft, FftDirection};

use crate::Complex64;

/// A cache starts afresh when its lengths add up to this, or a process that meets a new length
/// in every file would grow for ever.
const MAX_CACHED_SAMPLES: usize = 1 << 21;

pub(crate) type Plans<Plan> = RefCell<BTreeMap<usize, Arc<Plan>>>;

/// Each plan comes from a new planner. A used one builds on the plans that it holds, so that
/// rounding would depend on which lengths the thread has met before.
pub(crate) fn cached<Plan: ?Sized>(
    plans: &'static LocalKey<Plans<Plan>>,
    len: usize,
    plan: impl FnOnce() -> Arc<Plan>,
) -> Arc<Plan> {
    plans.with_borrow_mut(|plans| {
        if !plans.contains_key(&len) && plans.keys().sum::<usize>() > MAX_CACHED_SAMPLES {
            plans.clear();
        }
        Arc::clone(plans.entry(len).or_insert_with(plan))
    })
}

/// Whether transforms of this length are fast.
pub fn is_quick(len: usize) -> bool {
    let without = |mut n: usize, factor: usize| {
        while n.is_multiple_of(factor) {
            n /= factor;
        }
        n
    };
    len > 0 && len.is_multiple_of(2) && [2, 3, 5].into_iter().fold(len, without) == 1
}

/// The least length of at least `len` whose transforms are fast.
pub fn quick_len(len: usize) -> usize {
    (len..).find(|&n| is_quick(n)).expect("powers of two are quick")
}

/// The plan from `len` real samples to `len / 2 + 1` bins.
pub fn plan_forward(len: usize) -> Arc<dyn RealToComplex<f64>> {
    thread_local!(static PLANS: Plans<dyn RealToComplex<f64>> = Plans::default());
    cached(&PLANS, len, || RealFftPlanner::new().plan_fft_forward(len))
}

/// The plan from `len / 2 + 1` bins to `len` real samples.
pub fn plan_inverse(len: usize) -> Arc<dyn ComplexToReal<f64>> {
    thread_local!(static PLANS: Plans<dyn ComplexToReal<f64>> = Plans::default());
    cached(&PLANS, len, || RealFftPlanner::new().plan_fft_inverse(len))
}

/// The plan for `len` complex samples.
pub fn plan_complex(len: usize, direction: FftDirection) -> Arc<dyn Fft<f64>> {
    thread_local!(static FORWARD: Plans<dyn Fft<f64>> = Plans::default());
    thread_local!(static INVERSE: Plans<dyn Fft<f64>> = Plans::default());
    let plans = if direction == FftDirection::Forward { &FORWARD } else { &INVERSE };
    cached(plans, len, || FftPlanner::new().plan_fft(len, direction))
}

/// The `len / 2 + 1` bins of a real signal (none for an empty one). A `Vec` is used up uncopied.
pub fn forward(signal: impl Into<Vec<f64>>) -> Vec<Complex64> {
    let mut signal = signal.into();
    if signal.is_empty() {
        return Vec::new();
    }
    let plan = plan_forward(signal.len());
    let mut bins = plan.make_output_vec();
    plan.process(&mut signal, &mut bins).expect("the buffers fit the plan");
    bins
}

/// `len` times the real signal of `len` samples that has these bins. Missing bins are zero and
/// surplus ones are dropped.
pub fn inverse(mut bins: Vec<Complex64>, len: usize) -> Vec<f64> {
    if len == 0 {
        return Vec::new();
    }
    bins.resize(len / 2 + 1, Complex64::ZERO);
    bins[0].im = 0.0;
    if len.is_multiple_of(2) {
        bins[len / 2].im = 0.0;
    }
    let plan = plan_inverse(len);
    let mut signal = plan.make_output_vec();
    plan.process(&mut bins, &mut signal)
        .expect("the buffers fit the plan and the end bins are real");
    signal
}
