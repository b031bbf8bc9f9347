//! The signal's synchronous average over the revolutions of one gear.

use dsp::fft::{self, quick_len};
use dsp::{Complex64, stats, synchronous_harmonics};
use machine::{Gear, Stage};

use crate::meshing::{MESH_HARMONICS, Meshing, Motion};
use crate::settings::Settings;

/// Orders up to this come from unbalance, misalignment and looseness.
const SHAFT_HARMONICS: usize = 10;
/// An order is a tone if it has this many times the median amplitude of those in reach.
pub(crate) const TONE: f64 = 5.0;
const TONE_REACH: usize = 8;
/// A mesh harmonic is expected, so it counts as there from this many times that median.
const MESH_LINE: f64 = 1.5;
/// The pairs of sidebands that an analyst sums.
const SIDEBANDS: usize = 3;
/// A few leftover tones peak at three or four standard deviations; a damaged tooth far higher.
const MIN_IMPACT: f64 = 6.0;

/// The Fourier coefficients of a gear's mean revolution, for a signal with a standard deviation of 1.
pub(super) struct Average<'a> {
    gear: &'a Gear,
    /// Of the first half of the recording, and of the second.
    halves: [Vec<Complex64>; 2],
    whole: Vec<Complex64>,
    amplitudes: Vec<f64>,
    scale: f64,
}

/// An average without what a healthy gear makes. See [`GearEvidence`](crate::GearEvidence).
pub(super) struct Residual {
    pub waveform: Vec<f64>,
    pub peak: f64,
    pub impact: f64,
    pub threshold: f64,
}

impl<'a> Average<'a> {
    pub fn new(meshing: &Meshing, motion: &Motion, gear: &'a Gear) -> Self {
        let (signal, angle) = (&meshing.signal, &*motion.angle.revolutions());
        let highest = meshing.highest_harmonic(gear.order, motion.speed);
        let halves = [0..signal.len() / 2, signal.len() / 2..signal.len()].map(|half| {
            synchronous_harmonics(&signal[half.clone()], &angle[half], gear.order, highest)
        });
        let whole: Vec<_> = halves[0].iter().zip(&halves[1]).map(|(a, b)| (a + b) / 2.0).collect();
        let amplitudes = whole.iter().map(|bin| 2.0 * bin.norm_sqr().sqrt()).collect();
        Self { gear, halves, whole, amplitudes, scale: meshing.scale }
    }

    /// One revolution, in the signal's unit.
    pub fn waveform(&self) -> Vec<f64> {
        self.inverse(self.whole.clone())
    }

    fn inverse(&self, bins: Vec<Complex64>) -> Vec<f64> {
        let mut waveform = fft::inverse(bins, quick_len(2 * self.whole.len()));
        waveform.iter_mut().for_each(|x| *x *= self.scale);
        waveform
    }

    fn amplitude(&self, order: usize) -> f64 {
        self.amplitudes.get(order).copied().unwrap_or(0.0)
    }

    fn mesh_harmonics(&self) -> impl Iterator<Item = u32> + Clone {
        (1..=MESH_HARMONICS).filter(|h| ((h * self.gear.teeth) as usize) < self.amplitudes.len())
    }

    /// The amplitude of each mesh harmonic and the median of those around it, in the signal's unit.
    pub fn mesh_lines(&self, stage: &Stage) -> Vec<(f64, f64)> {
        let line = |harmonic: u32| {
            let tones = stage.tones(harmonic).map(|tone| (tone / self.gear.order).round() as usize);
            let strongest = tones.map(|order| self.amplitude(order)).fold(0.0, f64::max);
            let around = near(&self.amplitudes, (harmonic * self.gear.teeth) as usize);
            (self.scale * strongest, self.scale * stats::median(around))
        };
        self.mesh_harmonics().map(line).collect()
    }

    pub fn sideband_ratio(&self) -> f64 {
        let mesh = self.mesh_harmonics().map(|harmonic| (harmonic * self.gear.teeth) as usize);
        let sidebands =
            mesh.clone().flat_map(|k| (1..=SIDEBANDS).flat_map(move |j| [k - j, k + j]));
        let add = |sum: f64, order: usize| sum.hypot(self.amplitude(order));
        stats::ratio(sidebands.fold(0.0, add), mesh.fold(0.0, add))
    }

    /// Whether each order may hold the impacts of this gear's teeth, and little else.
    fn telling_orders(&self, train: &[&Gear]) -> Vec<bool> {
        let step = self.gear.mates as usize;
        let own: Vec<f64> = self.amplitudes.iter().step_by(step).copied().collect();
        // An impact spreads over many orders. One that stands alone is another gear's, a fan's or a motor's.
        let stands_out = |order: usize, factor: f64| {
            let (near, own) = (near(&own, order / step), self.amplitude(order / step * step));
            2 * near.iter().filter(|&&other| own > factor * other).count() > near.len()
        };
        // The faster of two gears may share all its orders, and has to keep them. Orders that are
        // seldom shared stand alone.
        let shared = train.iter().filter_map(|other| self.gear.shared_harmonic(other));
        let shared = Vec::from_iter(shared.filter(|harmonic| (2..=TONE_REACH).contains(harmonic)));
        let alike = train.iter().filter(|other| self.gear.keeps_time_with(other));
        let meshes: Vec<usize> = alike.map(|gear| gear.teeth as usize).collect();
        // Evenly spaced gaps echo an impact at every tooth, so none is made without need.
        let is_mesh = |k: usize, teeth: usize| {
            (k + 1) % teeth <= 2 && stands_out((k + 1) / teeth * teeth, MESH_LINE)
        };
        let is_telling = |k: usize| {
            k > SHAFT_HARMONICS
                && k.is_multiple_of(step)
                && !meshes.iter().any(|&teeth| is_mesh(k, teeth))
                && shared.iter().all(|&harmonic| !(k / step).is_multiple_of(harmonic))
                && !stands_out(k, TONE)
        };
        (0..self.whole.len()).map(is_telling).collect()
    }

    pub fn residual(&self, train: &[&Gear], settings: &Settings) -> Residual {
        let telling = self.telling_orders(train);
        let [early, late] = self.halves.each_ref().map(|bins| {
            let kept = |(&bin, &keep)| if keep { bin } else { Complex64::ZERO };
            self.inverse(bins.iter().zip(&telling).map(kept).collect())
        });
        // A peak in only one half of the record is a knock, or an impact from something else.
        let recurring = |(a, b): (&f64, &f64)| a.min(*b).max(-a.max(*b));
        let peak = early.iter().zip(&late).map(recurring).fold(0.0, f64::max);
        let waveform: Vec<f64> = early.iter().zip(&late).map(|(a, b)| a / 2.0 + b / 2.0).collect();
        let magnitudes: Vec<f64> = waveform.iter().map(|x| x.abs()).collect();
        let impact = stats::ratio(peak, stats::median(&magnitudes) / stats::MEDIAN_MAGNITUDE);
        let by_chance =
            (2.0 * (2.0 * waveform.len() as f64 / settings.false_alarm_rate).ln()).sqrt();
        Residual { waveform, peak, impact, threshold: by_chance.max(MIN_IMPACT) }
    }
}

fn near(amplitudes: &[f64], order: usize) -> &[f64] {
    &amplitudes[order.saturating_sub(TONE_REACH)..amplitudes.len().min(order + TONE_REACH + 1)]
}
