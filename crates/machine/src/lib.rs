//! A machine as its owner describes it: shafts, bearings, transmissions and sensors. From that follow
//! its forcing frequencies and its limits of severity. Nothing here sees a signal.
//!
//! ```
//! use machine::Machine;
//!
//! let machine: Machine = r#"
//!     [[shaft]]
//!     name = "motor"
//!     bearings.drive-end = "SKF 6205-2RS"
//!
//!     [[shaft]]
//!     name = "drum"
//!     driven_by = "motor"
//!     gears = [20, 80]
//! "#
//! .parse()?;
//! assert_eq!(machine.shafts[1].order, 0.25);
//! let frequencies = machine.forcing_frequencies(Some(1500.0));
//! let mesh = frequencies.iter().find(|forcing| forcing.name == "gear mesh").unwrap();
//! assert_eq!(mesh.hz, Some(500.0));
//! # Ok::<(), machine::Error>(())
//! ```

mod bearing;
mod catalogue;
mod data_sheet;
mod error;
mod file;
mod forcing;
mod machine;
mod severity;
mod stage;
mod transmission;

pub use bearing::{Element, Geometry, Orders, RollingBearing};
pub use catalogue::{Catalogue, Listed};
pub use data_sheet::DataSheet;
pub use error::{Error, check_range};
pub use file::MachineFile;
pub use forcing::Forcing;
pub use machine::{Acknowledgement, Bearing, Drive, Machine, Motor, Sensor, Shaft, Tachometer};
pub use severity::{Group, Limits, Support, Zone, velocity_band};
pub use stage::{Gear, Stage};
pub use transmission::{Belt, GearPair, Member, Planetary, Transmission};
