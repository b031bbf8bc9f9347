//! What was recorded at one time: channels with a rate, a unit and a direction, the shaft speed, and
//! the date.
//!
//! ```
//! use measurement::{Channel, Measurement, Unit};
//!
//! // 0.1 g at 50 Hz.
//! let sine = (0..10_000).map(|i| 0.1 * (std::f64::consts::TAU * f64::from(i) / 200.0).sin());
//! let channel = Channel { unit: Some(Unit::G), ..Channel::new(sine.collect(), 10_000.0) };
//! let velocity = channel.velocity_rms(10.0..=1000.0)?.unwrap();
//! assert!((velocity - 2.207).abs() < 0.001);
//!
//! let measurement = Measurement::of("pump", channel).at_rpm(3000.0);
//! assert_eq!(measurement.rpm(), Some(3000.0));
//! # Ok::<(), measurement::Error>(())
//! ```

mod channel;
mod error;
mod measurement;
mod other;
mod quality;
mod speed;
mod time;
mod unit;

pub use channel::SAME_RATE;
pub use channel::{Channel, Direction, Position};
pub use error::Error;
pub use measurement::Measurement;
pub use other::other_quantity;
pub use quality::{Checked, Problem};
pub use speed::{ByAngle, Speed, Track};
pub use time::Time;
pub use unit::{Quantity, Sensitivity, Unit};
