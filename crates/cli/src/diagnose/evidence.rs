//! The tables and figures behind a verdict.

use anyhow::Result;
use drivetrain::{Diagnosis, ElementEvidence, EnvelopeSpectrum, GearEvidence, MeshEvidence};
use pipelines::untrained::{GearSummary, Summary};
use pipelines::{Model, Signal};
use report::{Figure, LinePlot, Series, Svg};

use super::{Case, Finding};
use crate::charts::{self, Axes};
use crate::console;
use crate::listing::{Entry, Listing};

/// The envelope spectrum is drawn up to this multiple of the highest fault order.
const HARMONICS_DRAWN: f64 = 4.4;
const MESH_HARMONICS: u32 = 4;
const MOST_STARS: usize = 40;

/// A case's figures as tables, each with its caption.
pub fn listings(case: &Case) -> Vec<(&'static str, Listing)> {
    let mut listings = Vec::new();
    if let Finding::Trained { verdict, .. } = &case.finding
        && verdict.verdict != pipelines::UNKNOWN
    {
        let rows =
            verdict.probabilities.iter().map(|(label, &p)| [label.into(), Entry::percent(p)]);
        let caption = "The model's probability of each label, averaged over the segments.";
        listings.push((caption, Listing::new(["Label", "Probability (%)"], rows)));
    }
    let Some(summary) = case.untrained() else { return listings };
    if !summary.elements.is_empty() {
        let header = "Element,Expected order,Best fit,Hz,Score,Threshold,Depth,Finding";
        let rows = summary.elements.iter().map(|element| element_row(element, summary.rpm));
        let caption = "The evidence on each element. A fault needs a score above the threshold, \
            deep modulation and the harmonics of impacts.";
        listings.push((caption, Listing::new(header.split(','), rows)));
    }
    if !summary.gears.is_empty() {
        let header = ["Gear", "Teeth", "Impact", "Threshold", "Kurtosis (FM4)", "Sideband ratio"];
        let rows = ["gear", "mate-gear"].into_iter().zip(&summary.gears).map(gear_row);
        let caption =
            "The evidence on each gear. An impact above the threshold is a damaged tooth.";
        listings.push((caption, Listing::new(header, rows)));
    }
    listings
}

fn element_row(evidence: &ElementEvidence, rpm: f64) -> [Entry; 8] {
    let finding = match evidence.finding {
        drivetrain::Finding::Absent => "nothing above the noise",
        drivetrain::Finding::Explained => "lines from another source",
        drivetrain::Finding::Shallow => "too shallow for a fault",
        drivetrain::Finding::Smooth => "smooth, not impacts",
        drivetrain::Finding::Ambiguous => "a fault or another source",
        drivetrain::Finding::Fault => "FAULT",
    };
    [
        evidence.element.name().into(),
        Entry::Number(evidence.expected_order, 3),
        Entry::Number(evidence.order, 3),
        Entry::Number(evidence.order * rpm / 60.0, 1),
        Entry::Number(evidence.score, 1),
        Entry::Number(evidence.threshold, 1),
        Entry::Number(evidence.depth, 2),
        finding.into(),
    ]
}

fn gear_row((name, gear): (&str, &GearSummary)) -> [Entry; 6] {
    [
        name.into(),
        Entry::count(gear.teeth as usize),
        Entry::Number(gear.impact, 1),
        Entry::Number(gear.threshold, 1),
        Entry::Number(gear.kurtosis, 2),
        Entry::Number(gear.sideband_ratio, 2),
    ]
}

/// A sentence on the speed that the orders refer to.
pub fn speed(summary: &Summary) -> String {
    let source = if summary.rpm_measured { "measured from the recording" } else { "as stated" };
    format!("Speed: {:.0} rpm, {source}; {:.0} revolutions.", summary.rpm, summary.revolutions)
}

/// Prints the tables.
pub fn print(case: &Case) -> Result<()> {
    console::say_lines(case.untrained().map(|summary| format!("  {}", speed(summary))))?;
    listings(case)
        .iter()
        .try_for_each(|(_, listing)| console::say("").and_then(|()| listing.print()))
}

