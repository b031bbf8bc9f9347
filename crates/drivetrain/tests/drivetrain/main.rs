//! Tests of the public interface.

mod kinematics;
mod rig;
