//! The angle of a gear train at each sample, from its own vibration. No stated speed is exact enough
//! to average by.

use std::f64::consts::{PI, TAU};

use dsp::fft::{self, FftDirection, quick_len};
use dsp::{Complex64, ShaftAngle, stats, synchronous_harmonics};
use machine::Stage;
use measurement::ByAngle;

use crate::correction::{Correction, WANDER};

/// Higher harmonics of a mesh seldom stand out of the noise.
pub(crate) const MESH_HARMONICS: u32 = 4;
/// A mesh's sidebands lie within this share of its frequency, and its other harmonics well outside.
pub(crate) const MESH_BAND: f64 = 0.25;
/// A mesh tone can be followed if it has this many times the power of the noise around it.
const CLEARANCE: f64 = 4.0;
/// A mesh is followed within this share of its slowest gear's order, which leaves out the sidebands.
const FOLLOWED: f64 = 0.8;
/// Following a tone always sharpens that tone, so it must gain this much to beat a steady speed.
const SHARPER: f64 = 1.05;
/// A speed that meets this many times the lines overrules the shaft's own, which a tooth's impacts
/// near 1× can mislead.
const OVERRULES: f64 = 1.1;
/// Pairs of sidebands at the carrier's order that count for a speed. Further ones are faint.
const CARRIER_SIDEBANDS: i32 = 2;
/// Revolutions of the slowest gear that are used at most. More would gain little.
const MOST_REVOLUTIONS: f64 = 400.0;
/// The floor of the spectrum is the median of this many bins, among which lines are few.
const FLOOR_BINS: usize = 128;

/// A signal and its transform. Orders are in stated revolutions of the machine's first shaft.
pub(crate) struct Meshing {
    /// With a standard deviation of 1.
    pub signal: Vec<f64>,
    /// The standard deviation that it had.
    pub scale: f64,
    pub bins: Vec<Complex64>,
    /// The length to which it was padded.
    pub len: usize,
    pub per_revolution: f64,
}

/// How a train turned.
pub(crate) struct Motion {
    /// In true revolutions of the first shaft, were it geared to the train.
    pub angle: ShaftAngle,
    /// Its mean speed over the stated one.
    pub speed: f64,
    /// Whether each of its stages has a mesh tone.
    pub tones: Vec<bool>,
}

/// A line of a mesh, and the bins around it.
struct Tone<'a> {
    stage: &'a Stage,
    order: f64,
    centre: usize,
    band: &'a [Complex64],
}

impl Meshing {
    pub fn new(by_angle: &ByAngle, train: &[&Stage]) -> Self {
        let (samples, per_revolution) = (&by_angle.samples, by_angle.per_revolution);
        let slowest = train.iter().map(|stage| stage.slowest().order).fold(f64::MAX, f64::min);
        let most = (MOST_REVOLUTIONS * per_revolution / slowest) as usize;
        let samples = &samples[..samples.len().min(most)];
        let (signal, len) = (stats::standardised(samples), quick_len(samples.len() * 9 / 8));
        let mut padded = Vec::with_capacity(len);
        padded.extend(&signal);
        padded.resize(len, 0.0);
        Self { signal, scale: stats::sd(samples), bins: fft::forward(padded), len, per_revolution }
    }

    /// The mean speed over the stated one, if the stage has a mesh tone.
    pub fn speed(by_angle: &ByAngle, stage: &Stage, stated: Correction) -> Option<f64> {
        let motion = Self::new(by_angle, &[stage]).motion(&[stage], stated, 0.0).ok()?;
        motion.tones[0].then_some(motion.speed)
    }

    /// The bin nearest to an order.
    pub fn bin(&self, order: f64) -> usize {
        (order * self.per_order() + 0.5) as usize
    }

    fn per_order(&self) -> f64 {
        self.len as f64 / self.per_revolution
    }

    /// The harmonics of a gear that the sample rate holds, at this speed.
    pub fn highest_harmonic(&self, order: f64, speed: f64) -> usize {
        (self.per_revolution / (2.0 * order * speed)) as usize
    }

    /// A steady speed or the phase of the strongest mesh tone, whichever gives the sharper average.
    /// The phase follows a speed that drifts, but slips where the tone is deeply modulated.
    /// The stated speed may be off by the share `tolerance`.
    pub fn motion(
        &self,
        train: &[&Stage],
        shaft: Correction,
        tolerance: f64,
    ) -> Result<Motion, dsp::Error> {
        let steady = self.steady_speed(train, shaft, tolerance);
        let tones: Vec<_> = train.iter().map(|stage| self.tone(stage, steady)).collect();
        let motion = |speeds: Vec<f64>| {
            // With a revolution at the stated speed as the minute, these speeds are in rpm.
            let angle = ShaftAngle::from_rpm(&speeds, self.per_revolution / 60.0)?;
            let tones = tones.iter().map(Option::is_some).collect();
            Ok(Motion { angle, speed: stats::mean(&speeds), tones })
        };
        let at_steady = motion(vec![steady; self.signal.len()])?;
        let strongest = tones.iter().flatten().max_by(|a, b| a.power().total_cmp(&b.power()));
        let Some(tone) = strongest else { return Ok(at_steady) };
        let followed = motion(self.speeds(tone))?;

        let sharpness = |motion: &Motion| {
            let harmonics = tone.stage.gears.iter().flat_map(|gear| {
                let highest = self.highest_harmonic(gear.order, steady);
                synchronous_harmonics(
                    &self.signal,
                    &motion.angle.revolutions(),
                    gear.order,
                    highest,
                )
            });
            harmonics.map(|bin| bin.norm_sqr().sqrt()).sum::<f64>()
        };
        Ok(if sharpness(&followed) > SHARPER * sharpness(&at_steady) {
            followed
        } else {
            at_steady
        })
    }

