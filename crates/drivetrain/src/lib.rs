//! From a measurement and its machine to what is wrong with it, without training; and a simulated rig.
//!
//! ```
//! use drivetrain::rig::{Fault, Rig};
//! use drivetrain::{Element, Measurement, Orders, Settings, Verdict, diagnose};
//!
//! let orders: Orders = "SKF 6205-2RS".parse()?;
//! let rig = Rig { orders, faults: vec![Fault::Bearing(Element::Inner, 1.0)], ..Rig::default() };
//! let signal = rig.record(24_000, 7)?.vibration;
//!
//! let nameplate = 1750.0;
//! let measurement = Measurement::new("pump", signal, rig.rate).at_rpm(nameplate);
//! let diagnosis = diagnose(&measurement, &orders.into(), &Settings::default())?;
//! assert_eq!(diagnosis.verdict, Verdict::Bearing(Element::Inner));
//! assert!((diagnosis.rpm.unwrap() - 1797.0).abs() < 2.0);
//! # Ok::<(), drivetrain::Error>(())
//! ```

pub mod comb;
mod conclusion;
mod correction;
mod diagnosis;
mod error;
mod evidence;
mod examination;
mod faults;
mod features;
mod finding;
mod meshing;
mod profile;
pub mod rig;
mod settings;
mod severity;
mod speed;
mod subject;
mod survey;
mod urgency;
mod verdict;

pub use diagnosis::{ChannelProblem, Diagnosis, diagnose, diagnose_against, profile};
pub use error::Error;
pub use evidence::{
    BearingEvidence, ElementEvidence, EnvelopeSpectrum, GearEvidence, Line, MeshEvidence, Signature,
};
pub use features::{FaultFeatures, FeatureSettings, TextbookFeatures};
pub use finding::Finding;
pub use machine::{Element, GearPair, Geometry, Machine, Orders};
pub use measurement::{Measurement, Speed};
pub use profile::{Profile, SAME_SPEED};
pub use settings::Settings;
pub use severity::Severity;
pub use speed::find_speed;
pub use urgency::Urgency;
pub use verdict::Verdict;
