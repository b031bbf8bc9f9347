//! How often each part of a bearing or gear pair is struck, per turn of the shaft.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, check};

/// A part of a rolling bearing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Element {
    /// The outer race.
    Outer,
    /// The inner race.
    Inner,
    /// A ball or roller.
    Ball,
    /// The cage.
    Cage,
}

impl Element {
    /// Every element.
    pub const ALL: [Self; 4] = [Self::Outer, Self::Inner, Self::Ball, Self::Cage];

    /// The one-word name: `outer`, `inner`, `ball` or `cage`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Outer => "outer",
            Self::Inner => "inner",
            Self::Ball => "ball",
            Self::Cage => "cage",
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A bearing's fault frequencies as multiples of the shaft rate. Any of them may be unknown.
///
/// Parses from a catalogue name (`SKF 6205-2RS`), a geometry
/// (`elements=9,diameter=7.94,pitch=39.04,angle=0`) or orders (`outer=3.58,inner=5.42`).
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    /// Elements passing a point of the outer race (BPFO).
    pub outer: Option<f64>,
    /// Elements passing a point of the inner race (BPFI).
    pub inner: Option<f64>,
    /// Twice the ball spin, since a flaw strikes both races (2 × BSF).
    pub ball: Option<f64>,
    /// Turns of the cage (FTF).
    pub cage: Option<f64>,
}

impl Orders {
    /// The order of one element.
    pub fn of(&self, element: Element) -> Option<f64> {
        match element {
            Element::Outer => self.outer,
            Element::Inner => self.inner,
            Element::Ball => self.ball,
            Element::Cage => self.cage,
        }
    }

    /// The elements whose order is known, with that order.
    pub fn known(self) -> impl Iterator<Item = (Element, f64)> {
        Element::ALL.into_iter().filter_map(move |element| Some((element, self.of(element)?)))
    }

    /// The highest of the known orders, and at least 1.
    pub(crate) fn highest(&self) -> f64 {
        self.known().map(|(_, order)| order).fold(1.0, f64::max)
    }

    /// The order of the cage, estimated if it is not given: it is near 0.4 in most bearings.
    pub(crate) fn cage_or_usual(&self) -> f64 {
        let from_races = self.outer.zip(self.inner).map(|(outer, inner)| outer / (outer + inner));
        self.cage.or(from_races).unwrap_or(0.4)
    }

    /// Checks that there is an order, and that each is plausible as a multiple of the shaft rate.
    pub fn validate(&self) -> Result<(), Error> {
        if self.known().next().is_none() {
            return Err(Error::Missing("at least one of the orders outer, inner, ball and cage"));
        }
        self.known().try_for_each(|(element, order)| {
            let name = match element {
                Element::Outer => "the outer order (a multiple of the shaft rate, not Hz)",
                Element::Inner => "the inner order (a multiple of the shaft rate, not Hz)",
                Element::Ball => "the ball order (a multiple of the shaft rate, not Hz)",
                Element::Cage => "the cage order (a multiple of the shaft rate, not Hz)",
            };
            check(name, order, if element == Element::Cage { 0.05..=5.0 } else { 0.5..=100.0 })
        })
    }
}

impl fmt::Display for Orders {
    /// Writes the form that parses back to the same orders.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.known().map(|(name, order)| format!("{name}={order}")).collect();
        f.write_str(&pairs.join(","))
    }
}

/// The inside of a bearing whose inner race turns with the shaft.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    /// Balls or rollers in one row.
    pub elements: u32,
    /// Diameter of one element, in the same unit as `pitch`.
    pub diameter: f64,
    /// Diameter of the circle through the elements' centres.
    pub pitch: f64,
    /// Contact angle in degrees.
    pub angle: f64,
}

impl Geometry {
    /// The fault orders under pure rolling.
    pub fn orders(&self) -> Result<Orders, Error> {
        let elements = f64::from(self.elements);
        check("the number of elements", elements, 3.0..=150.0)?;
        check("the pitch diameter", self.pitch, 1e-4..=1e5)?;
        let ratio = self.diameter / self.pitch;
        check("the element diameter over the pitch diameter", ratio, 0.01..=0.6)?;
        check("the contact angle in degrees", self.angle, 0.0..=90.0)?;
        let contact = ratio * self.angle.to_radians().cos();
        let cage = (1.0 - contact) / 2.0;
        Ok(Orders {
            outer: Some(elements * cage),
            inner: Some(elements * (1.0 - cage)),
            ball: Some((1.0 - contact * contact) / ratio),
            cage: Some(cage),
        })
    }
}

/// Two gears in mesh. Parses from the two tooth counts, as in `23,41`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GearPair {
    /// Teeth of the gear on the shaft whose speed is known, and so the order of the mesh.
    pub teeth: u32,
    /// Teeth of the gear that it meshes with.
    pub mate_teeth: u32,
}

impl GearPair {
    /// Turns of the mating gear per turn of the shaft.
    pub fn mate_order(&self) -> f64 {
        f64::from(self.teeth) / f64::from(self.mate_teeth)
    }

    /// Checks the tooth counts.
    pub fn validate(&self) -> Result<(), Error> {
        [self.teeth, self.mate_teeth]
            .into_iter()
            .try_for_each(|teeth| check("a tooth count", f64::from(teeth), 5.0..=1000.0))
    }
}
