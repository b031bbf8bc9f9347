//! A simulated machine: a shaft in a rolling bearing, with an optional gear pair or planetary stage.
//!
//! Defects make impacts, which ring the structure's resonances. Around them are shaft harmonics, gear
//! mesh, electrical hum and noise. Amplitudes are in g.

mod conditions;
mod disturbance;
mod forces;
mod impacts;
mod numbers;
mod parameters;
mod recording;
mod tones;

pub use conditions::{
    Condition, bearing_conditions, gear_conditions, machine_conditions, wear_stages,
};
pub use disturbance::Disturbance;
pub use parameters::{Fault, Force, Resonance, Rig};
pub use recording::Recording;
