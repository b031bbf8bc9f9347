//! `vibdx decompose`: a signal's IMFs.

mod hilbert;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dsp::stats;
use emd_core::{Method, Modes, Settings, Stop};
use pipelines::Progress;
use rayon::prelude::*;
use report::{Figure, Page};
use serde::Serialize;

use crate::charts::{Axes, MODE_SAMPLES, named};
use crate::console::{self, Bar};
use crate::flags::{Global, Source, count, positive, wrong_usage};
use crate::listing::{Entry, Listing, counted};
use crate::outputs::{Outputs, write_report};

const METHODS: [(&str, Method); 4] = [
    ("emd", Method::Emd),
    ("eemd", Method::Eemd),
    ("ceemdan", Method::Ceemdan),
    ("iceemdan", Method::Iceemdan),
];
const PROGRESS_STEPS: usize = 1000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The recording
    file: PathBuf,
    /// A .csv or .npy file for the columns imf1 to imfN and residue
    #[arg(short, long)]
    out: PathBuf,
    /// A .csv or .npy file for each IMF's instantaneous amplitude and frequency
    #[arg(long, value_name = "OUT")]
    instantaneous: Option<PathBuf>,
    /// A .csv or .npy file for the Hilbert spectrum: time, frequency and amplitude
    #[arg(long, value_name = "OUT")]
    hilbert_spectrum: Option<PathBuf>,
    /// Draw the IMFs and their marginal Hilbert spectrum
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    sifting: Sifting,
    #[command(flatten)]
    source: Source,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Decomposition")]
struct Sifting {
    /// The kind of decomposition
    #[arg(long, default_value = "eemd", ignore_case = true, value_parser = method_parser())]
    method: (&'static str, Method),
    /// IMFs to extract [default: as many as the signal has]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    imfs: Option<usize>,
    /// Sifts for each IMF [default: 10], or their cap under a stopping rule [default: 100]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    sifts: Option<usize>,
    /// Stop sifting once the counts of extrema and zero crossings have agreed this many times
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    s_number: Option<usize>,
    /// Stop sifting once a sift changes less than this share of the energy
    #[arg(long, value_name = "SHARE", value_parser = positive, allow_negative_numbers = true)]
    #[arg(conflicts_with = "s_number")]
    relative_change: Option<f64>,
    /// Members of the ensemble
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    #[arg(default_value_t = Settings::default().trials)]
    trials: usize,
    /// The added noise's standard deviation, as a share of the signal's
    #[arg(long, value_name = "SHARE", value_parser = positive, allow_negative_numbers = true)]
    #[arg(default_value_t = Settings::default().noise)]
    noise: f64,
}

fn method_parser() -> impl TypedValueParser<Value = (&'static str, Method)> {
    PossibleValuesParser::new(METHODS.map(|(name, _)| name)).try_map(|typed| {
        METHODS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed)).ok_or("no method")
    })
}

impl Sifting {
    fn settings(&self, global: &Global) -> Result<Settings> {
        let Self { method: (_, method), imfs, sifts, trials, noise, .. } = *self;
        let stop = self.s_number.map(Stop::SNumber);
        let stop = stop.or(self.relative_change.map(Stop::RelativeChange)).unwrap_or_default();
        let seed = global.seed.unwrap_or(0);
        let settings = Settings { method, imfs, sifts, stop, trials, noise, seed };
        settings.validate().map(|()| settings).map_err(wrong_usage)
    }
}

#[derive(Serialize)]
struct Mode {
    name: String,
    rms: f64,
    energy_share: f64,
    /// From the crossings of its mean: in Hz, or without a rate in cycles a sample.
    frequency: f64,
    kurtosis: f64,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let settings = self.sifting.settings(global)?;
        let extras = [&self.instantaneous, &self.hilbert_spectrum].into_iter().flatten();
        let tables = extras.clone().chain([&self.out]).map(PathBuf::as_path).collect();
        Outputs { tables, ..Outputs::report(&self.report) }.check([self.file.as_path()])?;

