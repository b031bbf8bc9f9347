//! `vibdx inspect`: what a file holds.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dsp::{Condition, stats};
use rayon::prelude::*;
use recordings::{Channel, ErrorKind, Recording};
use report::{Figure, Page};
use serde::Serialize;

use crate::batch::{self, Batch};
use crate::charts::{Axes, MODE_SAMPLES, head};
use crate::console;
use crate::flags::{Global, Source};
use crate::listing::{Entry, Listing, counted};
use crate::outputs::{Outputs, write_report};

/// A report draws this many channels, shared among its files.
const MOST_DRAWN: usize = 24;
const IMFS_DRAWN: usize = 6;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Draw each channel's waveform, spectrum and IMFs
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Inspection {
    file: String,
    channels: Vec<Facts>,
    /// Why each other channel could not be read.
    unreadable: Vec<String>,
    #[serde(skip)]
    damaged: bool,
    /// For the first channels.
    #[serde(skip)]
    figures: Vec<Vec<Figure>>,
}

#[derive(Serialize)]
struct Facts {
    name: String,
    column: usize,
    samples: usize,
    rate: Option<f64>,
    seconds: Option<f64>,
    unit: Option<String>,
    rpm: Option<f64>,
    mean: f64,
    rms: f64,
    peak: f64,
    /// A constant has none.
    kurtosis: Option<f64>,
    dead: bool,
    clipped: bool,
    clipped_share: f64,
    #[serde(skip)]
    rate_doubt: Option<String>,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let files = batch::expanded(&self.files);
        Outputs::report(&self.report).check(files.iter().map(PathBuf::as_path))?;
        let for_report = self.report.is_some();
        let work = |index, path: &Path| {
            let drawn = (MOST_DRAWN / files.len()).max(1);
            self.inspect(path, if for_report && index < MOST_DRAWN { drawn } else { 0 }, global)
        };
        let (mut kept, mut damaged) = (Vec::new(), 0);
        let batch = Batch::run(&files, for_report, work, |inspection| {
            if global.json { console::json(&inspection) } else { inspection.print() }?;
            inspection.unreadable.iter().for_each(|why| tracing::error!("{why}"));
            damaged += usize::from(inspection.damaged);
            kept.extend(for_report.then_some(inspection));
            Ok(())
        })?;
        if batch.has_results() {
            write_report(&self.report, || Ok(page(kept, &batch.failures)))?;
        }
        batch.finish()?;
        ensure!(damaged == 0, "a channel is damaged in {}", counted(damaged, "file"));
        Ok(())
    }

    fn inspect(&self, path: &Path, drawn: usize, global: &Global) -> Result<Inspection> {
        let Recording { mut channels, unreadable } = match self.source.channel.as_deref() {
            None => recordings::read(path)?,
            choice => Recording {
                channels: vec![recordings::read_channel(path, choice)?],
                unreadable: Vec::new(),
            },
        };
        let hints = self.source.hints();
        // Channels that agree on their rate share one warning.
        for alike in channels.chunk_by_mut(|a, b| a.rate == b.rate) {
            let rate = hints.rate_of(&alike[0], path);
            alike.iter_mut().for_each(|channel| channel.rate = rate);
        }
        let figures = channels.par_iter().take(drawn).map(|channel| figures(channel, global));
        Ok(Inspection {
            file: path.display().to_string(),
            figures: figures.collect(),
            channels: channels.into_par_iter().map(Facts::from).collect(),
            damaged: unreadable.iter().any(|error| error.kind == ErrorKind::Damaged),
            unreadable: unreadable.iter().map(ToString::to_string).collect(),
        })
    }
}

impl From<Channel> for Facts {
    fn from(channel: Channel) -> Self {
        let Channel { name, column, samples, rate, rate_doubt, unit, rpm } = channel;
        let ((condition, mean), [peak, rms, kurtosis]) = rayon::join(
            || (dsp::condition(&samples), stats::mean(&samples)),
            || [stats::peak, stats::rms, stats::kurtosis].map(|statistic| statistic(&samples)),
        );
        let clipped_share = if let Condition::Clipped { share } = condition { share } else { 0.0 };
        Self {
            samples: samples.len(),
            seconds: rate.map(|rate| samples.len() as f64 / rate),
            mean,
            rms,
            peak,
            kurtosis: samples.iter().any(|&x| x != samples[0]).then_some(kurtosis),
            dead: condition == Condition::Dead,
            clipped: clipped_share > 0.0,
            clipped_share,
            name,
            column,
            rate,
            rate_doubt,
            unit,
            rpm,
        }
    }
}

