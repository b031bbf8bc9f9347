//! Each of vibdx's results as a page, and as lines for a terminal.

mod charts;
pub mod comparison;
pub mod decomposition;
pub mod diagnosis;
pub mod evaluation;
mod evidence;
mod examiner;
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

pub use examiner::Examiner;
pub use words::counted;