        let (bar, file) = (Bar::new(), self.file.display().to_string());
        bar.start("Reading", 1);
        let channel = recordings::read_channel(&self.file, self.source.channel.as_deref())?;
        let rate = self.source.hints().rate_of(&channel, &self.file);
        if rate.is_none() && extras.count() > 0 {
            bail!("{file}: frequencies need a sample rate, and the file states none; give --rate");
        }
        let axes = Axes { rate, unit: channel.unit.as_deref() };
        bar.start("Sifting", PROGRESS_STEPS);
        let modes = emd_core::decompose_watched(&channel.samples, &settings, |share| {
            bar.set((share * PROGRESS_STEPS as f64) as u64);
            true
        });
        let modes = modes.with_context(|| file.clone())?;
        let (imfs, real) = (modes.imfs().len(), modes.real_imfs());
        if real < imfs {
            tracing::warn!("{file}: the signal has {}; the rest are zero", counted(real, "IMF"));
        }
        bar.start("Writing", 1);
        self.write_tables(&modes, axes.per_unit())?;
        let summary = summarise(&modes, axes.per_unit());
        let (method, samples) = (self.sifting.method.0, channel.samples.len());
        let title = format!("{} of {file}", method.to_uppercase());
        write_report(&self.report, || {
            let shown = samples.min(MODE_SAMPLES);
            let caption = format!("The first {shown} of {samples} samples, and their modes.");
            let mut page = Page::new("Decomposition");
            page.subtitle(&format!("{title}, channel {}", channel.name))
                .table(listing(&summary, axes).table("The modes, which sum to the signal."))
                .figure(Figure::single(&caption, axes.modes(&channel.samples, &modes)));
            hilbert::figure(&modes, axes).into_iter().fold(&mut page, Page::figure);
            Ok(page)
        })?;
        drop(bar);

        let out = self.out.display().to_string();
        if global.json {
            return console::json(&serde_json::json!({
                "file": file, "channel": channel.name, "out": out, "method": method,
                "samples": samples, "rate": rate, "imfs": imfs, "modes": summary,
            }));
        }
        console::say(format!("{title}: {}", counted(samples, "sample")))?;
        listing(&summary, axes).print()?;
        console::say(format!("Wrote {} and the residue to {out}.", counted(imfs, "IMF")))
    }

    fn write_tables(&self, modes: &Modes, rate: f64) -> Result<()> {
        write_columns(&self.out, &named(modes).collect::<Vec<_>>())?;
        let file = || self.file.display().to_string();
        if let Some(path) = &self.instantaneous {
            write_columns(path, &hilbert::instantaneous(modes, rate).with_context(file)?)?;
        }
        if let Some(path) = &self.hilbert_spectrum {
            write_columns(path, &hilbert::spectrum(modes, rate).with_context(file)?)?;
        }
        Ok(())
    }
}

fn write_columns(path: &Path, columns: &[(String, impl AsRef<[f64]>)]) -> Result<()> {
    let numbers = columns.iter().map(|(name, values)| (name.as_str(), values.as_ref())).collect();
    Ok(recordings::write_table(path, &recordings::Table { text: Vec::new(), numbers })?)
}

fn summarise(modes: &Modes, rate: f64) -> Vec<Mode> {
    let describe = |(name, values): (String, &[f64])| {
        let mean = stats::mean(values);
        let crossings = values.windows(2).filter(|pair| (pair[0] > mean) != (pair[1] > mean));
        let frequency = rate * crossings.count() as f64 / (2 * values.len()) as f64;
        let (rms, kurtosis) = (stats::rms(values), stats::kurtosis(values));
        Mode { name, rms, energy_share: 0.0, frequency, kurtosis }
    };
    let mut summary: Vec<Mode> =
        named(modes).collect::<Vec<_>>().into_par_iter().map(describe).collect();
    let total = summary.iter().map(|mode| mode.rms).fold(0.0, f64::hypot);
    summary.iter_mut().for_each(|mode| mode.energy_share = stats::ratio(mode.rms, total).powi(2));
    summary
}

fn listing(summary: &[Mode], axes: Axes) -> Listing {
    let row = |mode: &Mode| {
        [
            (&mode.name).into(),
            Entry::measure(mode.frequency),
            Entry::measure(mode.rms),
            Entry::percent(mode.energy_share),
            Entry::Number(mode.kurtosis, 2),
        ]
    };
    let header = ["Mode", axes.frequency(), "RMS", "Energy (%)", "Kurtosis"];
    Listing::new(header, summary.iter().map(row))
}
