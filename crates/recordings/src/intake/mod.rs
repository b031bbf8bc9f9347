//! The edge: a file, and what people say about it, become a measurement and its machine.

mod catalogue;
mod inspection;
mod machines;
mod options;
mod original;
mod reader;
mod sensors;

pub use inspection::{ChannelFacts, Inspection};
pub use machines::MACHINE_FILE;
pub use options::{Options, Wanted};
pub use original::Original;
pub use reader::Intake;
