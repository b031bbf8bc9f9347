//! The numbers that stand for a recording. Levels and ratios are in dB.

use drivetrain::comb::{Comb, SLIP, Search};
use dsp::envelope::OrderSpectrum;
use dsp::stats;
use machine::Element;
use measurement::{ByAngle, Channel, Speed, Unit};

use crate::signal::Signal;
use crate::spectrum::{DYNAMIC_RANGE, MIN_SAMPLES, PARTS, Spectrum, decibels, pieces};

/// Edges of bands are counted in this many parts of half the sample rate.
const EDGE_PARTS: usize = 32;
/// The bands whose levels are followed: octaves at the bottom, then eighths of the range.
pub(crate) const BAND_EDGES: [[u8; 2]; BANDS] = [
    [0, 1],
    [1, 2],
    [2, 4],
    [4, 6],
    [6, 8],
    [8, 12],
    [12, 16],
    [16, 20],
    [20, 24],
    [24, 28],
    [28, 32],
];
pub(crate) const BANDS: usize = 11;
/// The bands whose envelopes are followed: two octaves, then quarters of the range.
pub(crate) const ENVELOPE_EDGES: [[u8; 2]; ENVELOPES] =
    [[2, 4], [4, 8], [8, 16], [12, 20], [16, 24], [24, 32]];
pub(crate) const ENVELOPES: usize = 6;

/// The factor by which a change of speed may move a tone without its being taken for a new one.
pub(crate) const TONE_DRIFT: f64 = 1.3;
/// How far a speed may be off beyond the bearing's slip, as a share: a nameplate's rounding.
const SPEED_ERROR: f64 = 0.005;
/// The summed height of three lines that noise seldom passes.
const CHANCE_COMB: f64 = 10.0;
/// The harmonics that are summed. Baselines hold such sums, so it cannot change.
const SUMMED_HARMONICS: usize = 3;
/// The sum is at most this many times the first line: impacts make none taller than that one.
const MOST_PER_FIRST: f64 = 4.0;
/// How far from its order an element's first line is sought, as a share of it.
const REACH: f64 = SLIP + SPEED_ERROR;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Features {
    pub channel: String,
    /// That of the levels.
    pub unit: Option<Unit>,
    /// That of the channel's baseline, once this recording had been seen.
    pub baseline_unit: Option<Unit>,
    pub rate: f64,
    pub samples: usize,
    pub rpm: Option<f64>,
    /// The RMS without the mean.
    pub level: f64,
    /// The same without knocks.
    pub steady_level: f64,
    pub bands: [f64; BANDS],
    /// Each band's level with the tones added that could drift into it.
    pub masks: [f64; BANDS],
    /// Each band's level without its tones.
    pub floors: [f64; BANDS],
    /// The tallest line of each envelope spectrum, over its floor.
    pub lines: [f64; ENVELOPES],
    /// Each envelope's lack of entropy, over that of Gaussian noise.
    pub impacts: [f64; ENVELOPES],
    /// In the order of [`Element::ALL`].
    pub faults: [Option<FaultLines>; 4],
}

/// The lines that a defect of one element puts in the envelope spectra.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct FaultLines {
    pub sought: Sought,
    /// Bands are kept apart because a healthy bearing may have a line in one that would hide its
    /// growth in another.
    pub heights: [f64; ENVELOPES],
}

/// Where lines were sought.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Sought {
    /// Over the rate of the machine's first shaft. A state of version 1 may not tell.
    pub order: Option<f64>,
    /// How far from there, as a share of it.
    pub reach: f64,
    /// Whether the signal was resampled by angle, which sharpens them.
    pub tracked: bool,
    /// See [`Signal::nameplate`]. If it is corrected, the lines move although the machine has not.
    pub nameplate: Option<f64>,
}

