//! Order tracking: a shaft's angle from its tachometer or speed, and signals resampled by angle.

use std::borrow::Cow;
use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use crate::error::{check_rate, check_setting};
use crate::{Error, check_finite, stats};

/// Taps of the interpolating filter, which is flat to 70% of the Nyquist frequency.
const TAPS: usize = 16;
/// Positions between two samples for which the filter is tabulated.
const PHASES: usize = 1024;
/// A shaft counts as running at this share of its top speed or more.
const RUNNING: f64 = 0.2;
/// The largest share of a tachometer's pulses that may be spurious or out of step.
const MAX_IRREGULAR: f64 = 0.25;
/// Fewer pulses than this cannot be checked against each other.
const MIN_PULSES: usize = 4;

/// The angle of a longer recording is kept at every few samples, between which it is as good as straight.
const MOST_KNOTS: usize = 1 << 21;

/// How far a shaft has turned at each sample of a recording.
#[derive(Debug, Clone, PartialEq)]
pub struct ShaftAngle {
    /// At every `stride`th sample, up to the last or just past it. Never decreasing.
    knots: Vec<f64>,
    stride: usize,
    samples: usize,
}

impl ShaftAngle {
    /// From the revolutions at a sample, which are asked for in order.
    fn new(samples: usize, revolutions: impl FnMut(usize) -> f64) -> Self {
        let stride = samples.div_ceil(MOST_KNOTS);
        let knots = (0..=(samples - 1).div_ceil(stride)).map(|knot| knot * stride).map(revolutions);
        Self { knots: knots.collect(), stride, samples }
    }

    /// From a speed in rpm for each sample. The direction of rotation is ignored.
    pub fn from_rpm(rpm: &[f64], rate: f64) -> Result<Self, Error> {
        check_rate(rate)?;
        check_finite(rpm, 2)?;
        let (speed, mut reached, mut revolution) = (|i: usize| rpm[i.min(rpm.len() - 1)], 0, 0.0);
        Ok(Self::new(rpm.len(), |sample| {
            for i in std::mem::replace(&mut reached, sample)..sample {
                revolution += (speed(i) + speed(i + 1)).abs() / (120.0 * rate);
            }
            revolution
        }))
    }

    /// From a train of pulses of any level, polarity and width. Missing pulses are bridged and
    /// spurious ones dropped. Beyond the first and last pulse the shaft is taken to stand still.
    pub fn from_pulses(tachometer: &[f64], pulses_per_revolution: u32) -> Result<Self, Error> {
        let per_revolution = f64::from(pulses_per_revolution);
        check_setting(
            "the number of pulses per revolution",
            per_revolution,
            per_revolution >= 1.0,
            "at least 1",
        )?;
        check_finite(tachometer, 2)?;
        let (times, counts) = count_pulses(&rising_edges(tachometer))?;
        // A revolution's mean is free of the encoder's uneven spacing, and of most of the timing error.
        let group = (pulses_per_revolution as usize).min(times.len() / MIN_PULSES);
        let means = |values: &[f64]| values.chunks_exact(group).map(stats::mean).collect();
        let (times, counts): (Vec<f64>, Vec<f64>) = (means(&times), means(&counts));
        let revolutions: Vec<f64> = counts.iter().map(|count| count / per_revolution).collect();
        Ok(Self::new(tachometer.len(), curve_through(&times, &revolutions)))
    }

    /// The angle at `len` other instants: from sample `start`, `step` samples apart. Neither need be
    /// whole, and beyond the last sample the shaft stands still.
    pub fn sampled(&self, start: f64, step: f64, len: usize) -> Self {
        Self::new(len.max(2), |i| self.at(start + step * i as f64))
    }

    /// Revolutions since an arbitrary origin at a sample, which need not be whole.
    pub fn at(&self, sample: f64) -> f64 {
        let position = (sample / self.stride as f64).clamp(0.0, (self.knots.len() - 1) as f64);
        let before = (position as usize).min(self.knots.len() - 2);
        let [early, late] = [before, before + 1].map(|knot| self.knots[knot]);
        early + (late - early) * (position - before as f64)
    }

    /// How many samples it spans.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The angle of a shaft that is geared to this one, and turns `ratio` times as fast.
    pub fn geared(mut self, ratio: f64) -> Self {
        self.knots.iter_mut().for_each(|revolutions| *revolutions *= ratio.abs());
        self
    }

