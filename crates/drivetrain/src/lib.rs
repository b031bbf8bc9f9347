//! Bearing and gear kinematics, diagnosis without training, and a simulated rig.
//!
//! ```
//! use drivetrain::rig::{Fault, Rig};
//! use drivetrain::{Element, Orders, Settings, Speed, Verdict, diagnose};
//!
//! let orders: Orders = "SKF 6205-2RS".parse()?;
//! let rig = Rig { orders, faults: vec![Fault::Bearing(Element::Inner, 1.0)], ..Rig::default() };
//! let signal = rig.record(24_000, 7)?.vibration;
//!
//! let nameplate = Speed::Rpm(1750.0);
//! let diagnosis = diagnose(&signal, rig.rate, nameplate, &orders.into(), &Settings::default())?;
//! assert_eq!(diagnosis.verdict, Verdict::Bearing(Element::Inner));
//! assert!((diagnosis.rpm - 1797.0).abs() < 2.0);
//! # Ok::<(), drivetrain::Error>(())
//! ```

mod catalogue;
mod comb;
mod diagnosis;
mod envelope;
mod error;
mod features;
mod kinematics;
mod parse;
pub mod rig;
mod shaft;

pub use catalogue::CATALOGUE;
pub use diagnosis::{
    Diagnosis, ElementEvidence, EnvelopeSpectrum, Finding, GearEvidence, Line, Machine,
    MeshEvidence, Settings, Speed, Verdict, diagnose,
};
pub use error::Error;
pub use features::{FaultFeatures, TextbookFeatures};
pub use kinematics::{Element, GearPair, Geometry, Orders};
