//! Tests of the public interface.

mod bearings;
mod features;
mod gears;
mod machines;
mod real;
mod real_gears;
mod references;
mod rig;
mod rivals;
mod shaking;
mod speeds;
mod trains;
mod unknown_bearings;