impl Facts {
    fn row(&self) -> [Entry; 10] {
        let condition = match (self.dead, self.clipped) {
            (true, _) => "dead".into(),
            (_, true) => format!("clipped ({:.2}% of samples)", 100.0 * self.clipped_share),
            _ => "ok".into(),
        };
        [
            Entry::count(self.column),
            (&self.name).into(),
            Entry::count(self.samples),
            Entry::measure(self.rate),
            Entry::measure(self.seconds),
            self.unit.as_deref().unwrap_or("-").into(),
            Entry::measure(self.rms),
            Entry::measure(self.peak),
            Entry::Number(self.kurtosis.unwrap_or(f64::NAN), 2),
            condition.into(),
        ]
    }
}

impl Inspection {
    fn listing(&self) -> Listing {
        let header = "Column,Channel,Samples,Rate (Hz),Seconds,Unit,RMS,Peak,Kurtosis,Signal";
        Listing::new(header.split(','), self.channels.iter().map(Facts::row))
    }

    fn notes(&self) -> Vec<String> {
        let rpm = self.channels.iter().find_map(|channel| channel.rpm);
        let rpm = rpm.map(|rpm| format!("The file states a speed of {rpm} rpm."));
        let rate = self.channels.iter().find(|channel| channel.rate.is_none()).map(|channel| {
            let why = channel.rate_doubt.as_deref().unwrap_or("the file states none");
            format!("No sample rate: {why}. Give it with --rate.")
        });
        rpm.into_iter().chain(rate).collect()
    }

    fn print(&self) -> Result<()> {
        console::say(&self.file)?;
        self.listing().print()?;
        console::say_lines(self.notes().iter().map(|note| format!("  {note}")))
    }
}

/// A channel that is too short or too large for a figure goes without it.
fn figures(channel: &Channel, global: &Global) -> Vec<Figure> {
    let axes = Axes { rate: channel.rate, unit: channel.unit.as_deref() };
    let spectrum = axes.spectrum(&channel.samples).map(|plot| ("Spectrum", plot.svg()));
    let panels = [("Waveform", axes.waveform(&channel.samples))].into_iter().chain(spectrum);
    let overview = Figure::grid("The whole recording, and its power at each frequency.", panels);

    let start = head(&channel.samples, MODE_SAMPLES);
    let (imfs, seed) = (Some(IMFS_DRAWN), global.seed.unwrap_or(0));
    let modes =
        emd_core::decompose(start, &emd_core::Settings { imfs, seed, ..Default::default() });
    let caption = format!("The first {} samples and their IMFs by EEMD.", start.len());
    let modes = modes.map(|modes| Figure::single(&caption, axes.modes(start, &modes)));
    [overview].into_iter().chain(modes).collect()
}

fn page(inspections: Vec<Inspection>, failures: &[String]) -> Page {
    let mut page = Page::new("Inspection");
    for inspection in inspections {
        let caption = "The channels. RMS includes the mean. Kurtosis is 3 for noise, 1.5 for a \
            tone and higher for impacts.";
        page.section(&inspection.file).table(inspection.listing().table(caption));
        for note in inspection.notes().iter().chain(&inspection.unreadable) {
            page.paragraph(note);
        }
        let undrawn = inspection.channels.len() - inspection.figures.len();
        for (channel, figures) in inspection.channels.iter().zip(inspection.figures) {
            figures.into_iter().fold(page.subsection(&channel.name), Page::figure);
        }
        if undrawn > 0 {
            let undrawn = counted(undrawn, "channel");
            page.paragraph(&format!("Not drawn: {undrawn}. Name one file and its --channel."));
        }
    }
    if !failures.is_empty() {
        page.section("Files that failed").list(failures);
    }
    page
}
