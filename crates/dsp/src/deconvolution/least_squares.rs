//! The filter whose output comes nearest to a target.

use crate::correlation::{Correlator, inner};
use crate::error::check_setting;
use crate::{Error, check_finite, stats};

/// The factor takes 8 bytes times half the square of this: 256 MiB.
const MOST_TAPS: usize = 8192;
/// Noise of this share of the power is assumed, so that a band that holds only rounding is not raised.
const RIDGE: f64 = 1e-10;

/// A signal with a mean of 0 and a standard deviation of 1, once it is clear that it can be filtered.
pub(super) fn scores(signal: &[f64], taps: usize) -> Result<Vec<f64>, Error> {
    check_setting("taps", taps as f64, (2..=MOST_TAPS).contains(&taps), "from 2 to 8192")?;
    check_finite(signal, 2 * taps)?;
    let scores = stats::standardised(signal);
    if stats::peak(&scores) > 0.0 { Ok(scores) } else { Err(Error::Constant) }
}

/// Filters here are slid along the signal as they are, and so are the taps of a convolution reversed.
pub(super) struct LeastSquares<'a> {
    signal: Correlator<'a>,
    /// The Cholesky factor of the covariance of the signal's windows: each column from its diagonal down.
    columns: Vec<Vec<f64>>,
}

impl<'a> LeastSquares<'a> {
    /// A step along a diagonal of the covariance gains one product and loses one. The Schur algorithm
    /// factors such a matrix from four vectors, in the square of the taps and not their cube (Kailath and
    /// Sayed, "Displacement structure: theory and applications", 1995).
    pub fn new(samples: &'a [f64], taps: usize) -> Self {
        let (signal, windows) = (Correlator::new(samples, taps), samples.len() + 1 - taps);
        let mut lead = signal.with(&samples[..windows]);
        let ridge = RIDGE * samples.len() as f64;
        lead[0] += ridge;
        let norm = lead[0].sqrt().recip();
        lead.iter_mut().for_each(|value| *value *= norm);
        let delayed = |values: &[f64]| [&[0.0], &values[..taps - 1]].concat();
        let (mut gained, mut lost) = (delayed(&samples[windows..]), delayed(samples));
        let mut lag = delayed(&lead[1..]);
        let mut columns = Vec::with_capacity(taps);
        for step in 0..taps {
            let (lead, lag) = (&mut lead[..taps - step], &mut lag[step..]);
            rotate(lead, &mut gained[step..]);
            rotate(lag, &mut lost[step..]);
            // A hyperbolic rotation, in its stable form. No pivot is truly below the ridge.
            let cosine = ((lead[0] - lag[0]) * (lead[0] + lag[0])).max(ridge).sqrt() / lead[0];
            let (sine, secant) = (lag[0] / lead[0], cosine.recip());
            for (a, b) in lead.iter_mut().zip(lag) {
                *a = (*a - sine * *b) * secant;
                *b = cosine * *b - sine * *a;
            }
            columns.push(lead.to_vec());
        }
        Self { signal, columns }
    }

    pub fn output(&self, filter: &[f64]) -> Vec<f64> {
        self.signal.with(filter)
    }

    /// The filter of unit length whose output is most like `target`.
    pub fn filter_for(&self, target: &[f64]) -> Vec<f64> {
        let mut filter = self.signal.with(target);
        for (at, column) in self.columns.iter().enumerate() {
            let solved = filter[at] / column[0];
            filter[at..].iter_mut().zip(column).for_each(|(value, entry)| *value -= solved * entry);
            filter[at] = solved;
        }
        for (at, column) in self.columns.iter().enumerate().rev() {
            filter[at] = (filter[at] - inner(&column[1..], &filter[at + 1..])) / column[0];
        }
        let norm = stats::ratio(1.0, stats::rms(&filter) * (filter.len() as f64).sqrt());
        filter.iter_mut().for_each(|tap| *tap *= norm);
        filter
    }
}

/// Turns two vectors together until the second starts with 0.
fn rotate(kept: &mut [f64], cleared: &mut [f64]) {
    let length = kept[0].hypot(cleared[0]);
    if length > 0.0 {
        let (cosine, sine) = (kept[0] / length, cleared[0] / length);
        for (a, b) in kept.iter_mut().zip(cleared) {
            (*a, *b) = (cosine * *a + sine * *b, cosine * *b - sine * *a);
        }
    }
}
