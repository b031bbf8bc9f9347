//! Statistics of a signal, safe from overflow and underflow at any amplitude.
//!
//! Moments are those of the population (divided by n). What an empty or constant signal leaves
//! undefined is 0, never NaN.

/// The median magnitude of Gaussian noise, in standard deviations.
pub const MEDIAN_MAGNITUDE: f64 = 0.6745;

use std::array;

/// Independent accumulators, which let the compiler use vector instructions.
const LANES: usize = 8;

#[inline(always)]
pub(crate) fn fold_lanes(
    values: &[f64],
    start: f64,
    step: impl Fn(f64, f64) -> f64,
) -> [f64; LANES] {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        lanes = array::from_fn(|i| step(lanes[i], chunk[i]));
    }
    for (lane, &value) in lanes.iter_mut().zip(rest) {
        *lane = step(*lane, value);
    }
    lanes
}

/// The sum of `term` over the values, several times faster than an iterator's sum.
#[inline(always)]
pub fn sum_by(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    fold_lanes(values, 0.0, |sum, value| sum + term(value)).iter().sum()
}

fn mean_by(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    sum_by(values, term) / values.len().max(1) as f64
}

/// `numerator / denominator`, or 0 where the denominator is 0.
pub fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 { 0.0 } else { numerator / denominator }
}

/// The largest magnitude. NaN samples are passed over.
pub fn peak(signal: &[f64]) -> f64 {
    let larger = |peak: f64, x: f64| if x.abs() > peak { x.abs() } else { peak };
    fold_lanes(signal, 0.0, larger).into_iter().fold(0.0, larger)
}

/// The least and the greatest sample.
pub fn range(signal: &[f64]) -> (f64, f64) {
    let extreme = |start, pick: fn(f64, f64) -> f64| {
        fold_lanes(signal, start, pick).into_iter().fold(start, pick)
    };
    (extreme(f64::INFINITY, f64::min), extreme(f64::NEG_INFINITY, f64::max))
}

/// How often the signal passes between the lowest and the highest three tenths of its range.
pub fn swings(signal: &[f64]) -> usize {
    let (low, high) = range(signal);
    let heights = signal.iter().map(|x| (x - low) / (high - low) - 0.5);
    let sides = heights.filter(|height| height.abs() > 0.2).map(|height| height > 0.0);
    sides.clone().zip(sides.skip(1)).filter(|(before, now)| before != now).count()
}

/// A power of two that brings the peak near 1. Multiplying by it is exact, and makes powers of the
/// samples safe to compute.
pub fn unit_scale(signal: &[f64]) -> f64 {
    const EXPONENT_BITS: u64 = 0x7ff << 52;
    let peak = peak(signal).clamp(f64::MIN_POSITIVE, f64::MIN_POSITIVE.recip());
    f64::from_bits(peak.to_bits() & EXPONENT_BITS).recip()
}

/// The signal times its [`unit_scale`].
pub fn unit_scaled(signal: &[f64]) -> Vec<f64> {
    let scale = unit_scale(signal);
    signal.iter().map(|x| x * scale).collect()
}

/// Maps samples to their deviations from the mean, in units that bring the peak near 1.
struct Centring {
    scale: f64,
    mean: f64,
}

impl Centring {
    fn of(signal: &[f64]) -> Self {
        let scale = unit_scale(signal);
        // Summing offsets from one sample makes the mean of a constant signal exact.
        let first = signal.first().map_or(0.0, |x| x * scale);
        Self { scale, mean: first + mean_by(signal, |x| x * scale - first) }
    }

    fn deviation(&self, sample: f64) -> f64 {
        sample * self.scale - self.mean
    }

    fn moment<const POWER: i32>(&self, signal: &[f64]) -> f64 {
        mean_by(signal, |x| self.deviation(x).powi(POWER))
    }
}

/// The arithmetic mean.
pub fn mean(signal: &[f64]) -> f64 {
    let centring = Centring::of(signal);
    centring.mean / centring.scale
}

/// The root mean square, mean included.
pub fn rms(signal: &[f64]) -> f64 {
    let scale = unit_scale(signal);
    mean_by(signal, |x| (x * scale).powi(2)).sqrt() / scale
}

/// The standard deviation.
pub fn sd(signal: &[f64]) -> f64 {
    let centring = Centring::of(signal);
    centring.moment::<2>(signal).sqrt() / centring.scale
}

/// The signal with a mean of 0 and a standard deviation of 1; all zeros if it is constant.
pub fn standardised(signal: &[f64]) -> Vec<f64> {
    let centring = Centring::of(signal);
    let gain = ratio(1.0, centring.moment::<2>(signal).sqrt());
    signal.iter().map(|&x| centring.deviation(x) * gain).collect()
}

/// The third standardised moment.
pub fn skewness(signal: &[f64]) -> f64 {
    let centring = Centring::of(signal);
    ratio(centring.moment::<3>(signal), centring.moment::<2>(signal).powf(1.5))
}

/// The fourth standardised moment: 3 for Gaussian noise and 1.5 for a sine.
pub fn kurtosis(signal: &[f64]) -> f64 {
    let centring = Centring::of(signal);
    ratio(centring.moment::<4>(signal), centring.moment::<2>(signal).powi(2))
}

/// The peak over the RMS, mean included in both.
pub fn crest_factor(signal: &[f64]) -> f64 {
    ratio(peak(signal), rms(signal))
}

/// Pearson's correlation over the samples that both signals have.
pub fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let mut products = standardised(&a[..len]);
    for (product, factor) in products.iter_mut().zip(standardised(&b[..len])) {
        *product *= factor;
    }
    mean_by(&products, |x| x).clamp(-1.0, 1.0)
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

/// The value with a share `q` (clamped to 0..=1) of the others below it, interpolated linearly.
pub fn quantile(values: &[f64], q: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let position = q.clamp(0.0, 1.0) * last as f64;
    // Whole numbers in the floats' order compare faster. The mapping is its own inverse.
    let ordered = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let value = |key: i64| f64::from_bits(ordered(key).cast_unsigned());
    let mut keys = Vec::from_iter(values.iter().map(|x| ordered(x.to_bits().cast_signed())));
    let (_, &mut below, above) = keys.select_nth_unstable(position as usize);
    let below = value(below);
    if position.fract() == 0.0 {
        return below;
    }
    let next = above.iter().copied().min().map_or(below, value);
    below + (next - below) * position.fract()
}
