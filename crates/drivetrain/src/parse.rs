//! Bearings and gears as people type them.

use std::str::FromStr;

use crate::{Error, GearPair, Geometry, Orders};

const ORDERS_EXAMPLE: &str = "outer=3.585,inner=5.415,ball=4.714,cage=0.398";
const GEOMETRY_EXAMPLE: &str = "elements=9,diameter=7.94,pitch=39.04,angle=0";
const ORDER_KEYS: [&[&str]; 4] =
    [&["outer", "bpfo"], &["inner", "bpfi"], &["ball"], &["cage", "ftf"]];
const GEOMETRY_KEYS: [&[&str]; 4] =
    [&["elements", "balls", "rollers"], &["diameter"], &["pitch"], &["angle"]];

fn unreadable(text: &str, cause: String, example: &'static str) -> Error {
    Error::Unreadable { text: text.to_owned(), cause, example }
}

/// Reads `key=value` pairs. A value runs up to the next key, so it may have a decimal comma.
fn values(text: &str, keys: [&[&str]; 4]) -> Result<[Option<f64>; 4], String> {
    let is_separator = |c: char| c == ',' || c == ';' || c.is_whitespace();
    let lower = text.to_lowercase();
    let mut values = [None; 4];
    let mut rest = lower.trim_matches(is_separator);
    while !rest.is_empty() {
        let (key, tail) = rest.split_once('=').ok_or_else(|| format!("{rest:?} has no value"))?;
        let key = key.trim();
        let end = match tail.split_once('=') {
            Some((before, _)) => before.trim_end().trim_end_matches(char::is_alphabetic).len(),
            None => tail.len(),
        };
        let number = tail[..end].trim_matches(is_separator);
        let slot = keys.iter().position(|names| names.contains(&key)).ok_or_else(|| {
            format!("{key:?} is not one of {}", keys.map(|names| names[0]).join(", "))
        })?;
        let value =
            number.replace(',', ".").parse().map_err(|_| format!("{number:?} is not a number"))?;
        if values[slot].replace(value).is_some() {
            return Err(format!("{key} is given twice"));
        }
        rest = &tail[end..];
    }
    Ok(values)
}

impl FromStr for Geometry {
    type Err = Error;

    /// Reads a catalogue name, or `elements=9,diameter=7.94,pitch=39.04` with an optional `angle`.
    fn from_str(text: &str) -> Result<Self, Error> {
        if !text.contains('=') {
            return Self::named(text);
        }
        let fail = |cause: String| unreadable(text, cause, GEOMETRY_EXAMPLE);
        let [Some(elements), Some(diameter), Some(pitch), angle] =
            values(text, GEOMETRY_KEYS).map_err(fail)?
        else {
            return Err(fail("a geometry needs elements, diameter and pitch".into()));
        };
        if elements.fract() != 0.0 || elements < 0.0 {
            return Err(fail("elements must be a whole number".into()));
        }
        let geometry =
            Self { elements: elements as u32, diameter, pitch, angle: angle.unwrap_or(0.0) };
        geometry.orders().map(|_| geometry)
    }
}

impl FromStr for Orders {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.to_lowercase();
        if !text.contains('=') || GEOMETRY_KEYS.iter().any(|names| lower.contains(names[0])) {
            return text.parse::<Geometry>()?.orders();
        }
        let [outer, inner, ball, cage] =
            values(text, ORDER_KEYS).map_err(|cause| unreadable(text, cause, ORDERS_EXAMPLE))?;
        let orders = Self { outer, inner, ball, cage };
        orders.validate().map(|()| orders)
    }
}

impl FromStr for GearPair {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let counts = text.split([',', ';', ':', '/', ' ']).filter(|count| !count.is_empty());
        let counts: Result<Vec<u32>, _> = counts.map(str::parse).collect();
        let Ok(&[teeth, mate_teeth]) = counts.as_deref() else {
            let cause = "a gear pair is two tooth counts, the measured shaft's first".into();
            return Err(unreadable(text, cause, "23,41"));
        };
        let pair = Self { teeth, mate_teeth };
        pair.validate().map(|()| pair)
    }
}
