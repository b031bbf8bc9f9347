//! Tests of the public interface.

mod bearings;
mod features;
mod gears;
mod kinematics;
mod machines;
mod real;
mod rig;
