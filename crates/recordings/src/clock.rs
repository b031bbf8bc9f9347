//! Finds the rate of time stamps and the breaks in them, in constant memory.
//!
//! Stamps may be rounded coarsely, or be taken by software as samples arrive, so that their steps
//! differ. A gap is a long step that is rare, and that the stamps after it do not make up.

use std::fmt::Display;

use crate::{Error, ErrorKind, Result};

/// How many steps on each side a step is compared with, and how many are held.
const SIDE: usize = 128;
const WINDOW: usize = 16 * SIDE;
/// Steps within this ratio are equal but for their last digit.
const SAME: f64 = 1.025;
/// A step this many times the usual one has room for a lost sample.
const LONG: f64 = 1.6;
/// A gap is this many times as late as all but three of the steps around it.
const RARE: f64 = 5.0;
/// Stamps are uneven if a step is this many mean periods. Hardware clocks jitter by less.
const UNEVEN: f64 = 1.3;
const DAY: f64 = 86_400.0;

/// The first sample with a new stamp.
#[derive(Clone, Copy)]
struct Tick {
    time: f64,
    sample: f64,
    place: usize,
}

impl Tick {
    /// The time and the samples up to a later tick.
    fn to(self, later: Self) -> (f64, f64) {
        (later.time - self.time, later.sample - self.sample)
    }
}

#[derive(Default)]
pub(crate) struct Clock {
    /// The unit of the stamps in seconds, if it is known.
    pub unit: Option<f64>,
    /// What a place is called: "line" or "sample".
    place_name: &'static str,
    samples: usize,
    days: f64,
    first: Option<Tick>,
    recent: Vec<Tick>,
    /// How many steps of `recent` have been checked.
    checked: usize,
    /// The farthest that a stamp lies from an even pace.
    scatter: f64,
    /// The longest step, if rounding does not explain it.
    pub uneven_step: Option<f64>,
    /// The place and the cause of the first break.
    pub fault: Option<String>,
}

impl Clock {
    pub fn new(unit: Option<f64>, place_name: &'static str) -> Self {
        Self { unit, place_name, ..Self::default() }
    }

    /// Fails at the first break. A caller may go on, and leave the break to `settle_rate`.
    pub fn extend(&mut self, stamps: &[f64], place_of: impl Fn(usize) -> usize) -> Result<()> {
        let mut next = 0;
        while let Some(&stamp) = stamps.get(next) {
            self.push(stamp, place_of(next))?;
            next += 1;
            if self.recent.len() < 2 || self.fault.is_some() {
                continue;
            }
            // Stamps that only rise, short of a full window, are stored with no more ado.
            let (days, first) = (self.days, self.samples as f64);
            let pairs = stamps[next - 1..].array_windows().take(WINDOW - 1 - self.recent.len());
            let rising = pairs.take_while(|[before, stamp]| stamp + days > before + days).count();
            self.recent.extend(stamps[next..next + rising].iter().zip(0..).map(|(stamp, i)| {
                Tick {
                    time: stamp + days,
                    sample: first + f64::from(i),
                    place: place_of(next + i as usize),
                }
            }));
            (self.samples, next) = (self.samples + rising, next + rising);
        }
        Ok(())
    }

    /// As [`extend`](Self::extend), for one stamp.
    pub fn push(&mut self, stamp: f64, place: usize) -> Result<()> {
        let mut tick = Tick { time: stamp + self.days, sample: self.samples as f64, place };
        self.samples += 1;
        let last = self.recent.last().map_or(f64::NEG_INFINITY, |last| last.time);
        if tick.time == last || self.fault.is_some() {
            return Ok(());
        }
        if tick.time < last {
            if self.unit != Some(1.0) || !(DAY - 2.0..DAY).contains(&(last - tick.time)) {
                return self.fail(place, "goes backwards");
            }
            self.days += DAY;
            tick.time += DAY;
        }
        // A first stamp that repeats may have begun before the recording did.
        if matches!(self.recent[..], [Tick { sample: 0.0, .. }]) && tick.sample > 1.0 {
            self.recent.clear();
        }
        self.recent.push(tick);
        if self.recent.len() == WINDOW {
            self.check(WINDOW - SIDE)?;
            self.first.get_or_insert(self.recent[0]);
            self.recent.drain(..WINDOW - 2 * SIDE);
            self.checked = SIDE;
        }
        Ok(())
    }

    /// Checks the stamps that `push` has not yet looked at.
    pub fn finish(&mut self) -> Result<()> {
        match self.recent.len() {
            ticks @ 3.. if self.fault.is_none() => self.check(ticks - 1),
            _ => Ok(()),
        }
    }

    /// The mean rate in Hz, taking seconds where the unit is unknown.
    pub fn rate(&self) -> Option<f64> {
        let (span, samples) =
            self.first.unwrap_or(*self.recent.first()?).to(*self.recent.last()?);
        let rate = samples / (span * self.unit.unwrap_or(1.0));
        let doubt = (1.5 * self.scatter / span).clamp(1e-9, 2e-3);
        (rate.is_finite() && rate > 0.0).then(|| roundest(rate, doubt))
    }

