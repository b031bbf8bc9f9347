//! Which part of a machine each line of the velocity spectrum belongs to.

use machine::Transmission;

use crate::profile::ChannelProfile;
use crate::profile::levels::Tone;
use crate::subject::Subject;

/// Looseness raises about this many harmonics.
const HARMONICS: u32 = 10;
/// A rub or a loose fit also raises the first few half orders.
const HALF_ORDERS: [f64; 4] = [0.5, 1.5, 2.5, 3.5];
/// A flaw in a belt passes two pulleys in a lap, and raises up to this many harmonics of it.
const BELT_HARMONICS: u32 = 4;
/// A belt's pitch length and its creep leave its rate this uncertain, as a share.
const BELT_ERROR: f64 = 0.02;
/// Grids hold their frequency to 0.1 Hz in 50.
const MAINS_ERROR: f64 = 0.002;
/// The least and the most by which an induction motor falls behind its drive's output.
const SLIP: [f64; 2] = [0.004, 0.06];

/// What makes a line. Each holds the place of its shaft; a transmission's is the driven one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Shaft(usize),
    Blades(usize),
    Belt(usize),
    Mesh,
    /// The magnetic pull at twice the mains frequency.
    Mains,
    /// The same at twice the output of a motor's drive.
    Drive,
}

/// A line that a part is expected to make.
#[derive(Debug, Clone, Copy)]
pub(super) struct Expected {
    pub source: Source,
    /// Which multiple of the source's own rate.
    pub harmonic: f64,
    pub hz: f64,
    /// How far that may be off, as a share.
    error: f64,
    /// Whether the signal bears out the speed that puts it there.
    pub is_placed: bool,
    /// The shaft whose speed it follows.
    follows: Option<usize>,
    /// Another source whose line lies too near to be told from it.
    pub rival: Option<Source>,
}

impl Expected {
    /// The line in a profile, which may be at another speed than `now`.
    pub fn tone(&self, profile: &ChannelProfile, now: &ChannelProfile) -> Tone {
        let speed = self.follows.map_or(1.0, |at| profile.shafts_hz[at] / now.shafts_hz[at]);
        profile.levels.tone(speed * self.hz, speed * self.hz * self.error)
    }
}

/// Every line of the machine that the spectrum holds. Where two coincide, the likelier source has it.
pub(super) fn expected(subject: &Subject, now: &ChannelProfile) -> Vec<Expected> {
    let mut kept: Vec<Expected> = Vec::new();
    for line in by_likelihood(subject, now).filter(|line| line.hz < now.levels.top()) {
        let coincides = |other: &&mut Expected| {
            // A narrow search would find the other line's skirt, and a wide one its peak.
            let reach = now.levels.half_width(line.hz) + line.hz * line.error.max(other.error);
            (other.hz - line.hz).abs() < reach
        };
        match kept.iter_mut().find(coincides) {
            Some(other) if other.source != line.source => {
                other.rival = other.rival.or(Some(line.source))
            }
            Some(_) => {}
            None => kept.push(line),
        }
    }
    kept
}

fn by_likelihood(subject: &Subject, now: &ChannelProfile) -> impl Iterator<Item = Expected> {
    let machine = subject.machine;
    let of = |source, at: usize, order: f64, harmonic: f64, error: f64| {
        let view = &subject.shafts[at];
        let (hz, error) = (harmonic * order * view.hz(), error + view.correction.error);
        Expected {
            source,
            harmonic,
            hz,
            error,
            is_placed: view.correction.measured,
            follows: Some(at),
            rival: None,
        }
    };
    // Of shafts that turn alike, the one nearest to the sensor is the likeliest.
    let nearest = machine.nearest_shaft(&subject.channel.position);
    let mut shafts: Vec<usize> = (0..machine.shafts.len()).collect();
    shafts.sort_by_key(|&at| !std::ptr::eq(&machine.shafts[at], nearest));
    let rotors =
        |harmonic: f64| shafts.iter().map(move |&at| of(Source::Shaft(at), at, 1.0, harmonic, 0.0));

    let mut lines: Vec<Expected> = rotors(1.0).collect();
    let mut belts = Vec::new();
    for (at, shaft) in machine.shafts.iter().enumerate() {
        let blades = shaft.blades.map(f64::from).into_iter();
        lines
            .extend(blades.flat_map(|n| [1.0, 2.0].map(|k| of(Source::Blades(at), at, n, k, 0.0))));
        let Some(drive) = shaft.drive else { continue };
        let mesh =
            |order: f64| [1.0, 2.0, 3.0].map(|k| of(Source::Mesh, drive.from, order, k, 0.0));
        match drive.transmission {
            Transmission::Gears(pair) => lines.extend(mesh(pair.teeth.into())),
            Transmission::Planetary(stage) => lines.extend(mesh(stage.mesh_order())),
            Transmission::Belt(belt) => belts.extend(belt.order().into_iter().flat_map(|order| {
                let lap =
                    move |k| of(Source::Belt(at), drive.from, order, f64::from(k), BELT_ERROR);
                (1..=BELT_HARMONICS).map(lap)
            })),
            Transmission::Coupling => {}
        }
    }
    lines.extend((2..=4).map(f64::from).flat_map(rotors));
    let motor = machine.motor.unwrap_or_default();
    if let Some(poles) = motor.poles.filter(|_| motor.inverter) {
        let (middle, reach) = ((SLIP[0] + SLIP[1]) / 2.0, (SLIP[1] - SLIP[0]) / 2.0);
        let line = of(Source::Drive, motor.shaft, f64::from(poles) * (1.0 + middle), 1.0, 0.0);
        // The slip is not known, so the output is taken to be where the tallest line is.
        lines.push(Expected { hz: now.levels.tone(line.hz, reach * line.hz).hz, ..line });
    }
    let mains = subject.mains().into_iter().filter(|_| subject.shafts[0].by_angle.steady);
    lines.extend(mains.map(|hz| Expected {
        source: Source::Mains,
        harmonic: 1.0,
        hz: 2.0 * hz,
        error: MAINS_ERROR,
        is_placed: true,
        follows: None,
        rival: None,
    }));
    lines.extend(belts);
    lines.extend((5..=HARMONICS).map(f64::from).chain(HALF_ORDERS).flat_map(rotors));
    lines.into_iter()
}
