//! A reading's waveform and spectra, with the machine's frequencies and the findings' lines.

use std::borrow::Cow;

use drivetrain::{BearingEvidence, Diagnosis, Finding, Verdict};
use dsp::envelope::{Band, Envelopes, Filter, Lines, filter_bank};
use dsp::stats;
use machine::{Forcing, Machine};
use measurement::{Channel, Measurement, Quantity, Unit};
use rayon::prelude::*;
use serde::Serialize;

use super::packed::Packed;
use crate::results::findings::placed;
use crate::text::printable;

/// A reading of this many bytes, with its reference, leaves a page under 8 MB.
const MOST_BYTES: usize = 5_400_000;
/// Many readings on a page share that, down to this part of it for each.
const MOST_SHARES: usize = 10;
/// What a sample takes in the page, with its share of the spectra, if it packs well.
const LEAST_BYTES_A_SAMPLE: usize = 3;
/// A spectrum is no use with fewer samples.
const FEWEST_SAMPLES: usize = 256;
/// The envelope is taken of at most this many, which is over a minute at 25.6 kHz.
const ENVELOPE_SAMPLES: usize = 1 << 21;
/// Without a speed or a bearing, the envelope is analysed as for a usual motor's.
const USUAL_SHAFT_HZ: f64 = 30.0;
const USUAL_ORDER: f64 = 6.0;
/// An envelope spectrum has this many values in a bin.
const ENVELOPE_PER_BIN: u8 = 2;
/// The lines that stand for an element that was named by its trend alone.
const HARMONICS_SHOWN: u32 = 3;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reading {
    name: String,
    rpm: Option<f64>,
    has_rate: bool,
    channels: Vec<ChannelData>,
    markers: Vec<Marker>,
    findings: Vec<FindingData>,
}

#[derive(Clone, Serialize)]
struct ChannelData {
    name: String,
    quantity: Option<&'static str>,
    unit: Option<&'static str>,
    waveform: Option<Packed>,
    spectrum: Option<Packed>,
    envelope: Option<Packed>,
    band: [f64; 2],
    note: Option<String>,
}

#[derive(Clone, Serialize)]
struct Marker {
    name: String,
    hz: Option<f64>,
    order: Option<f64>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct FindingData {
    title: String,
    channel: String,
    lines_hz: Vec<f64>,
    in_envelope: bool,
}

/// A reading, and the one that is laid under it.
#[derive(Clone, Serialize)]
pub(crate) struct Comparison {
    reading: Reading,
    reference: Option<Reading>,
}

/// How a reading is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Drawing<'a> {
    pub machine: &'a Machine,
    /// The most samples in a channel's waveform, and in a segment of its spectrum.
    pub samples: usize,
    pub with_waveform: bool,
    /// A reading whose envelopes' bands these take, so that the two can be compared.
    pub like: Option<&'a Reading>,
}

impl Comparison {
    /// In as much detail as fits in its share of a page, on which it is `among` so many.
    pub fn new(
        measurement: &Measurement,
        machine: &Machine,
        diagnosis: Option<&Diagnosis>,
        reference: Option<&Measurement>,
        among: usize,
    ) -> Self {
        let bytes = MOST_BYTES / among.clamp(1, MOST_SHARES);
        let longest = measurement.channels.iter().map(|channel| channel.samples.len()).max();
        let share = bytes / LEAST_BYTES_A_SAMPLE / measurement.channels.len().max(1);
        let mut samples = longest.unwrap_or(0).min(share).max(FEWEST_SAMPLES);
        loop {
            let drawing = Drawing { machine, samples, with_waveform: true, like: None };
            let findings = diagnosis.map_or(&[][..], |found| &found.findings);
            let rpm = diagnosis.and_then(|found| found.rpm).or(measurement.rpm());
            let mut reading = Reading::new(measurement, rpm, findings, drawing);
            diagnosis.into_iter().for_each(|found| reading.take_envelope(found));
            let beneath = Drawing { with_waveform: false, like: Some(&reading), ..drawing };
            let reference = reference.map(|good| Reading::new(good, rpm, &[], beneath));
            let size: usize = reference.iter().chain([&reading]).map(Reading::bytes).sum();
            if size <= bytes || samples <= FEWEST_SAMPLES {
                return Self { reading, reference };
            }
            samples /= 2;
        }
    }

