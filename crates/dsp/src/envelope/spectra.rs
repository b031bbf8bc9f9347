//! The envelope spectra of a signal's bands.

use super::demodulator::Demodulator;
use super::spectrum::OrderSpectrum;
use super::whiten::{Lines, whiten};
use crate::{Complex64, fft, hann, stats};

/// Longer signals are cut into pieces whose spectra are averaged: no speed is steady enough to gain
/// from a finer resolution.
const MAX_PIECE_REVOLUTIONS: f64 = 320.0;
/// To bound memory, pieces are kept below this many samples too, as long as they hold
/// [`MIN_PIECE_REVOLUTIONS`], which still resolve 1% of a race's order.
const MAX_PIECE_SAMPLES: usize = 1 << 22;
const MIN_PIECE_REVOLUTIONS: f64 = 32.0;
/// The narrowest band, in multiples of the highest order. It still shows a second harmonic.
const MIN_BAND: f64 = 3.0;
/// Bands of one width. Narrow ones cover only low frequencies, as resonances have a bounded Q.
const BANDS_PER_WIDTH: usize = 15;
const MAX_HALVINGS: f64 = 9.0;
/// A spectrum has room for five harmonics of the highest order, and for the floor around the last.
const HARMONICS_HELD: f64 = 5.5;
/// It holds at least this order, for twelve harmonics of the shaft.
const LEAST_TOP_ORDER: f64 = 13.0;
/// The floor spans this share of the highest order either way, or this many orders if that is
/// more: wider than the humps that slip makes, and narrower than the gaps between harmonics.
const FLOOR_REACH: (f64, f64) = (0.12, 0.6);
/// Events that reach fewer than this share of the revolutions are knocks, and are cut down to the
/// rest. The slowest defect, that of a cage, reaches four in ten.
const KNOCK_SHARE: f64 = 0.05;
/// A damaged ball strikes in at least this share of the revolutions, and slow knocks in fewer.
const COMMON_SHARE: f64 = 0.4;

/// A band whose envelope varies this many times more than Gaussian noise's holds impacts.
const IMPULSIVE: f64 = 5.0;

/// What part of a signal is demodulated.
#[derive(Debug, Clone, Copy)]
pub struct Filter {
    /// The band's edges, in orders.
    pub edges: [f64; 2],
    /// Which lines of the signal stay in it.
    pub lines: Lines,
}

/// The envelope of one band.
#[derive(Debug, Clone)]
pub struct Band {
    /// What was demodulated.
    pub filter: Filter,
    /// The spectrum of the squared envelope over its mean, so a line's amplitude is its depth.
    pub spectrum: OrderSpectrum,
    /// The variance of the squared envelope over its squared mean, within the orders of the
    /// spectrum and relative to that of Gaussian noise.
    pub impulsiveness: f64,
    /// The same with every impact cut down to those that most revolutions have.
    pub recurring_impulsiveness: f64,
}

/// The spectra of a signal that is sampled evenly in angle.
#[derive(Debug, Clone)]
pub struct Envelopes {
    /// The spectrum of the signal itself, at low orders.
    pub direct: OrderSpectrum,
    /// One for each filter.
    pub bands: Vec<Band>,
}

/// Half-overlapping bands up to the order `nyquist`, in widths that halve from the whole range down
/// to what `highest_order` needs. The quarters come a second time, with their recurring lines.
pub fn filter_bank(nyquist: f64, highest_order: f64) -> Vec<Filter> {
    let halvings = (nyquist / (MIN_BAND * highest_order)).log2().clamp(0.0, MAX_HALVINGS) as i32;
    let of_width = |halvings: i32, lines| {
        let width = nyquist / 2f64.powi(halvings);
        let edges = move |i: usize| [0.0, width].map(|edge| edge + i as f64 * width / 2.0);
        (0..BANDS_PER_WIDTH.min((2 << halvings) - 1))
            .map(move |i| Filter { edges: edges(i), lines })
    };
    let random = (0..=halvings).flat_map(|halvings| of_width(halvings, Lines::Removed));
    random.chain(of_width(halvings.min(2), Lines::Recurring)).collect()
}

