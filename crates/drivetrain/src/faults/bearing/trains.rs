//! Regular impacts at any rate, found with no bearing in mind.

use dsp::envelope::{Band, Lines};
use dsp::stats;
use machine::Element;

use super::case::Context;
use crate::comb::{self, Comb, FAMILY, PEAKS, RESOLVED, SEEN, SLIP, is_nth_harmonic, score};

/// Impacts below this order are knocks, unless they fit the cage.
const SLOW: f64 = 0.5;

/// A train of impacts. Its order is a multiple of the stated speed.
#[derive(Clone, Copy)]
pub(super) struct Train<'a> {
    pub band: &'a Band,
    pub comb: Comb,
    pub depth: f64,
}

impl<'a> Train<'a> {
    fn new(band: &'a Band, comb: Comb) -> Self {
        Self { band, comb, depth: comb.depth(&band.spectrum) }
    }

    /// The slowest train of which this one is only some of the harmonics.
    fn fundamental(self) -> Self {
        let (order, spectrum) = (self.comb.order, &self.band.spectrum);
        let most = (order / (RESOLVED * spectrum.step)) as u32;
        let is_harmonic = |&n: &u32| is_nth_harmonic(spectrum, order, 0.0, n);
        (2..=most)
            .rev()
            .find(is_harmonic)
            .map_or(self, |n| Self::new(self.band, Comb::sharp(order / f64::from(n))))
    }

    /// Whether its harmonics reach past the shaft's rate, as those of knocks do and a swell's do not.
    pub fn is_brief(&self) -> bool {
        let depth = |n: f64| self.band.spectrum.depth(n * self.comb.order, 0.0);
        let past = (1.0 / self.comb.order).ceil();
        stats::median(&[1.0, 2.0, 3.0].map(|more| depth(past + more))) >= 0.5 * FAMILY * depth(1.0)
    }

    /// Whether it is slower than any defect but a cage's, and not at the cage's rate.
    pub fn is_slow(&self, context: &Context) -> bool {
        let order = self.comb.order / context.shaft.order;
        let is_cage = |cage: f64| (order / cage - 1.0).abs() <= SLIP + context.shaft.error;
        order < SLOW && !context.orders.of(Element::Cage).is_some_and(is_cage)
    }
}

impl<'a> Context<'a> {
    /// The same, knowing of any knocks among these trains.
    pub fn among(&self, trains: &[Train]) -> Self {
        let knocks = trains.iter().find(|train| train.is_slow(self) && train.is_brief());
        Self { knocks: knocks.map(|train| train.comb.order), ..self.clone() }
    }

    /// The trains of at least this depth that would pass for a defect if they had an element's
    /// order, the deepest first.
    pub fn trains(&self, least_depth: f64) -> Vec<Train<'a>> {
        let bands = &self.envelopes.bands;
        let tries: usize = bands.iter().map(|band| band.spectrum.power.len()).sum();
        let threshold = (tries as f64 / self.settings.false_alarm_rate).ln();
        let mut trains: Vec<Train> = bands
            .iter()
            .flat_map(|band| comb::tallest(&band.spectrum).map(|comb| Train::new(band, comb)))
            .collect();
        trains.retain(|train| {
            let teeth = || train.comb.teeth(&train.band.spectrum);
            let has_harmonic = teeth().skip(1).any(|tooth| tooth.level.evidence >= SEEN);
            train.depth >= least_depth
                && score(teeth()) >= threshold
                && (has_harmonic || teeth().count() == 1)
        });
        trains.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        let mut distinct: Vec<Train> = Vec::new();
        for train in trains {
            let is_same = |other: &Train| (other.comb.order / train.comb.order - 1.0).abs() < SLIP;
            let is_new = distinct.len() < PEAKS && !distinct.iter().any(is_same);
            let is_hum = train.band.filter.lines == Lines::Recurring && self.is_on_pull(train.comb);
            if is_new && !is_hum && !self.is_switching(train.comb, train.band) {
                distinct.push(train);
            }
        }
        distinct.into_iter().map(Train::fundamental).collect()
    }

    /// Whether a train lies on a harmonic of one of several shafts, whose speeds the signal bears out.
    pub fn is_on_known_shafts(&self, train: &Train) -> bool {
        let mut shafts =
            self.other_shafts.iter().chain(&[1.0]).map(|shaft| shaft * self.shaft.order);
        self.shaft.measured
            && !self.other_shafts.is_empty()
            && shafts.any(|shaft| self.coincides(train.comb, shaft, self.shaft.error))
    }

    /// Whether a train is from one or two impacts in each revolution of a shaft.
    pub fn is_synchronous(&self, train: &Train) -> bool {
        let (order, spectrum) = (train.comb.order, &train.band.spectrum);
        let is_of = |shaft: f64| {
            let count = (order / shaft).round().max(1.0);
            let miss = (order / count / shaft - 1.0).abs();
            let is_twice = count == 2.0 && self.shaft.measured && miss < SLIP / 2.0;
            let is_member =
                count == 1.0 || is_twice || is_nth_harmonic(spectrum, order, 0.0, count as u32);
            is_member && miss < SLIP + self.shaft.error
        };
        self.other_shafts.iter().chain(&[1.0]).map(|shaft| shaft * self.shaft.order).any(is_of)
    }
}
