//! The true speed of the shaft, read from its harmonics.

use crate::Orders;
use crate::comb::SLIP;
use crate::envelope::{Envelopes, OrderSpectrum};

/// A peak this many times its floor is a line: noise gets there once in 20,000 values.
const LINE: f64 = 10.0;
/// Without a second harmonic to bear it out, the line must be this strong.
const LONE_LINE: f64 = 100.0;
const HARMONICS: u32 = 12;

/// The shaft's speed over the stated speed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shaft {
    pub order: f64,
    /// How far `order` may be off.
    pub error: f64,
    /// Whether anything but the stated speed is known.
    pub measured: bool,
}

impl Shaft {
    /// A speed that is known exactly.
    pub fn exact(order: f64) -> Self {
        Self { order, error: 0.0, measured: true }
    }

    /// Looks for the shaft within `tolerance` of the stated speed, or twice as far if its harmonics
    /// leave no doubt.
    ///
    /// Only the first two harmonics may start a series, because higher ones are easily confused
    /// with a bearing's lines. Those next to a fault order are left out altogether. Each harmonic
    /// found narrows the search for the next.
    pub fn find(envelopes: &Envelopes, orders: &Orders, tolerance: f64) -> Self {
        let direct = &envelopes.direct;
        let strength =
            |spectrum: &OrderSpectrum| spectrum.peak(1.0, tolerance).map_or(0.0, |p| p.1);
        let modulated = (envelopes.bands.iter().map(|band| &band.spectrum))
            .max_by(|a, b| strength(a).total_cmp(&strength(b)))
            // The best of many bands has more chances to be noise.
            .filter(|spectrum| strength(spectrum) > 2.0 * LINE);
        let is_near_fault = |k: u32| {
            let mut lines = orders.known().flat_map(|(_, order)| [order, 2.0 * order]);
            lines.any(|line| (f64::from(k) / line - 1.0).abs() <= SLIP)
        };
        let starts = [(direct, 1, tolerance), (direct, 2, tolerance), (direct, 1, 2.0 * tolerance)];
        let series = |(spectrum, harmonic, reach): (&OrderSpectrum, u32, f64)| {
            let start = Series::start(spectrum, harmonic, 1.0, reach)?;
            let places = (1..=HARMONICS)
                .filter(|&k| k <= 2 || !is_near_fault(k))
                .flat_map(|k| [Some(direct), modulated].into_iter().flatten().map(move |s| (s, k)))
                .filter(|&(other, k)| !(std::ptr::eq(other, spectrum) && k == harmonic));
            Some(places.fold(start, |series, (spectrum, k)| series.extended(spectrum, k)))
        };
        let is_sure = |series: &Series| match series.harmonics.count_ones() {
            count if (series.order - 1.0).abs() > tolerance => count >= 3,
            1 => series.evidence >= LONE_LINE.ln(),
            _ => true,
        };
        (starts.into_iter().chain(modulated.map(|spectrum| (spectrum, 1, tolerance))))
            .filter_map(series)
            .filter(is_sure)
            .max_by(|a, b| a.evidence.total_cmp(&b.evidence))
            .map_or(Self { order: 1.0, error: tolerance, measured: false }, |series| Self {
                order: series.order,
                error: series.error,
                measured: true,
            })
    }
}

/// Lines at multiples of one speed.
#[derive(Clone, Copy)]
struct Series {
    order: f64,
    error: f64,
    /// A bit for each harmonic.
    harmonics: u32,
    /// The logarithms of the lines' ratios to the floor, the higher harmonics counting less.
    evidence: f64,
}

impl Series {
    /// The one line that a speed within `reach` of `order` puts at a harmonic.
    fn start(spectrum: &OrderSpectrum, harmonic: u32, order: f64, reach: f64) -> Option<Self> {
        let k = f64::from(harmonic);
        let (peak, ratio) = spectrum.peak(k * order, k * reach)?;
        // Three standard errors of a peak's position, and the pull of its neighbours.
        let error = spectrum.step * (4.0 / ratio.sqrt() + 0.15) / k;
        let fits = ratio >= LINE && (peak / k - order).abs() <= reach.hypot(error);
        let evidence = ratio.ln() / k;
        fits.then_some(Self { order: peak / k, error, harmonics: 1 << harmonic, evidence })
    }

    fn extended(self, spectrum: &OrderSpectrum, harmonic: u32) -> Self {
        Self::start(spectrum, harmonic, self.order, self.error).map_or(self, |line| {
            let gain = (self.error / self.error.hypot(line.error)).powi(2);
            Self {
                order: self.order + gain * (line.order - self.order),
                error: line.error * gain.sqrt(),
                harmonics: self.harmonics | line.harmonics,
                evidence: self.evidence + line.evidence,
            }
        })
    }
}