    /// For channels whose rate stands at 1, since none is known.
    pub fn without_rate(mut self) -> Self {
        self.reading.has_rate = false;
        self
    }
}

impl Reading {
    pub fn new(
        measurement: &Measurement,
        rpm: Option<f64>,
        findings: &[Finding],
        drawing: Drawing,
    ) -> Self {
        let rpm = rpm.filter(|&rpm| rpm > 0.0);
        let forcing = drawing.machine.forcing_frequencies(rpm);
        let channel = |(at, channel): (usize, &Channel)| {
            let others = drawing.like.map_or(&[][..], |like| &like.channels);
            let same = others.iter().find(|one| one.name == printable(&channel.name));
            let band = same.or(others.get(at)).filter(|one| one.envelope.is_some());
            ChannelData::new(channel, rpm, band.map(|one| one.band), drawing)
        };
        Self {
            name: printable(&measurement.name),
            rpm,
            has_rate: true,
            channels: measurement.channels.par_iter().enumerate().map(channel).collect(),
            markers: markers(drawing.machine, &forcing),
            findings: findings.iter().map(|one| FindingData::new(one, &forcing)).collect(),
        }
    }

    /// Shows the very envelope spectrum that a diagnosis rests on, which may be tracked by angle.
    fn take_envelope(&mut self, diagnosis: &Diagnosis) {
        let finding = diagnosis.findings.iter().find(|one| one.fault.is_of_a_bearing());
        let name = finding.map(|one| printable(&one.channel));
        let channel = self.channels.iter_mut().find(|one| Some(&one.name) == name.as_ref());
        if let Some((channel, BearingEvidence { rpm, spectrum, .. })) =
            channel.zip(diagnosis.bearing.as_ref())
        {
            let (step, depths) = (spectrum.step * rpm / 60.0, spectrum.depth.iter().copied());
            channel.envelope = Some(Packed::spectrum(step, ENVELOPE_PER_BIN, depths));
            channel.band = spectrum.band;
        }
    }

    fn bytes(&self) -> usize {
        let all =
            self.channels.iter().flat_map(|one| [&one.waveform, &one.spectrum, &one.envelope]);
        all.flatten().map(Packed::bytes).sum()
    }
}

/// A name says where it belongs only if another has it too.
fn markers(machine: &Machine, forcing: &[Forcing]) -> Vec<Marker> {
    let at_rest = machine.forcing_frequencies(None);
    let marker = |one: &Forcing| {
        let is_shared = forcing.iter().filter(|other| other.name == one.name).count() > 1;
        let place = one.shaft.iter().chain(&one.part).map(String::as_str).filter(|_| is_shared);
        let is_same = |other: &&Forcing| {
            (&other.shaft, &other.part, other.name) == (&one.shaft, &one.part, one.name)
        };
        Marker {
            name: printable(&Vec::from_iter(place.chain([one.name])).join(" ")),
            hz: one.hz,
            order: at_rest.iter().find(is_same).and_then(|other| other.order),
        }
    };
    forcing.iter().map(marker).collect()
}

impl FindingData {
    fn new(finding: &Finding, forcing: &[Forcing]) -> Self {
        let mut lines_hz = finding.lines_hz.clone();
        if let (Verdict::Bearing(element), []) = (finding.fault, &lines_hz[..]) {
            let own = forcing.iter().find(|one| one.name == element.frequency_name());
            let harmonics = |hz: f64| (1..=HARMONICS_SHOWN).map(move |n| f64::from(n) * hz);
            lines_hz.extend(own.and_then(|one| one.hz).into_iter().flat_map(harmonics));
        }
        // A damaged tooth strikes, and so has a whole series of lines; a mesh's other faults do not.
        let strikes = matches!(finding.fault, Verdict::Gear | Verdict::MateGear)
            && matches!(lines_hz[..], [first, second, ..] if second > 1.9 * first);
        Self {
            title: printable(&placed(finding)),
            channel: printable(&finding.channel),
            in_envelope: finding.fault.is_of_a_bearing() || strikes,
            lines_hz,
        }
    }
}

