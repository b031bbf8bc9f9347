//! A file, and what the user knows about it, become a signal.

use std::fmt::Display;
use std::path::Path;

use drivetrain::Orders;
use recordings::Channel;
use recordings::dataset::Entry;

use crate::{Error, Result, SpeedTrace};

/// Rates this close, as a share, are one rate: they differ by the rounding of a time column.
const SAME_RATE: f64 = 1e-3;

/// One channel of vibration, and what is known about its machine.
#[derive(Clone, Debug, Default)]
pub struct Signal {
    /// What messages and results call it: its path, if it came from a file.
    pub name: String,
    /// The samples.
    pub samples: Vec<f64>,
    /// Samples a second.
    pub rate: f64,
    /// The unit of the samples, if the file states one.
    pub unit: Option<String>,
    /// The mean shaft speed.
    pub rpm: Option<f64>,
    /// The bearing's fault orders.
    pub orders: Option<Orders>,
    /// The shaft's speed over time.
    pub speed: Option<SpeedTrace>,
}

impl Signal {
    /// A signal of which nothing but its rate is known.
    pub fn new(name: impl Into<String>, samples: Vec<f64>, rate: f64) -> Self {
        Self { name: name.into(), samples, rate, ..Self::default() }
    }

    pub(crate) fn error(&self, message: impl Display) -> Error {
        Error::input(&self.name, message)
    }
}

/// What the user says about a file. It overrides what the file says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The channel: a name, a part of one, or a column number from 1.
    pub channel: Option<String>,
    /// The sample rate in Hz.
    pub rate: Option<f64>,
    /// The shaft speed.
    pub rpm: Option<f64>,
    /// The bearing's fault orders.
    pub orders: Option<Orders>,
    /// The channel of a tachometer's pulses, or of the speed.
    pub tach: Option<String>,
    /// The tachometer's pulses in one turn; 1 if not given.
    pub pulses_per_turn: Option<u32>,
}

impl Hints {
    /// These hints, overridden by what a manifest says about one file.
    pub fn for_entry(&self, entry: &Entry) -> Result<Self> {
        let orders = entry.orders.as_ref().or(entry.bearing.as_ref()).map(|text| text.parse());
        let orders = orders.transpose().map_err(|error| {
            Error::input(entry.path.display(), format_args!("in its row of the manifest, {error}"))
        })?;
        Ok(Self {
            channel: entry.channel.clone().or_else(|| self.channel.clone()),
            rate: entry.rate.or(self.rate),
            rpm: entry.rpm.or(self.rpm),
            orders: orders.or(self.orders),
            tach: entry.tach.clone().or_else(|| self.tach.clone()),
            pulses_per_turn: self.pulses_per_turn,
        })
    }

    /// Reads a file. Its sample rate must be known: it is never guessed.
    pub fn read(&self, path: &Path) -> Result<Signal> {
        let mut choices = vec![self.channel.as_deref()];
        choices.extend(self.tach.as_deref().map(Some));
        let mut channels = recordings::read_channels(path, &choices)?;
        let tach = channels.drain(1..).next();
        let channel = channels.swap_remove(0);
        let rate = self.rate_of(&channel, path).ok_or_else(|| {
            let doubt = channel.rate_doubt.as_deref().unwrap_or("the file states no sample rate");
            let remedy = "give it with --rate, or in a manifest's `rate` column";
            Error::input(path.display(), format_args!("{doubt}; {remedy}"))
        })?;
        let mut signal = Signal {
            unit: channel.unit,
            rpm: self.rpm.or(channel.rpm),
            orders: self.orders,
            ..Signal::new(path.display().to_string(), channel.samples, rate)
        };
        if let Some(tach) = tach {
            let stated_rpm = signal.rpm;
            signal.track(SpeedTrace::from_channel(tach, self.pulses_per_turn), stated_rpm)?;
        }
        Ok(signal)
    }

    /// The rate to use for a channel of `path`. Logs a warning if it overrides the file's.
    pub fn rate_of(&self, channel: &Channel, path: &Path) -> Option<f64> {
        if let Some((given, stated)) = self.rate.zip(channel.rate)
            && !same_rate(given, stated)
        {
            let path = path.display();
            tracing::warn!("{path}: the file's rate is {stated} Hz; using the given {given} Hz");
        }
        self.rate.or(channel.rate)
    }
}

pub(crate) fn same_rate(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() <= SAME_RATE
}
