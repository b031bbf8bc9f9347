//! Files → channels with a sample rate.
//!
//! Reads delimited text, LabVIEW, MAT, NumPy, WAV, UFF58 and xlsx recordings, lists labelled data
//! sets, and writes tables so that a failed run leaves the old file in place. A format is told by
//! its content. Samples are always finite, and a sample rate is given only if the file states it.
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
mod error;
mod facts;
mod format;
pub mod limits;
mod mat;
mod npy;
mod output;
mod select;
mod text;
mod uff;
mod variables;
mod wav;
mod xlsx;

use std::path::Path;

pub use dataset::natural_order;
pub use error::{Error, ErrorKind, Result};
pub use output::{
    Table, TableFormat, ensure_not_input, spreadsheet_safe, write_atomically, write_table,
};
pub use text::SampleStream;

/// One signal of a recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Channel {
    /// The header or variable name, or `column N` where the file gives none.
    pub name: String,
    /// The number from 1 that selects this channel.
    pub column: usize,
    /// The samples, all finite.
    pub samples: Vec<f64>,
    /// The sample rate in Hz, if the file states one or has a time column.
    pub rate: Option<f64>,
    /// Why `rate` is `None` although the file says something about time.
    pub rate_doubt: Option<String>,
    /// The unit of the samples, as the file writes it.
    pub unit: Option<String>,
    /// The shaft speed, if the file plainly states it in rpm.
    pub rpm: Option<f64>,
}

/// Every channel of a file.
#[derive(Debug)]
pub struct Recording {
    /// The channels that could be read; at least one.
    pub channels: Vec<Channel>,
    /// Why each of the others could not.
    pub unreadable: Vec<Error>,
}

/// Reads every channel. It fails only if none is sound.
pub fn read(path: impl AsRef<Path>) -> Result<Recording> {
    let path = path.as_ref();
    let mut recording = Recording { channels: Vec::new(), unreadable: Vec::new() };
    for channel in format::load(path, select::all)? {
        match channel {
            Ok(channel) => recording.channels.push(channel),
            Err(error) => recording.unreadable.push(error),
        }
    }
    if recording.channels.is_empty() {
        return Err(recording.unreadable.swap_remove(0));
    }
    Ok(recording)
}

/// Reads one channel, and holds no other in memory.
///
/// `choice` is a name, a part of a name that fits one channel, or a column number from 1 that
/// counts every column of the file. `None` takes the only channel, and fails if there are several.
pub fn read_channel(path: impl AsRef<Path>, choice: Option<&str>) -> Result<Channel> {
    Ok(read_channels(path, &[choice])?.swap_remove(0))
}

/// Reads a channel for each choice in one pass, such as a signal and its tachometer.
///
/// `None` takes the only channel that the other choices leave.
pub fn read_channels(path: impl AsRef<Path>, choices: &[Option<&str>]) -> Result<Vec<Channel>> {
    format::load(path.as_ref(), |columns| select::chosen(columns, choices))?.into_iter().collect()
}
