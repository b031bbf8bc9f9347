//! How strongly the envelope shows each element's lines.

use dsp::stats;

use crate::comb::{Comb, HARMONICS, Search};
use crate::envelope::{Band, Envelopes, Filter, Lines, OrderSpectrum};
use crate::shaft::Shaft;
use crate::{Element, Error, Orders, Settings};

/// The bands, as shares of the Nyquist frequency. They end below the skirts of recorders' filters.
const BANDS: [[f64; 2]; 4] = [[0.0, 0.88], [0.05, 0.35], [0.3, 0.65], [0.58, 0.88]];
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
    /// The scores with the signal's recurring lines left in, which favours impacts without slip.
    regular: [f64; 4],
    shaft: f64,
    /// The best score at an order of no part of this bearing, as from a fault nearby.
    foreign: f64,
    kurtosis: f64,
}

impl FaultFeatures {
    /// The names of [`values`](Self::values).
    #[rustfmt::skip]
    pub const NAMES: &[&str] = &[
        "outer_score", "inner_score", "ball_score", "cage_score",
        "outer_depth", "inner_depth", "ball_depth", "cage_depth",
        "outer_regular", "inner_regular", "ball_regular", "cage_regular",
        "shaft_score", "foreign_score", "envelope_kurtosis",
    ];

    /// Describes a signal of `rate` samples a second from a shaft at a steady `rpm`. A speed that
    /// is a few percent off is corrected where the shaft's harmonics show.
    pub fn new(signal: &[f64], rate: f64, rpm: f64, orders: &Orders) -> Result<Self, Error> {
        let per_turn = super::samples_per_turn(signal, rate, rpm, orders)?;
        let filters = [Lines::Removed, Lines::Recurring].map(|lines| {
            BANDS.map(|band| Filter { edges: band.map(|edge| edge * per_turn / 2.0), lines })
        });
        let envelopes = Envelopes::new(signal, per_turn, orders, filters.as_flattened());
        let (random, regular) = envelopes.bands.split_at(BANDS.len());
        let found = Shaft::find(&envelopes, orders, Settings::default().speed_tolerance);
        // A short signal reads the speed roughly, and the search covers a small error anyway.
        let is_news = (found.order - 1.0).abs() > found.error + SLIP;
        let shaft = Shaft::exact(if is_news { found.order } else { 1.0 });

        let search = |element, order| {
            let mut search = Search::new(element, order, orders, shaft);
            search.reach = SLIP * search.expected;
            search
        };
        let each = |bands| {
            Element::ALL.map(|e| orders.of(e).map_or((0.0, 0.0), |o| best(search(e, o), bands)))
        };
        let foreign = regular.iter().map(|band| foreign(&band.spectrum, orders, shaft.order));
        let found = each(random);
        Ok(Self {
            scores: found.map(|(score, _)| score),
            depths: found.map(|(_, depth)| depth),
            regular: each(regular).map(|(score, _)| score),
            shaft: best(search(Element::Outer, 1.0), random).0,
            foreign: foreign.fold(0.0, f64::max),
            kurtosis: random.iter().map(|band| band.impulsiveness).fold(0.0, f64::max).ln_1p(),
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
        let general = [self.shaft, self.foreign, self.kurtosis];
        [&self.scores[..], &self.depths, &self.regular, &general].concat()
    }
}

/// The score of the best comb in the best band, and the depth of its first line.
fn best(search: Search, bands: &[Band]) -> (f64, f64) {
    let tries = bands.iter().map(|band| &band.spectrum).flat_map(|spectrum| {
        search.combs(spectrum.step).map(move |comb| (height(comb, spectrum), comb, spectrum))
    });
    tries.max_by(|a, b| a.0.total_cmp(&b.0)).map_or((0.0, 0.0), |(height, comb, spectrum)| {
        (height, spectrum.depth(comb.order, comb.half_width))
    })
}

fn height(comb: Comb, spectrum: &OrderSpectrum) -> f64 {
    let heights = comb.teeth(spectrum).map(|tooth| tooth.level.ratio.ln_1p());
    let (count, sum) = heights.fold((0.0, 0.0), |(count, sum), height| (count + 1.0, sum + height));
    stats::ratio(sum, count)
}

/// The best score among the orders that bearings of a like size have and this one has not.
fn foreign(spectrum: &OrderSpectrum, orders: &Orders, shaft: f64) -> f64 {
    let over_floor = spectrum.power.iter().zip(&spectrum.floor);
    let heights: Vec<f64> = over_floor.map(|(power, floor)| (power / floor).ln_1p()).collect();
    let sidebands = orders.inner.into_iter().flat_map(|inner| [-2.0, -1.0, 1.0].map(|s| inner + s));
    let own: Vec<f64> = orders.known().map(|(_, order)| order).chain(sidebands).collect();
    let is_foreign = |order: f64| {
        let mut known = own.iter().copied().chain([order.round()]);
        known.all(|known| (order - known).abs() > 1.5 * SLIP * known)
    };
    // Counted in values of the spectrum at the last harmonic.
    let harmonics = HARMONICS as usize;
    let per_order = f64::from(HARMONICS) * shaft / spectrum.step;
    let [first, last] = [0.4, 1.25].map(|share| (share * orders.highest() * per_order) as usize);
    let sum = |at: usize| -> f64 {
        (1..=harmonics).map(|k| heights[(k * at + harmonics / 2) / harmonics]).sum()
    };
    let places = (first..last.min(heights.len())).filter(|&at| is_foreign(at as f64 / per_order));
    places.map(sum).fold(0.0, f64::max) / f64::from(HARMONICS)
}
