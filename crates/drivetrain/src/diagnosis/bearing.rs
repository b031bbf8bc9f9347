//! Finds each element's lines, and asks what else could have made them.

use std::cmp::Ordering;

use dsp::stats;

use super::{ElementEvidence, Finding, Line, Settings};
use crate::comb::{Comb, SEEN, SLIP, Search, Tooth, score};
use crate::envelope::{Band, Envelopes, Lines, OrderSpectrum};
use crate::shaft::Shaft;
use crate::{Element, GearPair, Orders};

/// How far a steady shaft, or the mains, strays from its mean frequency, as a share of it.
const WANDER: f64 = 0.002;
const MAINS_HZ: [f64; 2] = [50.0, 60.0];
/// The signal holds hum if its line at the mains frequency has this many times the floor's power.
const HUM: f64 = 20.0;
/// A line is one of a family if the others have this share of its depth.
pub(super) const FAMILY: f64 = 0.6;
/// A line is a carrier, not a sideband, if it is this many times deeper than its neighbours.
const CARRIER: f64 = 1.2;
/// Sidebands count if they have this share of their carrier's depth.
const SIDEBAND: f64 = 0.25;
/// With its lines left in, even a sound bearing's envelope is this many times deeper.
const DEEPER_WITH_LINES: f64 = 1.5;
/// Distinct orders that are examined for each element.
const CANDIDATES: usize = 4;

/// What is known of the machine while its bearing is judged.
pub(super) struct Context<'a> {
    pub envelopes: &'a Envelopes,
    pub orders: Orders,
    pub gears: Option<GearPair>,
    pub shaft: Shaft,
    /// The stated speed in Hz, of which orders here are multiples.
    pub hz: f64,
    /// Whether the speed is so steady that the mains make lines.
    pub steady: bool,
    pub settings: &'a Settings,
}

/// The case for a flaw on one element.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub search: Search,
    pub comb: Comb,
    pub band: &'a Band,
    pub score: f64,
    pub threshold: f64,
    pub depth: f64,
    pub finding: Finding,
    /// What else could make the lines, if they are explained or ambiguous.
    pub rival: &'static str,
}

