//! The fast kurtogram (Antoni, "Fast computation of the kurtogram for the detection of transient
//! faults", 2007): a tree of complex filters that halve each band, with a split in three beside each.

use std::f64::consts::{PI, TAU};

use crate::correlation::add_correlation;
use crate::error::{check_rate, check_setting};
use crate::{Complex64, Error, check_finite, stats};

/// The narrowest bands keep 2 to this power samples, for a kurtosis that means something.
const LEAST_KEPT: u32 = 7;
/// Deeper bands are too narrow to hold the impacts of a fault.
const USUAL_LEVELS: usize = 7;
/// The order of the filters that halve a band, and their cut-off as a share of its Nyquist frequency.
const ORDER: usize = 16;
const CUTOFF: f64 = 0.4;
/// A band with less power than this, in a signal whose peak is near 1, holds only rounding.
const SILENT: f64 = 1e-24;

/// How impulsive each band of a signal is.
#[derive(Debug, Clone, PartialEq)]
pub struct Kurtogram {
    /// From the whole range to the narrowest bands: 1, 2, 3, 4, 6, 8, 12 and so on of them.
    pub rows: Vec<KurtogramRow>,
}

/// Equal bands from 0 Hz to the Nyquist frequency.
#[derive(Debug, Clone, PartialEq)]
pub struct KurtogramRow {
    /// Their width in Hz.
    pub width: f64,
    /// The spectral kurtosis of each: 0 for Gaussian noise, −1 for a tone, and more for impacts.
    pub kurtosis: Vec<f64>,
}

impl Kurtogram {
    /// The edges in Hz and the kurtosis of the most impulsive band. Of equals, the widest.
    pub fn best(&self) -> ([f64; 2], f64) {
        let bands = self.rows.iter().flat_map(|row| {
            let edges = |band: usize| [band, band + 1].map(|edge| edge as f64 * row.width);
            row.kurtosis.iter().enumerate().map(move |(band, &kurtosis)| (edges(band), kurtosis))
        });
        bands.rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }
}

/// The kurtogram down to 2 to the power `levels` bands: by default 128, or as many as the length allows.
pub fn kurtogram(signal: &[f64], rate: f64, levels: Option<usize>) -> Result<Kurtogram, Error> {
    check_rate(rate)?;
    check_finite(signal, 2 << LEAST_KEPT)?;
    let most = (signal.len().ilog2() - LEAST_KEPT) as usize;
    let levels = levels.unwrap_or(USUAL_LEVELS.min(most));
    check_setting(
        "levels",
        levels as f64,
        (1..=most).contains(&levels),
        "from 1 to log2(samples) - 7",
    )?;
    let whole = Baseband { re: stats::standardised(signal), im: Vec::new() };
    let excess = if stats::peak(&whole.re) > 0.0 { stats::kurtosis(&whole.re) - 3.0 } else { 0.0 };
    let mut rows = vec![Vec::new(); 2 * levels];
    rows[0].push(excess);
    Bank::new().descend(whole, &mut rows[1..]);
    let row =
        |kurtosis: Vec<f64>| KurtogramRow { width: rate / 2.0 / kurtosis.len() as f64, kurtosis };
    Ok(Kurtogram { rows: rows.into_iter().map(row).collect() })
}

/// A band, shifted to lie between 0 and its own Nyquist frequency. A real one has no `im`.
struct Baseband {
    re: Vec<f64>,
    im: Vec<f64>,
}

struct Bank {
    halves: [Vec<Complex64>; 2],
    thirds: [Vec<Complex64>; 3],
}

impl Bank {
    fn new() -> Self {
        let lower = shifted_low_pass(ORDER, CUTOFF, 1.0 / 8.0);
        let mirrored = |n: usize| -lower[(2 * ORDER - 1 - n) % ORDER] * (-1f64).powi(n as i32);
        let upper = (0..ORDER).map(mirrored).collect();
        let third =
            |centre: f64| shifted_low_pass(ORDER * 3 / 2, CUTOFF * 2.0 / 3.0, centre / 12.0);
        Self { halves: [lower, upper], thirds: [1.0, 3.0, 5.0].map(third) }
    }

    /// Adds a band's halves to the first row, its thirds to the second, and so on down.
    fn descend(&self, band: Baseband, rows: &mut [Vec<f64>]) {
        if let [_, row, ..] = rows {
            row.extend(band.split(&self.thirds).map(|third| third.kurtosis(ORDER)));
        }
        let [lower, mut upper] = band.split(&self.halves);
        drop(band);
        for part in [&mut upper.re, &mut upper.im] {
            part.iter_mut().step_by(2).for_each(|value| *value = -*value);
        }
        for (half, taps) in [lower, upper].into_iter().zip(&self.halves) {
            rows[0].push(half.kurtosis(taps.len() - 1));
            if let Some(deeper) = rows.get_mut(2..) {
                self.descend(half, deeper);
            }
        }
    }
}

/// A Hamming-windowed sinc of unit gain, moved up by `shift` cycles a sample.
fn shifted_low_pass(order: usize, cutoff: f64, shift: f64) -> Vec<Complex64> {
    let tap = |n: usize| {
        let x = PI * cutoff * (n as f64 - order as f64 / 2.0);
        let hamming = 0.54 - 0.46 * (TAU * n as f64 / order as f64).cos();
        hamming * if x == 0.0 { 1.0 } else { x.sin() / x }
    };
    let gain: f64 = (0..=order).map(tap).sum();
    (0..=order).map(|n| Complex64::from_polar(tap(n) / gain, TAU * shift * n as f64)).collect()
}

impl Baseband {
    /// The last of every `N` outputs of each filter. Only those are computed, a phase of the input at a time.
    fn split<const N: usize>(&self, filters: &[Vec<Complex64>; N]) -> [Self; N] {
        let (len, reach) = (self.re.len() / N, filters[0].len().div_ceil(N));
        let mut bands = [(); N].map(|()| Self { re: vec![0.0; len], im: vec![0.0; len] });
        let mut input = vec![0.0; reach - 1 + len];
        for (part, unit) in [(&self.re, Complex64::ONE), (&self.im, Complex64::I)] {
            for phase in (0..N).filter(|_| !part.is_empty()) {
                for (sample, run) in input[reach - 1..].iter_mut().zip(part.as_chunks::<N>().0) {
                    *sample = run[N - 1 - phase];
                }
                for (band, taps) in bands.iter_mut().zip(filters) {
                    let taps = taps.iter().skip(phase).step_by(N).rev().map(|tap| tap * unit);
                    let (re, im): (Vec<f64>, Vec<f64>) = taps.map(|tap| (tap.re, tap.im)).unzip();
                    let input = &input[reach - re.len()..];
                    add_correlation(input, &re, &mut band.re);
                    add_correlation(input, &im, &mut band.im);
                }
            }
        }
        bands
    }

    /// Without the first samples, in which the filter fills.
    fn kurtosis(&self, skipped: usize) -> f64 {
        let (re, im) = (&self.re[skipped..], &self.im[skipped..]);
        let count = re.len() as f64;
        let [mean_re, mean_im] = [re, im].map(|part| stats::sum_by(part, |x| x) / count);
        let power = |(re, im): (&f64, &f64)| (re - mean_re).powi(2) + (im - mean_im).powi(2);
        let powers: Vec<f64> = re.iter().zip(im).map(power).collect();
        let mean = stats::sum_by(&powers, |power| power) / count;
        if mean < SILENT {
            0.0
        } else {
            stats::sum_by(&powers, |x| x * x) / count / (mean * mean) - 2.0
        }
    }
}
