//! The noise that each pair of ensemble members adds, with opposite signs.

use crate::sift::Sifter;
use crate::{Method, Settings};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Beyond this many values (64 MiB), noise is made again for each signal.
const MOST_STORED: usize = 1 << 23;

pub(crate) struct Noise {
    /// One per pair, a jump apart, so that a pair's noise depends only on the seed and its index.
    generators: Vec<Xoshiro256PlusPlus>,
    /// For each pair, the noise of every stage, one after another. Empty if not stored.
    stored: Vec<Vec<f64>>,
}

impl Noise {
    pub(crate) fn new(settings: &Settings) -> Self {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let next = |_| {
            generator.jump();
            generator.clone()
        };
        Self { generators: (0..settings.pairs()).map(next).collect(), stored: Vec::new() }
    }

    /// Makes the noise once for all signals, unless it is too large.
    pub(crate) fn store(&mut self, settings: &Settings, samples: usize) {
        let stages = if settings.method == Method::Eemd { 1 } else { settings.most_imfs(samples) };
        if settings.pairs() * stages * samples > MOST_STORED {
            return;
        }
        let (mut sifter, mut unsifted) = (Sifter::default(), Vec::new());
        sifter.prepare(settings, samples);
        let all_stages = |pair| {
            let mut noise = vec![0.0; stages * samples];
            for (stage, row) in noise.chunks_exact_mut(samples).enumerate() {
                self.fill(settings.method, pair, stage, &mut unsifted, &mut sifter, row);
            }
            noise
        };
        self.stored = (0..settings.pairs()).map(all_stages).collect();
    }

    /// Writes a pair's noise for one stage, for a signal of unit deviation. Stages must be asked
    /// for in order, with the same `unsifted`: it holds what earlier ones left of the white noise.
    pub(crate) fn fill(
        &self,
        method: Method,
        pair: usize,
        stage: usize,
        unsifted: &mut Vec<f64>,
        sifter: &mut Sifter,
        noise: &mut [f64],
    ) {
        if let Some(stored) = self.stored.get(pair) {
            return noise.copy_from_slice(&stored[stage * noise.len()..][..noise.len()]);
        }
        if stage == 0 {
            let mut generator = self.generators[pair].clone();
            noise.fill_with(|| generator.sample(StandardNormal));
            if method != Method::Eemd {
                noise.clone_into(unsifted);
            }
            if method != Method::Iceemdan {
                return;
            }
        }
        let Some(mode) = sifter.take_imf(unsifted) else { return noise.fill(0.0) };
        // ICEEMDAN lets the later noise modes fade as they naturally do.
        let gain = match method {
            Method::Iceemdan if stage > 0 => 1.0,
            _ => deviation(mode).max(f64::MIN_POSITIVE).recip(),
        };
        noise.iter_mut().zip(mode).for_each(|(noise, mode)| *noise = gain * mode);
    }
}

/// The population standard deviation; exactly zero for a constant.
pub(crate) fn deviation(values: &[f64]) -> f64 {
    let (first, count) = (values[0], values.len() as f64);
    let mean = first + sum_of(values, |value| value - first) / count;
    (sum_of(values, |value| (value - mean).powi(2)) / count).sqrt()
}

/// Eight running sums, since one would wait for each addition in turn.
fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (blocks, tail) = values.as_chunks::<8>();
    let sums = blocks
        .iter()
        .fold([0.0; 8], |sums, block| std::array::from_fn(|i| sums[i] + term(block[i])));
    sums.into_iter().chain(tail.iter().copied().map(&term)).sum()
}
