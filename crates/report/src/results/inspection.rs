//! What files hold.

use machine::Machine;
use measurement::{Measurement, Speed};
use rayon::prelude::*;
use recordings::{Channel, ChannelFacts, Inspection};

use super::charts::{Axes, MODE_SAMPLES, head};
use super::words::counted;
use crate::explorer::Chunk;
use crate::explorer::reading::Comparison;
use crate::{Cell, Figure, Page, Table};

/// A report draws this many channels, shared among its files.
pub const MOST_DRAWN: usize = 24;
const IMFS_DRAWN: usize = 6;

/// An inspection, with the figures of its first channels.
pub struct Inspected {
    /// What the file holds.
    pub inspection: Inspection,
    explorer: Option<Chunk>,
    /// Of each channel: its waveform and spectrum, and then its IMFs.
    figures: Vec<(Figure, Option<Figure>)>,
}

impl Inspected {
    /// Draws these of its channels. `seed` is that of their EEMD, and the page has room for `among` files.
    pub fn new(inspection: Inspection, drawn: &[Channel], seed: u64, among: usize) -> Self {
        let figures = drawn.par_iter().map(|one| figures(one, seed)).collect();
        let explorer = (!drawn.is_empty()).then(|| explorer(drawn, among));
        Self { inspection, explorer, figures }
    }
}

fn explorer(drawn: &[Channel], among: usize) -> Chunk {
    let has_rate = drawn.iter().all(|channel| channel.rate.is_some());
    let channel = |one: &Channel| measurement::Channel {
        name: one.name.clone(),
        // An inspection shows what the file holds, unrepaired.
        is_checked: true,
        unit: one.unit.as_ref().filter(|_| has_rate).and_then(|unit| unit.parse().ok()),
        ..measurement::Channel::new(
            one.samples.clone(),
            one.rate.filter(|_| has_rate).unwrap_or(1.0),
        )
    };
    let speed = drawn.iter().find_map(|one| one.rpm).filter(|_| has_rate).map(Speed::Stated);
    let channels = drawn.iter().map(channel).collect();
    let measurement = Measurement { channels, speed, ..Measurement::default() };
    let comparison = Comparison::new(&measurement, &Machine::default(), None, None, among);
    Chunk::new(&if has_rate { comparison } else { comparison.without_rate() })
}

fn row(facts: &ChannelFacts) -> [Cell; 10] {
    let kinds: Vec<&str> = facts.problems.iter().map(|problem| problem.kind()).collect();
    let condition = match facts.other_quantity {
        Some(quantity) => format!("{quantity}, not vibration"),
        None if facts.clipped => {
            format!("clipped ({:.2}% of samples)", 100.0 * facts.clipped_share)
        }
        None if kinds.is_empty() => "ok".into(),
        None => kinds.join(", "),
    };
    [
        Cell::count(facts.column),
        (&facts.name).into(),
        Cell::count(facts.samples),
        Cell::measure(facts.rate),
        Cell::measure(facts.seconds),
        facts.unit.as_deref().unwrap_or("-").into(),
        Cell::measure(facts.rms),
        Cell::measure(facts.peak),
        Cell::number(facts.kurtosis.unwrap_or(f64::NAN), 2),
        condition.into(),
    ]
}

fn table(inspection: &Inspection) -> Table {
    let caption = "The channels. RMS includes the mean. Kurtosis is 3 for noise, 1.5 for a tone and \
        higher for impacts.";
    let header = "Column,Channel,Samples,Rate (Hz),Seconds,Unit,RMS,Peak,Kurtosis,Signal";
    Table::of(caption, header.split(','), inspection.channels.iter().map(row))
}

fn notes(inspection: &Inspection) -> Vec<String> {
    let rpm = inspection.channels.iter().find_map(|channel| channel.rpm);
    let rpm = rpm.map(|rpm| format!("The file states a speed of {rpm} rpm."));
    let rate = inspection.channels.iter().find(|channel| channel.rate.is_none()).map(|channel| {
        let why = channel.rate_doubt.as_deref().unwrap_or("the file states none");
        format!("No sample rate: {why}. Give the rate to go further.")
    });
    let uneven = inspection.channels.iter().find_map(|channel| channel.uneven_step).map(|step| {
        let step = (1e3 * step) as f32;
        format!(
            "The time stamps are uneven, with steps of up to {step} ms. They give only a mean rate."
        )
    });
    let time = inspection.channels.iter().find_map(|channel| channel.time);
    let time = time.map(|time| format!("The recording starts at {time}."));
    let vibration = inspection.channels.iter().filter(|channel| channel.other_quantity.is_none());
    let problems = vibration.flat_map(|ChannelFacts { name, problems, .. }| {
        problems.iter().map(move |problem| format!("In `{name}`, {problem}."))
    });
    [time, rpm, rate, uneven].into_iter().flatten().chain(problems).collect()
}

/// The channels, for a terminal.
pub fn lines(inspection: &Inspection) -> Vec<String> {
    let notes = notes(inspection).into_iter().map(|note| format!("  {note}"));
    [inspection.file.clone()].into_iter().chain(table(inspection).lines()).chain(notes).collect()
}

/// A channel that is too short or too large for a figure goes without it.
fn figures(channel: &Channel, seed: u64) -> (Figure, Option<Figure>) {
    let axes = Axes::of(channel);
    let spectrum = axes.spectrum(&channel.samples).map(|plot| ("Spectrum", plot.svg()));
    let panels = [("Waveform", axes.waveform(&channel.samples))].into_iter().chain(spectrum);
    let overview = Figure::grid("The whole recording, and its power at each frequency.", panels);

    let start = head(&channel.samples, MODE_SAMPLES);
    let imfs = Some(IMFS_DRAWN);
    let modes =
        emd_core::decompose(start, &emd_core::Settings { imfs, seed, ..Default::default() });
    let caption = format!("The first {} samples and their IMFs by EEMD.", start.len());
    let modes = modes.map(|modes| Figure::single(&caption, axes.modes(start, &modes)));
    (overview, modes.ok())
}

/// Each file's channels, with their waveforms, spectra and IMFs.
pub fn page(inspections: Vec<Inspected>, failures: &[String]) -> Page {
    let mut page = Page::new("Inspection");
    for Inspected { inspection, explorer, figures } in inspections {
        page.section(&inspection.file).table(table(&inspection));
        for note in notes(&inspection).iter().chain(&inspection.unreadable) {
            page.paragraph(note);
        }
        let undrawn = inspection.channels.len() - figures.len();
        explorer.map(|chunk| page.explorer("reading", chunk));
        for (channel, (overview, modes)) in inspection.channels.iter().zip(figures) {
            page.subsection(&channel.name).still(|page| _ = page.figure(overview));
            modes.map(|modes| page.figure(modes));
        }
        if undrawn > 0 {
            let undrawn = counted(undrawn, "channel");
            page.paragraph(&format!("Not drawn: {undrawn}. Choose one file and one channel."));
        }
    }
    if !failures.is_empty() {
        page.section("Files that failed").list(failures);
    }
    page
}
