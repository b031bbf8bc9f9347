//! What else could have made an element's lines.

use std::cmp::Ordering;

use dsp::envelope::{Band, Lines, OrderSpectrum};
use machine::Element;

use super::case::{Case, Context, WANDER};
use crate::comb::{Comb, FAMILY, RESOLVED, SEEN, SLIP, is_nth_harmonic, score};
use crate::evidence::Signature;

/// The signal holds hum if its line at the mains frequency has this many times the floor's power,
/// which noise reaches less than once in a million tries.
const HUM: f64 = 20.0;
/// A line is a carrier, not a sideband, if it is this many times deeper than its neighbours. Without
/// noise, no sideband of an amplitude modulation is deeper than its carrier.
const CARRIER: f64 = 1.2;
/// An induction motor falls behind its supply by at most this share.
const MOTOR_SLIP: f64 = 0.06;
/// Impacts keep at least this share of their depth when the signal's lines are taken out.
const SLIPPING: f64 = 0.15;

pub(super) const CARRIED_BALL: &str =
    "a defective ball that the cage carries through the load zone";

impl Context<'_> {
    /// What else would put lines where this case has them.
    pub fn rival(&self, case: &Case) -> Option<(Signature, &'static str)> {
        let Comb { order, half_width, .. } = case.comb;
        let spectrum = &case.band.spectrum;
        let depth = |order| spectrum.depth(order, half_width);
        let shaft = self.shaft.order;
        let coincides = |base: f64, error: f64| self.coincides(case.comb, base, error);

        let speed_error = if self.shaft.measured { self.shaft.error } else { 0.0 };
        let on_shaft = coincides(shaft, speed_error);
        // Beside a harmonic of a well-known shaft, sidebands would be taken for its family.
        let clear_of_shaft = self.shaft.measured && !coincides(shaft, speed_error + WANDER);
        let others = self.other_shafts.iter().map(|other| other * shaft);
        let on_others = others.filter(|&other| coincides(other, speed_error));
        let of_others = on_others.clone().map(|other| (order / other).round() as u32);
        let of_others = of_others.filter(|&n| n > 1);
        let is_member = |n: u32| {
            let base = order / f64::from(n);
            let is_spin = case.element == Element::Ball && n == 2;
            let is_shaft =
                (base / shaft - 1.0).abs() < 2.0 * SLIP && of_others.clone().all(|m| m != n);
            let resolved = base > RESOLVED * self.step() + 2.0 * half_width;
            resolved
                && !is_spin
                && !(is_shaft && clear_of_shaft && case.search.has_sidebands())
                && is_nth_harmonic(spectrum, order, half_width, n)
        };
        let among_knocks = |spacing: f64| self.neighbours(case, spacing) > FAMILY * depth(order);
        if (2..=(order / (RESOLVED * self.step())) as u32).any(is_member)
            || self.knocks.is_some_and(among_knocks)
        {
            return Some((Signature::Explained, "slower impacts"));
        }
        if self.neighbours(case, shaft) > CARRIER * depth(order) {
            return Some((Signature::Explained, "sidebands of another line"));
        }
        if !case.has_sidebands() && self.is_switching(case.comb, case.band) {
            return Some((Signature::Explained, "the switching tones of a motor's drive"));
        }
        let hums = |hz: f64| {
            let hum = self.envelopes.direct.peak(hz / self.hz, WANDER * hz / self.hz);
            hum.is_some_and(|(_, ratio)| ratio > HUM) && coincides(hz / self.hz, 0.0)
        };
        // Nothing on the shaft is modulated by the cage.
        let rival = if on_shaft && !(case.element == Element::Ball && case.has_sidebands()) {
            "a harmonic of the shaft"
        } else if on_others.clone().any(|other| order < 3.5 * other) {
            "a harmonic of another shaft"
        } else if self.is_on_pull(case.comb) {
            "the magnetic pull of a mains-fed motor"
        } else if case.band.filter.lines == Lines::Recurring && self.mains.iter().copied().any(hums)
        {
            "the harmonics of mains hum"
        } else if case.element == Element::Cage && !has_separate_impacts(case.comb, spectrum) {
            CARRIED_BALL
        } else if case.fit() < 0 && !self.shaft.measured && case.element == Element::Inner {
            "the outer race at another speed, as it has no sidebands at 1×"
        } else if case.fit() < 0 && case.element == Element::Ball && !case.tumbles() {
            "a race at another speed, as it has no sidebands at the FTF"
        } else {
            return None;
        };
        Some((Signature::Ambiguous, rival))
    }

    /// Whether a comb lies on a multiple of `base`, which may be off by the share `error`.
    pub fn coincides(&self, Comb { order, half_width, .. }: Comb, base: f64, error: f64) -> bool {
        let miss = (order - (order / base).round() * base).abs();
        miss <= (WANDER + error) * order + 0.4 * self.step() + half_width / 2.0
    }

    /// Magnetic forces pulse at twice the mains frequency.
    pub fn is_on_pull(&self, comb: Comb) -> bool {
        let mut orders = self.mains.iter().map(|hz| hz / self.hz);
        self.steady
            && orders
                .any(|mains| comb.order < 5.0 * mains && self.coincides(comb, 2.0 * mains, 0.0))
    }

    /// A drive's tones beat at twice its output, which is just over an even order. They are pure,
    /// where a defect's impacts slip and leave a modulation when the lines are taken out.
    pub fn is_switching(&self, comb: Comb, band: &Band) -> bool {
        let order = comb.order / self.shaft.order;
        let slack = WANDER + self.shaft.error + self.step() / comb.order;
        let synchronous = 2.0 * (order * (1.0 + slack) / 2.0).floor();
        let without_lines =
            self.envelopes.bands.iter().filter(|b| b.filter.lines == Lines::Removed);
        let slips = |other: &Band| {
            score(comb.teeth(&other.spectrum)) >= -2.0 * self.settings.false_alarm_rate.ln()
                && comb.depth(&other.spectrum) >= SLIPPING * comb.depth(&band.spectrum)
        };
        band.filter.lines == Lines::Recurring
            && order <= synchronous * (1.0 + MOTOR_SLIP + slack)
            && !without_lines.into_iter().any(slips)
    }

    /// The depth of the deeper of the lines `spacing` away from a case's first.
    fn neighbours(&self, case: &Case, spacing: f64) -> f64 {
        let Comb { order, half_width, .. } = case.comb;
        let depth = |offset: f64| case.band.spectrum.depth(order + offset, half_width);
        if order > 1.5 * spacing { depth(-spacing).max(depth(spacing)) } else { 0.0 }
    }

    /// Keeps a lesser fault only if the clearest one cannot account for its lines. The races'
    /// orders sum to a whole number, so each is a distant sideband of the other.
    pub fn reconcile(&self, cases: &mut [Case]) {
        let Some((first, others)) = cases.split_first_mut() else { return };
        if first.signature < Signature::Ambiguous {
            return;
        }
        let spacings = [1.0, self.orders.cage_or_usual()].map(|order| order * self.shaft.order);
        for other in others.iter_mut().filter(|case| case.signature >= Signature::Ambiguous) {
            let depth = other.band.spectrum.depth(other.comb.order, other.comb.half_width);
            let is_sideband = spacings.iter().any(|&s| CARRIER * self.neighbours(other, s) > depth);
            let is_cage = other.element == Element::Cage;
            // The cage carries a defective ball round, and unequal balls make unequal impacts on a race.
            let is_modulation =
                is_cage && (first.element == Element::Ball || other.depth < 0.5 * first.depth);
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
                            first.signature = Signature::Ambiguous;
                            first.rival = other.element.in_words();
                        }
                    }
                }
            } else if !is_sideband && !is_modulation {
                continue;
            }
            (other.signature, other.rival) = (Signature::Explained, first.element.in_words());
        }
    }
}

/// Whether a comb's harmonics stay strong, as those of separate impacts do. A load that swells and
/// fades has only the first few.
fn has_separate_impacts(comb: Comb, spectrum: &OrderSpectrum) -> bool {
    let depth = |harmonic: f64| spectrum.depth(harmonic * comb.order, harmonic * comb.half_width);
    comb.teeth(spectrum).all(|tooth| tooth.level.evidence >= SEEN)
        && depth(3.0).min(depth(4.0)) >= 0.5 * depth(1.0)
        && depth(2.0) <= CARRIER * depth(1.0)
}