/// Where a recording falls among a model's training data.
pub fn place(model: &Model, verdict: &pipelines::Verdict) -> Figure {
    let shown = verdict.points.iter().step_by(verdict.points.len().div_ceil(MOST_STARS).max(1));
    Figure::single(
        "The recording's segments among the training data, on the first two axes of the embedding.",
        charts::embedding(model).highlight("this recording", shown.copied()).svg(),
    )
}

/// The envelope spectrum, the signal and the gears' averages, as far as they were analysed.
pub fn figures(signal: &Signal, diagnosis: &Diagnosis) -> Vec<Figure> {
    let axes = Axes { rate: Some(signal.rate), unit: signal.unit.as_deref() };
    let envelope = diagnosis.spectrum.as_ref().map(|spectrum| envelope(spectrum, diagnosis));
    let gears = diagnosis.gears.as_ref().map(|mesh| gears(mesh, axes));
    [envelope, gears, Some(overview(signal, diagnosis, axes))].into_iter().flatten().collect()
}

fn envelope(spectrum: &EnvelopeSpectrum, diagnosis: &Diagnosis) -> Figure {
    let highest = diagnosis.elements.iter().map(|e| e.expected_order).fold(1.0, f64::max);
    let bins = (HARMONICS_DRAWN * highest / spectrum.step) as usize;
    let series = |name, values| Series::sampled(name, spectrum.step, charts::head(values, bins));
    let mut plot = LinePlot::new("Order (multiples of the shaft rate)", "Modulation depth")
        .series(series("envelope spectrum", &spectrum.depth))
        .series(series("noise floor", &spectrum.floor))
        .wide();
    for evidence in &diagnosis.elements {
        // Every element's harmonics together would be a thicket.
        let (order, harmonics) = match evidence.finding >= drivetrain::Finding::Ambiguous {
            true => (evidence.order, 12),
            false => (evidence.expected_order, 1),
        };
        plot =
            plot.vertical((1..=harmonics).map(|h| f64::from(h) * order), evidence.element.name());
    }
    let [low, high] = spectrum.band;
    let caption = format!(
        "The envelope spectrum of the {low:.0}-{high:.0} Hz band. Dashed lines mark each element's \
         fault order, and the harmonics of a suspect one. Order 1 is {:.2} Hz.",
        diagnosis.rpm / 60.0
    );
    Figure::single(&caption, plot.svg())
}

fn gears(mesh: &MeshEvidence, axes: Axes) -> Figure {
    let panel = |gear: &GearEvidence| -> (String, Svg) {
        let series =
            |name, values: &[f64]| Series::sampled(name, 360.0 / values.len() as f64, values);
        let plot = LinePlot::new("Angle (degrees)", &axes.amplitude())
            .series(series("average", &gear.average))
            .series(series("residual", &gear.residual));
        (format!("The gear with {} teeth", gear.teeth), plot.svg())
    };
    let caption = "The signal averaged over the turns of each gear, and what remains without the \
        mesh. A damaged tooth is a burst at one angle of the residual.";
    Figure::grid(caption, mesh.gears.iter().map(panel))
}

fn overview(signal: &Signal, diagnosis: &Diagnosis, axes: Axes) -> Figure {
    let spectrum = axes.spectrum(&signal.samples).map(|mut plot| {
        if let Some(EnvelopeSpectrum { band: [low, high], .. }) = diagnosis.spectrum {
            plot = plot.band(low..high, "band of the envelope spectrum");
        }
        if let Some(mesh) = &diagnosis.gears {
            let hz = f64::from(mesh.gears[0].teeth) * diagnosis.rpm / 60.0;
            plot = plot.vertical((1..=MESH_HARMONICS).map(|h| f64::from(h) * hz), "mesh");
        }
        ("Spectrum", plot.svg())
    });
    let panels = [("Waveform", axes.waveform(&signal.samples))].into_iter().chain(spectrum);
    Figure::grid("The recording, and its power at each frequency.", panels)
}