impl<'a> Context<'a> {
    /// A case for each element, the most serious first.
    pub fn cases(&self) -> Vec<Case<'a>> {
        let search = |(element, order)| Search::new(element, order, &self.orders, self.shaft);
        let searches: Vec<Search> = self.orders.known().map(search).collect();
        let combs: usize = searches.iter().map(|search| search.combs(self.step()).count()).sum();
        let tries = (combs * self.envelopes.bands.len()) as f64;
        let threshold = (tries / self.settings.false_alarm_rate).ln();
        let best = |&search: &Search| {
            let [random, regular] = [Lines::Removed, Lines::Recurring]
                .map(|lines| self.best_case(search, lines, threshold));
            // Regular impacts lose most of their power with their lines, and leave a distorted rest.
            let is_fuller = self.overlap(&random, &regular)
                && regular.score > random.score
                && !matches!(regular.finding, Finding::Shallow | Finding::Smooth);
            let is_graver = regular.finding > random.finding.max(Finding::Smooth);
            if is_fuller || is_graver { regular } else { random }
        };
        let mut cases: Vec<Case> = searches.iter().map(best).collect();
        cases.sort_by(Case::by_seriousness);
        (0..cases.len()).for_each(|first| self.reconcile(&mut cases[first..]));
        cases.sort_by(Case::by_seriousness);
        cases
    }

    fn step(&self) -> f64 {
        self.envelopes.direct.step
    }

    /// Judges the strongest few combs, each in its best band, so that a shaft harmonic does not
    /// hide a fault beside it.
    fn best_case(&self, search: Search, lines: Lines, threshold: f64) -> Case<'a> {
        let case = |comb, band, score| Case {
            search,
            comb,
            band,
            score,
            threshold,
            depth: 0.0,
            finding: Finding::Absent,
            rival: "",
        };
        let in_best_band = |comb: Comb| {
            let shows = |band: &&Band| band.filter.lines == lines && comb.shows_in(&band.spectrum);
            let bands = self.envelopes.bands.iter().filter(shows);
            let cases = bands.map(|band| case(comb, band, score(comb.teeth(&band.spectrum))));
            cases.max_by(|a, b| a.score.total_cmp(&b.score))
        };
        let mut cases: Vec<Case> = search.combs(self.step()).filter_map(in_best_band).collect();
        cases.sort_by(|a, b| b.score.total_cmp(&a.score));
        let distinct = (0..cases.len())
            .filter(|&i| !cases[..i].iter().any(|better| self.overlap(better, &cases[i])));
        let judged = distinct.take(CANDIDATES).map(|i| self.judge(cases[i]));
        let nothing = case(search.comb(search.expected, 0.0), &self.envelopes.bands[0], 0.0);
        judged.min_by(Case::by_seriousness).unwrap_or(nothing)
    }

    fn overlap(&self, a: &Case, b: &Case) -> bool {
        let reach = a.comb.half_width.max(b.comb.half_width) + 1.5 * self.step();
        (a.comb.order - b.comb.order).abs() <= reach
    }

    /// The case in the band where its lines are deepest, of those that show them nearly as surely.
    /// A wide band gathers the most evidence, but dilutes the modulation.
    fn deepest(&self, case: Case<'a>) -> Case<'a> {
        let alike = |band: &&Band| {
            band.filter.lines == case.band.filter.lines && case.comb.shows_in(&band.spectrum)
        };
        let depth = |case: &Case| case.comb.depth(&case.band.spectrum);
        (self.envelopes.bands.iter().filter(alike))
            .map(|band| Case { band, score: score(case.comb.teeth(&band.spectrum)), ..case })
            .filter(|other| other.score >= case.threshold.max(0.5 * case.score))
            .max_by(|a, b| depth(a).total_cmp(&depth(b)))
            .unwrap_or(case)
    }

    fn judge(&self, case: Case<'a>) -> Case<'a> {
        let case = self.deepest(case);
        // A few heavy blows make the floor ripple, which gives chance more openings.
        let threshold = case.threshold + case.band.impulsiveness.max(1.0).ln();
        let case = Case { threshold, ..case };
        let depth = case.comb.depth(&case.band.spectrum);
        let rival = self.rival(&case);
        let is_deep = depth >= case.least_depth(self.settings);
        let finding = match rival {
            _ if case.score < case.threshold => Finding::Absent,
            Some((finding, _)) if is_deep && self.is_impulsive(&case) => finding,
            Some(_) => Finding::Explained,
            None if !is_deep => Finding::Shallow,
            None if !self.is_impulsive(&case) => Finding::Smooth,
            None => Finding::Fault,
        };
        Case { depth, finding, rival: rival.map_or("", |(_, name)| name), ..case }
    }

    /// Impacts make many lines. A beat of two tones, or the varying stiffness of a sound bearing,
    /// makes one, and a sharp one: only a tumbling ball spreads it into a hump.
    fn is_impulsive(&self, case: &Case) -> bool {
        let teeth = || case.comb.teeth(&case.band.spectrum);
        let strongest = teeth().map(|tooth| tooth.level.evidence).fold(0.0, f64::max);
        let others = score(teeth().filter(|tooth| tooth.level.evidence < strongest));
        let tumbles = case.search.element == Element::Ball
            && case.comb.half_width > 4.0 * WANDER * case.comb.order;
        tumbles || others >= -self.settings.false_alarm_rate.ln()
    }

    /// What else would put lines where this case has them.
    fn rival(&self, case: &Case) -> Option<(Finding, &'static str)> {
        let Comb { order, half_width, .. } = case.comb;
        let spectrum = &case.band.spectrum;
        let depth = |order| spectrum.depth(order, half_width);
        let shaft = self.shaft.order;
        let coincides = |base: f64, error: f64| {
            let miss = (order - (order / base).round() * base).abs();
            miss <= (WANDER + error) * order + 0.4 * self.step() + half_width / 2.0
        };

        let speed_error = if self.shaft.measured { self.shaft.error } else { 0.0 };
        let on_shaft = coincides(shaft, speed_error);
        // Beside a harmonic of a well-known shaft, sidebands would be taken for its family.
        let clear_of_shaft = self.shaft.measured && !coincides(shaft, speed_error + WANDER);
        let mate = self.gears.map(|gears| gears.mate_order() * shaft);
        let on_mate = mate.filter(|&mate| coincides(mate, speed_error));
        let of_mate = on_mate.map(|mate| (order / mate).round() as u32).filter(|&n| n > 1);
        let is_member = |&n: &u32| {
            let base = order / f64::from(n);
            let is_spin = case.search.element == Element::Ball && n == 2;
            let is_shaft = (base / shaft - 1.0).abs() < 0.04 && of_mate != Some(n);
            let resolved = base > 6.0 * self.step() + 2.0 * half_width;
            resolved && !is_spin && !(is_shaft && clear_of_shaft) && {
                let others = (1..=n + 1).filter(|&k| k != n).map(|k| depth(base * f64::from(k)));
                stats::quantile(&others.collect::<Vec<_>>(), 0.3) >= FAMILY * depth(order)
            }
        };
        if (2..=(4.0 * order).max(4.0) as u32).chain(of_mate).any(|n| is_member(&n)) {
            return Some((Finding::Explained, "slower impacts"));
        }
        if self.neighbours(case, shaft) > CARRIER * depth(order) {
            return Some((Finding::Explained, "sidebands of another line"));
        }
        // Magnetic forces pulse at twice the mains frequency.
        let on_pull = |hz: f64| order < 5.0 * hz / self.hz && coincides(2.0 * hz / self.hz, 0.0);
        let hums = |hz: f64| {
            let hum = self.envelopes.direct.peak(hz / self.hz, WANDER * hz / self.hz);
            hum.is_some_and(|(_, ratio)| ratio > HUM) && coincides(hz / self.hz, 0.0)
        };
        // Nothing on the shaft is modulated by the cage.
        let rival = if on_shaft && !(case.search.element == Element::Ball && case.has_sidebands()) {
            "a harmonic of the shaft"
        } else if on_mate.is_some_and(|mate| order < 3.5 * mate) {
            "a harmonic of the mating gear's shaft"
        } else if self.steady && MAINS_HZ.into_iter().any(on_pull) {
            "the magnetic pull of a mains-fed motor"
        } else if case.band.filter.lines == Lines::Recurring && MAINS_HZ.into_iter().any(hums) {
            "the harmonics of mains hum"
        } else if case.search.element == Element::Cage && !is_struck(case.comb, spectrum) {
            "a flawed ball that the cage carries through the load zone"
        } else {
            return None;
        };
        Some((Finding::Ambiguous, rival))
    }

    /// The depth of the deeper of the lines `spacing` away from a case's first.
    fn neighbours(&self, case: &Case, spacing: f64) -> f64 {
        let Comb { order, half_width, .. } = case.comb;
        let depth = |offset: f64| case.band.spectrum.depth(order + offset, half_width);
        if order > 1.5 * spacing { depth(-spacing).max(depth(spacing)) } else { 0.0 }
    }

    /// Keeps a lesser fault only if the clearest one cannot account for its lines. The races'
    /// orders sum to a whole number, so each is a distant sideband of the other.
    fn reconcile(&self, cases: &mut [Case]) {
        let Some((first, others)) = cases.split_first_mut() else { return };
        if first.finding < Finding::Ambiguous {
            return;
        }
        let spacings = [1.0, self.orders.cage_or_usual()].map(|order| order * self.shaft.order);
        for other in others.iter_mut().filter(|case| case.finding >= Finding::Ambiguous) {
            let depth = other.band.spectrum.depth(other.comb.order, other.comb.half_width);
            let is_sideband = spacings.iter().any(|&s| CARRIER * self.neighbours(other, s) > depth);
            let is_cage = other.search.element == Element::Cage;
            // The cage carries a flawed ball round, and unequal balls strike a race unequally.
            let is_modulation = is_cage
                && (first.search.element == Element::Ball || other.depth < 0.5 * first.depth);
            if self.overlap(first, other) {
                // One set of lines fits both elements: the nearer takes it if it is much nearer, and
                // else the sidebands decide.
                let miss = |case: &Case| (case.comb.order - case.search.expected).abs();
                if miss(other) < miss(first) {
                    std::mem::swap(first, other);
                }
                let doubt = (self.shaft.error + 2.0 * WANDER) * first.comb.order;
                if miss(other) < 2.0 * miss(first) + doubt {
                    match other.fit().cmp(&first.fit()) {
                        Ordering::Greater => std::mem::swap(first, other),
                        Ordering::Less => {}
                        Ordering::Equal => {
                            first.finding = Finding::Ambiguous;
                            first.rival = part(other.search.element);
                        }
                    }
                }
            } else if !is_sideband && !is_modulation {
                continue;
            }
            (other.finding, other.rival) = (Finding::Explained, part(first.search.element));
        }
    }
}

/// Whether a comb's harmonics stay strong, as those of separate blows do. A load that swells and
/// fades has only the first few.
fn is_struck(comb: Comb, spectrum: &OrderSpectrum) -> bool {
    let depth = |harmonic: f64| spectrum.depth(harmonic * comb.order, harmonic * comb.half_width);
    comb.teeth(spectrum).all(|tooth| tooth.level.evidence >= SEEN)
        && depth(3.0).min(depth(4.0)) >= 0.5 * depth(1.0)
        && depth(2.0) <= CARRIER * depth(1.0)
}

/// An element as a sentence names it.
pub(super) fn part(element: Element) -> &'static str {
    match element {
        Element::Outer => "the outer race",
        Element::Inner => "the inner race",
        Element::Ball => "a rolling element",
        Element::Cage => "the cage",
    }
}

