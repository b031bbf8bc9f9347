//! How well the lines of a recording bear out one speed of a machine.

use dsp::envelope::OrderSpectrum;
use machine::Machine;

use super::estimate::Estimate;
use super::hum::Hum;
use super::spectra::Spectra;

/// Harmonics of the first shaft that count. Higher ones meet other lines by chance.
const SHAFT_HARMONICS: u32 = 8;
/// Harmonics of a mesh, of a blade pass or of another shaft that count.
const PART_HARMONICS: u32 = 2;
/// The weight of an envelope's lines and of another shaft's, which are often missing.
const SECONDARY: f64 = 0.5;
/// A line's evidence is the logarithm of its ratio to this many floors, which noise often reaches.
const NOISE_PEAK: f64 = 3.0;
/// However sharp its lines, a shaft's speed wanders by this share.
const WANDER: f64 = 3e-4;

/// A multiple of the first shaft's speed at which a sound machine has a line.
#[derive(Clone, Copy)]
pub(super) struct Expected {
    pub multiple: f64,
    /// A series' lines count less the higher they are, or half the speed would fit as well.
    weight: f64,
}

impl Expected {
    /// The first shaft's harmonics come first, since each narrows the search for the next line.
    pub fn of(machine: &Machine) -> Vec<Self> {
        let series = |order: f64, count: u32, weight: f64| {
            (1..=count)
                .map(f64::from)
                .map(move |k| Self { multiple: k * order, weight: weight / k })
        };
        let mut all: Vec<Self> = series(1.0, SHAFT_HARMONICS, 1.0).collect();
        for forcing in machine.forcing_frequencies(None) {
            let (order, weight) = match (forcing.name, forcing.order) {
                ("gear mesh" | "blade pass", Some(order)) => (order, 1.0),
                ("1×", Some(order)) => (order, SECONDARY),
                _ => continue,
            };
            for line in series(order, PART_HARMONICS, weight) {
                match all
                    .iter_mut()
                    .find(|known| (known.multiple / line.multiple - 1.0).abs() < WANDER)
                {
                    Some(known) => known.weight = known.weight.max(line.weight),
                    None => all.push(line),
                }
            }
        }
        all
    }
}

/// A speed, and the lines that it explains.
#[derive(Debug)]
pub(super) struct Candidate {
    pub speed: Estimate,
    /// The weighted evidence of its lines, but for those that may be hum.
    pub evidence: f64,
    /// That of the others.
    pub hum: f64,
    /// The multiples at which it has lines that are no hum.
    pub lines: Vec<f64>,
    /// Whether it has a 1×, which may be hum: a gear mesh still tells a shaft at the mains' speed.
    pub has_first: bool,
}

impl Candidate {
    /// Gathers the lines of a speed near `seed`.
    pub fn new(seed: Estimate, spectra: &Spectra, expected: &[Expected], hum: &Hum) -> Self {
        let mut found =
            Self { speed: seed, evidence: 0.0, hum: 0.0, lines: Vec::new(), has_first: false };
        for &Expected { multiple, weight } in expected {
            for (kind, share) in [(&spectra.direct, 1.0), (&spectra.envelopes, SECONDARY)] {
                let Some((line, ratio)) = found.clearest(kind, multiple) else { continue };
                let evidence = weight * share * (ratio / NOISE_PEAK).ln();
                found.has_first |= multiple == 1.0;
                if hum.explains(line.order * multiple) {
                    found.hum += evidence;
                    continue;
                }
                found.evidence += evidence;
                found.lines.push(multiple);
                found.speed = found.speed.merged(line);
                found.speed.error = found.speed.error.max(WANDER * found.speed.order);
            }
        }
        found.lines.dedup();
        found
    }

    fn clearest(&self, spectra: &[OrderSpectrum], multiple: f64) -> Option<(Estimate, f64)> {
        let lines = spectra.iter().filter_map(|spectrum| self.speed.line(spectrum, multiple));
        lines.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
