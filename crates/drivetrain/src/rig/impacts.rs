//! Impacts from defects, and the ringing of the structure.

use std::f64::consts::TAU;

use machine::{Element, Member, Planetary};
use rand::RngExt;

use super::numbers::{Random, gaussian};
use super::parameters::{Fault, Resonance, Rig};
use crate::error::Error;

/// Peak acceleration of an impact of severity 1 at rated load.
const IMPACT: f64 = 1.2;
/// Rolling noise at each resonance, relative to the white noise.
const ROLLING: f64 = 0.5;

struct Impact {
    /// In samples.
    time: f64,
    strength: f64,
    /// Where in the list of resonances the impact couples best, from 0 (first) to 1 (last).
    path: f64,
}

/// A defect that makes `order` impacts in a revolution.
struct Source {
    order: f64,
    severity: f64,
    slip: f64,
    /// How often per revolution the defect passes through the load zone; 0 if it stays there.
    load_zone: f64,
    /// Strength of every second impact: a ball's defect is heard less well from the inner race.
    alternate: f64,
    /// Random variation of the strength.
    scatter: f64,
    path: f64,
}

impl Source {
    /// `None` for a fault that makes no impacts.
    fn of(fault: Fault, rig: &Rig) -> Result<Option<Self>, Error> {
        let gears = rig.gears.ok_or(Error::Missing("the gears of a gear fault"));
        let order =
            |element| rig.orders.of(element).ok_or(Error::Missing("the order of a faulty element"));
        let locked = |order, severity, path| Self {
            order,
            severity,
            slip: 0.0,
            load_zone: 0.0,
            alternate: 1.0,
            scatter: 0.1,
            path,
        };
        // Impacts are heard best while the planet that makes them passes the sensor.
        let planetary = |of: fn(&Planetary) -> (u32, u32), severity: f64| {
            let stage = rig.planetary.ok_or(Error::Missing("the stage of a planetary fault"))?;
            let (teeth, contacts) = of(&stage);
            let order = f64::from(contacts) * stage.mesh_order() / f64::from(teeth);
            let load_zone = stage.speed(Member::Carrier).abs();
            Ok::<_, Error>(Self { load_zone, ..locked(order, 2.5 * severity, 0.25) })
        };
        Ok(Some(match fault {
            Fault::Bearing(element, severity) => {
                let race = Self { slip: rig.slip, ..locked(order(element)?, severity, 0.5) };
                match element {
                    Element::Outer => race,
                    Element::Inner => Self { load_zone: 1.0, path: 1.0, ..race },
                    Element::Ball => Self {
                        load_zone: order(Element::Cage)?,
                        alternate: 0.7,
                        scatter: 0.25,
                        path: 0.0,
                        ..race
                    },
                    Element::Cage => Self { scatter: 0.25, path: 0.25, ..race },
                }
            }
            Fault::Shaking(..) => return Ok(None),
            Fault::GearWear(severity) => {
                Self { scatter: 0.6, ..locked(f64::from(gears?.teeth), 0.15 * severity, 1.0) }
            }
            Fault::BrokenTooth(severity) => gears.map(|_| locked(1.0, 2.5 * severity, 0.25))?,
            Fault::BrokenMateTooth(severity) => locked(gears?.mate_order(), 2.5 * severity, 0.25),
            Fault::EccentricGear(_) | Fault::EccentricMate(_) => return gears.map(|_| None),
            Fault::BrokenSunTooth(severity) => {
                planetary(|stage| (stage.sun, stage.planets.unwrap_or(1)), severity)?
            }
            Fault::BrokenPlanetTooth(severity) => {
                Self { alternate: 0.7, ..planetary(|stage| (stage.planet, 2), severity)? }
            }
            Fault::BrokenRingTooth(severity) => Self {
                load_zone: 0.0,
                ..planetary(|stage| (stage.ring, stage.planets.unwrap_or(1)), severity)?
            },
        }))
    }

    fn add_impacts(
        &self,
        revolutions: &[f64],
        force: f64,
        random: &mut Random,
        impacts: &mut Vec<Impact>,
    ) {
        let (Some(first), Some(&last)) = (revolutions.first(), revolutions.last()) else { return };
        let mut revolution = first + (1.0 - random.random::<f64>()) / self.order;
        let mut odd = random.random::<bool>();
        while revolution < last {
            let after = revolutions.partition_point(|&t| t < revolution).max(1);
            let time = after as f64
                - (revolutions[after] - revolution) / (revolutions[after] - revolutions[after - 1]);
            // Stribeck's load distribution, over a share that preload keeps in contact.
            let zone =
                0.25 + 0.75 * (0.5 + 0.5 * (TAU * self.load_zone * revolution).cos()).powf(1.5);
            let side = if odd { self.alternate } else { 1.0 };
            let scatter = (self.scatter * gaussian(random)).exp();
            let strength = IMPACT * force * self.severity * zone * side * scatter;
            impacts.push(Impact { time, strength, path: self.path });
            // Slip accumulates: the cage has no memory of where it should have been.
            revolution += (1.0 + self.slip * gaussian(random)).max(0.5) / self.order;
            odd = !odd;
        }
    }
}

pub(super) fn add(
    rig: &Rig,
    revolutions: &[f64],
    random: &mut Random,
    vibration: &mut [f64],
) -> Result<(), Error> {
    let mut impacts = Vec::new();
    for &fault in &rig.faults {
        if let Some(source) = Source::of(fault, rig)? {
            source.add_impacts(revolutions, rig.force(), random, &mut impacts);
        }
    }
    let last = rig.resonances.len().saturating_sub(1) as f64;
    for (index, mode) in rig.resonances.iter().enumerate() {
        if rig.records(mode.frequency) {
            let coupling = |path: f64| 1.0 / (1.0 + 3.0 * (index as f64 - path * last).powi(2));
            ring(rig, mode, &impacts, coupling, random, vibration);
        }
    }
    Ok(())
}

/// Adds one mode's response to the impacts and to rolling.
fn ring(
    rig: &Rig,
    mode: &Resonance,
    impacts: &[Impact],
    coupling: impl Fn(f64) -> f64,
    random: &mut Random,
    vibration: &mut [f64],
) {
    let angle = TAU * mode.frequency / rig.rate;
    let decay = (-mode.damping * angle).exp();
    let (a1, a2) = (2.0 * decay * angle.cos(), -decay * decay);
    let response = |age: f64| decay.powf(age) * (angle * age).sin();

    // Uniform noise is cheaper, and Gaussian once filtered. This width gives the wanted variance.
    let gain = (1.0 - a2) / ((1.0 + a2) * ((1.0 - a2).powi(2) - a1 * a1));
    let width = ROLLING * rig.noise * (12.0 / gain).sqrt();
    let mut drive: Vec<f64> =
        (0..vibration.len() + 2).map(|_| width * (random.random::<f64>() - 0.5)).collect();
    // Two samples of drive start exactly the decaying sine of an impact that falls between samples.
    for impact in impacts {
        let start = impact.time.ceil();
        let (age, strength) = (start - impact.time, impact.strength * coupling(impact.path));
        drive[start as usize] += strength * response(age);
        drive[start as usize + 1] += strength * (response(age + 1.0) - a1 * response(age));
    }

    let (mut previous, mut earlier) = (0.0, 0.0);
    for (sample, drive) in vibration.iter_mut().zip(drive) {
        (previous, earlier) = (a1 * previous + (a2 * earlier + drive), previous);
        *sample += previous;
    }
}
