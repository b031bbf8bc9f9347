//! How the strength of a mesh varies as its gears turn.

use std::f64::consts::SQRT_2;

use dsp::envelope::Demodulator;
use dsp::fft::quick_len;
use dsp::{stats, synchronous_harmonics};

use crate::meshing::{MESH_BAND, Meshing, Motion};

/// The envelope of the band around a mesh, in the signal's unit.
pub(super) struct MeshEnvelope {
    values: Vec<f64>,
    /// The train's angle at each value.
    revolutions: Vec<f64>,
}

impl MeshEnvelope {
    pub fn new(meshing: &Meshing, motion: &Motion, mesh: f64) -> Self {
        let [low, high] = [1.0 - MESH_BAND, 1.0 + MESH_BAND]
            .map(|edge| meshing.bin(edge * mesh * motion.speed).min(meshing.bins.len()));
        let len = quick_len(2 * (high - low) + 2);
        let mut demodulator = Demodulator::default();
        let squared = demodulator.squared_envelope(&meshing.bins[low..high], len);
        // The rest of it lies in the padding.
        let squared = &squared[..len * meshing.signal.len() / meshing.len];
        let (gain, step) = (2.0 / meshing.len as f64, meshing.len as f64 / len as f64);
        Self {
            values: squared.iter().map(|x| x.sqrt() * gain * meshing.scale).collect(),
            revolutions: motion.angle.sampled(0.0, step, squared.len()).revolutions().into_owned(),
        }
    }

    pub fn level(&self) -> f64 {
        stats::mean(&self.values)
    }

    /// The depth of a sine that would vary it as much as all causes together do.
    pub fn fluctuation(&self) -> f64 {
        SQRT_2 * stats::ratio(stats::sd(&self.values), self.level())
    }

    /// The depth to which it varies at an order.
    pub fn modulation(&self, order: f64) -> f64 {
        // A grid for many harmonics is fine enough that the others don't fold onto the first.
        const RESOLVED: usize = 64;
        let bins = synchronous_harmonics(&self.values, &self.revolutions, order, RESOLVED);
        2.0 * stats::ratio(bins[1].norm(), bins[0].re)
    }
}