impl Sought {
    /// Whether this search of the baseline would have found whatever a `new` one finds.
    pub fn covers(&self, new: &Self) -> bool {
        let agree = |a: Option<f64>, b: Option<f64>| {
            a.zip(b).is_none_or(|(a, b)| (a / b - 1.0).abs() <= SPEED_ERROR)
        };
        self.reach >= new.reach
            && self.tracked >= new.tracked
            && agree(self.order, new.order)
            && agree(self.nameplate, new.nameplate)
    }
}

/// The edges of a band as shares of half the sample rate.
pub(crate) fn shares(edges: [u8; 2]) -> [f64; 2] {
    edges.map(|edge| f64::from(edge) / EDGE_PARTS as f64)
}

/// The edges in Hz of one of the bands whose levels are followed.
pub(crate) fn band_hz(band: usize, rate: f64) -> [f64; 2] {
    shares(BAND_EDGES[band]).map(|share| share * rate / 2.0)
}

/// The edges in Hz of one of the bands whose envelopes are followed.
pub(crate) fn envelope_hz(band: usize, rate: f64) -> [f64; 2] {
    shares(ENVELOPE_EDGES[band]).map(|share| share * rate / 2.0)
}

impl Features {
    /// Describes a finite signal of at least [`MIN_SAMPLES`]. If it `tracks` a speed that varies, the
    /// lines at the fault orders are sought by angle. All else is in Hz.
    pub fn of(signal: &Signal, tracks: bool) -> Self {
        let Channel { samples, rate, .. } = &signal.channel;
        let by_angle = (tracks && signal.orders.is_some()).then(|| by_angle(signal)).flatten();
        let parts: Vec<f64> = samples.chunks_exact(samples.len() / PARTS).map(stats::sd).collect();
        let mut features = Self {
            channel: signal.channel.name.clone(),
            unit: signal.channel.unit,
            rate: *rate,
            samples: samples.len(),
            rpm: signal.rpm(),
            level: 2.0 * decibels(stats::sd(samples)),
            steady_level: 2.0 * decibels(stats::median(&parts)),
            faults: Element::ALL.map(|element| {
                let order = signal.rpm().and(signal.orders)?.of(element)?;
                let sought = Sought {
                    order: Some(order * signal.shaft_order),
                    reach: REACH,
                    tracked: by_angle.is_some(),
                    nameplate: signal.nameplate,
                };
                Some(FaultLines { sought, heights: [0.0; ENVELOPES] })
            }),
            ..Self::default()
        };
        // Without a speed, a second serves as the revolution.
        let per_revolution = rate * signal.rpm().map_or(1.0, |rpm| 60.0 / rpm);
        let weight = 1.0 / pieces(samples).len() as f64;
        for piece in pieces(samples) {
            let spectrum = Spectrum::of(piece);
            features.add_levels(&spectrum, weight);
            for (band, edges) in ENVELOPE_EDGES.map(shares).into_iter().enumerate() {
                let envelope = spectrum.envelope(edges, piece.len() as f64 / per_revolution);
                // Noise alone reaches about this height somewhere.
                let chance = (envelope.power.len() as f64 / 2.0).ln().max(1.0);
                features.lines[band] +=
                    weight * decibels(heights(&envelope).fold(chance, f64::max));
                features.impacts[band] += weight * decibels(spectrum.impulsiveness(edges).max(1.0));
                if by_angle.is_none() {
                    features.add_faults(signal, band, &envelope, weight);
                }
            }
        }
        if let Some(ByAngle { samples, per_revolution, hz, .. }) = &by_angle {
            let weight = 1.0 / pieces(samples).len() as f64;
            for piece in pieces(samples) {
                let spectrum = Spectrum::of(piece);
                for (band, edges) in ENVELOPE_EDGES.map(shares).into_iter().enumerate() {
                    // The same Hz at the mean speed.
                    let edges = edges.map(|share| share * rate / (per_revolution * hz));
                    let envelope = spectrum.envelope(edges, piece.len() as f64 / per_revolution);
                    features.add_faults(signal, band, &envelope, weight);
                }
            }
        }
        features
    }

