//! A verdict on a bearing and gears from one recording, without training.

mod bearing;
mod evidence;
mod gear;
mod input;
mod stray;
mod verdict;

use std::borrow::Cow;

use dsp::{Condition, ShaftAngle};

pub use evidence::{
    Diagnosis, ElementEvidence, EnvelopeSpectrum, Finding, GearEvidence, Line, MeshEvidence,
    Verdict,
};
pub use input::{Machine, Settings, Speed};

use crate::envelope::{Envelopes, filter_bank};
use crate::error::{Error, check_rate, check_rpm};
use crate::shaft::Shaft;
use crate::{GearPair, Orders};
use verdict::Conclusion;

/// With fewer turns, neighbouring orders blur into each other and leave no floor between them.
const MIN_REVOLUTIONS: f64 = 8.0;
/// Impacts ring far above their own rate, so the signal must reach this multiple of the highest
/// fault order.
const MIN_BANDWIDTH: f64 = 6.0;
/// The error of a speed channel's calibration that is allowed for.
const CHANNEL_TOLERANCE: f64 = 0.01;

/// Tells whether a bearing or gear is damaged, and which part.
///
/// `signal` is vibration, best acceleration, in any unit, with `rate` samples a second. A recording
/// that cannot answer the question gives [`Verdict::Unknown`]; only malformed input is an error.
pub fn diagnose(
    signal: &[f64],
    rate: f64,
    speed: Speed,
    machine: &Machine,
    settings: &Settings,
) -> Result<Diagnosis, Error> {
    check_rate(rate)?;
    machine.validate()?;
    settings.validate()?;
    dsp::check_finite(signal, 0)?;
    let record = Record::new(signal, rate, speed, settings)?;
    let mut diagnosis = Diagnosis {
        verdict: Verdict::Unknown,
        confidence: 0.0,
        also: Vec::new(),
        reason: String::new(),
        rpm: 60.0 * record.hz,
        rpm_measured: record.tracked,
        revolutions: record.turns(),
        spectrum: None,
        elements: Vec::new(),
        gears: None,
    };
    let conclusions = if dsp::condition(signal) == Condition::Dead {
        vec![Conclusion::unknown("the channel is dead, so check the sensor and its cable".into())]
    } else if record.hz == 0.0 {
        vec![Conclusion::unknown("the shaft stands still".into())]
    } else {
        record.examine(machine, settings, &mut diagnosis)?
    };
    let (Conclusion { verdict, confidence, reason }, also) = verdict::combine(conclusions);
    Ok(Diagnosis { verdict, confidence, reason, also, ..diagnosis })
}

/// A signal sampled evenly in angle.
struct Record<'a> {
    samples: Cow<'a, [f64]>,
    per_turn: f64,
    /// The stated or mean speed.
    hz: f64,
    /// How far that speed may be off.
    tolerance: f64,
    /// Whether the signal was resampled along a speed channel.
    tracked: bool,
    /// Whether the speed stays within 1%.
    steady: bool,
}

impl<'a> Record<'a> {
    fn new(signal: &'a [f64], rate: f64, speed: Speed, settings: &Settings) -> Result<Self, Error> {
        let at = |hz: f64| Self {
            samples: signal.into(),
            per_turn: rate / hz,
            hz,
            tolerance: settings.speed_tolerance,
            tracked: false,
            steady: true,
        };
        let (angle, tolerance) = match speed {
            Speed::Rpm(rpm) => return check_rpm(rpm).map(|()| at(rpm / 60.0)),
            Speed::RpmChannel(rpm) => (ShaftAngle::from_rpm(rpm, rate)?, CHANNEL_TOLERANCE),
            Speed::Pulses { signal, per_turn } => (ShaftAngle::from_pulses(signal, per_turn)?, 0.0),
        };
        let Some((running, [slowest, fastest])) = angle.running() else { return Ok(at(0.0)) };
        let turns = angle.turns()[running.end - 1] - angle.turns()[running.start];
        let hz = rate * turns / (running.len() - 1) as f64;
        check_rpm(60.0 * hz)?;
        Ok(Self {
            samples: angle.resample(signal, running, slowest.recip())?.into(),
            per_turn: slowest.recip(),
            hz,
            tolerance,
            tracked: true,
            steady: fastest < 1.01 * slowest,
        })
    }

    fn turns(&self) -> f64 {
        self.samples.len() as f64 / self.per_turn
    }

