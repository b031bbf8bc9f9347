//! Whether a recording is like those that a model was trained on.
//!
//! A classifier names one of its classes whatever it is shown, and its features may well put white
//! noise among them. So likeness is judged apart from it, by the shape of the spectrum.

use dsp::stats;
use serde::{Deserialize, Serialize};

use crate::features::Outline;
use crate::folds::spread;
use crate::{Features, Training};

/// Training signals are remembered in runs of this many segments.
pub(crate) const RUN: usize = 32;
const MOST_RUNS: usize = 1024;
/// How far apart in dB the spectra of one machine lie at neighbouring loads and speeds.
const USUAL_REACH: f64 = 5.0;
/// The reach grows to this multiple of the distance between training groups of one class.
const GROUP_MARGIN: f64 = 1.2;
/// White noise lies at a spectrum's contrast from it, so a match must be nearer than this share.
const CONTRAST_SHARE: f64 = 0.8;
/// Two spectra may differ by this multiple of their sampling error.
const ERROR_MARGIN: f64 = 1.5;
/// And by this many dB, however flat and well measured they are.
const LEAST_REACH: f64 = 0.5;
/// How far in dB the level may leave the training range: short of the 20 between g and m/s².
const LEVEL_MARGIN: f64 = 12.0;

/// The spectra that a model knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Familiarity {
    clean: Vec<Spectrum>,
    /// Those of the copies with added noise.
    noisy: Vec<Spectrum>,
    /// How far from a known spectrum another may lie, in dB.
    reach: f64,
}

/// The mean outline of some segments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spectrum {
    /// In dB about `level`.
    shape: Outline,
    level: f64,
    /// The variance of each band that comes from having few segments.
    error: f64,
}

impl Spectrum {
    fn new(outlines: &[Outline], segment: usize) -> Self {
        let count = outlines.len() as f64;
        let mean = |band: usize| outlines.iter().map(|o| f64::from(o[band])).sum::<f64>() / count;
        let levels: [f64; 32] = std::array::from_fn(mean);
        let level = stats::mean(&levels);
        // The level of noise in a band scatters by 4.34 dB over the root of its bandwidth × time,
        // and a band is 1/80 of the sample rate. The windows waste about a third of that.
        let error = 4.34f64.powi(2) * 120.0 / (count * segment as f64);
        Self { shape: levels.map(|band| (band - level) as f32), level, error }
    }

    /// The RMS difference in dB.
    fn distance(&self, shape: &Outline) -> f64 {
        let squares = self.shape.iter().zip(shape).map(|(a, b)| (a - b).powi(2));
        f64::from(squares.sum::<f32>() / shape.len() as f32).sqrt()
    }

    fn contrast(&self) -> f64 {
        self.distance(&Outline::default())
    }
}

impl Familiarity {
    pub fn new(training: Training, segment: usize) -> Self {
        let runs = spread(training.parts, MOST_RUNS, RUN);
        let (mut clean, mut noisy) = (Vec::new(), Vec::new());
        for run in &runs {
            let features = &training.features[run.member];
            let of =
                |version| Spectrum::new(&features.outlines(run.segments.clone(), version), segment);
            clean.push(of(0));
            noisy.extend((1..features.versions).map(of));
        }
        // Where training spans several bearings or speeds, one more such step is to be expected.
        let to_other_group = |(run, spectrum): (&crate::Part, &Spectrum)| {
            let others = runs.iter().zip(&clean);
            let others =
                others.filter(|(other, _)| other.class == run.class && other.group != run.group);
            others.map(|(_, other)| other.distance(&spectrum.shape)).reduce(f64::min)
        };
        let steps: Vec<f64> = runs.iter().zip(&clean).filter_map(to_other_group).collect();
        let step = if steps.is_empty() { 0.0 } else { stats::quantile(&steps, 0.9) };
        Self { clean, noisy, reach: USUAL_REACH.max(GROUP_MARGIN * step) }
    }

    /// Why a signal is unlike the training data, if it is.
    pub fn objection(&self, features: &Features, segment: usize, by_level: bool) -> Option<String> {
        let spectrum = Spectrum::new(&features.outlines(0..features.segments(), 0), segment);
        let reach = |known: &Spectrum| self.reach.min(CONTRAST_SHARE * known.contrast());
        let blur =
            |known: &Spectrum| LEAST_REACH + ERROR_MARGIN * (known.error + spectrum.error).sqrt();
        let distance = |known: &Spectrum| known.distance(&spectrum.shape);
        // Noisy copies get no allowance for sampling: it would let in the noise alone.
        if !(self.clean.iter().any(|known| distance(known) <= reach(known).max(blur(known)))
            || self.noisy.iter().any(|known| distance(known) <= reach(known)))
        {
            let nearest = self.clean.iter().map(distance).fold(f64::INFINITY, f64::min);
            return Some(format!(
                "Its spectrum is unlike every training recording's ({nearest:.1} dB from the nearest)."
            ));
        }
        let levels = || self.clean.iter().chain(&self.noisy).map(|known| known.level);
        let (least, most) = (levels().fold(f64::MAX, f64::min), levels().fold(f64::MIN, f64::max));
        let excess = spectrum.level - spectrum.level.clamp(least, most);
        (by_level && excess.abs() > LEVEL_MARGIN).then(|| {
            let (excess, way) = (excess.abs(), if excess > 0.0 { "louder" } else { "quieter" });
            format!("It is {excess:.0} dB {way} than any training recording; check the unit and the sensor.")
        })
    }

    pub fn is_sound(&self) -> bool {
        let finite = |known: &Spectrum| (known.contrast() + known.level + known.error).is_finite();
        !self.clean.is_empty()
            && self.reach.is_finite()
            && self.clean.iter().chain(&self.noisy).all(finite)
    }
}
