//! What a file says of a channel, before the machine file has its say.

use crate::Channel;

/// Enough to read a channel again under another machine file, when only its samples are left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Original {
    /// See [`Channel::column`].
    pub column: usize,
    /// The unit that the file, its manifest or the user gave.
    pub unit: Option<String>,
    /// The sample rate, likewise.
    pub rate: Option<f64>,
    /// The speed, likewise.
    pub rpm: Option<f64>,
    /// The file's values over those of the measurement.
    pub gain: f64,
}

impl Original {
    /// The channel as its file had it.
    pub fn channel(&self, measured: &measurement::Channel) -> Channel {
        Channel {
            name: measured.name.clone(),
            column: self.column,
            samples: measured.samples.iter().map(|sample| sample * self.gain).collect(),
            rate: self.rate,
            unit: self.unit.clone(),
            rpm: self.rpm,
            ..Channel::default()
        }
    }
}
