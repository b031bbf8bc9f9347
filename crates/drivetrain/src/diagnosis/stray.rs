//! Deep, regular impacts that fit no element: a wrong bearing or speed, or a neighbour's flaw.

use dsp::stats;

use super::bearing::{Context, FAMILY};
use crate::comb::{SEEN, SLIP};
use crate::envelope::Band;

/// A band whose envelope varies this many times more than Gaussian noise's holds impacts.
pub(super) const IMPULSIVE: f64 = 5.0;
/// The lowest order that is searched: a cage is about the slowest part that strikes.
const SLOWEST: f64 = 0.3;

pub(super) struct Stray<'a> {
    pub band: &'a Band,
    /// In multiples of the stated speed.
    pub order: f64,
    pub depth: f64,
}

impl<'a> Context<'a> {
    /// The deepest line that is sure, has a harmonic, and is not from a blow once a turn.
    pub fn stray(&self, threshold: f64) -> Option<Stray<'a>> {
        let impulsive = self.envelopes.bands.iter().filter(|band| band.impulsiveness > IMPULSIVE);
        let lines = impulsive.flat_map(|band| {
            let (spectrum, power) = (&band.spectrum, &band.spectrum.power);
            let places = ((SLOWEST / spectrum.step) as usize).max(1)..power.len() / 2;
            let peaks = places.filter(|&i| power[i] > power[i - 1] && power[i] >= power[i + 1]);
            peaks.map(move |i| i as f64 * spectrum.step).map(move |order| Stray {
                band,
                order,
                depth: spectrum.depth(order, 0.0),
            })
        });
        let is_stray = |&Stray { band, order, depth }: &Stray| {
            let evidence = |order| band.spectrum.level(order, 0.0).map_or(0.0, |l| l.evidence);
            let is_turning = |shaft: f64| {
                let count = (order / shaft).round().max(1.0);
                let base = order / count;
                let others =
                    (1..=count as u32 + 1).map(|k| band.spectrum.depth(base * f64::from(k), 0.0));
                (base / shaft - 1.0).abs() < SLIP + self.shaft.error
                    && (count == 1.0
                        || stats::quantile(&Vec::from_iter(others), 0.3) >= FAMILY * depth)
            };
            let mate = self.gears.map(|gears| gears.mate_order() * self.shaft.order);
            depth >= self.settings.min_depth
                && evidence(order) >= threshold
                && evidence(2.0 * order) >= SEEN
                && ![self.shaft.order].into_iter().chain(mate).any(is_turning)
        };
        lines.filter(is_stray).max_by(|a, b| a.depth.total_cmp(&b.depth))
    }
}
