//! The family of lines that a defective element puts in an envelope spectrum.

use dsp::envelope::{Level, OrderSpectrum};
use machine::{Element, Orders};

/// How far slip, load and the maker's choice of geometry move a defect's order, as a share of it.
/// Randall and Antoni (2011) put it at 1 to 2%.
pub const SLIP: f64 = 0.02;
/// Half-widths of the first line that are tried, as shares of its order. A defect on a ball drifts in
/// and out of the track, which spreads its lines into humps.
const SPREADS: [f64; 4] = [0.0, 0.003, 0.01, 0.025];
/// Wider humps of the higher harmonics would reach the sidebands beside them.
const MAX_SPREAD: f64 = 0.04;
/// A hump must have this many times the power of the floor, which a few knocks make ripple.
const MIN_HUMP: f64 = 4.0;
/// The harmonics of a comb. Slip smears higher ones into the floor.
pub const HARMONICS: u32 = 4;
/// Only the first harmonics have sidebands worth testing.
const HARMONICS_WITH_SIDEBANDS: u32 = 2;
/// The evidence from which a line counts as seen: noise reaches it about once in 200 tries.
pub const SEEN: f64 = 3.0;
/// A line is one of a family if the others have this share of its depth. The harmonics of brief
/// impacts are equally deep, but for noise.
pub(crate) const FAMILY: f64 = 0.6;
/// Harmonics that are compared with one of them, at most.
const MOST_COMPARED: u32 = 24;
/// Lines are told apart from this many values of a spectrum between them.
pub(crate) const RESOLVED: f64 = 6.0;
/// A spectrum's tallest peaks that are followed up: enough for the harmonics and sidebands of one defect.
pub(crate) const PEAKS: usize = 8;
/// Sidebands count if they have this share of their carrier's depth.
const SIDEBAND: f64 = 0.25;

/// Where a family of lines is sought.
#[derive(Debug, Clone, Copy)]
pub struct Search {
    /// The order under pure rolling.
    pub expected: f64,
    /// How far the true order may lie from it.
    pub reach: f64,
    /// The spacing of the sidebands, if the defect passes through the load zone.
    spacing: Option<f64>,
    /// Whether the shaft's speed is known apart from these lines. If not, their spacing follows them.
    is_speed_known: bool,
}

/// One guess at a family's lines.
#[derive(Debug, Clone, Copy)]
pub struct Comb {
    /// Where the first line is.
    pub order: f64,
    /// The first line's half-width in orders.
    pub half_width: f64,
    sideband: Option<f64>,
}

/// A line of a comb.
#[derive(Debug, Clone, Copy)]
pub struct Tooth {
    /// Which multiple of the comb's order, from 1.
    pub harmonic: u32,
    /// 0 for the harmonic itself, ±1 for its sidebands.
    pub sideband: i32,
    /// Where it is.
    pub order: f64,
    /// How far it is spread on either side.
    pub half_width: f64,
    /// What the spectrum holds there.
    pub level: Level,
}

impl Search {
    /// For the harmonics of an order, which may be off by the share `slip`.
    pub fn harmonics(order: f64, slip: f64) -> Self {
        Self { expected: order, reach: order * slip, spacing: None, is_speed_known: true }
    }

    /// For the harmonics and sidebands of a bearing's element, if its order is known.
    pub fn element(element: Element, orders: &Orders, slip: f64) -> Option<Self> {
        let spacing = orders.sideband_spacing(element);
        Some(Self { spacing, ..Self::harmonics(orders.of(element)?, slip) })
    }

    /// The same on a shaft that turns at `speed` times the rate that orders refer to.
    pub fn at_speed(self, speed: f64, is_speed_known: bool) -> Self {
        let spacing = self.spacing.map(|spacing| spacing * speed);
        Self { expected: self.expected * speed, reach: self.reach * speed, spacing, is_speed_known }
    }

    /// Whether the lines have sidebands.
    pub fn has_sidebands(&self) -> bool {
        self.spacing.is_some()
    }

    /// The comb with its first line at `order`.
    pub fn comb(&self, order: f64, half_width: f64) -> Comb {
        let stretch = if self.is_speed_known { 1.0 } else { order / self.expected };
        Comb { order, half_width, sideband: self.spacing.map(|spacing| spacing * stretch) }
    }

