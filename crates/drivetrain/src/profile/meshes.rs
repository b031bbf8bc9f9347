//! Evidence on a pair of gears, from the signal's average over the revolutions of each.

use dsp::fft::{self, quick_len};
use dsp::{Complex64, ShaftAngle, stats};
use machine::GearPair;
use measurement::ByAngle;

use crate::correction::{Correction, mesh_speeds, mesh_stretch};
use crate::error::Error;
use crate::evidence::{GearEvidence, MeshEvidence};
use crate::settings::Settings;

/// Higher harmonics of the mesh seldom stand out of the noise.
const MESH_HARMONICS: usize = 4;
/// Orders up to this come from unbalance, misalignment and looseness.
const SHAFT_HARMONICS: usize = 10;
/// An order is a tone if it has this many times the median amplitude of those in reach.
const TONE: f64 = 5.0;
const TONE_REACH: usize = 8;
/// A few leftover tones peak at three or four standard deviations; a damaged tooth far higher.
const MIN_IMPACT: f64 = 6.0;

/// The evidence on a pair, from the samples by the angle of its driving shaft. `None` if there is no
/// mesh tone and no tachometer, since no stated speed is exact enough to average by.
pub(super) fn mesh_evidence(
    by_angle: &ByAngle,
    pair: GearPair,
    shaft: Correction,
    settings: &Settings,
) -> Result<Option<MeshEvidence>, Error> {
    let (per_revolution, tracked) = (by_angle.per_revolution, by_angle.tracking_error.is_some());
    let signal = mesh_stretch(&by_angle.samples, per_revolution, pair);
    let speeds = mesh_speeds(signal, per_revolution, pair, shaft);
    let Some(speeds) = speeds.or_else(|| tracked.then(|| vec![1.0; signal.len()])) else {
        return Ok(None);
    };
    // With a revolution at the stated speed as the minute, these speeds are in rpm.
    let angle = ShaftAngle::from_rpm(&speeds, per_revolution / 60.0)?;
    let gear = |teeth: u32, other: u32| {
        let order = f64::from(pair.teeth) / f64::from(teeth);
        let len = quick_len((per_revolution / order / shaft.order).ceil() as usize);
        let revolutions = angle.resample(signal, 0..signal.len(), len as f64 * order)?;
        Ok::<_, Error>(average(&revolutions, len, teeth as usize, other as usize, settings))
    };
    let (own, harmonics) = gear(pair.teeth, pair.mate_teeth)?;
    let (mate, _) = gear(pair.mate_teeth, pair.teeth)?;
    let hz = f64::from(pair.teeth) * by_angle.hz * stats::mean(&speeds);
    Ok(Some(MeshEvidence { hz, harmonics, gears: [own, mate] }))
}

/// The evidence on a gear whose revolutions have `len` samples each, and the mesh harmonics.
fn average(
    revolutions: &[f64],
    len: usize,
    teeth: usize,
    other_teeth: usize,
    settings: &Settings,
) -> (GearEvidence, Vec<f64>) {
    let count = revolutions.len() / len;
    let (early, late) = revolutions[..count * len].split_at(count / 2 * len);
    let [whole, early, late] = [revolutions, early, late].map(|part| fold(part, len));

    // Gears whose tooth counts share a factor share more orders than the mesh's.
    let shared =
        (2..teeth).find(|k| teeth.is_multiple_of(*k) && (k * other_teeth).is_multiple_of(teeth));
    let shared = shared.filter(|_| !other_teeth.is_multiple_of(teeth)).unwrap_or(teeth);
    let amplitudes: Vec<f64> = whole.iter().map(|bin| 2.0 * bin.norm()).collect();
    // An impact spreads over many orders. One that stands alone is another gear's, a fan's or a motor's.
    let is_tone = |k: usize| {
        let near = &amplitudes[k.saturating_sub(TONE_REACH)..amplitudes.len().min(k + TONE_REACH)];
        amplitudes[k] > TONE * stats::median(near)
    };
    let is_regular = |k: usize| {
        k <= SHAFT_HARMONICS || (k + 1) % teeth <= 2 || k.is_multiple_of(shared) || is_tone(k)
    };
    let residual = |bins: &[Complex64]| {
        let kept = |(k, &bin)| if is_regular(k) { Complex64::ZERO } else { bin };
        fft::inverse(bins.iter().enumerate().map(kept).collect(), len)
    };
    // A peak in only one half of the record is a knock, or an impact from something else.
    let (early, late) = (residual(&early), residual(&late));
    let recurring = |(a, b): (&f64, &f64)| if a * b > 0.0 { a.abs().min(b.abs()) } else { 0.0 };
    let peak = early.iter().zip(&late).map(recurring).fold(0.0, f64::max);
    let residual = residual(&whole);
    let magnitudes: Vec<f64> = residual.iter().map(|x| x.abs()).collect();
    let background = stats::median(&magnitudes) / stats::MEDIAN_MAGNITUDE;

    let amplitude = |k: usize| amplitudes.get(k).copied().unwrap_or(0.0);
    let mesh = (1..=MESH_HARMONICS).map(|h| h * teeth).filter(|&k| k < len / 2);
    let harmonics: Vec<f64> = mesh.clone().map(amplitude).collect();
    let sidebands = mesh.flat_map(|k| (1..=3).flat_map(move |j| [k - j, k + j])).map(amplitude);
    let by_chance = (2.0 * (2.0 * len as f64 / settings.false_alarm_rate).ln()).sqrt();
    let evidence = GearEvidence {
        teeth: teeth as u32,
        sideband_ratio: stats::ratio(
            sidebands.fold(0.0, f64::hypot),
            harmonics.iter().copied().fold(0.0, f64::hypot),
        ),
        kurtosis: stats::kurtosis(&residual),
        impact: stats::ratio(peak, background),
        threshold: by_chance.max(MIN_IMPACT),
        residual,
        average: fft::inverse(whole, len),
    };
    (evidence, harmonics)
}

/// The Fourier coefficients of the mean revolution, without its mean.
fn fold(revolutions: &[f64], len: usize) -> Vec<Complex64> {
    let weight = stats::ratio(1.0, (revolutions.len() / len * len) as f64);
    let mut sum = vec![0.0; len];
    for revolution in revolutions.chunks_exact(len) {
        sum.iter_mut().zip(revolution).for_each(|(sum, x)| *sum += x * weight);
    }
    let mut bins = fft::forward(sum);
    bins[0] = Complex64::ZERO;
    bins
}