    /// [Those](Self::at) at each sample.
    pub fn revolutions(&self) -> Cow<'_, [f64]> {
        match self.stride {
            1 => Cow::Borrowed(&self.knots),
            _ => (0..self.samples).map(|sample| self.at(sample as f64)).collect(),
        }
    }

    /// The mean revolutions from one of these samples to the next.
    pub fn pace(&self, samples: &Range<usize>) -> f64 {
        (self.at((samples.end - 1) as f64) - self.at(samples.start as f64))
            / (samples.len() - 1) as f64
    }

    /// The stretch of samples with the most revolutions in which the shaft keeps to a fifth of its top
    /// speed or more, and the least and greatest speed in it, in revolutions a sample. `None` if the
    /// shaft stands still.
    pub fn running(&self) -> Option<(Range<usize>, [f64; 2])> {
        let last = self.samples - 1;
        let step = last.div_ceil(256);
        let blocks = (0..last).step_by(step).map(|start| start..(start + step).min(last) + 1);
        let blocks = Vec::from_iter(blocks.map(|block| (block.clone(), self.pace(&block))));
        let speeds = |run: &[(Range<usize>, f64)]| run.iter().map(|b| b.1).collect::<Vec<_>>();
        // Not the very top, which a glitch could set.
        let least = RUNNING * stats::quantile(&speeds(&blocks), 0.98);
        let run = blocks
            .split(|block| block.1 <= least)
            .filter(|run| !run.is_empty())
            .max_by(|a, b| speeds(a).iter().sum::<f64>().total_cmp(&speeds(b).iter().sum()))?;
        let samples = run[0].0.start..run[run.len() - 1].0.end;
        Some((samples, [0.0, 1.0].map(|q| stats::quantile(&speeds(run), q))))
    }

    /// The `samples` of a signal, resampled to `per_revolution` samples a revolution. Nothing is filtered out,
    /// so to avoid aliases `per_revolution` must not be below what the slowest revolution has.
    pub fn resample(
        &self,
        signal: &[f64],
        samples: Range<usize>,
        per_revolution: f64,
    ) -> Result<Vec<f64>, Error> {
        if signal.len() != self.samples {
            return Err(Error::UnequalLengths(signal.len(), self.samples));
        }
        check_finite(signal, samples.end)?;
        if samples.len() < 2 {
            return Ok(Vec::new());
        }
        let [first, last] = [samples.start, samples.end - 1].map(|sample| self.at(sample as f64));
        let len = (last - first) * per_revolution;
        let sensible = per_revolution > 0.0 && len <= crate::MAX_RATIO * samples.len() as f64;
        check_setting(
            "the number of samples per revolution",
            per_revolution,
            sensible,
            "near the signal's",
        )?;
        let (knots, stride, mut at) = (&self.knots, self.stride, samples.start / self.stride);
        let sample = |i: usize| {
            let revolution = first + i as f64 / per_revolution;
            while knots[at + 1] <= revolution && (at + 1) * stride + 1 < samples.end {
                at += 1;
            }
            let past =
                stride as f64 * stats::ratio(revolution - knots[at], knots[at + 1] - knots[at]);
            let whole = (past as usize).min(stride - 1).min(signal.len() - 2 - at * stride);
            interpolate(signal, at * stride + whole, past - whole as f64)
        };
        Ok((0..len as usize).map(sample).collect())
    }
}

/// The signal a `fraction` of a sample after sample `at`.
fn interpolate(signal: &[f64], at: usize, fraction: f64) -> f64 {
    static FILTERS: LazyLock<Vec<[f64; TAPS]>> = LazyLock::new(|| {
        let filter = |phase: usize| {
            let taps: [f64; TAPS] = std::array::from_fn(|tap| {
                let x = PI * ((tap + 1) as f64 - (TAPS / 2) as f64 - phase as f64 / PHASES as f64);
                let cosine = (x / (TAPS / 2) as f64).cos();
                let blackman = 0.34 + 0.5 * cosine + 0.16 * cosine * cosine;
                if x == 0.0 { 1.0 } else { blackman * x.sin() / x }
            });
            let sum: f64 = taps.iter().sum();
            taps.map(|tap| tap / sum)
        };
        (0..=PHASES).map(filter).collect()
    });
    let filter = &FILTERS[((fraction * PHASES as f64 + 0.5) as usize).min(PHASES)];
    let inside = (at + 1).checked_sub(TAPS / 2).and_then(|start| signal[start..].first_chunk());
    let near: [f64; TAPS] = inside.copied().unwrap_or_else(|| {
        std::array::from_fn(|i| signal[(at + 1 + i).saturating_sub(TAPS / 2).min(signal.len() - 1)])
    });
    let lane = |lane: usize| (lane..TAPS).step_by(4).map(|i| near[i] * filter[i]).sum::<f64>();
    (lane(0) + lane(1)) + (lane(2) + lane(3))
}

