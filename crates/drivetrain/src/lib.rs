//! Bearing and gear kinematics, and a simulated rig.
//!
//! ```
//! use drivetrain::rig::{Fault, Rig};
//! use drivetrain::{Element, Orders};
//!
//! let orders: Orders = "SKF 6205-2RS".parse()?;
//! let rig = Rig { orders, faults: vec![Fault::Bearing(Element::Inner, 1.0)], ..Rig::default() };
//! assert_eq!(rig.record(12_000, 7)?.vibration.len(), 12_000);
//! # Ok::<(), drivetrain::Error>(())
//! ```

mod catalogue;
mod error;
mod kinematics;
mod parse;
pub mod rig;

pub use catalogue::CATALOGUE;
pub use error::Error;
pub use kinematics::{Element, GearPair, Geometry, Orders};
