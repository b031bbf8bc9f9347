//! The true speed of a shaft, read from its harmonics or from its gear mesh.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use dsp::envelope::{Envelopes, OrderSpectrum};
use dsp::fft::{self, FftDirection, quick_len};
use dsp::{Complex64, stats};
use machine::{GearPair, Orders};

use crate::comb::SLIP;
use crate::speed::estimate::{Estimate, LINE};

/// What a true speed may be, over a mistyped one: a motor with other poles, or a drive turned down.
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.55..=3.5;
/// Another speed is offered if it has this many times the evidence of the stated one.
const BETTER: f64 = 1.5;
/// Without a second harmonic to bear it out, the line must be this strong.
const LONE_LINE: f64 = 100.0;
/// Looseness raises about ten harmonics; higher ones are seldom the shaft's.
const HARMONICS: u32 = 12;
/// A mesh tone can be followed if it has this many times the power of the noise around it.
const MESH_CLEARANCE: f64 = 4.0;
/// How far a shaft wanders from its mean speed while its mesh is followed, as a share.
const MESH_WANDER: f64 = 0.003;
/// Revolutions of the slower gear over which a mesh is followed at most.
const MOST_REVOLUTIONS: f64 = 400.0;

/// The shaft's speed over the stated speed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Correction {
    pub order: f64,
    /// How far `order` may be off.
    pub error: f64,
    /// Whether anything but the stated speed is known.
    pub measured: bool,
    /// How strongly the signal's lines bear it out, for comparing one speed with another.
    pub evidence: f64,
    /// A bit for each harmonic that does.
    harmonics: u32,
}

impl Correction {
    /// A speed that is known exactly.
    pub fn exact(order: f64) -> Self {
        Self { order, error: 0.0, measured: true, evidence: f64::INFINITY, harmonics: u32::MAX }
    }

    /// The stated speed, which may be off by this share.
    pub fn stated(tolerance: f64) -> Self {
        match tolerance {
            0.0 => Self::exact(1.0),
            error => Self { order: 1.0, error, measured: false, evidence: 0.0, harmonics: 0 },
        }
    }

    /// Looks for the shaft within the share `tolerance` of `near` times the stated speed, or twice
    /// as far if its harmonics leave no doubt.
    ///
    /// Only the first two harmonics may start a series, because higher ones are easily confused
    /// with a bearing's lines. Those next to a fault order are left out altogether. Each harmonic
    /// found narrows the search for the next.
    pub fn find(envelopes: &Envelopes, bearings: &[Orders], near: f64, tolerance: f64) -> Self {
        let (direct, tolerance) = (&envelopes.direct, near * tolerance);
        let strength =
            |spectrum: &OrderSpectrum| spectrum.peak(near, tolerance).map_or(0.0, |p| p.1);
        let modulated = (envelopes.bands.iter().map(|band| &band.spectrum))
            .max_by(|a, b| strength(a).total_cmp(&strength(b)))
            // The best of many bands has more chances to be noise.
            .filter(|spectrum| strength(spectrum) > 2.0 * LINE);
        let is_near_fault = |k: u32| {
            let mut lines = bearings
                .iter()
                .flat_map(|orders| orders.known())
                .flat_map(|(_, order)| [order, 2.0 * order]);
            lines.any(|line| (f64::from(k) / line - 1.0).abs() <= SLIP)
        };
        let starts = [(direct, 1, tolerance), (direct, 2, tolerance), (direct, 1, 2.0 * tolerance)];
        let series = |(spectrum, harmonic, reach): (&OrderSpectrum, u32, f64)| {
            let start = Series::start(spectrum, harmonic, near, reach)?;
            let places = (1..=HARMONICS)
                .filter(|&k| k <= 2 || !is_near_fault(k))
                .flat_map(|k| [Some(direct), modulated].into_iter().flatten().map(move |s| (s, k)))
                .filter(|&(other, k)| !(std::ptr::eq(other, spectrum) && k == harmonic));
            Some(places.fold(start, |series, (spectrum, k)| series.extended(spectrum, k)))
        };
        let is_sure = |series: &Series| match series.harmonics.count_ones() {
            count if (series.speed.order - near).abs() > tolerance => count >= 3,
            1 => series.evidence >= LONE_LINE.ln(),
            _ => true,
        };
        (starts.into_iter().chain(modulated.map(|spectrum| (spectrum, 1, tolerance))))
            .filter_map(series)
            .filter(is_sure)
            .max_by(|a, b| a.evidence.total_cmp(&b.evidence))
            .map_or(Self { order: near, ..Self::stated(tolerance) }, |series| Self {
                order: series.speed.order,
                error: series.speed.error,
                measured: true,
                evidence: series.evidence,
                harmonics: series.harmonics,
            })
    }