impl Case<'_> {
    fn by_seriousness(a: &Self, b: &Self) -> Ordering {
        let weight = |case: &Self| case.depth * (case.score / case.threshold).min(1.0);
        b.finding.cmp(&a.finding).then(weight(b).total_cmp(&weight(a)))
    }

    /// Whether the first line has both the sidebands of a flaw that passes through the load zone.
    fn has_sidebands(&self) -> bool {
        let spectrum = &self.band.spectrum;
        let least = SIDEBAND * spectrum.depth(self.comb.order, self.comb.half_width);
        let sidebands = self.comb.teeth(spectrum).filter(|t| t.harmonic == 1 && t.sideband != 0);
        // The cage slips too, so a sideband may be off its place.
        let plain = |tooth: &Tooth| {
            let near = spectrum.peak(tooth.order, SLIP * (tooth.order - self.comb.order).abs());
            [tooth.order, near.map_or(tooth.order, |peak| peak.0)].into_iter().any(|order| {
                spectrum.level(order, tooth.half_width).is_some_and(|l| l.evidence >= SEEN)
                    && spectrum.depth(order, tooth.half_width) >= least
            })
        };
        sidebands.filter(plain).count() == 2
    }

    /// How well the sidebands suit the element: it has those it should, needs none, or lacks them.
    fn fit(&self) -> i8 {
        match self.search.element {
            Element::Outer | Element::Cage => 0,
            Element::Inner | Element::Ball => {
                if self.has_sidebands() {
                    1
                } else {
                    -1
                }
            }
        }
    }

    fn least_depth(&self, settings: &Settings) -> f64 {
        match self.band.filter.lines {
            Lines::Removed => settings.min_depth,
            Lines::Recurring => DEEPER_WITH_LINES * settings.min_depth,
        }
    }

    /// The lesser of score and depth, each over its threshold.
    pub fn margin(&self, settings: &Settings) -> f64 {
        (self.score / self.threshold).min(self.depth / self.least_depth(settings))
    }

    /// The case as it is reported, in orders of the true speed.
    pub fn evidence(&self, context: &Context) -> ElementEvidence {
        let (spectrum, shaft) = (&self.band.spectrum, context.shaft.order);
        let seen = self.comb.teeth(spectrum).filter(|tooth| tooth.level.evidence >= SEEN);
        let lines = seen.map(|tooth| Line {
            harmonic: tooth.harmonic,
            sideband: tooth.sideband,
            order: tooth.order / shaft,
            depth: spectrum.depth(tooth.order, tooth.half_width),
            prominence_db: 10.0 * tooth.level.ratio.log10(),
        });
        ElementEvidence {
            element: self.search.element,
            finding: self.finding,
            expected_order: self.search.expected / shaft,
            order: self.comb.order / shaft,
            spread: self.comb.half_width / shaft,
            score: self.score,
            threshold: self.threshold,
            depth: self.depth,
            band: self.band.filter.edges.map(|order| order * context.hz),
            lines: lines.collect(),
        }
    }
}
