//! From a signal to the envelope spectra of its bands. Frequencies here are in orders.

mod spectrum;
mod whiten;

use dsp::fft::{self, FftDirection};
use dsp::{Complex64, stats};

pub(crate) use spectrum::{Level, OrderSpectrum};
pub(crate) use whiten::Lines;

use crate::Orders;

/// Longer records are cut into pieces whose spectra are averaged: no speed is steady enough to gain
/// from a finer resolution.
const MAX_PIECE_TURNS: f64 = 320.0;
/// Pieces are kept below this many samples too, as long as they hold [`MIN_PIECE_TURNS`].
const MAX_PIECE_SAMPLES: usize = 1 << 22;
const MIN_PIECE_TURNS: f64 = 32.0;
/// The narrowest band, in multiples of the highest fault order. It still shows a second harmonic.
const MIN_BAND: f64 = 3.0;
/// Bands of one width. Narrow ones cover only low frequencies, as resonances have a bounded Q.
const BANDS_PER_WIDTH: usize = 15;
/// Events that reach fewer than this share of the turns are knocks, and are cut down to the rest.
const KNOCK_SHARE: f64 = 0.05;

/// What part of a signal is demodulated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Filter {
    pub edges: [f64; 2],
    pub lines: Lines,
}

/// The envelope of one band.
pub(crate) struct Band {
    pub filter: Filter,
    /// The spectrum of the squared envelope over its mean, so a line's amplitude is its depth.
    pub spectrum: OrderSpectrum,
    /// The variance of the squared envelope over its squared mean, within the orders of the
    /// spectrum and relative to that of Gaussian noise.
    pub impulsiveness: f64,
}

/// The spectra of a signal sampled evenly in angle.
pub(crate) struct Envelopes {
    /// The spectrum of the signal itself, at low orders.
    pub direct: OrderSpectrum,
    pub bands: Vec<Band>,
}

/// Half-overlapping bands up to `nyquist`, in widths that halve from the whole range down. The
/// quarters come a second time, with their recurring lines.
pub(crate) fn filter_bank(nyquist: f64, orders: &Orders) -> Vec<Filter> {
    let halvings = (nyquist / (MIN_BAND * orders.highest())).log2().clamp(0.0, 9.0) as i32;
    let of_width = |halvings: i32, lines| {
        let width = nyquist / 2f64.powi(halvings);
        let edges = move |i: usize| [0.0, width].map(|edge| edge + i as f64 * width / 2.0);
        (0..BANDS_PER_WIDTH.min((2 << halvings) - 1))
            .map(move |i| Filter { edges: edges(i), lines })
    };
    let random = (0..=halvings).flat_map(|halvings| of_width(halvings, Lines::Removed));
    random.chain(of_width(halvings.min(2), Lines::Recurring)).collect()
}

impl Envelopes {
    /// Demodulates a finite signal with `per_turn` samples a turn through each filter.
    pub fn new(signal: &[f64], per_turn: f64, orders: &Orders, filters: &[Filter]) -> Self {
        let all_turns = signal.len() as f64 / per_turn;
        let for_memory = (signal.len() / MAX_PIECE_SAMPLES).min((all_turns / MIN_PIECE_TURNS) as _);
        let pieces = ((all_turns / MAX_PIECE_TURNS).ceil() as usize).max(for_memory).max(1);
        let len = (2..=signal.len() / pieces).rev().find(|&n| is_quick(n)).unwrap_or(2);
        let turns = len as f64 / per_turn;
        let bin = |order: f64| ((order * turns) as usize).min(len / 2);
        // Room for five harmonics, and for the floor around the last.
        let top = bin((5.5 * orders.highest()).max(13.0)).max(2);

        let mut direct = Average::new(top);
        let kept = |filter: &Filter| top.min(bin(0.9 * (filter.edges[1] - filter.edges[0]))).max(2);
        let mut averages: Vec<_> = filters.iter().map(kept).map(Average::new).collect();
        let mut demodulator = Demodulator::default();
        let scale = stats::unit_scale(signal);
        for piece in signal.chunks_exact(len).take(pieces) {
            let coloured = fft::forward(tapered(piece, scale));
            direct.add(&direct.decimate(&coloured));
            let (mut bins, mut whitened) = (Vec::new(), None);
            for (&Filter { edges: [low, high], lines }, average) in
                filters.iter().zip(&mut averages)
            {
                if whitened.replace(lines) != Some(lines) {
                    bins.clone_from(&coloured);
                    whiten::whiten(&mut bins, bin(orders.highest()), lines);
                }
                let squared = demodulator.squared_envelope(&bins[bin(low)..=bin(high)], top);
                let mut envelope = average.decimate(squared);
                let gaussian = gaussian_variance(average.bins, bin(high) - bin(low) + 1);
                let variance = stats::ratio(stats::sd(&envelope), stats::mean(&envelope)).powi(2);
                average.impulsiveness += variance / gaussian / pieces as f64;
                limit_knocks(&mut envelope, turns);
                let per_mean = stats::ratio(1.0, stats::mean(&envelope));
                envelope.iter_mut().for_each(|value| *value *= per_mean);
                average.add(&envelope);
            }
        }

        let reach = (0.12 * orders.highest()).max(0.6);
        let spectrum = |sum: Vec<f64>| OrderSpectrum::new(sum, pieces, turns, reach);
        let band = |(&filter, average): (&Filter, Average)| Band {
            filter,
            impulsiveness: average.impulsiveness,
            spectrum: spectrum(average.power),
        };
        Self {
            direct: spectrum(direct.power),
            bands: filters.iter().zip(averages).map(band).collect(),
        }
    }
}

