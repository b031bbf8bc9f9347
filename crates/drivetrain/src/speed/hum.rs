//! The lines that the mains make, which say nothing of a shaft.

use machine::Machine;

/// The world's grids, for a machine that names none.
const MAINS_HZ: [f64; 2] = [50.0, 60.0];
/// A grid keeps within this share of its nominal frequency: 0.1 Hz in 50.
const GRID_DRIFT: f64 = 0.002;
/// Beyond this harmonic of the mains, its drift would cover too much of the spectrum.
const HARMONICS: f64 = 12.0;

/// The orders of the mains. The default has none, as when sampling by angle has smeared them.
#[derive(Default)]
pub(super) struct Hum(Vec<f64>);

impl Hum {
    /// In the orders of a steady shaft at `rpm`.
    pub fn new(machine: &Machine, rpm: f64) -> Self {
        let mains = machine.mains.map_or(MAINS_HZ.to_vec(), |mains| vec![mains]);
        Self(mains.iter().map(|hz| 60.0 * hz / rpm).collect())
    }

    pub fn explains(&self, order: f64) -> bool {
        let nearest = |mains: f64| mains * (order / mains).round().clamp(1.0, HARMONICS);
        self.0.iter().any(|&mains| (order / nearest(mains) - 1.0).abs() < GRID_DRIFT)
    }
}
