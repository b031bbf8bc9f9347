//! The four methods, as ways of calling the sifter and averaging what it gives.

#[cfg(test)]
mod tests;

use crate::noise::{Noise, deviation};
use crate::sift::{Sifter, add_scaled};
use crate::{Error, Settings};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Told the share done; answers whether to go on.
pub(crate) type Watch<'a> = &'a (dyn Fn(f64) -> bool + Sync);

/// Working memory for one thread. It fits itself to any plan, and carries nothing between calls.
#[derive(Default)]
pub struct Scratch {
    sifter: Sifter,
    /// What is left of the signal plus the noise, and of the signal minus it.
    members: [Vec<f64>; 2],
    /// The noise at first, then the sum of both members' IMFs.
    pair_sum: Vec<f64>,
}

impl Scratch {
    /// Its size at most, in signal lengths.
    pub(crate) const ROWS: usize = 7;

    /// Turns the noise in `pair_sum` into the two members.
    fn start_members(&mut self, signal: &[f64], level: f64) {
        for (member, level) in self.members.iter_mut().zip([level, -level]) {
            member.clear();
            member.extend(
                signal.iter().zip(&self.pair_sum).map(|(value, noise)| value + level * noise),
            );
        }
    }

    /// Takes the next IMF from both members into `pair_sum`, and says whether either had one.
    fn take_imfs(&mut self) -> bool {
        self.pair_sum.fill(0.0);
        let mut found = false;
        for member in &mut self.members {
            if let Some(imf) = self.sifter.take_imf(member) {
                add_scaled(&mut self.pair_sum, 1.0, imf);
                found = true;
            }
        }
        found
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
            scratch.pair_sum.resize(samples, 0.0);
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

    pub(crate) fn eemd(&mut self, signal: &[f64], imfs: &mut [f64]) -> Result<usize, Error> {
        let (settings, noise, pairs) = (self.settings, self.noise, self.settings.pairs());
        let level = settings.noise * deviation(signal);
        let means: Vec<_> =
            imfs.chunks_exact_mut(signal.len()).map(|row| OrderedMean::new(row, pairs)).collect();
        let real = AtomicUsize::new(0);
        self.for_each_pair(0, 1, |pair, scratch| {
            let Scratch { sifter, pair_sum, .. } = scratch;
            noise.fill(settings.method, pair, 0, &mut Vec::new(), sifter, pair_sum);
            scratch.start_members(signal, level);
            for (index, mean) in means.iter().enumerate() {
                if scratch.take_imfs() {
                    real.fetch_max(index + 1, Relaxed);
                }
                mean.add(pair, &scratch.pair_sum);
            }
        })?;
        Ok(real.into_inner())
    }

    /// CEEMDAN and ICEEMDAN. The noise cancels in pairs, so ICEEMDAN's "residue minus the mean of
    /// the local means" is the mean of the first IMFs too, and the two differ only in their noise.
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
                let Scratch { sifter, pair_sum, .. } = scratch;
                noise.fill(
                    settings.method,
                    pair,
                    stage,
                    &mut lock(&unsifted[pair]),
                    sifter,
                    pair_sum,
                );
                scratch.start_members(signal, level);
                scratch.take_imfs();
                mean.add(pair, &scratch.pair_sum);
            })?;
            add_scaled(signal, -1.0, imf);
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

/// A mean to which the pairs add in turn, so that its rounding is the same on any number of
/// threads, without a partial sum for each. Threads fall into step, and then seldom wait.
struct OrderedMean<'a> {
    mean: Mutex<&'a mut [f64]>,
    turn: AtomicUsize,
    weight: f64,
}

impl<'a> OrderedMean<'a> {
    fn new(zeros: &'a mut [f64], pairs: usize) -> Self {
        Self { mean: Mutex::new(zeros), turn: AtomicUsize::new(0), weight: 0.5 / pairs as f64 }
    }

    fn add(&self, pair: usize, pair_sum: &[f64]) {
        while self.turn.load(Acquire) != pair {
            std::thread::yield_now();
        }
        add_scaled(&mut lock(&self.mean), self.weight, pair_sum);
        self.turn.store(pair + 1, Release);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
