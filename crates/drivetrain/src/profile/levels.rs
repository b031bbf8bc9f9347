//! How much a channel vibrates at each frequency.

use std::f64::consts::TAU;
use std::ops::{Range, RangeInclusive};

use dsp::{Spectrum, fft, stats};
use measurement::Unit;

use crate::error::Error;
use crate::subject::Subject;
use crate::urgency::RISEN;

/// A spectrum this fine in Hz parts twice the mains from the 2× of a two-pole motor under load.
const FINEST: f64 = 0.2;
/// On a slow machine it is finer still, so that this many bins lie between the harmonics.
const BINS_PER_ORDER: f64 = 16.0;
/// A line under the Hann window lies within this many bins of its centre.
const LOBE: f64 = 2.0;
/// How far a steady shaft wanders from its mean frequency, as a share of it.
const WANDER: f64 = 0.002;
/// The velocity ends at this frequency in Hz, and above it the noise of rolling contact begins.
const HIGH: f64 = 1000.0;
/// The noise is kept in blocks of this many Hz.
const BLOCK: f64 = 250.0;
/// A bin with this many times the median power of its block holds a tone.
const TONE: f64 = 10.0;
/// Recorders are flat up to this share of their sample rate.
const FLAT: f64 = 0.4;
/// Two ratios of amplitudes this close, as a share, are one gain: a level repeats to about 1 dB.
const SAME_GAIN: f64 = 0.12;

/// What the samples are known to be. Only levels on one scale can be compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    Vibration,
    Volts,
    Unknown,
}

/// Without a unit of vibration the signal is taken for acceleration, and only ratios mean anything.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Levels {
    pub scale: Scale,
    /// The mean square velocity in each bin, in (mm/s)².
    velocity: Spectrum,
    /// The band in Hz of the overall velocity.
    band: RangeInclusive<f64>,
    /// The mean square acceleration without its tones, in each block from [`HIGH`] up.
    hiss: Vec<f64>,
}

/// A line of the velocity spectrum.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tone {
    pub hz: f64,
    /// Its mean square, over that of the noise around it.
    pub power: f64,
}

impl Levels {
    pub fn new(subject: &Subject) -> Result<Self, Error> {
        let (by_angle, unit) = (&subject.shafts[0].by_angle, subject.channel.unit);
        let (scale, (order, factor)) = match unit.map(|unit| (unit.to(Unit::MM_PER_S), unit)) {
            Some((Some(change), _)) => (Scale::Vibration, change),
            Some((None, volts)) => {
                (Scale::Volts, (-1, volts.to(Unit::VOLT).map_or(1.0, |to| to.1)))
            }
            None => (Scale::Unknown, (-1, 1.0)),
        };
        let (samples, rate) = (&by_angle.samples, by_angle.per_revolution * by_angle.hz);
        let slowest = subject.shafts.iter().map(|view| view.hz()).fold(f64::MAX, f64::min);
        let longest = (rate / FINEST.min(slowest / BINS_PER_ORDER)) as usize;
        let segment = (2..=samples.len().min(longest)).rev().find(|&len| fft::is_quick(len));
        let mut spectrum = dsp::welch(samples, rate, segment.unwrap_or(2))?;
        let resolution = spectrum.resolution;
        let power = |bin: usize, density: f64, order: i32| {
            density
                * resolution
                * (factor * (TAU * resolution * bin.max(1) as f64).powi(order)).powi(2)
        };

        let blocks = ((FLAT * subject.channel.rate - HIGH) / BLOCK) as usize;
        let noise = |block: usize| {
            let [from, to] =
                [0.0, 1.0].map(|end| spectrum.bin(HIGH + BLOCK * (block as f64 + end)));
            let densities = &spectrum.values[from..to];
            let limit = TONE * stats::median(densities);
            power((from + to) / 2, stats::sum_by(densities, |value| value.min(limit)), order + 1)
        };
        let hiss = (0..blocks).map(noise).collect();
        spectrum.values.truncate(spectrum.bin(HIGH) + 1);
        spectrum.values.shrink_to_fit();
        (0..).zip(&mut spectrum.values).for_each(|(bin, value)| *value = power(bin, *value, order));
        let nearest = subject.machine.nearest_shaft(&subject.channel.position).order;
        let band = machine::velocity_band(Some(60.0 * nearest * by_angle.hz));
        Ok(Self { scale, velocity: spectrum, band, hiss })
    }

    /// The highest frequency in Hz that the velocity spectrum holds.
    pub fn top(&self) -> f64 {
        self.velocity.frequency(self.velocity.values.len() - 1)
    }

    /// How far in Hz a line at this frequency spreads on either side.
    pub fn half_width(&self, hz: f64) -> f64 {
        LOBE * self.velocity.resolution + WANDER * hz
    }

    /// The bins between two frequencies, without those that the sensor's drift leaks into.
    fn bins(&self, from: f64, to: f64) -> Range<usize> {
        let start = ((from / self.velocity.resolution).ceil().max(LOBE)) as usize;
        let end = ((to / self.velocity.resolution) as usize + 1).min(self.velocity.values.len());
        start.min(end)..end
    }

    /// The mean square velocity of its band, as far as that lies below `top` Hz.
    pub fn overall(&self, top: f64) -> f64 {
        self.velocity.values[self.bins(*self.band.start(), self.band.end().min(top))].iter().sum()
    }

    /// The tallest line within `reach` Hz of a frequency.
    pub fn tone(&self, hz: f64, reach: f64) -> Tone {
        let values = &self.velocity.values;
        let slack = reach + self.velocity.resolution / 2.0;
        let tallest =
            self.bins(hz - slack, hz + slack).max_by(|&a, &b| values[a].total_cmp(&values[b]));
        let Some(hz) = tallest.map(|bin| self.velocity.frequency(bin)) else {
            return Tone::default();
        };
        let around = |widths: f64| {
            let reach = widths * self.half_width(hz);
            &values[self.bins(hz - reach, hz + reach)]
        };
        // The skirt of a line that lies further off is none of this one's.
        if stats::peak(around(1.0)) > values[self.velocity.bin(hz)] {
            return Tone { hz, power: 0.0 };
        }
        let noise = stats::median(around(4.0)) * around(1.0).len() as f64;
        Tone { hz, power: (around(1.0).iter().sum::<f64>() - noise).max(0.0) }
    }

    /// The tallest line of its band.
    pub fn tallest(&self) -> Tone {
        let (low, high) = (*self.band.start(), *self.band.end());
        self.tone((low + high) / 2.0, (high - low) / 2.0)
    }

    /// Whether it has no unit, and is just a multiple of quieter levels. A fault changes their shape.
    pub fn is_rescaled(&self, quiet: &Self) -> bool {
        let top = self.top().min(quiet.top());
        let low = stats::ratio(self.overall(top), quiet.overall(top)).sqrt();
        let high = self.hiss_beside(quiet).map(|[own, other]| stats::ratio(own, other).sqrt());
        self.scale == Scale::Unknown
            && low >= RISEN
            && high.is_some_and(|high| (high / low).ln().abs() < SAME_GAIN)
    }

    /// The mean square noise at high frequency of this channel and of another, over the band that
    /// both hold.
    pub fn hiss_beside(&self, other: &Self) -> Option<[f64; 2]> {
        let shared = self.hiss.len().min(other.hiss.len());
        (shared > 0).then(|| [self, other].map(|levels| levels.hiss[..shared].iter().sum()))
    }
}
