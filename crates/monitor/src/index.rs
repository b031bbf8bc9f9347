//! The health index: how far a recording has risen above its peers in the baseline.
//!
//! Speed and load scale vibration, and run-in moves it between bands. Damage adds to it and changes
//! its character. So a small rise of the level counts only together with a change of character, and
//! a band counts only for what the other bands neither share nor lose. All amounts are in dB.

use std::array;

use dsp::stats;
use machine::Element;

use crate::baseline::speed_allowance;
use crate::features::{BANDS, ENVELOPES, Features, TONE_DRIFT};
use crate::spectrum::MAX_PIECE;
use crate::trend::PERSISTENCE;

/// Twice the amplitude. Past its limit, an indicator adds 1 to the index with each doubling.
pub(crate) const DOUBLING: f64 = 6.0;
/// The least rise of the level that counts without any other sign: two and a half times the RMS.
const LOUDER: f64 = 8.0;
/// The least rise of the level that counts at all: 5% of the RMS.
const NOTICEABLE: f64 = 0.4;
/// The least by which leaving out the run-in lets the limit of the level exceed its median.
const SETTLED_MARGIN: f64 = 2.0;
/// The least standard deviation of the bands' changes that is a change of shape.
const RESHAPED: f64 = 1.5;
/// Standard deviations of the baseline from which an indicator counts alone.
const ALONE: f64 = 5.0;
/// Those from which it bears out a rise of the level.
const IN_SUPPORT: f64 = 3.5;
/// With fewer peers their spread is unsure, and limits widen about as Student's t does.
const ENOUGH_PEERS: f64 = 20.0;
/// With fewer still, it says next to nothing.
pub(crate) const SURE_PEERS: usize = 5;
/// A normal distribution's standard deviation over its median absolute deviation.
const SD_PER_MAD: f64 = 1.483;
/// The quantile that stands for the upper tail, and its standard deviations in a normal distribution.
const TAIL: (f64, f64) = (0.9, 1.282);
/// With no more values than this, that quantile rests on the highest one, which may be a knock.
const TAIL_VALUES: usize = 10;
/// The factor of a mask's reach that is left for a speed that is stated inexactly.
const SPEED_MARGIN: f64 = 1.1;
/// The least change of shape, over the baseline's own from one recording to the next.
const OVER_SHAPE_NOISE: f64 = 1.25;
/// Standard deviations above the mean RMS in the usual rule for a warning.
const RMS_RULE: f64 = 3.0;