    /// The comb that `score` rates highest in a spectrum, with that score.
    pub fn best(
        self,
        spectrum: &OrderSpectrum,
        score: impl Fn(Comb) -> f64,
    ) -> Option<(f64, Comb)> {
        let scored = self.combs(spectrum.step).map(|comb| (score(comb), comb));
        scored.max_by(|a, b| a.0.total_cmp(&b.0))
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
    /// The sharp harmonics of an order.
    pub(crate) fn sharp(order: f64) -> Self {
        Self { order, half_width: 0.0, sideband: None }
    }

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

    /// The mean of ln(1 + power / floor) over its lines: about 0.6 for noise, whatever the length.
    pub fn height(self, spectrum: &OrderSpectrum) -> f64 {
        let heights = self.teeth(spectrum).map(|tooth| tooth.level.ratio.ln_1p());
        let (count, sum) = heights.fold((0.0, 0.0), |(count, sum), one| (count + 1.0, sum + one));
        dsp::stats::ratio(sum, count)
    }

    /// The joint depth of the harmonics that are seen. No harmonic of a train of impacts is deeper
    /// than the first, so what exceeds it has another cause.
    pub fn depth(self, spectrum: &OrderSpectrum) -> f64 {
        let first = spectrum.depth(self.order, self.half_width);
        let seen = self.teeth(spectrum).filter(|t| t.sideband == 0 && t.level.evidence >= SEEN);
        seen.map(|t| spectrum.depth(t.order, t.half_width).min(first)).fold(0.0, f64::hypot)
    }

    /// Whether the first line has both the sidebands of a defect that passes through the load zone.
    pub fn has_sidebands(self, spectrum: &OrderSpectrum) -> bool {
        let least = SIDEBAND * spectrum.depth(self.order, self.half_width);
        let sidebands = self.teeth(spectrum).filter(|t| t.harmonic == 1 && t.sideband != 0);
        // The cage slips too, so a sideband may be off its place.
        let plain = |tooth: &Tooth| {
            let near = spectrum.peak(tooth.order, SLIP * (tooth.order - self.order).abs());
            [tooth.order, near.map_or(tooth.order, |peak| peak.0)].into_iter().any(|order| {
                spectrum.level(order, tooth.half_width).is_some_and(|l| l.evidence >= SEEN)
                    && spectrum.depth(order, tooth.half_width) >= least
            })
        };
        sidebands.filter(plain).count() == 2
    }

    /// Whether the first line stands out, without which the others prove nothing.
    pub fn shows_in(self, spectrum: &OrderSpectrum) -> bool {
        spectrum.level(self.order, self.half_width).is_some_and(|level| {
            level.evidence >= SEEN && (self.half_width == 0.0 || level.ratio >= MIN_HUMP)
        })
    }
}

/// The combs that have one of a spectrum's tallest peaks for their first line.
pub(crate) fn tallest(spectrum: &OrderSpectrum) -> impl Iterator<Item = Comb> {
    let lines = spectrum.lines(RESOLVED * spectrum.step..=f64::MAX, 2.0 * SEEN);
    lines.into_iter().take(PEAKS).map(Comb::sharp)
}

/// Noise gives lines as strong as these with a probability below `exp(-score)`.
///
/// Their evidence sums to at most a gamma variable, whose tail Chernoff's inequality bounds.
pub fn score(teeth: impl Iterator<Item = Tooth>) -> f64 {
    let (shape, sum) =
        teeth.fold((0.0, 0.0), |(shape, sum), tooth| (shape + 0.5, sum + tooth.level.evidence));
    if sum > shape { sum - shape - shape * f64::ln(sum / shape) } else { 0.0 }
}

/// Whether the line at `order` is just the `n`th harmonic of slower impacts: most of the others up to
/// the next one are nearly as deep.
pub(crate) fn is_nth_harmonic(
    spectrum: &OrderSpectrum,
    order: f64,
    half_width: f64,
    n: u32,
) -> bool {
    let depth = |k: u32| spectrum.depth(order / f64::from(n) * f64::from(k), half_width);
    // Spread over them all, and so few that the cost does not grow with `n`.
    let some = (1..=n + 1).rev().step_by(n.div_ceil(MOST_COMPARED) as usize);
    let others: Vec<f64> = some.filter(|&k| k != n).map(depth).collect();
    dsp::stats::quantile(&others, 0.3) >= FAMILY * depth(n)
}
