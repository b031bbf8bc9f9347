//! The periodic part of the vibration: shaft harmonics, gear mesh and hum.

use std::f64::consts::TAU;

use machine::Member;

use super::numbers::fraction;
use super::parameters::{Fault, Rig};

const TABLE: usize = 512;
const SHAFT_HARMONICS: [f64; 8] = [1.0, 0.6, 0.4, 0.25, 0.3, 0.12, 0.1, 0.06];
const MESH_HARMONICS: [f64; 4] = [1.0, 0.35, 0.15, 0.05];
/// Depth to which each gear's run-out modulates the mesh.
const RUN_OUT: f64 = 0.06;
/// What an eccentric gear of severity 1 adds to that.
const ECCENTRIC: f64 = 0.5;
/// The order of the motor's slot tone.
const ROTOR_SLOTS: f64 = 44.0;

/// One period of a waveform, tabulated because sines would dominate the cost of a recording.
struct Cycle([f64; TABLE + 1]);

impl Cycle {
    fn sine() -> Self {
        Self(std::array::from_fn(|i| (TAU * i as f64 / TABLE as f64).sin()))
    }

    /// A sum of harmonics of this cycle, each with a fixed phase of its own.
    fn harmonics(&self, amplitudes: &[f64]) -> Self {
        Self(std::array::from_fn(|i| {
            (1..).zip(amplitudes).map(|(k, a)| a * self.0[(k * i + 67 * k * k) % TABLE]).sum()
        }))
    }

    fn at(&self, cycles: f64) -> f64 {
        let position = fraction(cycles) * TABLE as f64;
        let i = position as usize;
        self.0[i] + (self.0[i + 1] - self.0[i]) * fraction(position)
    }
}

pub(super) fn add(rig: &Rig, revolutions: &[f64], vibration: &mut [f64]) {
    let sine = Cycle::sine();
    let top_speed = rig.rpm.max(rig.final_rpm.unwrap_or(0.0)) / 60.0;
    let recorded = |order: f64, amplitudes: &[f64]| {
        let count = (1..=amplitudes.len()).filter(|&k| rig.records(k as f64 * order * top_speed));
        sine.harmonics(&amplitudes[..count.count()])
    };

    let shaft = recorded(1.0, &SHAFT_HARMONICS);
    for (sample, &revolution) in vibration.iter_mut().zip(revolutions) {
        *sample += rig.shaft_level * shaft.at(revolution);
    }

    let (mut amplitudes, mut eccentric) = (MESH_HARMONICS, [0.0; 2]);
    for fault in &rig.faults {
        match fault {
            Fault::GearWear(severity) => {
                amplitudes[1..].iter_mut().for_each(|amplitude| *amplitude += 0.6 * severity);
            }
            Fault::EccentricGear(severity) => eccentric[0] += ECCENTRIC * severity,
            Fault::EccentricMate(severity) => eccentric[1] += ECCENTRIC * severity,
            _ => {}
        }
    }
    let level = rig.mesh_level * rig.force();
    if let Some(gears) = rig.gears {
        let (teeth, mate) = (f64::from(gears.teeth), gears.mate_order());
        let mesh = recorded(teeth, &amplitudes);
        for (sample, &revolution) in vibration.iter_mut().zip(revolutions) {
            let (own, mate) = (sine.at(revolution), sine.at(revolution * mate));
            let run_out = 1.0 + RUN_OUT * (own + mate) + eccentric[0] * own + eccentric[1] * mate;
            // Teeth that part carry no load.
            *sample += level * run_out.max(0.0) * mesh.at(revolution * teeth);
        }
    }

    if let Some(stage) = rig.planetary {
        let (order, carrier) = (stage.mesh_order(), stage.speed(Member::Carrier).abs());
        let (mesh, planets) = (recorded(order, &amplitudes), stage.planets.unwrap_or(1));
        // Each planet meshes in its own phase, and is heard as it passes the sensor.
        for place in (0..planets).map(|planet| f64::from(planet) / f64::from(planets)) {
            for (sample, &revolution) in vibration.iter_mut().zip(revolutions) {
                let nearness = (0.5 + 0.5 * sine.at(revolution * carrier + place)).powi(3);
                let phase = revolution * order + place * f64::from(stage.ring);
                *sample += level * nearness * mesh.at(phase);
            }
        }
    }

    if rig.hum_level > 0.0 {
        let slots = recorded(ROTOR_SLOTS, &[1.0]);
        for (i, (sample, &revolution)) in vibration.iter_mut().zip(revolutions).enumerate() {
            let pull = sine.at(2.0 * rig.mains * i as f64 / rig.rate);
            *sample +=
                rig.hum_level * (pull + (1.0 + 0.6 * pull) * slots.at(revolution * ROTOR_SLOTS));
        }
    }
}
