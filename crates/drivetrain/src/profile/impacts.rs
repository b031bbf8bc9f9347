//! The impacts that a channel holds, however faint.

use dsp::envelope::Band;
use dsp::stats;

use crate::comb::{self, SLIP};
use crate::subject::Subject;

/// A shaft's share of the modulation is taken over this many of its harmonics.
const HARMONICS: u32 = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Impacts {
    /// The order on the first shaft and the depth of each regular train, in any band.
    trains: Vec<[f64; 2]>,
    /// The impulsiveness of the band in which most revolutions have the hardest impacts.
    pub impulsiveness: f64,
    /// What is left of it without the rarer impacts.
    pub recurring: f64,
    /// The greatest share of that band's modulation that keeps in step with any one shaft.
    pub in_step: f64,
}

impl Impacts {
    pub fn new(subject: &Subject) -> Self {
        let mut all = Self::default();
        for view in &subject.shafts {
            let to_first = view.by_angle.hz / subject.shafts[0].hz();
            for band in view.bands() {
                let (combs, spectrum) = (comb::tallest(&band.spectrum), &band.spectrum);
                all.trains.extend(combs.map(|comb| [comb.order * to_first, comb.depth(spectrum)]));
                if band.recurring_impulsiveness > all.recurring {
                    let each =
                        subject.shafts.iter().map(|own| in_step(band, own.hz() / view.by_angle.hz));
                    all.in_step = each.fold(0.0, f64::max);
                    (all.impulsiveness, all.recurring) =
                        (band.impulsiveness, band.recurring_impulsiveness);
                }
            }
        }
        all
    }

    /// The depth of the deepest train at about this order of the first shaft, or 0.
    pub fn depth(&self, order: f64) -> f64 {
        let near = self.trains.iter().filter(|[own, _]| (own / order - 1.0).abs() < SLIP / 2.0);
        near.map(|[_, depth]| *depth).fold(0.0, f64::max)
    }
}

fn in_step(Band { spectrum, .. }: &Band, shaft: f64) -> f64 {
    let lines = (1..=HARMONICS).map(|k| spectrum.depth(f64::from(k) * shaft, 0.0).powi(2));
    stats::ratio(lines.sum(), spectrum.depth_below((f64::from(HARMONICS) + 0.5) * shaft).powi(2))
}
