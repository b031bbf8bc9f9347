//! Checks that time stamps are evenly spaced and finds their rate, in constant memory.
//!
//! Stamps are often rounded more coarsely than the sample period, so that steps repeat or take two
//! sizes. A gap differs from rounding in being larger than its neighbours allow, or rare.

use crate::{Error, ErrorKind};

/// How many steps on each side a long step is compared with.
const SIDE: usize = 128;
const WINDOW: usize = 16 * SIDE;
/// More samples than this under one stamp are a packet, and not a repeated row.
const MOST_REPEATS: usize = 8;
const DAY: f64 = 86_400.0;

/// The first sample with a new stamp.
#[derive(Clone, Copy)]
struct Tick {
    time: f64,
    sample: usize,
    place: usize,
}

pub(crate) struct Clock {
    unit: Option<f64>,
    /// What a place is called: "line" or "sample".
    place_name: &'static str,
    samples: usize,
    days: f64,
    /// The first two ticks.
    start: Vec<Tick>,
    recent: Vec<Tick>,
    /// How many steps of `recent` have been checked.
    checked: usize,
    repeats: bool,
    /// The farthest that a stamp lies from an even pace.
    scatter: f64,
}

impl Clock {
    pub fn new(unit: Option<f64>, place_name: &'static str) -> Self {
        let (start, recent) = (Vec::new(), Vec::new());
        Self {
            unit,
            place_name,
            samples: 0,
            days: 0.0,
            start,
            recent,
            checked: 0,
            repeats: false,
            scatter: 0.0,
        }
    }

    pub fn has_unit(&self) -> bool {
        self.unit.is_some()
    }

    #[inline]
    pub fn push(&mut self, stamp: f64, place: usize) -> Result<(), Error> {
        let mut tick = Tick { time: stamp + self.days, sample: self.samples, place };
        self.samples += 1;
        let last = self.recent.last().map_or(f64::NEG_INFINITY, |last| last.time);
        if tick.time == last {
            self.repeats = true;
            return Ok(());
        }
        if tick.time < last {
            let passes_midnight = self.unit == Some(1.0) && (last - tick.time - DAY).abs() < 2.0;
            if !passes_midnight || tick.time + DAY <= last {
                return Err(self.uneven(place, "goes backwards"));
            }
            self.days += DAY;
            tick.time += DAY;
        }
        if self.start.len() < 2 {
            self.start.push(tick);
        }
        self.recent.push(tick);
        if self.recent.len() == WINDOW {
            self.check(WINDOW - SIDE)?;
            self.recent.drain(..WINDOW - 2 * SIDE);
            self.checked = SIDE;
        }
        Ok(())
    }

    /// Checks the stamps that `push` has not yet looked at.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.check(self.recent.len().saturating_sub(1))
    }

    /// The rate in Hz, taking seconds where the unit is unknown.
    pub fn rate(&self) -> Option<f64> {
        // Where stamps repeat, the first one may have begun before the recording did.
        let (first, last) = (self.start.get(usize::from(self.repeats))?, self.recent.last()?);
        let span = last.time - first.time;
        let rate = (last.sample - first.sample) as f64 / (span * self.unit.unwrap_or(1.0));
        let doubt = (1.5 * self.scatter / span).clamp(1e-9, 1e-3);
        (rate.is_finite() && rate > 0.0).then(|| roundest(rate, doubt))
    }

    fn check(&mut self, end: usize) -> Result<(), Error> {
        let ticks = &self.recent;
        let steps: Vec<f64> = ticks.windows(2).map(|pair| pair[1].time - pair[0].time).collect();
        let (shortest, longest) =
            steps.iter().fold((f64::INFINITY, 0.0_f64), |(lo, hi), &s| (lo.min(s), hi.max(s)));
        let is_repeat = |&i: &usize| {
            (2..=MOST_REPEATS).contains(&(ticks[i + 1].sample - ticks[i].sample))
                && !is_last_digit(steps[i], ticks[i].time)
        };
        if let Some(i) = (self.checked..end).find(is_repeat) {
            return Err(self.uneven(ticks[i].place + 1, "repeats a time"));
        }
        let mut first_rounded = None;
        for i in (self.checked..end).filter(|&i| steps[i] > 1.5 * shortest) {
            let (from, to) = (i.saturating_sub(SIDE), steps.len().min(i + 1 + SIDE));
            let in_pace = |a: usize, b: usize| {
                b > a && steps[i] <= 1.5 * (ticks[b].time - ticks[a].time) / (b - a) as f64
            };
            if in_pace(from, i) || in_pace(i + 1, to) {
                continue;
            }
            let near = &steps[from..to];
            let recurs = near.iter().filter(|&&step| step > 0.7 * steps[i]).nth(2).is_some();
            let is_double = |side: &[f64]| side.iter().all(|step| steps[i] <= 2.1 * step);
            let is_decimal = (is_double(&steps[from..i]) || is_double(&steps[i..to]))
                && is_last_digit(steps[i] / 2.0, ticks[i].time);
            let grain = single_grain(ticks[i].time);
            let is_single = grain <= 4.0 * shortest && steps[i] - shortest <= 3.0 * grain;
            let is_rounded = recurs && (is_decimal || is_single);
            if !is_rounded {
                let usual = roundest(steps[i] / shortest, 0.01);
                let cause = format!("has a gap: this step is {usual} times the shortest");
                return Err(self.uneven(ticks[i + 1].place, &cause));
            }
            first_rounded.get_or_insert(ticks[i + 1].place);
        }

        let [first, between @ .., last] = &ticks[usize::from(self.repeats).min(ticks.len())..]
        else {
            return Ok(());
        };
        let span = last.time - first.time;
        let period = span / (last.sample - first.sample) as f64;
        // Rounding never adds up, so steps excused as rounding get no room for drift.
        let allowed = longest + if first_rounded.is_some() { 0.0 } else { 0.01 * span };
        let (mut farthest, mut place) = (0.0, first.place);
        for tick in between {
            let off = (tick.time - first.time - period * (tick.sample - first.sample) as f64).abs();
            if off > farthest {
                (farthest, place) = (off, tick.place);
            }
        }
        if farthest > allowed {
            return Err(self.uneven(first_rounded.unwrap_or(place), "has gaps or changes its pace"));
        }
        self.scatter = self.scatter.max(farthest);
        Ok(())
    }

    #[cold]
    fn uneven(&self, place: usize, cause: &str) -> Error {
        let remedy =
            "split the recording there, or remove the time column if only the clock is wrong";
        Error::new(ErrorKind::Damaged, format_args!("the time column {cause}"), remedy)
            .at(format_args!("{} {place}", self.place_name))
    }
}

/// Whether a step can be one in the last place of a stamp, in decimal or in single precision.
/// Only then does rounding explain steps that repeat or double.
fn is_last_digit(step: f64, time: f64) -> bool {
    let power = 10_f64.powf(step.log10().round());
    (step - power).abs() <= 0.01 * power + time.abs() * f64::EPSILON
        || (0.25..=3.0).contains(&(step / single_grain(time)))
}

/// About the last place of `time` in single precision.
fn single_grain(time: f64) -> f64 {
    time.abs() * f64::from(f32::EPSILON)
}

/// The number with the fewest digits within a relative `doubt` of `value`.
pub(crate) fn roundest(value: f64, doubt: f64) -> f64 {
    (0..15)
        .filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok())
        .find(|round| (round / value - 1.0).abs() <= doubt)
        .unwrap_or(value)
}
