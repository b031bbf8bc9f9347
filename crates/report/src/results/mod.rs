//! Each of vibdx's results as a page, and as lines for a terminal.

mod charts;
pub mod decomposition;
pub mod diagnosis;
pub mod evaluation;
mod evidence;
pub(crate) mod findings;
pub mod inspection;
pub mod machines;
pub mod monitoring;
pub mod plant;
mod sketch;
pub mod status;
pub mod training;
mod words;
pub mod work;

pub use words::counted;
