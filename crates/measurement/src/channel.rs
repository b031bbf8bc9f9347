//! One sensor's samples.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::Error;
use crate::quality::{Checked, Problem};
use crate::unit::{Sensitivity, Unit};

/// Rates this close, as a share, are one rate: they differ by the rounding of a time column.
pub const SAME_RATE: f64 = 1e-3;

/// Integrating starts at this frequency in Hz, the lowest that ISO 20816-3 counts. Below it an
/// accelerometer's drift would swamp the rest.
const LOWEST_INTEGRATED: f64 = 2.0;

/// Which way a sensor points, relative to the shaft.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Across the shaft, and level.
    Horizontal,
    /// Across the shaft, and upright.
    Vertical,
    /// Across the shaft, at any angle.
    Radial,
    /// Along the shaft.
    Axial,
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let all = [Self::Horizontal, Self::Vertical, Self::Radial, Self::Axial];
        let word = text.trim().to_lowercase();
        let is_meant = |name: &str| name == word || name[..1] == word;
        all.into_iter().find(|direction| is_meant(&direction.to_string())).ok_or_else(|| {
            Error::unreadable(text, "a direction", "horizontal, vertical, radial or axial")
        })
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Horizontal => "horizontal",
            Self::Vertical => "vertical",
            Self::Radial => "radial",
            Self::Axial => "axial",
        })
    }
}

/// Where a sensor sits, as far as that is known. The names are those of the machine's description.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Position {
    /// The measuring point.
    pub point: Option<String>,
    /// The nearest shaft.
    pub shaft: Option<String>,
    /// The nearest bearing of that shaft.
    pub bearing: Option<String>,
    /// Which way it points.
    pub direction: Option<Direction>,
}

/// One sensor's samples.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Channel {
    /// What its file calls it.
    pub name: String,
    /// The samples.
    pub samples: Vec<f64>,
    /// Samples a second.
    pub rate: f64,
    /// The unit of the samples, if it is known.
    pub unit: Option<Unit>,
    /// What it holds if that is no vibration; see [`other_quantity`](crate::other_quantity).
    pub other_quantity: Option<&'static str>,
    /// Where the sensor sits.
    pub position: Position,
    /// Seconds from the measurement's start to the first sample.
    pub start: f64,
    /// What [`checked`](Self::checked) found wrong with it.
    pub problems: Vec<Problem>,
    /// Whether it is known to have no others, which saves [checking](Self::checked) it again.
    pub is_checked: bool,
}

impl Channel {
    /// Vibration of which nothing but its rate is known.
    pub fn new(samples: Vec<f64>, rate: f64) -> Self {
        Self { samples, rate, ..Self::default() }
    }

    /// Everything about it, with other samples.
    pub fn with_samples(&self, samples: Vec<f64>) -> Self {
        let (name, position) = (self.name.clone(), self.position.clone());
        Self { samples, name, position, problems: self.problems.clone(), ..*self }
    }

    /// The channel with what can be repaired of it repaired, and its [`problems`](Self::problems)
    /// named. One that has been through this before stays as it is.
    pub fn checked(&self) -> Cow<'_, Self> {
        let is_open = !self.is_checked && self.problems.is_empty() && self.other_quantity.is_none();
        match is_open.then(|| Checked::new(&self.samples)) {
            Some(Checked { samples, start, problems }) if !problems.is_empty() => {
                let start = self.start + start as f64 / self.rate;
                Cow::Owned(Self { start, problems, ..self.with_samples(samples.into_owned()) })
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// The problem that its samples still have, if any.
    pub fn unrepaired(&self) -> Option<Problem> {
        self.problems.iter().copied().find(|problem| !problem.is_repaired())
    }

    /// Turns a voltage into vibration. A channel that is in a unit of vibration was scaled by its
    /// logger, and one without a unit is taken to be in volts.
    pub fn calibrate(&mut self, sensitivity: Sensitivity) {
        if let Some(factor) = sensitivity.vibration_in(self.unit.unwrap_or(Unit::VOLT)) {
            self.samples.iter_mut().for_each(|sample| *sample *= factor);
            self.unit = Some(sensitivity.unit());
        }
    }

    /// The channel in another unit, differentiated or integrated where that takes it. It stays as
    /// it is if its own unit is not known, or if only one of the two is a voltage.
    pub fn converted(&self, unit: Unit) -> Result<Cow<'_, Self>, Error> {
        let change = self.unit.filter(|&own| own != unit).and_then(|own| own.to(unit));
        let Some((order, factor)) = change else { return Ok(Cow::Borrowed(self)) };
        let mut samples = dsp::derivative(&self.samples, self.rate, order, LOWEST_INTEGRATED)?;
        samples.iter_mut().for_each(|sample| *sample *= factor);
        Ok(Cow::Owned(Self { unit: Some(unit), ..self.with_samples(samples) }))
    }

    /// Whether a band in Hz starts below the Nyquist frequency, and there is a period of its lowest frequency.
    pub fn holds(&self, band: &RangeInclusive<f64>) -> bool {
        let (low, high) = (*band.start(), band.end().min(self.rate / 2.0));
        high > low && self.samples.len() as f64 >= self.rate / low
    }

    /// The RMS velocity in mm/s within a band in Hz, if the unit is one of vibration.
    pub fn velocity_rms(&self, band: RangeInclusive<f64>) -> Result<Option<f64>, Error> {
        let Some((order, factor)) = self.unit.and_then(|unit| unit.to(Unit::MM_PER_S)) else {
            return Ok(None);
        };
        Ok(Some(factor * dsp::band_rms(&self.samples, self.rate, order, band)?))
    }
}
