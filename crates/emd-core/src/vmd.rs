//! Variational mode decomposition (Dragomiretskiy and Zosso 2014).
//!
//! Each step filters the spectrum of the mirrored signal with real gains. So the phases never change,
//! and only magnitudes are worked on. Only the latest step is kept.

use dsp::{Complex64, fft, stats};
use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Watch};

const LANES: usize = 4;
/// Every mode takes its turn at this many bins before the next are read, so that they stay in the cache.
const BLOCK: usize = 512;

/// The settings of VMD. The defaults and scales are those of the authors' code.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vmd {
    /// How narrow the modes are: a mode's gain is a half at 1 / √alpha cycles a sample from its centre.
    /// Default 2000.
    pub alpha: f64,
    /// The step by which the modes are made to sum to the signal. The default of 0 leaves noise in the residue.
    pub tau: f64,
    /// It stops once a step's squared change, summed over the samples, is below this many times the
    /// signal's variance. Default 1e-7.
    pub tolerance: f64,
    /// The most steps. Default 498, which is what the authors' limit of 500 comes to.
    pub iterations: usize,
}

impl Default for Vmd {
    fn default() -> Self {
        Self { alpha: 2000.0, tau: 0.0, tolerance: 1e-7, iterations: 498 }
    }
}

struct Mode {
    centre: f64,
    magnitudes: Vec<f64>,
    /// The power, the power times the frequency, and the squared change, of the latest step.
    sums: [f64; 3],
}

impl Vmd {
    /// Fills `imfs` and `centres`, the highest first, and counts the modes that are not zero.
    pub(crate) fn split(
        &self,
        signal: &[f64],
        imfs: &mut [f64],
        centres: &mut Vec<f64>,
        watch: Watch,
    ) -> Result<usize, Error> {
        let (len, count) = (signal.len(), imfs.len() / signal.len());
        let mut phases =
            fft::forward(Vec::from_iter(signal.iter().chain(signal.iter().rev()).copied()));
        // What the modes leave. A mirrored signal has nothing at the Nyquist frequency.
        let mut rest = vec![0.0; len.next_multiple_of(LANES)];
        phases.truncate(len);
        for (phase, magnitude) in phases.iter_mut().zip(&mut rest) {
            *magnitude = phase.norm_sqr().sqrt();
            *phase *= stats::ratio(0.5 / len as f64, *magnitude);
        }
        let evenly = |index: usize| Mode {
            centre: 0.5 * index as f64 / count as f64,
            magnitudes: vec![0.0; rest.len()],
            sums: [0.0; 3],
        };
        let mut modes: Vec<Mode> = (0..count).map(evenly).collect();
        // Half the Lagrange multiplier, which `rest` includes.
        let mut pull = vec![0.0; if self.tau > 0.0 { len } else { 0 }];
        let settled = self.tolerance * stats::sd(signal).powi(2) * (2 * len) as f64;
        for step in 0..self.iterations {
            if !watch(step as f64 / self.iterations as f64) {
                return Err(Error::Cancelled);
            }
            dispatch!(Level::new(), simd => self.step(simd, &mut modes, &mut rest, 0.5 / len as f64));
            for (rest, pull) in rest.iter_mut().zip(&mut pull) {
                let more = 0.5 * self.tau * (*rest - *pull);
                (*rest, *pull) = (*rest + more, *pull + more);
            }
            if modes.iter().map(|mode| mode.sums[2]).sum::<f64>() <= settled {
                break;
            }
        }
        let is_real = |mode: &Mode| mode.sums[0] > 0.0;
        modes.sort_by(|a, b| is_real(b).cmp(&is_real(a)).then(b.centre.total_cmp(&a.centre)));
        for (mode, imf) in modes.iter().zip(imfs.chunks_exact_mut(len)) {
            let bins = phases.iter().zip(&mode.magnitudes).map(|(phase, x)| phase * x);
            let bins = bins.chain([Complex64::ZERO]).collect();
            imf.copy_from_slice(&fft::inverse(bins, 2 * len)[..len]);
            centres.push(mode.centre);
        }
        Ok(modes.iter().filter(|mode| is_real(mode)).count())
    }

    /// Gives each mode in turn its share of what the others leave, and moves it to its centre of power.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, modes: &mut [Mode], rest: &mut [f64], resolution: f64) {
        let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
        let (lanes, alpha) =
            (f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0]), self.alpha * resolution.powi(2));
        modes.iter_mut().for_each(|mode| mode.sums = [0.0; 3]);
        for (block, rest) in rest.chunks_mut(BLOCK).enumerate() {
            for mode in modes.iter_mut() {
                // In bins from the mode's centre.
                let mut offset = lanes + ((block * BLOCK) as f64 - mode.centre / resolution);
                let (mut power, mut moment, mut change) = (zero, zero, zero);
                let own = mode.magnitudes[block * BLOCK..].as_chunks_mut::<LANES>().0;
                for (own, rest) in own.iter_mut().zip(rest.as_chunks_mut::<LANES>().0) {
                    let old = f64x4::from_slice(simd, own);
                    let open = f64x4::from_slice(simd, rest) + old;
                    let new = open / (offset * alpha).mul_add(offset, one);
                    own.copy_from_slice(new.as_slice());
                    rest.copy_from_slice((open - new).as_slice());
                    power += new * new;
                    moment = (new * new).mul_add(offset, moment);
                    change = (new - old).mul_add(new - old, change);
                    offset += LANES as f64;
                }
                for (sum, part) in mode.sums.iter_mut().zip([power, moment, change]) {
                    *sum += part.reduce_sum();
                }
            }
        }
        for mode in modes {
            mode.centre += resolution * stats::ratio(mode.sums[1], mode.sums[0]);
        }
    }
}
