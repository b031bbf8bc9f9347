//! Units of vibration, and a sensor's sensitivity.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::error::Error;

/// Standard gravity in m/s² and the inch in m, both exact by definition.
const GRAVITY: f64 = 9.80665;
const INCH: f64 = 0.0254;

/// What a unit measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// As from a proximity probe.
    Displacement,
    /// What the limits of severity are given in.
    Velocity,
    /// What shows impacts best.
    Acceleration,
    /// A sensor's output, which is vibration only with its [`Sensitivity`].
    Voltage,
}

impl Quantity {
    /// How often displacement is differentiated to give it.
    pub(crate) fn derivative(self) -> Option<i32> {
        match self {
            Self::Displacement => Some(0),
            Self::Velocity => Some(1),
            Self::Acceleration => Some(2),
            Self::Voltage => None,
        }
    }
}

/// A unit. It parses from its usual spellings in any case, and prints as its symbol.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    symbol: &'static str,
    quantity: Quantity,
    /// In metres, seconds and volts.
    size: f64,
}

const fn unit(symbol: &'static str, quantity: Quantity, size: f64) -> Unit {
    Unit { symbol, quantity, size }
}

/// Every unit, with its spellings as [`simplified`] leaves them.
const UNITS: [(Unit, &str); 16] = [
    (Unit::G, "g gs gn gee"),
    (unit("mg", Quantity::Acceleration, 1e-3 * GRAVITY), "mg millig"),
    (unit("m/s²", Quantity::Acceleration, 1.0), "m/s2 m/s/s ms-2 ms2 m/ss mps2"),
    (unit("mm/s²", Quantity::Acceleration, 1e-3), "mm/s2 mm/s/s mms-2"),
    (unit("cm/s²", Quantity::Acceleration, 1e-2), "cm/s2 cm/s/s gal"),
    (unit("in/s²", Quantity::Acceleration, INCH), "in/s2 in/s/s ips2"),
    (Unit::MM_PER_S, "mm/s mms-1 mmps"),
    (unit("m/s", Quantity::Velocity, 1.0), "m/s ms-1"),
    (unit("µm/s", Quantity::Velocity, 1e-6), "um/s"),
    (unit("in/s", Quantity::Velocity, INCH), "in/s ips ins-1"),
    (unit("µm", Quantity::Displacement, 1e-6), "um micron microns micrometer micrometre"),
    (unit("mm", Quantity::Displacement, 1e-3), "mm"),
    (unit("m", Quantity::Displacement, 1.0), "m"),
    (unit("mil", Quantity::Displacement, 1e-3 * INCH), "mil mils thou"),
    (Unit::VOLT, "v volt volts"),
    (unit("mV", Quantity::Voltage, 1e-3), "mv millivolt millivolts"),
];

impl Unit {
    /// Standard gravity.
    pub const G: Self = unit("g", Quantity::Acceleration, GRAVITY);
    /// Millimetres a second.
    pub const MM_PER_S: Self = unit("mm/s", Quantity::Velocity, 1e-3);
    /// Volts.
    pub const VOLT: Self = unit("V", Quantity::Voltage, 1.0);

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        self.symbol
    }

    /// What it measures.
    pub fn quantity(self) -> Quantity {
        self.quantity
    }

    /// Whether it measures motion, as volts do not.
    pub fn is_vibration(self) -> bool {
        self.quantity != Quantity::Voltage
    }

    /// How a signal in this unit comes to `other`: the order of its derivative, and a factor.
    pub fn to(self, other: Self) -> Option<(i32, f64)> {
        let order = match self.quantity == other.quantity {
            true => 0,
            false => other.quantity.derivative()? - self.quantity.derivative()?,
        };
        Some((order, self.size / other.size))
    }
}

/// Lower case, without the marks and word forms in which spellings of one unit differ. A letter
/// that an old code page lost is µ before a unit, and ² after one.
fn simplified(text: &str) -> String {
    let text = text.trim().to_lowercase();
    let text = text.strip_prefix(['µ', 'μ', '\u{FFFD}']).map_or(text.clone(), |m| format!("u{m}"));
    let mut text = text.replace(['²', '\u{FFFD}'], "2").replace(['⁻', '−'], "-").replace('¹', "1");
    text.retain(|c| c.is_alphanumeric() || c == '/' || c == '-');
    let words = [("seconds", "s"), ("second", "s"), ("sec", "s"), ("inches", "in"), ("inch", "in")];
    words.iter().fold(text, |text, (long, short)| text.replace(long, short))
}

impl FromStr for Unit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let simple = simplified(text);
        // An analyser's label may say how it scales its spectra. A waveform is the same either way.
        let bare = ["peak", "pk", "rms"].iter().find_map(|scaling| simple.strip_suffix(scaling));
        let spelling = bare.unwrap_or(&simple);
        let found = UNITS.iter().find(|(_, known)| known.split(' ').any(|one| one == spelling));
        found.map(|&(unit, _)| unit).ok_or_else(|| {
            let symbols = UNITS.map(|(unit, _)| unit.symbol).join(", ");
            Error::unreadable(text, "a unit of vibration", format!("one of {symbols}"))
        })
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.symbol)
    }
}

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.symbol)
    }
}

/// A sensor's output for one unit of vibration. It parses as data sheets print it: `100 mV/g`,
/// `10.2 mV/(m/s²)`, `200 mV/mil`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sensitivity {
    volts: f64,
    per: Unit,
}

impl Sensitivity {
    /// The unit of vibration that it is given for.
    pub fn unit(self) -> Unit {
        self.per
    }

    /// The vibration that one `output` stands for, if that is a voltage.
    pub(crate) fn vibration_in(self, output: Unit) -> Option<f64> {
        output.to(Unit::VOLT).map(|(_, volts)| volts / self.volts)
    }
}

impl FromStr for Sensitivity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (output, per) = text.split_once('/')?;
            let number = output.trim_end().trim_end_matches(char::is_alphabetic);
            let (_, volts) = output[number.len()..].parse::<Unit>().ok()?.to(Unit::VOLT)?;
            let volts = volts * number.trim().replace(',', ".").parse::<f64>().ok()?;
            let per = per.parse::<Unit>().ok().filter(|unit| unit.is_vibration())?;
            (1e-12..1e12).contains(&volts.abs()).then_some(Self { volts, per })
        };
        parse().ok_or_else(|| {
            Error::unreadable(text, "a sensitivity", "it as in 100 mV/g, 4 mV/(mm/s) or 200 mV/mil")
        })
    }
}

impl fmt::Display for Sensitivity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} V/({})", self.volts, self.per)
    }
}
