//! How strongly the envelope shows each element's lines.

use crate::comb::{Comb, Search};
use crate::envelope::{Envelopes, Filter, Lines, OrderSpectrum};
use crate::shaft::Shaft;
use crate::{Element, Error, Orders};

/// The bands, as shares of the Nyquist frequency.
const BANDS: [[f64; 2]; 4] = [[0.0, 1.0], [0.05, 0.35], [0.3, 0.65], [0.6, 0.95]];
/// How far the lines may lie from their orders, as a share of them.
const SLIP: f64 = 0.01;

/// The evidence on each element as numbers that depend on neither loudness, speed nor geometry.
///
/// All are finite for any signal, and 0 for an element whose order is unknown. Telling the elements
/// apart takes about ten turns of the shaft.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FaultFeatures {
    scores: [f64; 4],
    depths: [f64; 4],
    shaft: f64,
    kurtosis: f64,
}

impl FaultFeatures {
    /// The names of [`values`](Self::values).
    pub const NAMES: &[&str] = &[
        "outer_score",
        "inner_score",
        "ball_score",
        "cage_score",
        "outer_depth",
        "inner_depth",
        "ball_depth",
        "cage_depth",
        "shaft_score",
        "envelope_kurtosis",
    ];

    /// Describes a signal of `rate` samples a second from a shaft at a steady `rpm`.
    pub fn new(signal: &[f64], rate: f64, rpm: f64, orders: &Orders) -> Result<Self, Error> {
        let per_turn = super::samples_per_turn(signal, rate, rpm, orders)?;
        let filter = |band: [f64; 2]| Filter {
            edges: band.map(|e| e * per_turn / 2.0),
            lines: Lines::Removed,
        };
        let envelopes = Envelopes::new(signal, per_turn, orders, &BANDS.map(filter));
        let best = |mut search: Search| {
            search.reach = SLIP * search.expected;
            let combs = search.combs(envelopes.direct.step);
            let tries =
                combs.flat_map(|comb| envelopes.bands.iter().map(move |b| (comb, &b.spectrum)));
            tries
                .map(|(comb, spectrum)| (height(comb, spectrum), comb, spectrum))
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or((0.0, 0.0), |(height, comb, spectrum)| {
                    (height, spectrum.depth(comb.order, comb.half_width))
                })
        };
        let search = |element, order| best(Search::new(element, order, orders, Shaft::exact(1.0)));
        let found = Element::ALL.map(|e| orders.of(e).map_or((0.0, 0.0), |order| search(e, order)));
        let impulsiveness = envelopes.bands.iter().map(|band| band.impulsiveness);
        Ok(Self {
            scores: found.map(|(score, _)| score),
            depths: found.map(|(_, depth)| depth),
            shaft: search(Element::Outer, 1.0).0,
            kurtosis: impulsiveness.fold(0.0, f64::max).ln_1p(),
        })
    }

    /// The mean height of an element's lines, as ln(1 + power / floor), in the band that shows them
    /// best. Noise gives about 1, and a plain fault 3 or more.
    pub fn score(&self, element: Element) -> f64 {
        self.scores[element as usize]
    }

    /// The modulation depth of an element's first line in that band.
    pub fn depth(&self, element: Element) -> f64 {
        self.depths[element as usize]
    }

    /// Every feature, in the order of [`NAMES`](Self::NAMES).
    pub fn values(&self) -> Vec<f64> {
        [&self.scores[..], &self.depths, &[self.shaft, self.kurtosis]].concat()
    }
}

fn height(comb: Comb, spectrum: &OrderSpectrum) -> f64 {
    let heights = comb.teeth(spectrum).map(|tooth| tooth.level.ratio.ln_1p());
    let (count, sum) = heights.fold((0.0, 0.0), |(count, sum), height| (count + 1.0, sum + height));
    dsp::stats::ratio(sum, count)
}
