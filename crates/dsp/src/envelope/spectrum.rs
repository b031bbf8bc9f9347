//! A power spectrum with its local floor, and how far a line stands out of it.

use std::ops::{Range, RangeInclusive};

use crate::stats;

/// The noise bandwidth of the Hann window, in values (which are half a bin apart).
const NOISE_BANDWIDTH: f64 = 3.0;
/// A wide stretch of noise has one independent value in this many.
const CORRELATED: f64 = 3.9;
/// The floor is a median over at least this many values on either side, which holds it to 1 dB.
const MIN_REACH: usize = 64;

/// A power spectrum over orders, with its noise floor.
#[derive(Debug, Clone)]
pub struct OrderSpectrum {
    /// Orders from one value to the next: half the resolution.
    pub step: f64,
    /// Squared amplitudes.
    pub power: Vec<f64>,
    /// The mean that noise alone would have.
    pub floor: Vec<f64>,
    /// How many spectra were averaged.
    pieces: f64,
    /// How many independent values the floor is worth.
    floor_values: f64,
}

/// What a spectrum holds at one order.
#[derive(Debug, Clone, Copy, Default)]
pub struct Level {
    /// Power over the floor's.
    pub ratio: f64,
    /// The log likelihood ratio of a line against noise: half a χ² with one degree of freedom, or 0.
    pub evidence: f64,
}

impl OrderSpectrum {
    /// From the summed power of pieces of so many revolutions. The floor spans `reach` orders
    /// either way.
    pub(super) fn new(mut power: Vec<f64>, pieces: usize, revolutions: f64, reach: f64) -> Self {
        let (pieces, step) = (pieces as f64, 0.5 / revolutions);
        power.iter_mut().for_each(|value| *value /= pieces);
        let reach = MIN_REACH.max((reach / step) as usize);

        let least = (1e-12 * stats::peak(&power)).max(1e-100);
        let floor_at = |knot: usize| {
            let centre = (knot * reach).min(power.len() - 1);
            let near = &power[centre.saturating_sub(reach)..power.len().min(centre + reach)];
            // Neighbouring values say much the same.
            let apart: Vec<f64> = near.iter().step_by(2).copied().collect();
            mean_of_noise(&apart, pieces).max(least)
        };
        let knots: Vec<f64> = (0..=power.len().div_ceil(reach)).map(floor_at).collect();
        let mut floor = Vec::with_capacity(knots.len() * reach);
        for pair in knots.windows(2) {
            let slope = (pair[1] - pair[0]) / reach as f64;
            floor.extend((0..reach).map(|i| pair[0] + slope * i as f64));
        }
        floor.truncate(power.len());
        let floor_values = pieces * independent(power.len().min(2 * reach));
        Self { step, power, floor, pieces, floor_values }
    }

    /// The values within `half_width` of an order, unless they run off the spectrum.
    fn span(&self, order: f64, half_width: f64) -> Option<Range<usize>> {
        let (centre, reach) =
            ((order / self.step + 0.5) as usize, (half_width / self.step) as usize);
        (centre > reach && centre + reach < self.power.len())
            .then(|| centre - reach..centre + reach + 1)
    }

    /// The level of a line that is spread over `half_width` orders on either side.
    pub fn level(&self, order: f64, half_width: f64) -> Option<Level> {
        let span = self.span(order, half_width)?;
        let ratio = self.height(span.clone()) / self.floor[span.start + span.len() / 2];
        let (n, m) = (self.pieces * independent(span.len()), self.floor_values);
        let evidence = if ratio > 1.0 {
            (n + m) * ((n * ratio + m) / (n + m)).ln() - n * ratio.ln()
        } else {
            0.0
        };
        Some(Level { ratio, evidence })
    }

    /// The mean power of a line's values. A hump fills its width, so the sharp lines that happen to
    /// lie within it are left out.
    fn height(&self, span: Range<usize>) -> f64 {
        match &self.power[span] {
            [sharp] => *sharp,
            hump => (total(hump) / hump.len() as f64).min(mean_of_noise(hump, self.pieces)),
        }
    }

    /// The amplitude of the one sine that has the power of such a line above the floor.
    pub fn depth(&self, order: f64, half_width: f64) -> f64 {
        let excess =
            |span: Range<usize>| total(&self.power[span.clone()]) - total(&self.floor[span]);
        let sharp = self.span(order, 2.5 * self.step).map_or(0.0, excess);
        let hump = self.span(order, half_width).map_or(0.0, |span| {
            self.height(span.clone()) * span.len() as f64 - total(&self.floor[span])
        });
        (sharp.max(hump).max(0.0) / NOISE_BANDWIDTH).sqrt()
    }

    /// The amplitude of the one sine that has all the power below an order, the noise's too.
    pub fn depth_below(&self, order: f64) -> f64 {
        (self.power.iter().take((order / self.step) as usize).sum::<f64>() / NOISE_BANDWIDTH).sqrt()
    }

    /// The orders of the peaks in a range that have `ratio` times the floor's power, the tallest first.
    pub fn lines(&self, orders: RangeInclusive<f64>, ratio: f64) -> Vec<f64> {
        let (power, place) = (&self.power, |order: f64| (order / self.step) as usize);
        let places =
            place(*orders.start()).max(2)..place(*orders.end()).min(power.len().saturating_sub(2));
        let is_line = |&i: &usize| {
            // In noise, no processor can foretell these, so none is a branch of its own.
            (power[i] > ratio * self.floor[i])
                & (power[i] > power[i - 1])
                & (power[i] >= power[i + 1])
        };
        let mut peaks: Vec<usize> = places.filter(is_line).collect();
        peaks.sort_by(|&a, &b| power[b].total_cmp(&power[a]));
        peaks.into_iter().map(|at| self.order_of_peak(at)).collect()
    }

    /// The order, read between the values, and the ratio to the floor of the tallest peak within
    /// `reach` of an order.
    pub fn peak(&self, order: f64, reach: f64) -> Option<(f64, f64)> {
        let power = &self.power;
        let at = self
            .span(order, reach + self.step)?
            .filter(|&i| {
                power[i] > power[i - 1] && power.get(i + 1).is_some_and(|&p| p <= power[i])
            })
            .max_by(|&a, &b| power[a].total_cmp(&power[b]))?;
        Some((self.order_of_peak(at), power[at] / self.floor[at]))
    }

    fn order_of_peak(&self, at: usize) -> f64 {
        let [before, top, after] =
            [at - 1, at, at + 1].map(|i| (self.power[i] + self.floor[i]).ln());
        let offset =
            0.5 * stats::ratio(before - after, before - 2.0 * top + after).clamp(-1.0, 1.0);
        (at as f64 + offset) * self.step
    }
}

/// For a few values, this is quicker than [`stats::sum_by`].
fn total(values: &[f64]) -> f64 {
    values.iter().sum()
}

/// The mean of averaged noise powers, from their median, which lines do not move.
fn mean_of_noise(powers: &[f64], pieces: f64) -> f64 {
    stats::median(powers) / (1.0 - 1.0 / (9.0 * pieces)).powi(3)
}

/// How many independent values the median of this many neighbours is worth.
fn independent(values: usize) -> f64 {
    (0.7 * values as f64 / CORRELATED).max(1.0)
}
