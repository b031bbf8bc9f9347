//! The tables and figures behind a verdict.

use std::f64::consts::SQRT_2;

use drivetrain::{BearingEvidence, Diagnosis, ElementEvidence, GearEvidence, Severity, Signature};
use measurement::{Channel, Unit};
use pipelines::{Answer, Model};

use super::charts::{self, Axes};
use crate::{Cell, Figure, LinePlot, Series, Svg, Table};

/// The envelope spectrum is drawn up to this multiple of the highest defect order.
const HARMONICS_DRAWN: f64 = 4.4;
const VELOCITY_SAMPLES: usize = 1 << 18;
const MESH_HARMONICS: u32 = 4;
/// More of a recording's segments would hide the training data.
const MOST_STARS: usize = 40;

/// An answer's figures as tables.
pub fn tables(answer: &Answer) -> Vec<Table> {
    let mut tables = Vec::new();
    if let Some(verdict) = answer.trained().filter(|verdict| verdict.verdict != pipelines::UNKNOWN)
    {
        let rows = verdict.probabilities.iter().map(|(label, &p)| [label.into(), Cell::percent(p)]);
        let caption = "The model's probability of each label, averaged over the segments.";
        tables.push(Table::of(caption, ["Label", "Probability (%)"], rows));
    }
    let Some(diagnosis) = answer.untrained() else { return tables };
    if let Some(bearing) = diagnosis.bearing.as_ref().filter(|bearing| !bearing.elements.is_empty())
    {
        let header = "Element,Frequency,Expected order,Best fit,Hz,Score,Threshold,Depth,Finding";
        let rows = bearing.elements.iter().map(|element| element_row(element, bearing.rpm));
        let caption = "The evidence on each element. A fault needs a score above the threshold, \
            deep modulation and the harmonics of impacts.";
        tables.push(Table::of(caption, header.split(','), rows));
    }
    if let Some(mesh) = &diagnosis.gears {
        let header =
            "Gear,Teeth,Shaft,Impact,Threshold,Kurtosis (FM4),Sideband ratio,Modulation (%)";
        let rows = mesh.gears.iter().map(gear_row);
        let caption = "The evidence on each gear. A damaged tooth has an impact far above the \
            threshold or the reference's, and an eccentric gear modulates the mesh more than it did.";
        let header = header.split(',');
        tables.push(Table::of(caption, header, rows));
    }
    tables
}

fn element_row(evidence: &ElementEvidence, rpm: f64) -> [Cell; 9] {
    let finding = match evidence.signature {
        Signature::Absent => "nothing above the noise",
        Signature::Explained => "lines from another source",
        Signature::Shallow => "too shallow for a fault",
        Signature::Smooth => "smooth, not impacts",
        Signature::Ambiguous => "a fault or another source",
        Signature::Faint => "a faint fault, or none",
        Signature::Fault => "FAULT",
    };
    [
        evidence.element.name().into(),
        evidence.element.frequency_name().into(),
        Cell::number(evidence.expected_order, 3),
        Cell::number(evidence.order, 3),
        Cell::number(evidence.order * rpm / 60.0, 1),
        Cell::number(evidence.score, 1),
        Cell::number(evidence.threshold, 1),
        Cell::number(evidence.depth, 2),
        finding.into(),
    ]
}

fn gear_row(gear: &GearEvidence) -> [Cell; 8] {
    [
        gear.kind.into(),
        Cell::count(gear.teeth as usize),
        gear.shaft.as_deref().unwrap_or_default().into(),
        Cell::number(gear.impact, 1),
        Cell::number(gear.threshold, 1),
        Cell::number(gear.kurtosis, 2),
        Cell::number(gear.sideband_ratio, 2),
        Cell::percent(gear.modulation),
    ]
}

/// A sentence on the speed that the orders refer to.
pub fn speed(diagnosis: &Diagnosis) -> Option<String> {
    let rpm = diagnosis.rpm.filter(|_| diagnosis.revolutions > 0.0)?;
    let source = if diagnosis.rpm_measured { "measured from the recording" } else { "as stated" };
    Some(format!("Speed: {rpm:.0} rpm, {source}; {:.0} revolutions.", diagnosis.revolutions))
}

/// Sentences on the overall velocity, and on the limits that it was judged by.
pub fn severity(severity: &Severity) -> Vec<String> {
    let Some((velocity, [low, high])) = severity.velocity_mm_s.zip(severity.velocity_band) else {
        return vec![
            "No velocity or zone: they take a known unit, and a long enough recording.".into(),
        ];
    };
    let channel = severity.velocity_channel.as_deref().filter(|name| !name.is_empty());
    let channel = channel.map_or(String::new(), |name| format!(" in `{name}`"));
    let cut = if high < *machine::velocity_band(None).end() {
        " (all that the sample rate holds)"
    } else {
        ""
    };
    let level =
        format!("Velocity: {velocity:.2} mm/s RMS over {low:.0}-{high:.0} Hz{cut}{channel}");
    match severity.zone {
        Some(zone) => vec![
            format!("{level}: zone {zone}, {}.", zone.meaning()),
            format!("Limits: {}.", severity.limits),
        ],
        None => vec![format!("{level}. The shaft is too slow for a zone without `limits`.")],
    }
}

