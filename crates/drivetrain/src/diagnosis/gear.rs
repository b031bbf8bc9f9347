//! Evidence on a pair of gears, from the signal's average over the turns of each.

use std::f64::consts::{PI, TAU};

use dsp::fft::{self, FftDirection};
use dsp::{Complex64, ShaftAngle, stats};

use super::{GearEvidence, MeshEvidence, Settings};
use crate::envelope::quick_len;
use crate::shaft::Shaft;
use crate::{Error, GearPair};

/// Turns of the slower gear that are averaged at most.
const MAX_TURNS: f64 = 400.0;
const MESH_HARMONICS: usize = 4;
/// Orders up to this come from unbalance, misalignment and looseness.
const SHAFT_HARMONICS: usize = 10;
/// An order is a tone if it has this many times the median amplitude of those in reach.
const TONE: f64 = 5.0;
const TONE_REACH: usize = 8;
/// A mesh tone can be followed if it has this many times the power of the noise around it.
const MESH_CLEARANCE: f64 = 4.0;
/// A few leftover tones peak at three or four standard deviations; a damaged tooth far higher.
const MIN_IMPACT: f64 = 6.0;

/// The evidence, and the shaft's speed as the mesh gives it. `None` if there is no mesh tone and
/// the signal is not `tracked` already, since no stated speed is exact enough to average by.
pub(super) fn examine(
    signal: &[f64],
    per_turn: f64,
    pair: GearPair,
    shaft: Shaft,
    tracked: bool,
    settings: &Settings,
) -> Result<Option<(MeshEvidence, Shaft)>, Error> {
    let most = MAX_TURNS * per_turn / pair.mate_order().min(1.0);
    let signal = &signal[..signal.len().min(most as usize)];
    let speeds = mesh_speeds(signal, per_turn, pair, shaft);
    let Some(speeds) = speeds.or_else(|| tracked.then(|| vec![1.0; signal.len()])) else {
        return Ok(None);
    };
    // With a turn at the stated speed as the minute, these speeds are in rpm.
    let angle = ShaftAngle::from_rpm(&speeds, per_turn / 60.0)?;
    let gear = |teeth: u32, other: u32| {
        let order = f64::from(pair.teeth) / f64::from(teeth);
        let len = quick_len((per_turn / order / shaft.order).ceil() as usize);
        let turns = angle.resample(signal, 0..signal.len(), len as f64 * order)?;
        Ok::<_, Error>(average(&turns, len, teeth as usize, other as usize, settings))
    };
    let (own, harmonics) = gear(pair.teeth, pair.mate_teeth)?;
    let (mate, _) = gear(pair.mate_teeth, pair.teeth)?;
    Ok(Some((MeshEvidence { harmonics, gears: [own, mate] }, Shaft::exact(stats::mean(&speeds)))))
}

/// The shaft's speed over the stated one at each sample, from the phase of the clearest mesh tone.
fn mesh_speeds(signal: &[f64], per_turn: f64, pair: GearPair, shaft: Shaft) -> Option<Vec<f64>> {
    let mut padded = stats::standardised(signal);
    let len = quick_len(signal.len() + signal.len() / 8);
    padded.resize(len, 0.0);
    let bins = fft::forward(padded);
    let per_order = len as f64 / per_turn;
    // Narrow enough to leave out the sidebands of both gears.
    let reach = (0.8 * pair.mate_order().min(1.0) * per_order) as usize;
    let tone = |harmonic: u32| {
        let order = f64::from(harmonic * pair.teeth);
        let bin = |speed: f64| (order * speed * per_order).round() as usize;
        let error = shaft.error + 0.003;
        let power = |&bin: &usize| bins.get(bin).map_or(0.0, Complex64::norm_sqr);
        let centre = (bin(shaft.order - error)..=bin(shaft.order + error))
            .max_by(|a, b| power(a).total_cmp(&power(b)))?;
        let band = bins.get(centre.checked_sub(reach)?..=centre + reach)?;
        let powers: Vec<f64> = band.iter().map(Complex64::norm_sqr).collect();
        let clearance = stats::ratio(stats::mean(&powers), stats::median(&powers));
        (clearance > MESH_CLEARANCE).then_some((power(&centre), order, centre, band))
    };
    let (_, order, centre, band) = (1..=3).filter_map(tone).max_by(|a, b| a.0.total_cmp(&b.0))?;

    let steps = quick_len(8 * band.len());
    let mut slow = vec![Complex64::ZERO; steps];
    for (i, bin) in band.iter().enumerate() {
        let taper = (PI * (i as f64 + 0.5) / band.len() as f64).sin().powi(2);
        slow[(steps + i - reach) % steps] = bin * taper;
    }
    fft::plan_complex(steps, FftDirection::Inverse).process(&mut slow);
    let speed = |step: usize| {
        let advance = (slow[(step + 1) % steps] * slow[step].conj()).arg();
        (centre as f64 + advance / TAU * steps as f64) / per_order / order
    };
    let speeds: Vec<f64> = (0..steps).map(speed).collect();
    Some((0..signal.len()).map(|i| speeds[i * steps / len]).collect())
}

/// The evidence on a gear whose turns have `len` samples each, and the mesh harmonics.
fn average(
    turns: &[f64],
    len: usize,
    teeth: usize,
    other_teeth: usize,
    settings: &Settings,
) -> (GearEvidence, Vec<f64>) {
    let count = turns.len() / len;
    let (early, late) = turns[..count * len].split_at(count / 2 * len);
    let [whole, early, late] = [turns, early, late].map(|part| fold(part, len));

    // Gears whose tooth counts share a factor share more orders than the mesh's.
    let shared =
        (2..teeth).find(|k| teeth.is_multiple_of(*k) && (k * other_teeth).is_multiple_of(teeth));
    let shared = shared.filter(|_| !other_teeth.is_multiple_of(teeth)).unwrap_or(teeth);
    let amplitudes: Vec<f64> = whole.iter().map(|bin| 2.0 * bin.norm()).collect();
    // A blow spreads over many orders. One that stands alone is another gear's, a fan's or a motor's.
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
    // A peak in only one half of the record is a knock, or a blow from something else.
    let (early, late) = (residual(&early), residual(&late));
    let recurring = |(a, b): (&f64, &f64)| if a * b > 0.0 { a.abs().min(b.abs()) } else { 0.0 };
    let peak = early.iter().zip(&late).map(recurring).fold(0.0, f64::max);
    let residual = residual(&whole);
    let magnitudes: Vec<f64> = residual.iter().map(|x| x.abs()).collect();
    let background = stats::median(&magnitudes) / 0.6745;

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

/// The Fourier coefficients of the mean turn, without its mean.
fn fold(turns: &[f64], len: usize) -> Vec<Complex64> {
    let weight = stats::ratio(1.0, (turns.len() / len * len) as f64);
    let mut sum = vec![0.0; len];
    for turn in turns.chunks_exact(len) {
        sum.iter_mut().zip(turn).for_each(|(sum, x)| *sum += x * weight);
    }
    let mut bins = fft::forward(sum);
    bins[0] = Complex64::ZERO;
    bins
}
