//! Common bearings by name.

use crate::{Error, Geometry};

const fn radial(elements: u32, diameter: f64, pitch: f64) -> Geometry {
    Geometry { elements, diameter, pitch, angle: 0.0 }
}

/// Designations and their geometry in millimetres.
///
/// A designation fixes only the outside of a bearing. These are the usual insides; a maker's own
/// figures take precedence.
pub const CATALOGUE: [(&str, Geometry); 14] = [
    ("6203", radial(8, 6.746, 28.5)),
    ("6204", radial(8, 7.938, 33.5)),
    ("6205", radial(9, 7.94, 39.04)),
    ("6206", radial(9, 9.525, 46.0)),
    ("6207", radial(9, 11.112, 53.5)),
    ("6308", radial(8, 15.081, 65.0)),
    ("6309", radial(8, 17.462, 72.5)),
    ("6310", radial(8, 19.05, 80.0)),
    ("6311", radial(8, 20.638, 87.5)),
    ("6312", radial(8, 22.225, 95.0)),
    ("ER12K", radial(8, 7.938, 33.48)),
    ("ER16K", radial(9, 7.938, 38.5)),
    ("UER204", radial(8, 7.92, 34.55)),
    ("ZA2115", Geometry { elements: 16, diameter: 8.407, pitch: 71.501, angle: 15.17 }),
];

const MAKERS: [&str; 13] = [
    "SKF", "FAG", "INA", "NSK", "NTN", "SNR", "KOYO", "NACHI", "TIMKEN", "ZKL", "LDK", "MB",
    "REXNORD",
];

impl Geometry {
    /// Looks a bearing up in [`CATALOGUE`], ignoring case, the maker and suffixes for seals or
    /// clearance.
    pub fn named(name: &str) -> Result<Self, Error> {
        let upper = name.trim().to_uppercase();
        let unbranded = MAKERS.iter().find_map(|maker| upper.strip_prefix(maker)).unwrap_or(&upper);
        CATALOGUE
            .iter()
            .find(|(designation, _)| designates(unbranded, designation))
            .map(|&(_, geometry)| geometry)
            .ok_or_else(|| Error::UnknownBearing(name.to_owned()))
    }
}

fn designates(name: &str, designation: &str) -> bool {
    let suffix = designation.chars().try_fold(name, |rest, letter| {
        rest.trim_start_matches([' ', '-', '_']).strip_prefix(letter)
    });
    // One more digit makes another bearing (62052), unless it counts the seals (62052RS).
    suffix.is_some_and(|suffix| {
        !suffix.starts_with(|c: char| c.is_ascii_digit())
            || suffix.starts_with("2R")
            || suffix.starts_with("2Z")
    })
}