    /// Even harmonics alone fit a shaft of twice the speed as well, or any other series of lines.
    pub fn has_odd_harmonic(&self) -> bool {
        self.harmonics & 0xAAAA_AAAA != 0
    }

    /// A speed far from the stated one that the signal bears out much better, if there is one.
    /// `hum` is the mains in orders, whose harmonics are no shaft's.
    pub fn rival(&self, envelopes: &Envelopes, hum: &[f64]) -> Option<Self> {
        let direct = &envelopes.direct;
        let is_multiple = |order: f64, base: f64, within: f64| {
            (order / (order / base).round().max(1.0) / base - 1.0).abs() < within
        };
        let is_hum = |order: f64| hum.iter().any(|&hum| is_multiple(order, hum, MESH_WANDER));
        // Of a shaft's lines, 1× moves the machine furthest.
        let displacement = |order: f64| direct.depth(order, 0.0) / (order * order);
        let lines = direct.lines(SPEEDS.start() / 2.0..=*SPEEDS.end(), LINE).into_iter();
        let near = lines.max_by(|&a, &b| displacement(a).total_cmp(&displacement(b)))?;
        let other = Self::find(envelopes, &[], near, MESH_WANDER);
        let is_rival = SPEEDS.contains(&near)
            && other.harmonics.count_ones() >= 3
            && other.evidence > BETTER * self.evidence
            && !is_hum(near)
            && (near - 1.0).abs() > 2.0 * SLIP + self.error
            && !(self.measured && is_multiple(near, self.order, SLIP));
        is_rival.then_some(other)
    }
}

/// Lines at multiples of one speed.
#[derive(Clone, Copy)]
struct Series {
    speed: Estimate,
    /// A bit for each harmonic.
    harmonics: u32,
    /// The logarithms of the lines' ratios to the floor, the higher harmonics counting less.
    evidence: f64,
}

impl Series {
    /// The one line that a speed within `reach` of `order` puts at a harmonic.
    fn start(spectrum: &OrderSpectrum, harmonic: u32, order: f64, reach: f64) -> Option<Self> {
        let k = f64::from(harmonic);
        let (speed, ratio) = Estimate { order, error: reach }.line(spectrum, k)?;
        Some(Self { speed, harmonics: 1 << harmonic, evidence: ratio.ln() / k })
    }

    fn extended(self, spectrum: &OrderSpectrum, harmonic: u32) -> Self {
        Self::start(spectrum, harmonic, self.speed.order, self.speed.error).map_or(self, |line| {
            Self {
                speed: self.speed.merged(line.speed),
                harmonics: self.harmonics | line.harmonics,
                evidence: self.evidence + line.evidence,
            }
        })
    }
}

/// As much of a signal as a mesh is followed over.
pub(crate) fn mesh_stretch(signal: &[f64], per_revolution: f64, pair: GearPair) -> &[f64] {
    let most = MOST_REVOLUTIONS * per_revolution / pair.mate_order().min(1.0);
    &signal[..signal.len().min(most as usize)]
}

/// The shaft's speed over the stated one at each sample, from the phase of the clearest mesh tone.
pub(crate) fn mesh_speeds(
    signal: &[f64],
    per_revolution: f64,
    pair: GearPair,
    shaft: Correction,
) -> Option<Vec<f64>> {
    let mut padded = stats::standardised(signal);
    let len = quick_len(signal.len() + signal.len() / 8);
    padded.resize(len, 0.0);
    let bins = fft::forward(padded);
    let per_order = len as f64 / per_revolution;
    // Narrow enough to leave out the sidebands of both gears.
    let reach = (0.8 * pair.mate_order().min(1.0) * per_order) as usize;
    let tone = |harmonic: u32| {
        let order = f64::from(harmonic * pair.teeth);
        let bin = |speed: f64| (order * speed * per_order).round() as usize;
        let error = shaft.error + MESH_WANDER;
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