    /// Why the record cannot show a part whose slowest and fastest orders these are.
    fn shortfall(&self, part: &str, slowest: f64, fastest: f64) -> Option<Conclusion> {
        let (turns, needed) = (self.turns(), (MIN_REVOLUTIONS / slowest).ceil());
        let reason = if turns < needed {
            format!(
                "the recording holds {turns:.1} revolutions and judging {part} takes {needed}, so \
                 record for at least {:.1} s",
                (10.0 * needed / self.hz).ceil() / 10.0
            )
        } else if self.per_turn < 2.0 * fastest {
            format!(
                "the sample rate is too low to judge {part} at this speed, so record at {:.0} Hz \
                 or more",
                (2.0 * fastest * self.hz).ceil()
            )
        } else {
            return None;
        };
        Some(Conclusion::unknown(reason))
    }

    /// Fills in the evidence and returns what follows from it.
    fn examine(
        &self,
        machine: &Machine,
        settings: &Settings,
        diagnosis: &mut Diagnosis,
    ) -> Result<Vec<Conclusion>, Error> {
        let mut shortfalls = Vec::new();
        let mut usable = |part, slowest, fastest| {
            self.shortfall(part, slowest, fastest).map(|why| shortfalls.push(why)).is_none()
        };
        let orders =
            machine.bearing.filter(|o| usable("a bearing", 1.0, MIN_BANDWIDTH * o.highest()));
        let gears = machine.gears.filter(|pair| {
            usable("the gears", pair.mate_order().min(1.0), 1.5 * f64::from(pair.teeth))
        });
        if orders.is_none() && gears.is_none() {
            return Ok(shortfalls);
        }

        let bands = orders.map_or(Vec::new(), |orders| filter_bank(self.per_turn / 2.0, &orders));
        let envelopes =
            Envelopes::new(&self.samples, self.per_turn, &orders.unwrap_or_default(), &bands);
        let mut shaft = match self.tolerance {
            0.0 => Shaft::exact(1.0),
            tolerance => Shaft::find(&envelopes, &orders.unwrap_or_default(), tolerance),
        };
        let on_gears = match gears {
            Some(pair) => self.examine_gears(pair, &mut shaft, settings, diagnosis)?,
            None => Vec::new(),
        };
        let on_bearing = orders.map_or(Vec::new(), |orders: Orders| {
            let (envelopes, gears, hz, steady) = (&envelopes, machine.gears, self.hz, self.steady);
            let context =
                bearing::Context { envelopes, orders, gears, shaft, hz, steady, settings };
            examine_bearing(&context, diagnosis)
        });
        diagnosis.rpm *= shaft.order;
        diagnosis.revolutions *= shaft.order;
        diagnosis.rpm_measured |= shaft.measured;
        Ok([on_bearing, on_gears, shortfalls].into_iter().flatten().collect())
    }

    fn examine_gears(
        &self,
        pair: GearPair,
        shaft: &mut Shaft,
        settings: &Settings,
        diagnosis: &mut Diagnosis,
    ) -> Result<Vec<Conclusion>, Error> {
        let found =
            gear::examine(&self.samples, self.per_turn, pair, *shaft, self.tracked, settings)?;
        let Some((mesh, by_mesh)) = found else {
            return Ok(vec![Conclusion::unknown(format!(
                "there is no mesh tone near {:.0} Hz, so check the tooth counts and the speed",
                f64::from(pair.teeth) * shaft.order * self.hz
            ))]);
        };
        if !shaft.measured {
            *shaft = by_mesh;
        }
        Ok(verdict::on_gears(diagnosis.gears.insert(mesh)))
    }
}

fn examine_bearing(context: &bearing::Context, diagnosis: &mut Diagnosis) -> Vec<Conclusion> {
    let cases = context.cases();
    diagnosis.elements = cases.iter().map(|case| case.evidence(context)).collect();
    let is_clear = cases[0].finding < Finding::Ambiguous;
    let stray = is_clear.then(|| context.stray(cases[0].threshold)).flatten();
    let band = stray.as_ref().map_or(cases[0].band, |stray| stray.band);
    let spectrum = &band.spectrum;
    let amplitudes = |power: &[f64]| power.iter().map(|value| value.sqrt()).collect();
    diagnosis.spectrum = Some(EnvelopeSpectrum {
        band: band.filter.edges.map(|order| order * context.hz),
        step: spectrum.step / context.shaft.order,
        depth: amplitudes(&spectrum.power),
        floor: amplitudes(&spectrum.floor),
    });
    diagnosis.elements.sort_by_key(|evidence| evidence.element);
    match stray {
        Some(stray) => vec![verdict::on_stray(&stray, context)],
        None => verdict::on_bearing(&cases, context),
    }
}
