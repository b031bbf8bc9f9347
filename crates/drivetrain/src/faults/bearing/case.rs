//! The case for a defect on one element, and what is known while it is judged.

use std::cmp::Ordering;

use dsp::envelope::{Band, Envelopes, Lines};
use machine::{Element, Orders};

use crate::comb::{Comb, SEEN, Search};
use crate::correction::Correction;
use crate::evidence::{BearingEvidence, ElementEvidence, EnvelopeSpectrum, Line, Signature};
use crate::settings::Settings;
use crate::survey::Examined;

/// How far a steady shaft, or the mains, wanders from its mean frequency, as a share of it. Grids
/// hold their frequency to 0.1 Hz in 50.
pub(super) const WANDER: f64 = 0.002;
/// With its lines left in, even a healthy bearing's envelope is this many times deeper.
const DEEPER_WITH_LINES: f64 = 1.5;
/// Impacts are as in the reference while they are less than this many times as deep.
const DEEPER_THAN_USUAL: f64 = 1.5;

/// What is known of the machine while a bearing is judged.
#[derive(Clone)]
pub(super) struct Context<'a> {
    pub channel: &'a Examined<'a>,
    pub envelopes: &'a Envelopes,
    pub orders: Orders,
    /// The orders of the machine's other shafts.
    pub other_shafts: Vec<f64>,
    /// The mains frequencies that may apply, in Hz.
    pub mains: Vec<f64>,
    pub shaft: Correction,
    /// The stated speed in Hz, of which orders here are multiples.
    pub hz: f64,
    /// Whether the speed is so steady that the mains make lines.
    pub steady: bool,
    /// The order of any slow, heavy knocks that are not at the cage's rate.
    pub knocks: Option<f64>,
    pub settings: &'a Settings,
}

impl<'a> Context<'a> {
    /// For a bearing with these orders on the shaft `at` this place.
    pub fn new(channel: &'a Examined, at: usize, envelopes: &'a Envelopes, orders: Orders) -> Self {
        let subject = &channel.subject;
        let (view, shafts) = (&subject.shafts[at], &subject.machine.shafts);
        let others = shafts.iter().map(|other| other.order / shafts[at].order);
        Self {
            channel,
            envelopes,
            orders,
            other_shafts: others.filter(|&order| order != 1.0).collect(),
            mains: subject.mains(),
            shaft: view.correction,
            hz: view.by_angle.hz,
            steady: view.by_angle.steady,
            knocks: None,
            settings: subject.settings,
        }
    }

    /// The depth that the references have at a comb's order.
    pub fn usual_depth(&self, comb: Comb) -> Option<f64> {
        let order = comb.order * self.hz / self.channel.now.shafts_hz[0];
        self.channel.usual(|good| good.impacts.depth(order))
    }

    /// Whether a reference has these impacts too.
    pub fn is_usual(&self, comb: Comb, depth: f64) -> bool {
        self.usual_depth(comb).is_some_and(|usual| depth < DEEPER_THAN_USUAL * usual)
    }

    /// Whether it holds impacts, regular or not, that the reference lacks.
    pub fn has_new_impacts(&self) -> bool {
        let (now, usual) = (
            self.channel.now.impacts.impulsiveness,
            self.channel.usual(|good| good.impacts.impulsiveness),
        );
        self.envelopes.is_impulsive() && usual.is_none_or(|usual| now >= DEEPER_THAN_USUAL * usual)
    }

    /// A band's spectrum and the cases as they are reported.
    pub fn evidence(&self, band: &Band, cases: &[Case]) -> BearingEvidence {
        let (shaft, hz) = (self.shaft.order, self.hz);
        let amplitudes = |power: &[f64]| power.iter().map(|value| value.sqrt()).collect();
        let mut elements: Vec<_> = cases.iter().map(|case| case.evidence(shaft, hz)).collect();
        elements.sort_by_key(|evidence| evidence.element);
        let spectrum = EnvelopeSpectrum {
            band: band.filter.edges.map(|order| order * hz),
            step: band.spectrum.step / shaft,
            depth: amplitudes(&band.spectrum.power),
            floor: amplitudes(&band.spectrum.floor),
        };
        BearingEvidence { rpm: 60.0 * hz * shaft, spectrum, elements }
    }

    pub fn step(&self) -> f64 {
        self.envelopes.direct.step
    }

    pub fn overlap(&self, a: &Case, b: &Case) -> bool {
        let reach = a.comb.half_width.max(b.comb.half_width) + 1.5 * self.step();
        (a.comb.order - b.comb.order).abs() <= reach
    }
}

/// The case for a defect on one element.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub element: Element,
    pub search: Search,
    pub comb: Comb,
    pub band: &'a Band,
    pub score: f64,
    pub threshold: f64,
    pub depth: f64,
    pub signature: Signature,
    /// What else could make the lines, if they are explained or ambiguous.
    pub rival: &'static str,
}

impl Case<'_> {
    pub fn by_seriousness(a: &Self, b: &Self) -> Ordering {
        let weight = |case: &Self| case.depth * (case.score / case.threshold).min(1.0);
        b.signature.cmp(&a.signature).then(weight(b).total_cmp(&weight(a)))
    }

    pub fn has_sidebands(&self) -> bool {
        self.comb.has_sidebands(&self.band.spectrum)
    }

    /// Whether its lines are humps, as from a defect that drifts in and out of a ball's track.
    pub fn tumbles(&self) -> bool {
        self.element == Element::Ball && self.comb.half_width > 4.0 * WANDER * self.comb.order
    }

    /// How well the sidebands suit the element: it has those it should, needs none, or lacks them.
    pub fn fit(&self) -> i8 {
        match self.search.has_sidebands() {
            false => 0,
            true if self.has_sidebands() => 1,
            true => -1,
        }
    }

    /// The depth from which the bearing is no longer called healthy.
    pub fn suspect_depth(&self, settings: &Settings) -> f64 {
        match self.band.filter.lines {
            Lines::Removed => settings.suspect_depth(),
            Lines::Recurring => DEEPER_WITH_LINES * settings.suspect_depth(),
        }
    }

    /// The lesser of score and depth, each over its threshold.
    pub fn margin(&self, least_depth: f64) -> f64 {
        (self.score / self.threshold).min(self.depth / least_depth)
    }

    /// The case as it is reported, in orders of a shaft at `shaft` times the stated `hz`.
    pub fn evidence(&self, shaft: f64, hz: f64) -> ElementEvidence {
        let spectrum = &self.band.spectrum;
        let seen = self.comb.teeth(spectrum).filter(|tooth| tooth.level.evidence >= SEEN);
        let lines = seen.map(|tooth| Line {
            harmonic: tooth.harmonic,
            sideband: tooth.sideband,
            order: tooth.order / shaft,
            depth: spectrum.depth(tooth.order, tooth.half_width),
            prominence_db: 10.0 * tooth.level.ratio.log10(),
        });
        ElementEvidence {
            element: self.element,
            signature: self.signature,
            expected_order: self.search.expected / shaft,
            order: self.comb.order / shaft,
            spread: self.comb.half_width / shaft,
            score: self.score,
            threshold: self.threshold,
            depth: self.depth,
            band: self.band.filter.edges.map(|order| order * hz),
            lines: lines.collect(),
        }
    }
}
