//! Fourier transforms of any length, with plans cached per thread. None of them normalises.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use realfft::RealFftPlanner;
pub use realfft::{ComplexToReal, RealToComplex};
use rustfft::FftPlanner;
pub use rustfft::{Fft, FftDirection};

use crate::Complex64;

/// The cache starts afresh when its lengths add up to this, or a process that meets a new length
/// in every file would grow for ever.
const MAX_CACHED_SAMPLES: usize = 1 << 21;

struct Planners {
    real: RealFftPlanner<f64>,
    complex: FftPlanner<f64>,
    lengths: BTreeSet<usize>,
}

impl Planners {
    fn new() -> Self {
        Self { real: RealFftPlanner::new(), complex: FftPlanner::new(), lengths: BTreeSet::new() }
    }
}

fn cached<Plan>(len: usize, plan: impl FnOnce(&mut Planners) -> Plan) -> Plan {
    thread_local!(static PLANNERS: RefCell<Planners> = RefCell::new(Planners::new()));
    PLANNERS.with_borrow_mut(|planners| {
        if !planners.lengths.contains(&len) {
            if planners.lengths.iter().sum::<usize>() > MAX_CACHED_SAMPLES {
                *planners = Planners::new();
            }
            planners.lengths.insert(len);
        }
        plan(planners)
    })
}

/// The plan from `len` real samples to `len / 2 + 1` bins.
pub fn plan_forward(len: usize) -> Arc<dyn RealToComplex<f64>> {
    cached(len, |planners| planners.real.plan_fft_forward(len))
}

/// The plan from `len / 2 + 1` bins to `len` real samples.
pub fn plan_inverse(len: usize) -> Arc<dyn ComplexToReal<f64>> {
    cached(len, |planners| planners.real.plan_fft_inverse(len))
}

/// The plan for `len` complex samples.
pub fn plan_complex(len: usize, direction: FftDirection) -> Arc<dyn Fft<f64>> {
    cached(len, |planners| planners.complex.plan_fft(len, direction))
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