/// Whether transforms of this length are fast.
fn is_quick(len: usize) -> bool {
    let without = |mut n: usize, factor: usize| {
        while n.is_multiple_of(factor) {
            n /= factor;
        }
        n
    };
    len.is_multiple_of(2) && [2, 3, 5].into_iter().fold(len, without) == 1
}

/// The least length of at least `len` whose transforms are fast.
pub(crate) fn quick_len(len: usize) -> usize {
    (len.max(2)..).find(|&n| is_quick(n)).expect("powers of two are quick")
}

/// The piece without its mean and with its ends faded, so that strong tones stay narrow.
fn tapered(piece: &[f64], scale: f64) -> Vec<f64> {
    let mean = stats::mean(piece);
    let mut tapered: Vec<f64> = piece.iter().map(|x| (x - mean) * scale).collect();
    let fade = piece.len() / 16;
    for i in 0..fade {
        let x = i as f64 / fade as f64;
        let gain = x * x * (3.0 - 2.0 * x);
        tapered[i] *= gain;
        tapered[piece.len() - 1 - i] *= gain;
    }
    tapered
}

/// The variance, in its first `kept` bins, of the squared envelope of Gaussian noise with unit power
/// that fills `width` bins. Its spectrum is a triangle.
fn gaussian_variance(kept: usize, width: usize) -> f64 {
    1.0 - (1.0 - (kept as f64 / width as f64).min(1.0)).powi(2)
}

fn limit_knocks(envelope: &mut [f64], turns: f64) {
    let per_turn = (envelope.len() as f64 / turns).ceil() as usize;
    let peaks: Vec<f64> = envelope.chunks(per_turn).map(stats::peak).collect();
    let limit = stats::quantile(&peaks, 1.0 - KNOCK_SHARE);
    envelope.iter_mut().for_each(|value| *value = value.clamp(-limit, limit));
}

/// Buffers that are reused from band to band, since fresh pages cost as much as the transforms.
#[derive(Default)]
struct Demodulator {
    analytic: Vec<Complex64>,
    squared: Vec<f64>,
    scratch: Vec<Complex64>,
}

impl Demodulator {
    /// The transform of a band's squared envelope, free of aliases in its first `top` bins.
    fn squared_envelope(&mut self, band: &[Complex64], top: usize) -> &[Complex64] {
        let len = quick_len(band.len() + top.min(band.len()));
        let (inverse, forward) =
            (fft::plan_complex(len, FftDirection::Inverse), fft::plan_forward(len));
        let scratch = inverse.get_inplace_scratch_len().max(forward.get_scratch_len());
        self.scratch.resize(scratch.max(self.scratch.len()), Complex64::ZERO);
        self.analytic.clear();
        self.analytic.extend_from_slice(band);
        self.analytic.resize(len, Complex64::ZERO);
        inverse.process_with_scratch(&mut self.analytic, &mut self.scratch);
        self.squared.clear();
        self.squared.extend(self.analytic.iter().map(Complex64::norm_sqr));
        let bins = &mut self.analytic[..=len / 2];
        forward
            .process_with_scratch(&mut self.squared, bins, &mut self.scratch)
            .expect("the buffers fit the plan");
        bins
    }
}

/// The power spectrum of slow signals, summed over pieces.
struct Average {
    /// Bins of a piece's transform that are kept.
    bins: usize,
    window: Vec<f64>,
    /// Two values a bin, so that a line between bins is not missed.
    power: Vec<f64>,
    impulsiveness: f64,
}

impl Average {
    fn new(bins: usize) -> Self {
        let window = dsp::hann(quick_len(2 * bins + 2)).to_vec();
        Self { bins, window, power: vec![0.0; 2 * bins], impulsiveness: 0.0 }
    }

    /// The signal that the kept bins of a transform stand for.
    fn decimate(&self, bins: &[Complex64]) -> Vec<f64> {
        fft::inverse(bins[..self.bins.min(bins.len())].to_vec(), self.window.len())
    }

    fn add(&mut self, signal: &[f64]) {
        let weight = 2.0 / signal.len() as f64;
        let weighted = signal.iter().zip(&self.window);
        let mean = weighted.clone().map(|(x, w)| x * w).sum::<f64>() * weight;
        let mut padded = Vec::with_capacity(2 * signal.len());
        padded.extend(weighted.map(|(x, w)| (x - mean) * w * 2.0 * weight));
        padded.resize(2 * signal.len(), 0.0);
        for (sum, bin) in self.power.iter_mut().zip(fft::forward(padded)) {
            *sum += bin.norm_sqr();
        }
    }
}
