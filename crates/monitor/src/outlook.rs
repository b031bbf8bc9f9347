//! Where a trend leads: when it will reach the next limit, if it goes on as it has.
//!
//! That is no remaining life. Damage grows in fits, and a machine may run long past a limit.

use dsp::stats;
use machine::{Limits, Zone};
use serde::Serialize;

use crate::state::State;
use crate::trend::{ALARM, Step, Trend, WARNING};

/// Fewer readings than this rise by chance more than once in a hundred tries.
const FEWEST: usize = 5;
/// The stretches of the latest readings in which a trend is sought. The shortest that has one counts.
const SPANS: [usize; 4] = [6, 10, 16, 30];
/// Standard deviations of Kendall's statistic from which a trend is no chance: about 1 in 100.
const SIGNIFICANT: f64 = 2.3;
/// A drift by less than this much of the index, or this share of the velocity, is no trend however even.
const SLIGHT_INDEX: f64 = 0.1;
const SLIGHT_SHARE: f64 = 0.05;
/// The soonest and the latest date, over the one that the slope gives. A narrower interval held under
/// seven times in ten, on bearings that were run to failure.
const DOUBT: [f64; 2] = [0.4, 3.2];
/// A reading may be taken after this share of the usual interval.
const EARLY_READING: f64 = 0.9;

/// Which way the latest readings go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Course {
    /// The health index or the velocity falls by more than chance.
    Falling,
    /// Neither moves by more than chance.
    Steady,
    /// One of them rises by more than chance, or the index has just leapt.
    Rising,
}

impl Course {
    pub(crate) const ALL: [Self; 3] = [Self::Falling, Self::Steady, Self::Rising];

    /// The one-word name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Falling => "falling",
            Self::Steady => "steady",
            Self::Rising => "rising",
        }
    }
}

/// When a trend will reach a limit.
#[derive(Debug, Clone, PartialEq)]
pub struct Projection {
    /// `alarm`, `zone C` or `zone D`.
    pub limit: String,
    /// The soonest and the latest, from this reading.
    pub days: [f64; 2],
}

/// A straight line through the latest readings.
struct Slope {
    /// Its value at the latest.
    value: f64,
    /// Its rise in a day, or from one undated reading to the next.
    rate: f64,
    /// How far back it reaches.
    span: f64,
}

/// The course of a point, once it has enough readings, and the next limit that it leads to.
pub(crate) fn outlook(
    trend: &Trend,
    limits: Limits,
    zone: Option<Zone>,
) -> (Option<Course>, Option<Projection>) {
    let is_dated = trend.steps.iter().all(|step| step.day.is_some());
    let series = |value: fn(&Step) -> Option<f64>| {
        let steps = (0..).zip(&trend.steps);
        Vec::from_iter(steps.filter_map(|(back, step)| {
            Some([step.day.filter(|_| is_dated).unwrap_or(-f64::from(back)), value(step)?])
        }))
    };
    // Vibration grows by a share of itself, and the index is already a logarithm.
    let (indices, velocities) =
        (series(|step| step.index), series(|step| Some(step.velocity?.ln())));
    let [index, velocity] = [(&indices, SLIGHT_INDEX), (&velocities, SLIGHT_SHARE)]
        .map(|(points, slight)| slope(points, slight));
    let has_leapt = indices.split_first().is_some_and(|(latest, earlier)| {
        !earlier.is_empty() && earlier.iter().all(|before| latest[1] >= before[1] + WARNING)
    });
    let course = match index.iter().chain(&velocity).map(|slope| slope.rate).reduce(f64::max) {
        _ if has_leapt => Some(Course::Rising),
        Some(rate) => Some(if rate > 0.0 { Course::Rising } else { Course::Falling }),
        None => (indices.len().max(velocities.len()) >= FEWEST).then_some(Course::Steady),
    };
    let rising = |slope: Option<Slope>| slope.filter(|slope| is_dated && slope.rate > 0.0);
    let alarm = rising(index).and_then(|slope| to_alarm(&slope, trend));
    let next_zone =
        rising(velocity).zip(zone).and_then(|(slope, zone)| to_zone(&slope, limits, zone, trend));
    let soonest = alarm.into_iter().chain(next_zone).min_by(|a, b| a.days[0].total_cmp(&b.days[0]));
    (course, soonest)
}

/// Below a warning, the index drifts up and down without leading anywhere.
fn to_alarm(slope: &Slope, trend: &Trend) -> Option<Projection> {
    (trend.state() == State::Warning).then_some(())?;
    let wait = |readings: usize| readings as f64 * trend.usual_interval();
    let days = match trend.run(ALARM) {
        0 => slope.days_to(ALARM) + wait(trend.patience() - 1),
        // It is there, and the soonest alarm comes with the readings that bear it out.
        run => wait(trend.patience().saturating_sub(run)) / DOUBT[0] * EARLY_READING,
    };
    slope.projection("alarm", days, trend)
}

/// A velocity is followed once it is half way to the boundary.
fn to_zone(slope: &Slope, limits: Limits, zone: Zone, trend: &Trend) -> Option<Projection> {
    let (limit, level) = match zone {
        Zone::A | Zone::B => ("zone C", limits.boundaries()[1]),
        Zone::C => ("zone D", limits.boundaries()[2]),
        Zone::D => return None,
    };
    (slope.value >= (level / 2.0).ln()).then_some(())?;
    slope.projection(limit, slope.days_to(level.ln()), trend)
}

impl Slope {
    fn days_to(&self, level: f64) -> f64 {
        ((level - self.value) / self.rate).max(0.0)
    }

    /// A trend is followed no further ahead than it reaches back, and shows at the next reading at the
    /// soonest.
    fn projection(&self, limit: &str, days: f64, trend: &Trend) -> Option<Projection> {
        let from_next = days.max(EARLY_READING * trend.usual_interval() / DOUBT[0]);
        (days <= self.span).then(|| Projection {
            limit: limit.into(),
            days: DOUBT.map(|factor| factor * from_next),
        })
    }
}

/// Theil and Sen's line through the latest points, if Mann and Kendall's test finds a trend in them.
fn slope(points: &[[f64; 2]], slight: f64) -> Option<Slope> {
    SPANS.into_iter().find_map(|count| {
        let points =
            points.get(..count.min(points.len())).filter(|points| points.len() >= FEWEST)?;
        let pairs = (0..points.len()).flat_map(|later| {
            (later + 1..points.len()).map(move |earlier| (points[later], points[earlier]))
        });
        let rates: Vec<f64> = pairs
            .filter(|(a, b)| a[0] > b[0])
            .map(|(a, b)| (a[1] - b[1]) / (a[0] - b[0]))
            .collect();
        let (count, rising) = (
            points.len() as f64,
            rates.iter().filter(|rate| **rate != 0.0).map(|rate| rate.signum()).sum::<f64>(),
        );
        let chance = (count * (count - 1.0) * (2.0 * count + 5.0) / 18.0).sqrt();
        (rising.abs() >= SIGNIFICANT * chance).then_some(())?;
        let (rate, now) = (stats::median(&rates), points[0][0]);
        let values = Vec::from_iter(points.iter().map(|[day, value]| value + rate * (now - day)));
        let span = now - points[points.len() - 1][0];
        (rate.abs() * span >= slight).then(|| Slope { value: stats::median(&values), rate, span })
    })
}
