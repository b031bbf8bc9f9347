//! Whether a channel holds a usable measurement.

/// A channel with no more distinct values than this moves by two quantisation steps at most.
const DEAD_LEVELS: usize = 3;

/// Values closer than this share of the range are one level: they differ by rounding alone.
const LEVEL_WIDTH: f64 = 1e-6;

/// A rail holds over this many times the samples of any of the next three levels. A quantised sine
/// also lingers at its extremes, but stays below this.
const PILE_UP: usize = 5;

/// The state of a channel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Condition {
    /// Neither dead nor clipped.
    Sound,
    /// Empty, constant, or with at most three distinct values (as a noiseless pulse train has too).
    Dead,
    /// Samples pile up at the largest or the smallest value.
    Clipped {
        /// The share of the samples that are at a rail, from 0 to 1.
        share: f64,
    },
}

/// Tells whether a channel is dead or clipped, whatever its unit and offset.
pub fn condition(signal: &[f64]) -> Condition {
    let (low, high) = signal
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &x| (low.min(x), high.max(x)));
    let width = high * LEVEL_WIDTH - low * LEVEL_WIDTH;
    let mut at_rails = 0;
    for sign in [1.0, -1.0] {
        let counts: Vec<usize> = level_counts(signal, sign, width).take(DEAD_LEVELS + 1).collect();
        if counts.len() <= DEAD_LEVELS {
            return Condition::Dead;
        }
        if counts[1..].iter().all(|&inner| counts[0] > PILE_UP * inner) {
            at_rails += counts[0];
        }
    }
    match at_rails {
        0 => Condition::Sound,
        _ => Condition::Clipped { share: at_rails as f64 / signal.len() as f64 },
    }
}

/// How many samples lie at each level of `sign` times the signal, from the highest down.
fn level_counts(signal: &[f64], sign: f64, width: f64) -> impl Iterator<Item = usize> {
    let mut ceiling = f64::INFINITY;
    std::iter::from_fn(move || {
        let below = signal.iter().map(move |x| x * sign).filter(move |&x| x < ceiling);
        ceiling = below.clone().reduce(f64::max)? - width;
        Some(below.filter(|&x| x >= ceiling).count())
    })
}
