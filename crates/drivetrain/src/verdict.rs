//! What a diagnosis concludes.

use std::fmt;

use machine::Element;
use serde::{Serialize, Serializer};

/// The conclusion. It prints and serialises as its [`name`](Self::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// A defect on an element of the bearing.
    Bearing(Element),
    /// A damaged bearing, with no element to name.
    BearingDamage,
    /// A damaged, worn or eccentric gear.
    Gear,
    /// The same for a driven gear whose shaft has no name to tell it by.
    MateGear,
    /// A rotor whose mass is off its axis.
    Unbalance,
    /// Coupled shafts that are out of line.
    Misalignment,
    /// Play in a fit, a foot or the base.
    Looseness,
    /// A high 1× whose cause the data cannot settle.
    Rotor,
    /// A worn or slack belt.
    Belt,
    /// High vibration at the rate at which blades pass.
    Blade,
    /// An uneven magnetic pull in the motor.
    Electrical,
    /// Vibration that is too high, and that nothing explains.
    Vibration,
    /// The recording could have shown a fault, and shows none.
    NoFaultFound,
    /// The recording cannot tell, or its evidence conflicts.
    Unknown,
}

impl Verdict {
    /// Every one that is a fault.
    pub const FAULTS: [Self; 15] = [
        Self::Bearing(Element::Outer),
        Self::Bearing(Element::Inner),
        Self::Bearing(Element::Ball),
        Self::Bearing(Element::Cage),
        Self::BearingDamage,
        Self::Gear,
        Self::MateGear,
        Self::Unbalance,
        Self::Misalignment,
        Self::Looseness,
        Self::Rotor,
        Self::Belt,
        Self::Blade,
        Self::Electrical,
        Self::Vibration,
    ];

    /// Its one word, such as `outer`, `unbalance` or `no-fault-found`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bearing(element) => element.name(),
            Self::BearingDamage => "bearing",
            Self::Gear => "gear",
            Self::MateGear => "mate-gear",
            Self::Unbalance => "unbalance",
            Self::Misalignment => "misalignment",
            Self::Looseness => "looseness",
            Self::Rotor => "rotor",
            Self::Belt => "belt",
            Self::Blade => "blade",
            Self::Electrical => "electrical",
            Self::Vibration => "vibration",
            Self::NoFaultFound => "no-fault-found",
            Self::Unknown => "unknown",
        }
    }

    /// Whether it blames a bearing, with an element or without.
    pub fn is_of_a_bearing(self) -> bool {
        matches!(self, Self::Bearing(_) | Self::BearingDamage)
    }

    /// Whether it blames a rotor, with a cause or without.
    pub fn is_of_a_rotor(self) -> bool {
        matches!(self, Self::Unbalance | Self::Misalignment | Self::Looseness | Self::Rotor)
    }

    /// Whether it blames a bearing or a gear.
    pub fn is_of_a_part(self) -> bool {
        self.is_of_a_bearing() || matches!(self, Self::Gear | Self::MateGear)
    }

    /// Whether something is wrong.
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::NoFaultFound | Self::Unknown)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
