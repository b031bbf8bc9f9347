//! Faults that shake the whole machine at a few low frequencies, differently along each axis.

use std::f64::consts::TAU;

use measurement::Direction;

use super::parameters::{Fault, Force, Rig};
use crate::error::Error;

/// The RMS velocity in mm/s of a force of severity 1, along the axis that it shakes most.
const VELOCITY: f64 = 8.0;
/// Standard gravity in mm/s².
const GRAVITY: f64 = 9806.65;

/// A multiple of a force's own rate, and its amplitudes horizontally, vertically and axially.
type Line = (f64, [f64; 3]);

/// A force's own order, its lines, and the cycles by which the vertical lags. The order is `None`
/// for the mains.
fn pattern(force: Force, rig: &Rig) -> Result<(Option<f64>, Vec<Line>, f64), Error> {
    let radial = |harmonic: f64, size: f64| (harmonic, [size, 0.6 * size, 0.15 * size]);
    Ok(match force {
        Force::Unbalance => (Some(1.0), vec![radial(1.0, 1.0)], 0.25),
        Force::Misalignment => {
            (Some(1.0), vec![(1.0, [0.4, 0.3, 0.6]), (2.0, [0.8, 0.6, 0.7]), radial(3.0, 0.1)], 0.0)
        }
        Force::Looseness => {
            let harmonic =
                |k: u32| (f64::from(k), [0.3, 0.6, 0.1].map(|size| size / f64::from(k).sqrt()));
            (Some(1.0), (1..=8).map(harmonic).chain([radial(0.5, 0.15)]).collect(), 0.0)
        }
        Force::Belt => {
            let lap = rig
                .belt
                .and_then(|belt| belt.order())
                .ok_or(Error::Missing("the belt of a belt fault"))?;
            (Some(lap), vec![radial(1.0, 0.4), radial(2.0, 0.9), radial(3.0, 0.3)], 0.0)
        }
        Force::BladePass => {
            let blades = rig.blades.ok_or(Error::Missing("the blades of a blade fault"))?;
            (Some(blades.into()), vec![radial(1.0, 1.0), radial(2.0, 0.2)], 0.1)
        }
        Force::MagneticPull => (None, vec![radial(2.0, 1.0)], 0.0),
    })
}

pub(super) fn add(
    rig: &Rig,
    axis: Direction,
    revolutions: &[f64],
    vibration: &mut [f64],
) -> Result<(), Error> {
    for &fault in &rig.faults {
        let Fault::Shaking(force, severity) = fault else { continue };
        let (order, lines, lag) = pattern(force, rig)?;
        let (place, lag) = match axis {
            Direction::Vertical => (1, lag),
            Direction::Axial => (2, 0.0),
            _ => (0, 0.0),
        };
        for (harmonic, sizes) in lines {
            let hz = harmonic * order.map_or(rig.mains, |order| order * rig.rpm / 60.0);
            let peak = f64::from(rig.records(hz))
                * severity
                * VELOCITY
                * sizes[place]
                * 2f64.sqrt()
                * TAU
                * hz
                / GRAVITY;
            for (i, (sample, revolution)) in vibration.iter_mut().zip(revolutions).enumerate() {
                let cycles =
                    order.map_or(rig.mains * i as f64 / rig.rate, |order| order * revolution);
                *sample += peak * (TAU * (harmonic * cycles - lag)).sin();
            }
        }
    }
    Ok(())
}