/// Where a recording falls among a model's training data.
pub fn place(model: &Model, verdict: &pipelines::Verdict) -> Figure {
    let shown = verdict.points.iter().step_by(verdict.points.len().div_ceil(MOST_STARS).max(1));
    Figure::single(
        "The recording's segments among the training data, on the first two axes of the embedding.",
        charts::embedding(model).highlight("this recording", shown.copied()).svg(),
    )
}

fn axes(channel: &Channel) -> Axes<'static> {
    Axes { rate: Some(channel.rate), unit: channel.unit.map(Unit::symbol) }
}

/// The velocity spectrum, the envelope spectrum and the signal, as far as they were analysed.
pub fn spectra(channel: &Channel, diagnosis: &Diagnosis) -> Vec<Figure> {
    let overview = Some(overview(channel, diagnosis, axes(channel)));
    let envelope = diagnosis.bearing.as_ref().map(envelope);
    [velocity(channel, diagnosis), envelope, overview].into_iter().flatten().collect()
}

fn velocity(channel: &Channel, diagnosis: &Diagnosis) -> Option<Figure> {
    channel.unit.filter(|unit| unit.is_vibration())?;
    let start = channel.with_samples(charts::head(&channel.samples, VELOCITY_SAMPLES).to_vec());
    let velocity = start.converted(Unit::MM_PER_S).ok()?;
    let spectrum = dsp::amplitude_spectrum(&velocity.samples, channel.rate).ok()?;
    let band = machine::velocity_band(diagnosis.rpm);
    let lines = (0..)
        .zip(&spectrum.values)
        .map(|(i, peak)| (f64::from(i) * spectrum.resolution, peak / SQRT_2));
    let plot = LinePlot::new("Frequency (Hz)", "Velocity (mm/s RMS)")
        .series(Series::new("", lines.filter(|(hz, _)| band.contains(hz))))
        .vertical(diagnosis.rpm.map(|rpm| rpm / 60.0), "1×");
    Some(Figure::single("The velocity spectrum, over the band of the zones.", plot.wide().svg()))
}

fn envelope(BearingEvidence { rpm, spectrum, elements }: &BearingEvidence) -> Figure {
    let highest = elements.iter().map(|e| e.expected_order).fold(1.0, f64::max);
    let bins = (HARMONICS_DRAWN * highest / spectrum.step) as usize;
    let series = |name, values| Series::sampled(name, spectrum.step, charts::head(values, bins));
    let mut plot = LinePlot::new("Order (multiples of the shaft rate)", "Modulation depth")
        .series(series("envelope spectrum", &spectrum.depth))
        .series(series("noise floor", &spectrum.floor))
        .wide();
    for evidence in elements {
        // Every element's harmonics together would be a thicket.
        let (order, harmonics) = match evidence.signature >= Signature::Ambiguous {
            true => (evidence.order, 12),
            false => (evidence.expected_order, 1),
        };
        plot =
            plot.vertical((1..=harmonics).map(|h| f64::from(h) * order), evidence.element.name());
    }
    let [low, high] = spectrum.band;
    let caption = format!(
        "The envelope spectrum of the {low:.0}-{high:.0} Hz band. Dashed lines mark each element's \
         defect order, and the harmonics of a suspect one. Order 1 is {:.2} Hz.",
        rpm / 60.0
    );
    Figure::single(&caption, plot.svg())
}

/// Each gear's synchronous average, if the gears were analysed.
pub fn gears(channel: &Channel, diagnosis: &Diagnosis) -> Option<Figure> {
    let (mesh, axes) = (diagnosis.gears.as_ref()?, axes(channel));
    let panel = |gear: &GearEvidence| -> (String, Svg) {
        let series =
            |name, values: &[f64]| Series::sampled(name, 360.0 / values.len() as f64, values);
        let plot = LinePlot::new("Angle (degrees)", &axes.amplitude())
            .series(series("average", &gear.average))
            .series(series("residual", &gear.residual));
        (format!("The {} with {} teeth", gear.kind, gear.teeth), plot.svg())
    };
    let caption = "The signal averaged over the revolutions of each gear, and what remains without the \
        mesh. A damaged tooth is a burst at one angle of the residual, or in a planetary \
        stage at each gear that it meets.";
    Some(Figure::grid(caption, mesh.gears.iter().map(panel)))
}

fn overview(channel: &Channel, diagnosis: &Diagnosis, axes: Axes) -> Figure {
    let spectrum = axes.spectrum(&channel.samples).map(|mut plot| {
        if let Some([low, high]) = diagnosis.bearing.as_ref().map(|bearing| bearing.spectrum.band) {
            plot = plot.band(low..high, "band of the envelope spectrum");
        }
        if let Some(mesh) = &diagnosis.gears {
            plot = plot.vertical((1..=MESH_HARMONICS).map(|h| f64::from(h) * mesh.hz), "mesh");
        }
        ("Spectrum", plot.svg())
    });
    let panels = [("Waveform", axes.waveform(&channel.samples))].into_iter().chain(spectrum);
    Figure::grid("The recording, and its power at each frequency.", panels)
}
