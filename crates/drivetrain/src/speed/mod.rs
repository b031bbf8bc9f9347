//! The shaft's speed, from the signal.

use machine::Machine;
use measurement::{Channel, Speed};

/// The speed of a machine's first shaft, or why it is not known.
pub fn find_speed(_: &[&Channel], stated: Option<&Speed>, _: &Machine) -> Result<Speed, String> {
    stated.cloned().ok_or_else(|| "the speed is not known, so give it".into())
}
