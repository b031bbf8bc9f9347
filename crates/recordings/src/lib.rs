//! Files → channels with a sample rate, and through an [`Intake`] → a measurement and its machine.
//!
//! Reads delimited text, LabVIEW, xlsx, TDMS, HDF5, Parquet, MAT, NumPy, WAV and UFF58 recordings,
//! also inside gzip or ZIP. It lists labelled data sets, and writes tables so that a failed run
//! leaves the old file in place. A format is told by its content. Samples are always finite, and a
//! sample rate is given only if the file states it.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("pump.csv");
//! std::fs::write(&path, "Time (ms);Drive end (g);Fan end (g)\n0;0,5;1\n0,1;-0,25;2\n0,2;1;3\n")?;
//!
//! let channel = recordings::read_channel(&path, Some("drive"))?;
//! assert_eq!(channel.samples, [0.5, -0.25, 1.0]);
//! assert_eq!(channel.rate, Some(10_000.0));
//! assert_eq!(channel.unit.as_deref(), Some("g"));
//! # Ok(())
//! # }
//! ```

mod archive;
mod arrays;
mod axis;
mod binary;
mod clock;
pub mod dataset;
mod dates;
mod error;
mod facts;
mod format;
mod hdf5;
mod intake;
pub mod limits;
mod mat;
mod names;
mod npy;
mod output;
mod parquet;
mod read;
mod recording;
mod select;
mod sheet;
mod statements;
mod tdms;
mod text;
mod uff;
mod variables;
mod wav;
mod xlsx;

pub use dataset::natural_order;
pub use error::{Error, ErrorKind, Result};
pub use intake::{ChannelFacts, Inspection, Intake, MACHINE_FILE, Options, Original, Wanted};
pub use output::{
    Table, TableFormat, ensure_not_input, spreadsheet_safe, sync, write_atomically, write_table,
};
pub use read::{read, read_channel, read_channels};
pub use recording::{Channel, Recording};
pub use text::SampleStream;