impl Band {
    /// Whether it holds impacts, regular or not.
    pub fn is_impulsive(&self) -> bool {
        self.impulsiveness > IMPULSIVE
    }
}

impl Envelopes {
    /// Whether any band holds impacts, regular or not.
    pub fn is_impulsive(&self) -> bool {
        self.bands.iter().any(Band::is_impulsive)
    }

    /// Demodulates a finite signal, which has `per_revolution` samples in a revolution, through each
    /// filter. `highest_order` is the fastest rate at which impacts are sought.
    pub fn new(
        signal: &[f64],
        per_revolution: f64,
        highest_order: f64,
        filters: &[Filter],
    ) -> Self {
        let all = signal.len() as f64 / per_revolution;
        let for_memory = (signal.len() / MAX_PIECE_SAMPLES).min((all / MIN_PIECE_REVOLUTIONS) as _);
        let pieces = ((all / MAX_PIECE_REVOLUTIONS).ceil() as usize).max(for_memory).max(1);
        let len = (2..=signal.len() / pieces).rev().find(|&n| fft::is_quick(n)).unwrap_or(2);
        let revolutions = len as f64 / per_revolution;
        let bin = |order: f64| ((order * revolutions) as usize).min(len / 2);
        let top = bin((HARMONICS_HELD * highest_order).max(LEAST_TOP_ORDER)).max(2);

        let mut direct = Average::new(top);
        // A band's envelope holds nothing beyond the band's width, and little near it.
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
                    whiten(&mut bins, bin(highest_order), lines);
                }
                let squared = demodulator.transform(&bins[bin(low)..=bin(high)], top);
                let mut envelope = average.decimate(squared);
                let gaussian = gaussian_variance(average.bins, bin(high) - bin(low) + 1);
                let per_revolution = (envelope.len() as f64 / revolutions).ceil() as usize;
                let peaks: Vec<f64> = envelope.chunks(per_revolution).map(stats::peak).collect();
                let [knock, common] =
                    [KNOCK_SHARE, COMMON_SHARE].map(|share| stats::quantile(&peaks, 1.0 - share));
                for (sum, limit) in average.impulsiveness.iter_mut().zip([f64::MAX, common]) {
                    *sum += relative_variance(&envelope, limit) / gaussian / pieces as f64;
                }
                envelope.iter_mut().for_each(|value| *value = value.clamp(-knock, knock));
                let per_mean = stats::ratio(1.0, stats::mean(&envelope));
                envelope.iter_mut().for_each(|value| *value *= per_mean);
                average.add(&envelope);
            }
        }

        let reach = (FLOOR_REACH.0 * highest_order).max(FLOOR_REACH.1);
        let spectrum = |sum: Vec<f64>| OrderSpectrum::new(sum, pieces, revolutions, reach);
        let band = |(&filter, average): (&Filter, Average)| Band {
            filter,
            impulsiveness: average.impulsiveness[0],
            recurring_impulsiveness: average.impulsiveness[1],
            spectrum: spectrum(average.power),
        };
        Self {
            direct: spectrum(direct.power),
            bands: filters.iter().zip(averages).map(band).collect(),
        }
    }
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

/// The variance over the squared mean, of values that are cut off at a limit.
fn relative_variance(envelope: &[f64], limit: f64) -> f64 {
    let count = envelope.len() as f64;
    let mean = stats::sum_by(envelope, |value| value.min(limit)) / count;
    stats::ratio(
        stats::sum_by(envelope, |value| (value.min(limit) - mean).powi(2)) / count,
        mean * mean,
    )
}

/// The power spectrum of slow signals, summed over pieces.
struct Average {
    /// Bins of a piece's transform that are kept.
    bins: usize,
    window: Vec<f64>,
    /// Two values a bin, so that a line between bins is not missed.
    power: Vec<f64>,
    /// That of all impacts, and that of the recurring ones.
    impulsiveness: [f64; 2],
}

impl Average {
    fn new(bins: usize) -> Self {
        let window = hann(fft::quick_len(2 * bins + 2)).to_vec();
        Self { bins, window, power: vec![0.0; 2 * bins], impulsiveness: [0.0; 2] }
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