    /// The speed at which the harmonics of all the gears meet the most lines. The strongest line
    /// alone would mislead, since a sideband may be stronger than its mesh.
    fn steady_speed(&self, train: &[&Stage], shaft: Correction, tolerance: f64) -> f64 {
        let reach = shaft.error + WANDER;
        let highest = (shaft.order + reach).max(1.0 + tolerance);
        let fastest = train.iter().map(|stage| stage.mesh).fold(0.0, f64::max);
        let top = (f64::from(MESH_HARMONICS) + 0.5) * fastest;
        let top = top.min(0.5 * self.per_revolution / highest);
        let mut heights = Vec::new();
        let used = self.bins.len().min(self.bin(top * highest) + 2);
        for block in self.bins[..used].chunks(FLOOR_BINS) {
            let powers: Vec<f64> = block.iter().map(Complex64::norm_sqr).collect();
            let floor = stats::median(&powers);
            // Noise is all but flattened, so that a few lines outweigh many harmonics without one.
            let height = |&power: &f64| (stats::ratio(power, floor) / CLEARANCE).max(1.0).ln();
            heights.extend(powers.iter().map(height));
        }
        let mut places = Vec::new();
        for (stage, gear) in train.iter().flat_map(|s| s.gears.iter().map(move |gear| (s, gear))) {
            // The path from a planet to the sensor changes as the carrier turns.
            let reach = if stage.carrier > 0.0 { CARRIER_SIDEBANDS } else { 0 };
            for harmonic in 1..=(top / gear.order) as u32 {
                let order = |k| f64::from(harmonic) * gear.order + f64::from(k) * stage.carrier;
                let orders = (-reach..=reach).map(order).filter(|&order| order > 0.0);
                places.extend(orders.map(|order| order * self.per_order()));
            }
        }
        places.sort_by(f64::total_cmp);
        places.dedup_by(|a, b| (*a - *b).abs() < 1e-3);
        let score = |speed: f64| {
            let height = |place: &f64| {
                let (place, at) = (place * speed, (place * speed) as usize);
                let &[low, high] = heights.get(at..)?.first_chunk()?;
                Some(low + (high - low) * (place - at as f64))
            };
            places.iter().filter_map(height).sum::<f64>()
        };
        let best = |centre: f64, reach: f64, step: f64| {
            let steps = (reach / step).ceil() as i32;
            let tried = (-steps..=steps).map(|i| centre + f64::from(i) * step);
            let better =
                |best: (f64, f64), next: (f64, f64)| if next.1 > best.1 { next } else { best };
            tried.map(|speed| (speed, score(speed))).fold((centre, score(centre)), better).0
        };
        // This step moves the highest harmonic by half a bin. A whole one can step over the best speed.
        let step = 0.5 / (top * self.per_order());
        let [near, far] = [(shaft.order, reach), (1.0, tolerance)]
            .map(|(centre, reach)| best(best(centre, reach, step), step, step / 8.0));
        if score(far) > OVERRULES * score(near) { far } else { near }
    }

    /// The strongest line of a stage's mesh that stands clear of the noise.
    fn tone<'a>(&'a self, stage: &'a Stage, speed: f64) -> Option<Tone<'a>> {
        let reach = self.bin(FOLLOWED * stage.slowest().order);
        let tone = |order: f64| {
            let centre = self.bin(order * speed);
            let band = self.bins.get(centre.checked_sub(reach)?..=centre + reach)?;
            let powers: Vec<f64> = band.iter().map(Complex64::norm_sqr).collect();
            let clearance = stats::ratio(stats::mean(&powers), stats::median(&powers));
            (clearance > CLEARANCE).then_some(Tone { stage, order, centre, band })
        };
        let tones = (1..MESH_HARMONICS).flat_map(|harmonic| stage.tones(harmonic)).filter_map(tone);
        tones.max_by(|a, b| a.power().total_cmp(&b.power()))
    }

    /// The speed over the stated one at each sample, from the phase of a tone.
    fn speeds(&self, &Tone { order, centre, band, .. }: &Tone) -> Vec<f64> {
        let steps = quick_len(8 * band.len());
        let mut slow = vec![Complex64::ZERO; steps];
        for (i, bin) in band.iter().enumerate() {
            let taper = (PI * (i as f64 + 0.5) / band.len() as f64).sin().powi(2);
            slow[(steps + i - band.len() / 2) % steps] = bin * taper;
        }
        fft::plan_complex(steps, FftDirection::Inverse).process(&mut slow);
        let mut speeds = Vec::with_capacity(self.len);
        for step in 0..steps {
            let advance = (slow[(step + 1) % steps] * slow[step].conj()).arg();
            let speed = (centre as f64 + advance / TAU * steps as f64) / self.per_order() / order;
            speeds.resize(((step + 1) * self.len / steps).min(self.signal.len()), speed);
        }
        speeds
    }
}

impl Tone<'_> {
    fn power(&self) -> f64 {
        self.band.iter().map(Complex64::norm_sqr).sum()
    }
}