/// When the signal rises through the middle of its swing, in samples.
fn rising_edges(signal: &[f64]) -> Vec<f64> {
    // The extremes of several blocks, so that a lone spike sets no level.
    let extreme = |sign: f64| {
        let top = |block: &[f64]| block.iter().fold(f64::MIN, |top, x| top.max(sign * x));
        let tops: Vec<f64> = signal.chunks(signal.len().div_ceil(16)).map(top).collect();
        sign * stats::quantile(&tops, 0.8)
    };
    let (low, high) = (extreme(-1.0), extreme(1.0));
    let level = |share: f64| low + share * (high - low);
    let (mut edges, mut armed, mut crossing) = (Vec::new(), false, 0.0);
    for (i, pair) in signal.windows(2).enumerate() {
        armed |= pair[0] < level(0.35);
        if pair[0] < level(0.5) && pair[1] >= level(0.5) {
            crossing = i as f64 + (level(0.5) - pair[0]) / (pair[1] - pair[0]);
        }
        if armed && pair[1] > level(0.65) {
            edges.push(crossing);
            armed = false;
        }
    }
    edges
}

/// A quantile of the intervals around the one that ends at `times[i]`.
fn usual_interval(times: &[f64], i: usize, q: f64) -> f64 {
    let near = &times[i.saturating_sub(6)..times.len().min(i + 6)];
    stats::quantile(&near.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>(), q)
}

/// The times of the true pulses, and how many pulses were due before each.
fn count_pulses(edges: &[f64]) -> Result<(Vec<f64>, Vec<f64>), Error> {
    let is_bounce = |i: usize| edges[i] - edges[i - 1] < 0.3 * usual_interval(edges, i, 0.7);
    let edges: Vec<f64> = (1..edges.len()).filter(|&i| !is_bounce(i)).map(|i| edges[i]).collect();
    let (mut times, mut counts) = (Vec::<f64>::new(), Vec::new());
    let (mut count, mut irregular) = (0.0, 0);
    for (i, &time) in edges.iter().enumerate() {
        if let Some(&last) = times.last() {
            let period = usual_interval(&edges, i, 0.5);
            let steps = (time - last) / period;
            let due = steps.round().max(1.0);
            let miss = (steps - due).abs();
            let next_fits_better =
                edges.get(i + 1).is_some_and(|next| ((next - last) / period - due).abs() < miss);
            irregular += usize::from(miss > 0.15);
            if next_fits_better || steps < 0.6 {
                continue;
            }
            count += due;
        }
        times.push(time);
        counts.push(count);
    }
    if times.len() < MIN_PULSES || irregular as f64 > MAX_IRREGULAR * edges.len() as f64 {
        return Err(Error::NoPulseTrain);
    }
    Ok((times, counts))
}

