//! Follows a plant's machines from reading to reading, and lists those that need attention.
//!
//! A [`Monitor`] judges measurements. [`Folder`] and [`Stream`] feed it, and can keep its state in a file.
//! A [`Site`] is a folder of one measuring point or many, and [`work_list`] puts its machines in order.
//!
//! ```
//! use drivetrain::rig::{Fault, Rig};
//! use machine::{Element, Machine};
//! use measurement::Measurement;
//! use monitor::{Monitor, State};
//!
//! let mut monitor = Monitor::new(10)?;
//! let mut last = None;
//! for hour in 0..20 {
//!     let severity = if hour < 15 { 0.0 } else { 0.5 };
//!     let rig = Rig { faults: vec![Fault::Bearing(Element::Outer, severity)], ..Rig::default() };
//!     let samples = rig.record(12_000, hour)?.vibration;
//!     let measurement = Measurement::new(format!("hour {hour}"), samples, rig.rate).at_rpm(rig.rpm);
//!     last = Some(monitor.observe(&measurement, &Machine::from(rig.orders)));
//! }
//! let last = last.unwrap();
//! assert!(last.state >= State::Warning);
//! assert_eq!(last.suspect, Some(Element::Outer));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arrival;
mod baseline;
mod error;
mod evidence;
mod exemplars;
mod features;
mod folder;
mod follower;
mod history;
mod inbox;
mod index;
mod judge;
mod keep;
mod lane;
mod layout;
mod measured;
mod origin;
mod outlook;
mod packing;
mod point;
mod problem;
mod record;
mod revision;
mod signal;
mod site;
mod spectra;
mod spectrum;
mod state;
mod store;
mod stream;
mod summary;
mod trend;
mod units;
mod urgency;
mod work_list;

pub use error::{Error, Result};
pub use evidence::{Evidence, Rise};
pub use folder::{Folder, Polled};
pub use follower::{Caveat, Follower, Receipt};
pub use history::History;
pub use inbox::Wait;
pub use judge::{BASELINE_SIZES, Monitor};
pub use keep::Keep;
pub use measured::Measured;
pub use outlook::{Course, Projection};
pub use point::Point;
pub use problem::NotedProblem;
pub use record::{Episode, Record};
pub use site::{Schedule, Site};
pub use spectra::Spectra;
pub use spectrum::MIN_SAMPLES;
pub use state::State;
pub use stream::Stream;
pub use summary::{Condition, Verdict};
pub use trend::{ALARM, PERSISTENCE, WARNING};
pub use work_list::{Standing, work_list};
