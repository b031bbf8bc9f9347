//! Whether a speed changes during a recording, and how, at an unknown scale.

use dsp::envelope::Envelopes;
use dsp::{ShaftAngle, fft, stats};
use machine::Machine;
use measurement::{Channel, Speed};

use super::estimate::LINE;
use super::hum::Hum;
use super::phase::Drift;
use super::ridge;

/// Samples in a revolution to which signals are brought down. With [`BAND`] they keep 36 orders.
const PER_REVOLUTION: f64 = 96.0;
/// The share of their band in which aliases are weak.
const BAND: f64 = 0.75;
/// Three frames that do not overlap, with the first harmonics in them.
const LEAST_REVOLUTIONS: f64 = 24.0;
const LEAST_PER_REVOLUTION: f64 = 8.0;
/// A speed is steady unless its highest is this many times its lowest: the search for a defect's
/// lines covers 1% either way.
const LEAST_SPAN: f64 = 1.02;
/// Beyond this span the slow end counts as standstill, and nothing is gained by following it.
const MOST_SPAN: f64 = 9.0;
/// Each pass brings higher harmonics into focus. A fourth changes little.
const PASSES: usize = 3;
/// A sweep must make the lines this many times as sharp, and by this much more besides, which is
/// more than following noise gains.
const SHARPER: (f64, f64) = (1.2, 6.0);

/// A speed that changes.
pub(super) struct Sweep {
    /// Its course, with the mean that was supposed.
    pub speed: Speed,
    /// The lowest and the highest over the mean.
    pub extremes: (f64, f64),
}

impl Sweep {
    /// The sweep of a shaft that turns within a factor of about two of `rpm`. `None` if its speed is
    /// steady, or cannot be followed.
    pub fn find(channels: &[&Channel], rpm: f64, machine: &Machine) -> Option<Self> {
        let seconds = |channel: &Channel| channel.samples.len() as f64 / channel.rate;
        let lead = *channels.iter().rev().max_by(|a, b| seconds(a).total_cmp(&seconds(b)))?;
        let (hz, clock) = (rpm / 60.0, |c: &Channel| (c.rate, c.start, c.samples.len()));
        if !(hz * seconds(lead) >= LEAST_REVOLUTIONS && lead.rate / hz >= LEAST_PER_REVOLUTION) {
            return None;
        }
        let factor = ((lead.rate / hz / PER_REVOLUTION) as usize).max(1);
        let rate = lead.rate / factor as f64;
        let together = channels.iter().filter(|channel| clock(channel) == clock(lead));
        let signals: Vec<_> = together.map(|c| dsp::decimate(&c.samples, factor)).collect();
        let per_revolution = rate / hz;

        let mut course =
            Course::new(ridge::course(&signals, per_revolution, BAND)?, per_revolution)?;
        for _ in 0..PASSES {
            course = course.refined(&signals)?;
        }
        let (straight, steps) = course.by_angle(&signals)?;
        // Following the shaft blurs the hum, which is no loss.
        let before = sharpness(&signals, per_revolution, course.top(), &Hum::new(machine, rpm));
        let after = sharpness(&straight, steps as f64, course.top(), &Hum::default());
        (after > SHARPER.0 * before + SHARPER.1).then(|| Self {
            speed: Speed::followed(course.angle, rate, lead.start),
            extremes: course.extremes,
        })
    }
}

/// A supposed speed that is not steady.
struct Course {
    /// Over their mean, at each sample.
    speeds: Vec<f64>,
    extremes: (f64, f64),
    /// Samples in a revolution at the mean.
    per_revolution: f64,
    angle: ShaftAngle,
}

impl Course {
    fn new(mut speeds: Vec<f64>, per_revolution: f64) -> Option<Self> {
        let mean = stats::mean(&speeds);
        speeds.iter_mut().for_each(|speed| *speed /= mean);
        let extremes = stats::range(&speeds);
        // A speed of 1 is one revolution a minute, if that many samples take a minute.
        let angle = ShaftAngle::from_rpm(&speeds, per_revolution / 60.0).ok()?;
        let sweeps = (LEAST_SPAN..MOST_SPAN).contains(&(extremes.1 / extremes.0));
        sweeps.then_some(Self { speeds, extremes, per_revolution, angle })
    }

    /// The highest order that the signals hold at the mean speed.
    fn top(&self) -> f64 {
        BAND * self.per_revolution / 2.0
    }

    /// The signals at even steps of angle, and the steps in a revolution.
    fn by_angle(&self, signals: &[Vec<f64>]) -> Option<(Vec<Vec<f64>>, usize)> {
        let steps = fft::quick_len((self.per_revolution / self.extremes.0).ceil() as usize);
        let resampled = |s: &Vec<f64>| self.angle.resample(s, 0..s.len(), steps as f64).ok();
        Some((signals.iter().map(resampled).collect::<Option<_>>()?, steps))
    }

    fn refined(self, signals: &[Vec<f64>]) -> Option<Self> {
        let (straight, steps) = self.by_angle(signals)?;
        let drift = Drift::of(&straight, steps, self.top())?;
        let revolutions = self.angle.revolutions();
        let each = self.speeds.iter().zip(&*revolutions);
        Self::new(each.map(|(speed, &at)| speed * drift.at(at)).collect(), self.per_revolution)
    }
}

/// How far lines stand out below the order `top`, in the mean of the signals. Each order's tallest
/// counts, so that a line gains nothing by breaking up into many.
fn sharpness(signals: &[Vec<f64>], per_revolution: f64, top: f64, hum: &Hum) -> f64 {
    let of = |signal: &Vec<f64>| {
        let spectrum = Envelopes::new(signal, per_revolution, top / 5.0, &[]).direct;
        let peaks = (1..top as u32).filter_map(|order| spectrum.peak(f64::from(order), 0.5));
        let own = peaks.filter(|&(order, _)| !hum.explains(order));
        own.map(|(_, ratio)| (ratio / LINE).ln().max(0.0)).sum::<f64>()
    };
    signals.iter().map(of).sum::<f64>() / signals.len() as f64
}
