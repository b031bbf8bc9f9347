//! The family of lines that a flawed element puts in an envelope spectrum.

use crate::envelope::{Level, OrderSpectrum};
use crate::shaft::Shaft;
use crate::{Element, Orders};

/// How far slip, load and the maker's choice of geometry move a fault order, as a share of it.
pub(crate) const SLIP: f64 = 0.02;
/// Half-widths of the first line that are tried, as shares of its order. A flaw on a ball drifts in
/// and out of the track, which spreads its lines into humps.
const SPREADS: [f64; 4] = [0.0, 0.003, 0.01, 0.025];
const MAX_SPREAD: f64 = 0.04;
/// A hump must have this many times the power of the floor, which a few knocks make ripple.
const MIN_HUMP: f64 = 4.0;
pub(crate) const HARMONICS: u32 = 4;
/// Only the first harmonics have sidebands worth testing.
const HARMONICS_WITH_SIDEBANDS: u32 = 2;
/// The evidence from which a line counts as seen: noise reaches it about once in 200 tries.
pub(crate) const SEEN: f64 = 3.0;

/// Where an element's lines are sought.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Search {
    pub element: Element,
    /// The order under pure rolling, at the shaft's true speed.
    pub expected: f64,
    /// How far the true order may lie from it.
    pub reach: f64,
    /// The rate at which the flaw passes through the load zone, if it moves.
    modulation: Option<f64>,
    shaft: Shaft,
}

/// One guess at an element's lines.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Comb {
    pub order: f64,
    /// The first line's half-width in orders.
    pub half_width: f64,
    sideband: Option<f64>,
}

/// A line of a comb.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tooth {
    pub harmonic: u32,
    pub sideband: i32,
    pub order: f64,
    pub half_width: f64,
    pub level: Level,
}

impl Search {
    pub fn new(element: Element, order: f64, orders: &Orders, shaft: Shaft) -> Self {
        let modulation = match element {
            Element::Inner => Some(1.0),
            Element::Ball => Some(orders.cage_or_usual()),
            Element::Outer | Element::Cage => None,
        };
        let reach = order * (SLIP + shaft.error);
        Self { element, expected: order * shaft.order, reach, modulation, shaft }
    }

    /// The comb with its first line at `order`.
    pub fn comb(&self, order: f64, half_width: f64) -> Comb {
        let speed = if self.shaft.measured { self.shaft.order } else { order / self.expected };
        Comb { order, half_width, sideband: self.modulation.map(|modulation| modulation * speed) }
    }

    /// Every comb worth trying in spectra whose values are `step` apart.
    pub fn combs(self, step: f64) -> impl Iterator<Item = Comb> {
        let half_widths = SPREADS.into_iter().map(move |spread| spread * self.expected);
        half_widths.filter(move |&width| width == 0.0 || width >= 2.0 * step).flat_map(
            move |width| {
                let stride = (step / f64::from(HARMONICS)).max(width / 3.0);
                let count = (self.reach / stride) as i32;
                (-count..=count)
                    .map(move |i| self.comb(self.expected + f64::from(i) * stride, width))
            },
        )
    }
}

impl Comb {
    /// The lines that lie within a spectrum.
    pub fn teeth(self, spectrum: &OrderSpectrum) -> impl Iterator<Item = Tooth> {
        (1..=HARMONICS).flat_map(move |harmonic| {
            let sides = i32::from(self.sideband.is_some() && harmonic <= HARMONICS_WITH_SIDEBANDS);
            let half_width = (f64::from(harmonic) * self.half_width).min(MAX_SPREAD * self.order);
            (-sides..=sides).filter_map(move |sideband| {
                let offset = f64::from(sideband) * self.sideband.unwrap_or(0.0);
                let order = f64::from(harmonic) * self.order + offset;
                let level = spectrum.level(order, half_width)?;
                Some(Tooth { harmonic, sideband, order, half_width, level })
            })
        })
    }

    /// The joint depth of the harmonics that are seen. No harmonic of a train of impacts is deeper
    /// than the first, so what exceeds it has another cause.
    pub fn depth(self, spectrum: &OrderSpectrum) -> f64 {
        let first = spectrum.depth(self.order, self.half_width);
        let seen = self.teeth(spectrum).filter(|t| t.sideband == 0 && t.level.evidence >= SEEN);
        seen.map(|t| spectrum.depth(t.order, t.half_width).min(first)).fold(0.0, f64::hypot)
    }

    /// Whether the first line stands out, without which the others prove nothing.
    pub fn shows_in(self, spectrum: &OrderSpectrum) -> bool {
        spectrum.level(self.order, self.half_width).is_some_and(|level| {
            level.evidence >= SEEN && (self.half_width == 0.0 || level.ratio >= MIN_HUMP)
        })
    }
}

/// Noise gives lines as strong as these with a probability below `exp(-score)`.
///
/// Their evidence sums to at most a gamma variable, whose tail Chernoff's inequality bounds.
pub(crate) fn score(teeth: impl Iterator<Item = Tooth>) -> f64 {
    let (shape, sum) =
        teeth.fold((0.0, 0.0), |(shape, sum), tooth| (shape + 0.5, sum + tooth.level.evidence));
    if sum > shape { sum - shape - shape * f64::ln(sum / shape) } else { 0.0 }
}
