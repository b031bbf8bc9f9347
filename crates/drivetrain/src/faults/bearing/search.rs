//! Finds each element's lines, and judges them.

use dsp::envelope::{Band, Lines};
use machine::Element;

use super::case::{Case, Context};
use crate::comb::{Comb, SLIP, Search, score};
use crate::evidence::Signature;

/// Distinct orders that are examined for each element: its own, and room for the harmonics of shaft,
/// mate and mains beside it.
const CANDIDATES: usize = 4;

impl<'a> Context<'a> {
    /// A case for each element, the most serious first.
    pub fn cases(&self) -> Vec<Case<'a>> {
        let search = |element| {
            let search = Search::element(element, &self.orders, SLIP + self.shaft.error)?;
            Some((element, search.at_speed(self.shaft.order, self.shaft.measured)))
        };
        let searches: Vec<(Element, Search)> =
            Element::ALL.into_iter().filter_map(search).collect();
        let combs: usize =
            searches.iter().map(|(_, search)| search.combs(self.step()).count()).sum();
        let tries = (combs * self.envelopes.bands.len()) as f64;
        let threshold = (tries / self.settings.false_alarm_rate).ln();
        let best = |&(element, search): &(Element, Search)| {
            let [random, regular] = [Lines::Removed, Lines::Recurring]
                .map(|lines| self.best_case(element, search, lines, threshold));
            // Regular impacts lose most of their power with their lines, and leave a distorted rest.
            let is_fuller = self.overlap(&random, &regular)
                && regular.score > random.score
                && !matches!(regular.signature, Signature::Shallow | Signature::Smooth);
            let is_graver = regular.signature > random.signature.max(Signature::Smooth);
            if is_fuller || is_graver { regular } else { random }
        };
        let mut cases: Vec<Case> = searches.iter().map(best).collect();
        cases.sort_by(Case::by_seriousness);
        (0..cases.len()).for_each(|first| self.reconcile(&mut cases[first..]));
        cases.sort_by(Case::by_seriousness);
        cases
    }

    /// Judges the strongest few combs, each in its best band, so that a shaft harmonic does not
    /// hide a fault beside it.
    fn best_case(
        &self,
        element: Element,
        search: Search,
        lines: Lines,
        threshold: f64,
    ) -> Case<'a> {
        let case = |comb, band, score| Case {
            element,
            search,
            comb,
            band,
            score,
            threshold,
            depth: 0.0,
            signature: Signature::Absent,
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
        // A few heavy impacts make the floor ripple, which gives chance more openings.
        let threshold = case.threshold + case.band.impulsiveness.max(1.0).ln();
        let depth = case.comb.depth(&case.band.spectrum);
        let case = Case { threshold, depth, ..case };
        let rival = self.rival(&case);
        let is_deep = depth >= case.suspect_depth(self.settings);
        let signature = match rival {
            _ if case.score < case.threshold => Signature::Absent,
            Some((signature, _)) if is_deep && self.is_impulsive(&case) => signature,
            Some(_) => Signature::Explained,
            None if !is_deep => Signature::Shallow,
            None if !self.is_impulsive(&case) => Signature::Smooth,
            None if depth < self.settings.min_depth => Signature::Faint,
            None => Signature::Fault,
        };
        let is_doubt = matches!(signature, Signature::Ambiguous | Signature::Faint);
        if is_doubt && self.is_usual(case.comb, depth) {
            return Case {
                signature: Signature::Explained,
                rival: "something that the reference has too",
                ..case
            };
        }
        Case { signature, rival: rival.map_or("", |(_, name)| name), ..case }
    }

    /// Impacts make many lines. A beat of two tones, or the varying stiffness of a healthy bearing,
    /// makes one, and a sharp one: only a tumbling ball spreads it into a hump.
    fn is_impulsive(&self, case: &Case) -> bool {
        let teeth = || case.comb.teeth(&case.band.spectrum);
        let strongest = teeth().map(|tooth| tooth.level.evidence).fold(0.0, f64::max);
        let others = score(teeth().filter(|tooth| tooth.level.evidence < strongest));
        case.tumbles() || others >= -self.settings.false_alarm_rate.ln()
    }
}
