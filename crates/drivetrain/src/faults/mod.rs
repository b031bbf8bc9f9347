//! The families of faults. Each is a module with one function `examine`.

mod bearing;
mod belt;
mod blade;
mod electrical;
mod gear;
mod rotor;
mod sources;
mod tonal;
pub(crate) mod vibration;

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::Survey;

pub(crate) struct Family {
    /// What `checked` and `not_checked` call it.
    pub name: &'static str,
    /// Gives a conclusion for each fault of its kind, or at least one on why there is none.
    pub examine: fn(&Survey) -> Result<Vec<Conclusion>, Error>,
}

pub(crate) const FAMILIES: [Family; 7] = [
    Family { name: "bearing", examine: bearing::examine },
    Family { name: "gear", examine: gear::examine },
    Family { name: "rotor", examine: rotor::examine },
    Family { name: "belt", examine: belt::examine },
    Family { name: "blade", examine: blade::examine },
    Family { name: "electrical", examine: electrical::examine },
    Family { name: vibration::NAME, examine: vibration::examine },
];
