//! The fast spectral coherence (Antoni, Xin and Hamzaoui, "Fast computation of the spectral
//! correlation", 2017), from the products of neighbouring bins of a short-time transform.

use std::f64::consts::PI;

use crate::error::{check_band, check_rate, check_setting, check_size};
use crate::fft::{self, FftDirection};
use crate::{Complex64, Error, Spectrum, check_finite, hann, stats};

/// The square of a Hann window spreads a line over this many bins either way.
const SPREAD: usize = 3;
/// A signal must fill this many windows, or nothing is averaged and every coherence is near 1.
const LEAST_WINDOWS: usize = 8;
/// No bin is raised if its power is below this share of the strongest: it holds only rounding.
const DYNAMIC_RANGE: f64 = 1e-20;

/// How strongly each carrier frequency is modulated at each cyclic frequency.
#[derive(Debug, Clone, PartialEq)]
pub struct SpectralCoherence {
    /// Hz from one carrier to the next. They run from 0 Hz to the Nyquist frequency.
    pub resolution: f64,
    /// For each carrier, the magnitude of the coherence over the cyclic frequencies. Noise whose amplitude
    /// swings by a share m reads m / (1 + m² / 2), and every signal reads 1 at 0 Hz.
    pub carriers: Vec<Spectrum>,
}

impl SpectralCoherence {
    /// The enhanced envelope spectrum: the mean over the carriers within a band in Hz, or over all.
    pub fn enhanced_envelope(&self, band: Option<[f64; 2]>) -> Result<Spectrum, Error> {
        let nyquist = self.resolution * (self.carriers.len() - 1) as f64;
        let band = band.unwrap_or([0.0, nyquist]);
        check_band(band, 2.0 * nyquist)?;
        let [first, last] = band.map(|edge| (edge / self.resolution).round() as usize);
        let within = &self.carriers[first..=last];
        let mut values = vec![0.0; within[0].values.len()];
        for carrier in within {
            values
                .iter_mut()
                .zip(&carrier.values)
                .for_each(|(sum, x)| *sum += x / within.len() as f64);
        }
        Ok(Spectrum { values, ..within[0] })
    }
}

/// The coherence up to the cyclic frequency `highest` in Hz, under Hann windows of `window` samples. A window
/// should be shorter than the time between impacts.
pub fn spectral_coherence(
    signal: &[f64],
    rate: f64,
    highest: f64,
    window: usize,
) -> Result<SpectralCoherence, Error> {
    check_rate(rate)?;
    let is_held = highest > 0.0 && highest <= rate / 2.0;
    check_setting(
        "the highest cyclic frequency",
        highest,
        is_held,
        "above 0, and at most half the sample rate",
    )?;
    check_setting(
        "the window",
        window as f64,
        window >= 16 && window.is_multiple_of(2),
        "an even number of samples, 16 or more",
    )?;
    check_finite(signal, window.saturating_mul(LEAST_WINDOWS))?;
    let resolution = rate / window as f64;
    let reach = ((highest / resolution).ceil() as usize).min(window / 2);
    // The products hold cyclic frequencies on one side of 0 only, so frames need come no oftener.
    let hop = window / (reach + SPREAD);
    let frames = (signal.len() - window) / hop + 1;
    check_size(frames.saturating_mul(window))?;
    let bins = whitened_transform(signal, window, hop);

    let (len, taper) = (fft::quick_len(frames), hann(frames));
    let step = rate / (hop * len) as f64;
    let weight = |line: usize| {
        let offsets = (0..=reach).map(|below| line as f64 * step / resolution - below as f64);
        2.0 / frames as f64
            / offsets.filter(|x| x.abs() < 2.0 * SPREAD as f64).map(window_correlation).sum::<f64>()
    };
    let weights: Vec<f64> = (0..=(highest / step) as usize).map(weight).collect();
    let plan = fft::plan_complex(len, FftDirection::Forward);
    let mut scratch = vec![Complex64::ZERO; plan.get_inplace_scratch_len()];
    // The sum of the conjugates of the carrier's bin and the `reach` below it, in each frame.
    let mut sum = vec![Complex64::ZERO; frames];
    let add = |sum: &mut [Complex64], bin: isize, sign: f64| {
        // A negative frequency holds the conjugate of the positive one.
        let flip = if bin < 0 { sign } else { -sign };
        for (sum, x) in sum.iter_mut().zip(&bins[bin.unsigned_abs()]) {
            *sum += Complex64::new(sign * x.re, flip * x.im);
        }
    };
    (-(reach as isize)..0).for_each(|bin| add(&mut sum, bin, 1.0));
    let mut products = Vec::with_capacity(len);
    let carrier = |(bin, own): (isize, &Vec<Complex64>)| {
        add(&mut sum, bin, 1.0);
        products.clear();
        products.extend(own.iter().zip(&sum).zip(&*taper).map(|((x, sum), w)| x * sum * w));
        products.resize(len, Complex64::ZERO);
        add(&mut sum, bin - reach as isize, -1.0);
        plan.process_with_scratch(&mut products, &mut scratch);
        let values = products.iter().zip(&weights).map(|(x, w)| x.norm_sqr().sqrt() * w).collect();
        Spectrum { resolution: step, values }
    };
    Ok(SpectralCoherence { resolution, carriers: (0..).zip(&bins).map(carrier).collect() })
}

/// Each bin's values from frame to frame, with unit power and with the phase of the window's middle.
fn whitened_transform(signal: &[f64], window: usize, hop: usize) -> Vec<Vec<Complex64>> {
    let (scores, taper, plan) =
        (stats::standardised(signal), hann(window), fft::plan_forward(window));
    let frames = scores.windows(window).step_by(hop);
    let mut bins = Vec::from_iter((0..=window / 2).map(|_| Vec::with_capacity(frames.len())));
    let (mut input, mut output, mut scratch) =
        (plan.make_input_vec(), plan.make_output_vec(), plan.make_scratch_vec());
    for frame in frames {
        input.iter_mut().zip(frame).zip(&*taper).for_each(|((value, x), w)| *value = x * w);
        plan.process_with_scratch(&mut input, &mut output, &mut scratch)
            .expect("the buffers fit the plan");
        bins.iter_mut().zip(&output).for_each(|(bin, &value)| bin.push(value));
    }
    let power =
        |bin: &Vec<Complex64>| bin.iter().map(Complex64::norm_sqr).sum::<f64>() / bin.len() as f64;
    let powers: Vec<f64> = bins.iter().map(power).collect();
    let least = DYNAMIC_RANGE * stats::peak(&powers);
    for ((bin, power), sign) in bins.iter_mut().zip(powers).zip([1.0, -1.0].iter().cycle()) {
        let gain = stats::ratio(*sign, power.max(least).sqrt());
        bin.iter_mut().for_each(|value| *value *= gain);
    }
    bins
}

/// The transform of the squared Hann window so many bins from its centre, where it is 1.
fn window_correlation(offset: f64) -> f64 {
    let poles = offset * (1.0 - offset.powi(2)) * (4.0 - offset.powi(2));
    match offset.abs().round() {
        whole if poles.abs() < 1e-6 => [1.0, 2.0 / 3.0, 1.0 / 6.0][whole as usize],
        _ => 4.0 * (PI * offset).sin() / (PI * poles),
    }
}