    fn check(&mut self, end: usize) -> Result<()> {
        let ticks = &self.recent;
        let (span, samples) = ticks[0].to(ticks[ticks.len() - 1]);
        let period = span / samples;
        let (mut shortest, mut longest, mut farthest) = (f64::INFINITY, 0.0_f64, (0.0, 0));
        for pair in ticks.windows(2) {
            let (step, (time, samples)) = (pair[0].to(pair[1]).0, ticks[0].to(pair[1]));
            // `min` and `max` would look out for NaN, at several times the cost.
            shortest = if step < shortest { step } else { shortest };
            longest = if step > longest { step } else { longest };
            if (time - samples * period).abs() > farthest.0 {
                farthest = ((time - samples * period).abs(), pair[1].place);
            }
        }
        let is_grain = |step| is_last_digit(step, ticks[ticks.len() - 1].time);
        // Where steps are one last digit, rounding may double any number of them.
        let may_double = if is_grain(shortest) { 2.5 } else { LONG };
        let has_repeats = samples >= ticks.len() as f64;
        let is_suspect = has_repeats || longest > LONG * shortest;
        for i in (self.checked..end).take_while(|_| is_suspect) {
            let (step, count) = ticks[i].to(ticks[i + 1]);
            // Rounding and packets repeat most stamps, a row that is written twice only its own.
            let is_rare = count > 1.0 && samples < 1.5 * ticks.len() as f64;
            if is_rare && longest <= SAME * shortest && !is_grain(step) {
                return self.fail(ticks[i].place + 1, "repeats a time");
            }
            if step > LONG * shortest && is_gap(ticks, i, step > may_double * shortest) {
                let ratio = roundest(step / shortest, 0.01);
                let cause = format_args!("has a gap: this step is {ratio} times the shortest");
                return self.fail(ticks[i + 1].place, cause);
            }
        }
        // Rounding makes steps differ by one last digit, and never adds up.
        let is_rounded = is_grain(longest)
            || !has_repeats && (is_grain(longest / 2.0) || is_grain(longest - shortest));
        let is_uneven = longest > UNEVEN * period && !(is_rounded && farthest.0 <= longest);
        if farthest.0 > 0.01 * span + longest * if is_uneven { 8.0 } else { 1.0 } {
            return self.fail(farthest.1, "has gaps or changes its pace");
        }
        if is_uneven {
            self.uneven_step = Some(longest.max(self.uneven_step.unwrap_or(0.0)));
        }
        self.scatter = self.scatter.max(farthest.0);
        Ok(())
    }

    #[cold]
    fn fail(&mut self, place: usize, cause: impl Display) -> Result<()> {
        let (place, cause) =
            (format!("{} {place}", self.place_name), format!("the time column {cause}"));
        self.fault = Some(format!("at {place}, {cause}"));
        let remedy = "split the recording there, or remove the time column if only it is wrong";
        Err(Error::new(ErrorKind::Damaged, cause, remedy).at(place))
    }
}

/// Whether samples were lost in the step from tick `i`, which may be too long to be rounded.
fn is_gap(ticks: &[Tick], i: usize, is_too_long: bool) -> bool {
    let (from, to) = (i.saturating_sub(SIDE), (i + 1 + SIDE).min(ticks.len() - 1));
    let steps = || ticks[from..=to].windows(2).map(|pair| pair[0].to(pair[1]));
    let ((step, count), (span, samples)) = (ticks[i].to(ticks[i + 1]), ticks[from].to(ticks[to]));
    let late = |(time, n): (f64, f64)| time - n * (span - step) / (samples - count);
    let excess = late((step, count));

    // Where nearly all steps are the sample period, it does not matter how often samples are lost.
    let is_period = |period: f64| {
        steps().all(|(step, _)| SAME * step >= period)
            && 3 * steps().filter(|&(step, _)| step <= SAME * period).count() > 2 * (to - from)
    };
    let (beside, _) = if i > from { ticks[i - 1].to(ticks[i]) } else { ticks[1].to(ticks[2]) };
    let is_doubled = is_too_long && step > LONG * beside && samples == (to - from) as f64;
    if is_doubled && !is_last_digit(step / 2.0, ticks[i].time) && is_period(beside) {
        return true;
    }
    // The rounding may be coarser on one side, as from 9.9999 to 10.000.
    let mean_step = |a: usize, b: usize| ticks[a].to(ticks[b]).0 / (b - a).max(1) as f64;
    excess > (LONG - 1.0) * mean_step(from, i).max(mean_step(i + 1, to))
        && steps().filter(|&other| late(other) > excess / RARE).nth(3).is_none()
        && ticks[i + 1..=to].iter().all(|&later| late(ticks[i].to(later)) > excess / 2.0)
}

/// Whether a step can be one in the last place of a stamp, in decimal or in single precision.
fn is_last_digit(step: f64, time: f64) -> bool {
    let power = 10_f64.powf(step.log10().round());
    (step - power).abs() <= 0.01 * power + time.abs() * f64::EPSILON
        || (0.25..=1.5).contains(&(step / (time.abs() * f64::from(f32::EPSILON))))
}

/// The number with the fewest digits within a relative `doubt` of `value`.
pub(crate) fn roundest(value: f64, doubt: f64) -> f64 {
    (0..15)
        .filter_map(|digits| format!("{value:.digits$e}").parse::<f64>().ok())
        .find(|round| (round / value - 1.0).abs() <= doubt)
        .unwrap_or(value)
}