/// A quantity that is compared with the baseline. Bands are numbered from the lowest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Indicator {
    /// The level, whatever else happens.
    Level,
    /// The level, given a change of character.
    ChangedLevel,
    Band(usize),
    Line(usize),
    Impacts(usize),
    Order(Element, usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Reading {
    pub indicator: Indicator,
    pub rise: f64,
    pub limit: f64,
    /// 0 at the baseline, 1 at the limit, and 1 more for each doubling beyond.
    pub index: f64,
    /// The rise over the lower limit from which it shows a change of character.
    pub support: f64,
    /// Whether it is a leap of the level that no knock could make.
    pub is_jump: bool,
}

impl Reading {
    fn new(indicator: Indicator, rise: f64, limit: f64) -> Self {
        let index = if rise > limit { 1.0 + (rise - limit) / DOUBLING } else { rise / limit };
        Self { indicator, rise, limit, index: index.max(0.0), support: 0.0, is_jump: false }
    }
}

/// What a feature does in the baseline.
struct Norm {
    centre: f64,
    /// A standard deviation that knocks don't inflate, widened if there are few values.
    spread: f64,
    /// The highest rise that lasted as long as a warning takes.
    sustained: f64,
}

impl Norm {
    fn of(values: &[f64]) -> Self {
        let centre = stats::median(values);
        let deviations: Vec<f64> = values.iter().map(|value| (value - centre).abs()).collect();
        // The upper tail as well, for a machine that spends a part of its time under more load.
        let tail =
            if values.len() > TAIL_VALUES { stats::quantile(values, TAIL.0) - centre } else { 0.0 };
        let spread =
            (SD_PER_MAD * stats::median(&deviations)).max(tail / TAIL.1) * doubt(values.len());
        let lowest = |run: &[f64]| run.iter().copied().fold(f64::INFINITY, f64::min);
        let sustained = values.windows(PERSISTENCE).map(lowest).fold(centre, f64::max) - centre;
        Self { centre, spread, sustained }
    }

    fn limit(&self, least: f64, deviations: f64) -> f64 {
        least.max(deviations * self.spread).max(self.sustained + least / 2.0)
    }
}

fn doubt(count: usize) -> f64 {
    (ENOUGH_PEERS / count as f64).sqrt().max(1.0)
}

/// What is normal at one speed and one bearing's fault orders.
pub(crate) struct Reference {
    rpm: Option<f64>,
    samples: f64,
    level: Norm,
    level_limit: f64,
    steady_level: Norm,
    /// The dB by which every limit is widened, since few peers tell little of the spread.
    unsure: f64,
    masks: [Norm; BANDS],
    floors: [f64; BANDS],
    /// The variance of the floors' shape from one recording to the next.
    shape_noise: f64,
    lines: [Norm; ENVELOPES],
    impacts: [Norm; ENVELOPES],
    faults: [Option<[Norm; ENVELOPES]>; 4],
}

impl Reference {
    pub fn new(peers: &[&Features], now: &Features) -> Self {
        let all = |of: &dyn Fn(&Features) -> f64| peers.iter().map(|p| of(p)).collect::<Vec<_>>();
        let speeds: Vec<f64> = peers.iter().filter_map(|peer| peer.rpm).collect();
        let fault = |element: usize| {
            let new = now.faults[element]?;
            let lines = peers.iter().filter_map(|peer| peer.faults[element]);
            let lines: Vec<_> = lines.filter(|lines| lines.sought.covers(&new.sought)).collect();
            let norm = |i| Norm::of(&lines.iter().map(|l| l.heights[i]).collect::<Vec<_>>());
            (!lines.is_empty()).then(|| array::from_fn(norm))
        };
        let levels = all(&|peer| peer.level);
        let level = Norm::of(&levels);
        let steps = peers.windows(2).map(|pair| shape_variance(&pair[0].floors, &pair[1].floors));
        Self {
            rpm: (!speeds.is_empty()).then(|| stats::median(&speeds)),
            samples: stats::median(&all(&|peer| peer.samples.min(MAX_PIECE) as f64)),
            level_limit: level_limit(&levels, level.centre),
            level,
            steady_level: Norm::of(&all(&|peer| peer.steady_level)),
            unsure: if peers.len() < SURE_PEERS {
                DOUBLING / (peers.len() + 1) as f64
            } else {
                0.0
            },
            masks: array::from_fn(|i| Norm::of(&all(&|peer| peer.masks[i]))),
            floors: array::from_fn(|i| stats::median(&all(&|peer| peer.floors[i]))),
            shape_noise: stats::median(&steps.collect::<Vec<_>>()) / 2.0 * doubt(peers.len()),
            lines: array::from_fn(|i| Norm::of(&all(&|peer| peer.lines[i]))),
            impacts: array::from_fn(|i| Norm::of(&all(&|peer| peer.impacts[i]))),
            faults: array::from_fn(fault),
        }
    }

    /// Every indicator of a recording, the highest index first.
    pub fn read(&self, now: &Features) -> Vec<Reading> {
        let faster = now.rpm.zip(self.rpm).map_or(1.0, |(now, usual)| now / usual);
        let apart = faster.max(faster.recip());
        // At a speed that the baseline lacks, the character may differ in proportion. Were that
        // unbounded, a far speed would hide any fault.
        let unfamiliar = (20.0 * apart.log10()).min(DOUBLING) + self.unsure;
        // Lines stand taller in a longer recording.
        let longer = 10.0 * (now.samples.min(MAX_PIECE) as f64 / self.samples).log10().max(0.0);
        let character = |indicator, value: f64, norm: &Norm, least: f64, slack: f64| {
            let rise = value - norm.centre;
            let support = rise / (norm.limit(least / 2.0, IN_SUPPORT) + slack);
            Reading { support, ..Reading::new(indicator, rise, norm.limit(least, ALONE) + slack) }
        };
        let mut readings = Vec::new();
        let (for_lines, half) = (unfamiliar + longer, DOUBLING / 2.0);
        for i in 0..ENVELOPES {
            readings.extend([
                character(Indicator::Line(i), now.lines[i], &self.lines[i], DOUBLING, for_lines),
                character(
                    Indicator::Impacts(i),
                    now.impacts[i],
                    &self.impacts[i],
                    half,
                    unfamiliar,
                ),
            ]);
        }
        for (element, (lines, norms)) in
            Element::ALL.into_iter().zip(now.faults.iter().zip(&self.faults))
        {
            let pairs = lines
                .iter()
                .flat_map(|lines| &lines.heights)
                .zip(norms.iter().flatten())
                .enumerate();
            readings.extend(pairs.map(|(i, (&value, norm))| {
                character(Indicator::Order(element, i), value, norm, DOUBLING, for_lines)
            }));
        }

        let (rise, slack) = (now.level - self.level.centre, speed_allowance(faster));
        let reshaped = self.reshaping(now, unfamiliar);
        let support = readings.iter().map(|reading| reading.support).fold(reshaped, f64::max);
        let mut changed =
            Reading::new(Indicator::ChangedLevel, rise, self.level_limit + slack + self.unsure);
        if support < 1.0 {
            changed.index = changed.index.min(support);
        }
        let louder = Reading::new(Indicator::Level, rise, self.level.limit(LOUDER, ALONE) + slack);
        let lasting = rise.min(now.steady_level - self.steady_level.centre);
        readings.extend([changed, Reading { is_jump: lasting > louder.limit, ..louder }]);

        // Further from the baseline's speed, the masks no longer hold the tones that belong there.
        if apart < TONE_DRIFT / SPEED_MARGIN {
            let changes = now.floors.iter().zip(self.floors).map(|(now, usual)| now - usual);
            let shared_or_lost = changes.fold(f64::INFINITY, f64::min).abs();
            readings.extend(self.masks.iter().enumerate().map(|(i, mask)| {
                let rise = now.bands[i] - mask.centre - shared_or_lost;
                Reading::new(
                    Indicator::Band(i),
                    rise,
                    mask.limit(DOUBLING, ALONE) + slack + self.unsure,
                )
            }));
        }
        readings.sort_by(|a, b| b.index.total_cmp(&a.index));
        readings
    }

    /// The change in the shape of the noise floor, over the least that counts.
    fn reshaping(&self, now: &Features, slack: f64) -> f64 {
        let change = (shape_variance(&now.floors, &self.floors) - self.shape_noise).max(0.0).sqrt();
        // Load may scale one part of the spectrum and not the rest, which reshapes it by up to half
        // that part's rise. But it lowers no other part, and seldom doubles one.
        let changes = (1..BANDS).map(|i| now.floors[i] - self.floors[i]);
        let (fall, rise) = changes.fold((0.0, 0.0), |(fall, rise), x| (x.min(fall), x.max(rise)));
        let by_load = (rise.min(DOUBLING) + fall) / 2.0;
        change / (RESHAPED.max(by_load).max(OVER_SHAPE_NOISE * self.shape_noise.sqrt()) + slack)
    }

    /// Each band's usual level without its tones.
    pub fn floors(&self) -> [f64; BANDS] {
        self.floors
    }
}

/// The variance of the bands' differences, but for the lowest, which the shaft's harmonics fill.
fn shape_variance(a: &[f64; BANDS], b: &[f64; BANDS]) -> f64 {
    stats::sd(&array::from_fn::<_, { BANDS - 1 }, _>(|i| a[i + 1] - b[i + 1])).powi(2)
}

/// The mean RMS plus three standard deviations, above the median level. A loud start and knocks
/// would inflate that, so it is also taken without the first quarter and with peaks cut down.
fn level_limit(levels: &[f64], median: f64) -> f64 {
    let limit = |levels: &[f64], ceiling: f64| {
        let rms: Vec<f64> =
            levels.iter().map(|level| 10f64.powf((level - median).min(ceiling) / 20.0)).collect();
        let count = rms.len() as f64;
        let sd = stats::sd(&rms) * (count / (count - 1.0).max(1.0)).sqrt();
        20.0 * (stats::mean(&rms) + RMS_RULE * doubt(rms.len()) * sd).log10()
    };
    let settled = limit(&levels[levels.len() / 4..], DOUBLING).max(SETTLED_MARGIN);
    limit(levels, 10.0 * DOUBLING).min(settled).max(NOTICEABLE)
}
