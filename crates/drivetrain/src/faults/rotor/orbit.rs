//! The path that a point takes at 1×, from the phases between its channels.

use std::f64::consts::TAU;

use dsp::{Complex64, hann, stats};
use measurement::{Direction, Unit};

use crate::faults::tonal::Tones;
use crate::survey::Examined;

/// A shaft keeps its phase for this many revolutions, however its speed wanders.
const MOST_REVOLUTIONS: f64 = 50.0;

/// The minor axis of the 1× orbit over its major axis. It takes two channels that were sampled
/// together, and that do not point along the shaft.
pub(super) fn openness(tones: &Tones, at: usize) -> Option<f64> {
    let once = tones.only(|line| line.harmonic == 1.0);
    let is_radial =
        |one: &&Examined| one.subject.channel.position.direction != Some(Direction::Axial);
    let radial = || tones.channels.iter().copied().filter(is_radial);
    let power = |one: &Examined| once.power(one, &one.now);
    let lead = radial().max_by(|a, b| power(a).total_cmp(&power(b)))?;
    // Velocity and acceleration are a quarter of a cycle apart by nature.
    let timing = |one: &Examined| {
        let channel = one.subject.channel;
        (
            channel.start,
            channel.rate,
            channel.unit.map(Unit::quantity),
            channel.position.point.clone(),
        )
    };
    let together: Vec<&Examined> = radial().filter(|one| timing(one) == timing(lead)).collect();
    let len = together.iter().map(|one| one.subject.shafts[at].by_angle.samples.len()).min()?;
    let phasor = |one: &&Examined| {
        let view = &one.subject.shafts[at];
        let per_revolution = view.by_angle.per_revolution / view.correction.order;
        let samples =
            &view.by_angle.samples[..len.min((MOST_REVOLUTIONS * per_revolution) as usize)];
        let (mean, window) = (stats::mean(samples), hann(samples.len()));
        let terms = samples.iter().zip(&*window).enumerate();
        let sum: Complex64 = terms
            .map(|(i, (x, w))| Complex64::cis(-TAU * i as f64 / per_revolution) * (x - mean) * w)
            .sum();
        Complex64::from_polar(power(one).sqrt(), sum.arg())
    };
    // The squares of the half axes are (Σ|z|² ± |Σz²|) / 2, in any number of dimensions.
    let phasors: Vec<Complex64> = together.iter().map(phasor).collect();
    let total: f64 = phasors.iter().map(Complex64::norm_sqr).sum();
    let flat = phasors.iter().map(|z| z * z).sum::<Complex64>().norm();
    (phasors.len() > 1).then(|| stats::ratio((total - flat).max(0.0), total + flat).sqrt())
}
