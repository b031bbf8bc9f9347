//! The four methods, as ways of calling the sifter and averaging what it gives.

#[cfg(test)]
mod tests;

use crate::error::Watch;
use crate::noise::{Noise, deviation};
use crate::sift::Sifter;
use crate::{Error, Settings};
use fearless_simd::{Level, dispatch};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Working memory for one thread. It fits itself to any plan, and carries nothing between calls.
#[derive(Default)]
pub struct Scratch {
    sifter: Sifter,
    /// What is left of the signal plus the noise, and of the signal minus it.
    members: [Vec<f64>; 2],
    noise: Vec<f64>,
}

impl Scratch {
    /// Its size at most, in signal lengths.
    pub(crate) const ROWS: usize = 7;

    fn start_members(&mut self, signal: &[f64], level: f64) {
        for (member, level) in self.members.iter_mut().zip([level, -level]) {
            member.clear();
            member
                .extend(signal.iter().zip(&self.noise).map(|(value, noise)| value + level * noise));
        }
    }

    /// Takes the next IMF from both members, and says whether either had one.
    fn take_imfs(&mut self) -> bool {
        self.members.each_mut().map(|member| self.sifter.take_imf(member).is_some()).contains(&true)
    }
}

pub(crate) struct Ensemble<'a> {
    settings: &'a Settings,
    noise: &'a Noise,
    scratches: &'a mut [Scratch],
    watch: Watch<'a>,
}

/// Each method fills the zeroed `imfs`, may use up `signal`, and returns how many IMFs are real.
impl<'a> Ensemble<'a> {
    pub(crate) fn new(
        settings: &'a Settings,
        noise: &'a Noise,
        scratches: &'a mut [Scratch],
        watch: Watch<'a>,
        samples: usize,
    ) -> Self {
        for scratch in scratches.iter_mut() {
            scratch.sifter.prepare(settings, samples);
            scratch.noise.resize(samples, 0.0);
        }
        Self { settings, noise, scratches, watch }
    }

    pub(crate) fn emd(&mut self, signal: &mut [f64], imfs: &mut [f64]) -> Result<usize, Error> {
        let count = imfs.len() / signal.len();
        for (index, row) in imfs.chunks_exact_mut(signal.len()).enumerate() {
            if !(self.watch)(index as f64 / count as f64) {
                return Err(Error::Cancelled);
            }
            let Some(imf) = self.scratches[0].sifter.take_imf(signal) else { return Ok(index) };
            row.copy_from_slice(imf);
        }
        Ok(count)
    }

    pub(crate) fn eemd(&mut self, signal: &mut [f64], imfs: &mut [f64]) -> Result<usize, Error> {
        let (settings, noise, pairs) = (self.settings, self.noise, self.settings.pairs());
        let level = settings.noise * deviation(signal);
        let means: Vec<_> =
            imfs.chunks_exact_mut(signal.len()).map(|row| OrderedMean::new(row, pairs)).collect();
        let real = AtomicUsize::new(0);
        self.for_each_pair(0, 1, |pair, scratch| {
            let Scratch { sifter, noise: own_noise, .. } = scratch;
            noise.fill(settings.method, pair, 0, &mut Vec::new(), sifter, own_noise);
            scratch.start_members(signal, level);
            for (index, mean) in means.iter().enumerate() {
                if scratch.take_imfs() {
                    real.fetch_max(index + 1, Relaxed);
                }
                mean.add(pair, &scratch.members);
            }
        })?;
        let real = real.into_inner();
        let (found, missing) = imfs.split_at_mut(real * signal.len());
        found.chunks_exact_mut(signal.len()).for_each(|row| residue_to_imf(signal, row));
        missing.fill(0.0);
        Ok(real)
    }

    /// CEEMDAN and ICEEMDAN, which differ only in their noise once that cancels in pairs.
    pub(crate) fn staged(&mut self, signal: &mut [f64], imfs: &mut [f64]) -> Result<usize, Error> {
        let (settings, noise, pairs) = (self.settings, self.noise, self.settings.pairs());
        let stages = imfs.len() / signal.len();
        let unsifted: Vec<Mutex<Vec<f64>>> = (0..pairs).map(|_| Mutex::default()).collect();
        for (stage, imf) in imfs.chunks_exact_mut(signal.len()).enumerate() {
            if !self.scratches[0].sifter.load(signal) {
                return Ok(stage);
            }
            let level = settings.noise * deviation(signal);
            let mean = OrderedMean::new(imf, pairs);
            self.for_each_pair(stage, stages, |pair, scratch| {
                let Scratch { sifter, noise: own_noise, .. } = scratch;
                noise.fill(
                    settings.method,
                    pair,
                    stage,
                    &mut lock(&unsifted[pair]),
                    sifter,
                    own_noise,
                );
                scratch.start_members(signal, level);
                scratch.take_imfs();
                mean.add(pair, &scratch.members);
            })?;
            residue_to_imf(signal, imf);
        }
        Ok(stages)
    }

    /// Hands out the pairs in order, to one thread per scratch. A pair once handed out is always
    /// finished, so that [`OrderedMean`] never waits for one that will not come.
    fn for_each_pair(
        &mut self,
        stage: usize,
        stages: usize,
        work: impl Fn(usize, &mut Scratch) + Sync,
    ) -> Result<(), Error> {
        let (pairs, watch) = (self.settings.pairs(), self.watch);
        let (next, cancelled) = (AtomicUsize::new(0), AtomicBool::new(false));
        let worker = |scratch: &mut Scratch| {
            while !cancelled.load(Relaxed)
                && let pair = next.fetch_add(1, Relaxed)
                && pair < pairs
            {
                work(pair, scratch);
                if !watch((stage * pairs + pair + 1) as f64 / (stages * pairs) as f64) {
                    cancelled.store(true, Relaxed);
                }
            }
        };
        match self.scratches {
            [only] => worker(only),
            [own, others @ ..] => rayon::in_place_scope(|scope| {
                others.iter_mut().for_each(|scratch| scope.spawn(|_| worker(scratch)));
                worker(own);
            }),
            [] => unreachable!("a decomposition has at least one scratch"),
        }
        if cancelled.into_inner() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The noise cancels in pairs, so the mean IMF is what the mean residue has lost. `row` comes with
/// the next mean residue and leaves with that IMF.
fn residue_to_imf(residue: &mut [f64], row: &mut [f64]) {
    for (residue, value) in residue.iter_mut().zip(row) {
        (*residue, *value) = (*value, *residue - *value);
    }
}

/// A mean to which the pairs add their residues in turn, so that its rounding is the same on any
/// number of threads, without a partial sum for each. Threads fall into step, and then seldom wait.
struct OrderedMean<'a> {
    mean: Mutex<&'a mut [f64]>,
    turn: AtomicUsize,
    weight: f64,
}

impl<'a> OrderedMean<'a> {
    fn new(zeros: &'a mut [f64], pairs: usize) -> Self {
        Self { mean: Mutex::new(zeros), turn: AtomicUsize::new(0), weight: 0.5 / pairs as f64 }
    }

    fn add(&self, pair: usize, [plus, minus]: &[Vec<f64>; 2]) {
        while self.turn.load(Acquire) != pair {
            std::thread::yield_now();
        }
        let (weight, mut mean) = (self.weight, lock(&self.mean));
        let terms = mean.iter_mut().zip(plus).zip(minus);
        dispatch!(Level::new(), _ => terms.for_each(|((mean, plus), minus)| *mean += weight * (plus + minus)));
        drop(mean);
        self.turn.store(pair + 1, Release);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
