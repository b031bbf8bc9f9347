//! Numbers that describe a bearing in terms of its fault orders, for classifiers and trends.

mod combs;
mod textbook;

pub use combs::FaultFeatures;
pub use textbook::TextbookFeatures;

use crate::Orders;
use crate::error::{Error, check_rate, check_rpm};

/// Checks the input, and returns the samples in a turn of the shaft.
fn samples_per_turn(signal: &[f64], rate: f64, rpm: f64, orders: &Orders) -> Result<f64, Error> {
    check_rate(rate)?;
    check_rpm(rpm)?;
    orders.validate()?;
    dsp::check_finite(signal, 2)?;
    Ok(60.0 * rate / rpm)
}
