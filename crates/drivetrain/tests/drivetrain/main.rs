//! Tests of the public interface.

mod features;
mod kinematics;
mod rig;