    fn add_levels(&mut self, spectrum: &Spectrum, weight: f64) {
        let level = |power: f64| weight * (decibels(power + DYNAMIC_RANGE) + spectrum.level);
        for (band, edges) in BAND_EDGES.map(shares).into_iter().enumerate() {
            let bins = spectrum.span(edges);
            let power = &spectrum.power[bins.clone()];
            let total = stats::sum_by(power, |power| power);
            let below = (bins.start as f64 / TONE_DRIFT) as usize..bins.start;
            let above = bins.end..((bins.end as f64 * TONE_DRIFT) as usize);
            let near = spectrum.tones.iter().filter(|i| below.contains(i) || above.contains(i));
            self.bands[band] += level(total);
            self.masks[band] += level(total + near.map(|&i| spectrum.power[i]).sum::<f64>());
            self.floors[band] += level(stats::median(power) * power.len() as f64);
        }
    }

    fn add_faults(&mut self, signal: &Signal, band: usize, envelope: &OrderSpectrum, weight: f64) {
        for (element, lines) in Element::ALL.into_iter().zip(&mut self.faults) {
            if let Some((lines, order)) =
                lines.as_mut().zip(signal.orders.and_then(|o| o.of(element)))
            {
                lines.heights[band] += weight * decibels(comb_height(envelope, order));
            }
        }
    }

    /// Whether it has lines that were sought by angle, if it has any.
    pub fn is_tracked(&self) -> Option<bool> {
        self.faults.iter().flatten().next().map(|lines| lines.sought.tracked)
    }

    /// Every feature that any recording has, for an embedding.
    pub fn point(&self) -> Vec<f64> {
        [&[self.level][..], &self.bands, &self.lines, &self.impacts].concat()
    }
}

/// The spectrum of a band's envelope, in dB over its floor, and the Hz from one value to the next:
/// at the mean speed, if the speed varies.
pub(crate) fn envelope_spectrum(signal: &Signal, band: usize) -> (Vec<f64>, f64) {
    let Channel { samples, rate, .. } = &signal.channel;
    let by_angle = by_angle(signal);
    let (samples, own_rate) = by_angle
        .as_ref()
        .map_or((&samples[..], *rate), |by| (&by.samples[..], by.per_revolution * by.hz));
    let piece = pieces(samples).next().unwrap_or_default();
    let edges = shares(ENVELOPE_EDGES[band]).map(|share| share * rate / own_rate);
    let spectrum = Spectrum::of(piece).envelope(edges, piece.len() as f64 / own_rate);
    (heights(&spectrum).map(|height| decibels(height.max(1.0))).collect(), spectrum.step)
}

/// The signal at even steps of its shaft's angle, if that was tracked and ran for long enough.
fn by_angle(signal: &Signal) -> Option<ByAngle<'_>> {
    let Channel { samples, rate, start, .. } = &signal.channel;
    let speed = signal.speed.as_ref().filter(|speed| matches!(speed, Speed::Tracked(_)))?;
    let by_angle = speed.by_angle(samples, *rate, *start).ok()?;
    (by_angle.revolutions() / by_angle.hz * rate >= MIN_SAMPLES as f64).then_some(by_angle)
}

/// The summed heights of the first harmonics near an order, as far as the first bears them out.
fn comb_height(spectrum: &OrderSpectrum, order: f64) -> f64 {
    let height = |comb: Comb| {
        let lines = || comb.teeth(spectrum).map(|tooth| tooth.level.ratio);
        let first = lines().next().unwrap_or(0.0);
        lines().take(SUMMED_HARMONICS).sum::<f64>().min(MOST_PER_FIRST * first)
    };
    if spectrum.level(order * (1.0 - REACH), 0.0).is_none() {
        return CHANCE_COMB;
    }
    let combs = Search::harmonics(order, REACH).combs(spectrum.step);
    combs.filter(|comb| comb.half_width == 0.0).map(height).fold(CHANCE_COMB, f64::max)
}

fn heights(spectrum: &OrderSpectrum) -> impl Iterator<Item = f64> {
    spectrum.power.iter().zip(&spectrum.floor).map(|(power, floor)| power / floor)
}