impl ChannelData {
    fn new(channel: &Channel, rpm: Option<f64>, band: Option<[f64; 2]>, drawing: Drawing) -> Self {
        // As it was judged: one error code would drown every line.
        let channel = channel.checked();
        let (quantity, channel) = in_page_unit(&channel);
        let (samples, rate, most) = (&channel.samples, channel.rate, drawing.samples);
        let segment = samples.len().min(most);
        // A Hann window spreads a tone's mean square over one and a half bins.
        let spectrum = dsp::welch(samples, rate, segment).ok().map(|density| {
            let peak = |power: &f64| (2.0 * 1.5 * density.resolution * power).sqrt();
            Packed::spectrum(density.resolution, 1, density.values.iter().map(peak))
        });
        let waveform = match samples.len() <= most {
            true => Cow::Borrowed(&samples[..]),
            false => {
                let stretches = samples.chunks(samples.len().div_ceil(most / 2));
                stretches.flat_map(|stretch| <[f64; 2]>::from(stats::range(stretch))).collect()
            }
        };
        let step = samples.len() as f64 / waveform.len().max(1) as f64 / rate;
        let envelope =
            spectrum.as_ref().and_then(|_| envelope(&channel, rpm, band, drawing.machine));
        Self {
            name: printable(&channel.name),
            quantity,
            unit: channel.unit.map(Unit::symbol),
            waveform: drawing.with_waveform.then(|| Packed::waveform(step, &waveform)),
            spectrum,
            band: envelope.as_ref().map_or([0.0; 2], |(band, _)| *band),
            envelope: envelope.map(|(_, packed)| packed),
            note: (samples.len() > most).then(|| {
                format!(
                    "To keep the page small, the spectra are averaged over segments of {segment} \
                     samples, and the waveform has only its extremes."
                )
            }),
        }
    }
}

/// A channel in g, mm/s or µm, if it is vibration in a known unit.
fn in_page_unit(channel: &Channel) -> (Option<&'static str>, Cow<'_, Channel>) {
    let wanted = channel.unit.and_then(|unit| match unit.quantity() {
        Quantity::Acceleration => Some(("acceleration", Unit::G)),
        Quantity::Velocity => Some(("velocity", Unit::MM_PER_S)),
        Quantity::Displacement => Some(("displacement", "um".parse().ok()?)),
        Quantity::Voltage => None,
    });
    let converted =
        wanted.and_then(|(name, unit)| Some((Some(name), channel.converted(unit).ok()?)));
    converted.unwrap_or((None, Cow::Borrowed(channel)))
}

/// The envelope spectrum of a `band`, or else of the one with the clearest line; and that band.
fn envelope(
    channel: &Channel,
    rpm: Option<f64>,
    band: Option<[f64; 2]>,
    machine: &Machine,
) -> Option<([f64; 2], Packed)> {
    let samples = &channel.samples[..channel.samples.len().min(ENVELOPE_SAMPLES)];
    let hz = rpm.map_or(USUAL_SHAFT_HZ, |rpm| rpm / 60.0);
    let orders = machine.shafts.iter().flat_map(|shaft| {
        shaft.rolling_bearings().map(|(_, orders)| orders.highest() * shaft.order)
    });
    let (highest, nyquist) = (orders.fold(USUAL_ORDER, f64::max), channel.rate / hz / 2.0);
    let filters = match band {
        Some(band) => vec![Filter { edges: band.map(|edge| edge / hz), lines: Lines::Removed }],
        None => filter_bank(nyquist, highest),
    };
    // Half a bin of slack, for a band that ends at half the rate.
    let is_held = |one: &Filter| one.edges[1] <= nyquist * (1.0 + 1.0 / samples.len() as f64);
    let filters = Vec::from_iter(
        filters.into_iter().filter(|one| is_held(one) && one.lines == Lines::Removed),
    );
    let revolutions = samples.len() as f64 / (2.0 * nyquist);
    if samples.len() < FEWEST_SAMPLES || nyquist < 2.0 * highest || revolutions < 2.0 {
        return None;
    }
    let clearest = |Band { spectrum, .. }: &Band| {
        let lines = spectrum.power.iter().zip(&spectrum.floor).skip((1.5 / spectrum.step) as usize);
        lines.map(|(power, floor)| power / floor).fold(0.0, f64::max)
    };
    let bands = Envelopes::new(samples, 2.0 * nyquist, highest, &filters).bands;
    let Band { filter, spectrum, .. } =
        bands.into_iter().max_by(|a, b| clearest(a).total_cmp(&clearest(b)))?;
    let depths = spectrum.power.iter().map(|power| power.sqrt());
    let packed = Packed::spectrum(spectrum.step * hz, ENVELOPE_PER_BIN, depths);
    Some((filter.edges.map(|edge| edge * hz), packed))
}