/// A smooth, rising curve through the pulses, for samples in order. It runs straight on for two
/// intervals at each end, and is flat beyond.
fn curve_through(times: &[f64], revolutions: &[f64]) -> impl FnMut(usize) -> f64 {
    let last = times.len() - 1;
    let slope = |a: usize, b: usize| (revolutions[b] - revolutions[a]) / (times[b] - times[a]);
    let (mut piece, mut highest) = (0, f64::MIN);
    let (start, end) = (3.0 * times[0] - 2.0 * times[1], 3.0 * times[last] - 2.0 * times[last - 1]);
    let pieces: Vec<[f64; 3]> = (0..last)
        .map(|i| {
            let chord = slope(i, i + 1);
            [chord, slope(i.saturating_sub(1), i + 1) - chord, slope(i, last.min(i + 2)) - chord]
        })
        .collect();
    move |i: usize| {
        let time = (i as f64).clamp(start, end);
        while piece + 1 < last && times[piece + 1] <= time {
            piece += 1;
        }
        let ([chord, early, late], since) = (pieces[piece], time - times[piece]);
        let u = (since / (times[piece + 1] - times[piece])).clamp(0.0, 1.0);
        let bend = (1.0 - u) * ((1.0 - u) * early - u * late);
        highest = highest.max(revolutions[piece] + since * (chord + bend));
        highest
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    const RATE: f64 = 10_000.0;

    /// Four seconds from 600 to 1800 rpm.
    fn run_up() -> Vec<f64> {
        (0..40_000).map(|i| f64::from(i) / RATE).map(|t| 10.0 * t + 2.5 * t * t).collect()
    }

    /// The spread of the error in angle, in revolutions, away from the ends.
    fn error(angle: &ShaftAngle) -> f64 {
        let errors: Vec<f64> =
            angle.revolutions().iter().zip(run_up()).map(|(a, b)| a - b).collect();
        stats::quantile(&errors[2000..38_000], 1.0) - stats::quantile(&errors[2000..38_000], 0.0)
    }

    #[test]
    fn a_swept_order_becomes_a_sine() {
        let rpm: Vec<f64> = (0..40_000).map(|i| 600.0 + 300.0 * f64::from(i) / RATE).collect();
        let angle = ShaftAngle::from_rpm(&rpm, RATE).unwrap();
        let signal: Vec<f64> =
            run_up().iter().map(|revolution| (TAU * 100.0 * revolution).sin()).collect();
        let tracked = angle.resample(&signal, 0..40_000, 1000.0).unwrap();
        for (i, value) in tracked.iter().enumerate().take(79_000).skip(100) {
            assert!((value - (TAU * 0.1 * i as f64).sin()).abs() < 3e-3);
        }
    }

    #[test]
    fn a_long_recording_keeps_fewer_angles_and_tracks_as_well() {
        let len = 2 * MOST_KNOTS + 2;
        let angle =
            ShaftAngle::from_rpm(&Vec::from_iter((0..len).map(|i| 600.0 + 1e-4 * i as f64)), RATE)
                .unwrap();
        let exact = |i: f64| (600.0 * i + 5e-5 * i * i) / (60.0 * RATE);
        assert!(angle.knots.len() < MOST_KNOTS && (angle.at(4e6) - exact(4e6)).abs() < 1e-6);
        let signal = Vec::from_iter((0..len).map(|i| (TAU * 50.0 * exact(i as f64)).sin()));
        let (tracked, start) =
            (angle.resample(&signal, len - 9001..len, 1000.0).unwrap(), exact((len - 9001) as f64));
        for (i, value) in tracked.iter().enumerate().take(15_000) {
            assert!((value - (TAU * (50.0 * start + 0.05 * i as f64)).sin()).abs() < 3e-3);
        }
    }

    #[test]
    fn faulty_pulse_trains_are_repaired() {
        for per_revolution in [1, 12] {
            let pulse = |revolution: &f64| {
                let position = revolution * f64::from(per_revolution);
                let (number, phase) = (position as usize, position.fract());
                let missing = number % 17 == 8;
                let extra = number % 23 == 11 && (0.5..0.6).contains(&phase);
                let bounce = (0.15..0.2).contains(&phase);
                if !missing && (phase < 0.08 || extra || bounce) { 24.0 } else { 1.0 }
            };
            let mut tachometer: Vec<f64> = run_up().iter().map(pulse).collect();
            tachometer[20_001] = 500.0;
            let angle = ShaftAngle::from_pulses(&tachometer, per_revolution).unwrap();
            assert!(error(&angle) < 0.02, "{per_revolution}: {}", error(&angle));
        }
    }

    #[test]
    fn standstill_is_left_out() {
        let rpm: Vec<f64> = (0..2561).map(|i| if i < 1000 { 0.0 } else { -600.0 }).collect();
        let (samples, [_, top]) = ShaftAngle::from_rpm(&rpm, RATE).unwrap().running().unwrap();
        assert_eq!(samples, 1000..2561);
        assert!((top - 1e-3).abs() < 1e-12);
        assert_eq!(ShaftAngle::from_rpm(&[0.0; 99], RATE).unwrap().running(), None);
    }

    #[test]
    fn other_channels_are_no_pulse_train() {
        let erratic: Vec<f64> = (0..9000).map(|i| f64::from(i * i).sin()).collect();
        for channel in [erratic, vec![1.0; 500], run_up()] {
            assert_eq!(ShaftAngle::from_pulses(&channel, 1), Err(Error::NoPulseTrain));
        }
    }
}
