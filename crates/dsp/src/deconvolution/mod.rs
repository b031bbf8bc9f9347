//! Filters that bring a fault's impacts back out of the ringing that they cause.

mod least_squares;

use self::least_squares::LeastSquares;
use crate::error::check_setting;
use crate::{Error, stats};

/// What a filter makes of a signal.
#[derive(Debug, Clone, PartialEq)]
pub struct Deconvolved {
    /// The filter, whose squares sum to 1.
    pub taps: Vec<f64>,
    /// The signal without its mean, convolved with the filter wherever that lies wholly within it.
    /// Leaving the ends out keeps them from passing for impacts.
    pub output: Vec<f64>,
}

/// Minimum entropy deconvolution (Wiggins 1978): the filter whose output has the highest kurtosis.
/// It prefers one large impact to many, so use [`Momeda`] where their period is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Med {
    /// The filter's length. Default 30.
    pub taps: usize,
    /// The most steps. Default 100.
    pub iterations: usize,
    /// It stops once a step changes the kurtosis by less than this share. Default 1e-4.
    pub tolerance: f64,
}

impl Default for Med {
    fn default() -> Self {
        Self { taps: 30, iterations: 100, tolerance: 1e-4 }
    }
}

impl Med {
    /// Starts from a difference of the two middle taps, and goes on while `goes_on` says so.
    pub fn of(&self, signal: &[f64], goes_on: impl Fn() -> bool) -> Result<Deconvolved, Error> {
        let Self { taps, iterations, tolerance } = *self;
        check_setting(
            "iterations",
            iterations as f64,
            (1..=10_000).contains(&iterations),
            "from 1 to 10000",
        )?;
        check_setting(
            "tolerance",
            tolerance,
            (0.0..1.0).contains(&tolerance),
            "from 0 to below 1",
        )?;
        let scores = least_squares::scores(signal, taps)?;
        let fit = LeastSquares::new(&scores, taps);
        let mut filter = vec![0.0; taps];
        filter[taps / 2 - 1..][..2].copy_from_slice(&[-1.0, 1.0]);
        let mut before = 0.0;
        for _ in (0..iterations).take_while(|_| goes_on()) {
            let mut output = fit.output(&filter);
            let kurtosis = peakedness(&output, stats::sum_by(&output, |y| (y * y).powi(2)));
            if (kurtosis - before).abs() < tolerance * kurtosis {
                break;
            }
            output.iter_mut().for_each(|y| *y = y.powi(3));
            (filter, before) = (fit.filter_for(&output), kurtosis);
        }
        Ok(Deconvolved::new(signal, &fit, filter))
    }
}

/// Multipoint optimal minimum entropy deconvolution, adjusted (McDonald and Zhao 2017): the filter whose
/// output comes nearest to a train of impulses. It finds one in noise too, the more so the longer it is,
/// so a period counts only if it stands out from those around it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Momeda {
    /// The filter's length. By default one and a half of the longest period, so that it can delay the
    /// impacts onto the train.
    pub taps: Option<usize>,
    /// The samples in each impulse of the train. More bear with impacts that slip. Default 1.
    pub width: usize,
}

impl Default for Momeda {
    fn default() -> Self {
        Self { taps: None, width: 1 }
    }
}

impl Momeda {
    /// Tries each period, in samples, while `goes_on` says so. Returns the multipoint kurtosis at each,
    /// which is 1 for a perfect train, and the deconvolution at the first that has the highest.
    pub fn of(
        &self,
        signal: &[f64],
        periods: &[f64],
        goes_on: impl Fn() -> bool,
    ) -> Result<(Vec<f64>, Deconvolved), Error> {
        let width = self.width;
        check_setting("width", width as f64, width >= 1, "at least 1")?;
        check_setting(
            "the number of periods",
            periods.len() as f64,
            (1..=100_000).contains(&periods.len()),
            "from 1 to 100000",
        )?;
        for &period in periods {
            let fits = period >= 2.0 * width as f64 && 3.0 * period <= signal.len() as f64;
            check_setting(
                "the period",
                period,
                fits,
                "a number of samples from twice the width to a third of the signal",
            )?;
        }
        let taps = self.taps.unwrap_or((1.5 * stats::peak(periods)) as usize);
        let scores = least_squares::scores(signal, taps)?;
        let fit = LeastSquares::new(&scores, taps);
        let (mut each, mut best) = (Vec::new(), (-1.0, vec![0.0; taps]));
        for &period in periods.iter().take_while(|_| goes_on()) {
            let train = impulse_train(signal.len() + 1 - taps, period, width);
            let filter = fit.filter_for(&train);
            let output = fit.output(&filter);
            let on_train: f64 = train.iter().zip(&output).map(|(t, y)| (t * y).powi(4)).sum();
            let kurtosis = stats::sum_by(&train, |t| t) * peakedness(&output, on_train);
            each.push(kurtosis);
            if kurtosis > best.0 {
                best = (kurtosis, filter);
            }
        }
        Ok((each, Deconvolved::new(signal, &fit, best.1)))
    }
}

/// A sum of an output's fourth powers, over the square of its energy.
fn peakedness(output: &[f64], fourth_powers: f64) -> f64 {
    stats::ratio(fourth_powers, stats::sum_by(output, |y| y * y).powi(2))
}

fn impulse_train(len: usize, period: f64, width: usize) -> Vec<f64> {
    let mut train = vec![0.0; len];
    let starts = (0..).map(|count| (f64::from(count) * period).round() as usize);
    starts.take_while(|&start| start < len).for_each(|at| train[at..len.min(at + width)].fill(1.0));
    train
}

impl Deconvolved {
    fn new(signal: &[f64], fit: &LeastSquares, mut filter: Vec<f64>) -> Self {
        let (mut output, sd) = (fit.output(&filter), stats::sd(signal));
        output.iter_mut().for_each(|y| *y *= sd);
        filter.reverse();
        Self { taps: filter, output }
    }
}
