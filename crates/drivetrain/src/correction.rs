//! The true speed of a shaft, read from its harmonics.

use std::ops::RangeInclusive;

use dsp::envelope::{Envelopes, OrderSpectrum};
use machine::Orders;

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
/// How far a steady shaft wanders from its mean speed, as a share.
pub(crate) const WANDER: f64 = 0.003;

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

    /// A speed that follows from another shaft's, and may be off by this share.
    pub fn near(order: f64, tolerance: f64) -> Self {
        Self { order, ..Self::stated(tolerance) }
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
            .map_or(Self::near(near, tolerance), |series| Self {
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
        let is_hum = |order: f64| hum.iter().any(|&hum| is_multiple(order, hum, WANDER));
        // Of a shaft's lines, 1× moves the machine furthest.
        let displacement = |order: f64| direct.depth(order, 0.0) / (order * order);
        let lines = direct.lines(SPEEDS.start() / 2.0..=*SPEEDS.end(), LINE).into_iter();
        let near = lines.max_by(|&a, &b| displacement(a).total_cmp(&displacement(b)))?;
        let other = Self::find(envelopes, &[], near, WANDER);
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
