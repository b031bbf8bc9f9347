//! `vibdx decompose`: a signal's IMFs.

mod hilbert;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use emd_core::{Method, Modes, Settings, Stop, Vmd};
use pipelines::Progress;
use recordings::dataset::Entry;
use report::results::counted;
use report::results::decomposition::{self, named};

use crate::console::{self, Bar};
use crate::flags::{Global, Source, count, positive};
use crate::outputs::{Outputs, write_report};
use crate::usage::wrong_usage;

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
    /// IMFs to extract. VMD must be told, and wavelet packets take a power of two [default: as many as
    /// the signal has, or 8 packets]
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
    /// For VMD, how narrow the modes are
    #[arg(long, value_name = "A", value_parser = positive, allow_negative_numbers = true)]
    #[arg(default_value_t = Vmd::default().alpha)]
    alpha: f64,
    /// For wavelet packets, the wavelet: haar, dbN, symN or coifN
    #[arg(long, value_name = "NAME", default_value_t = Settings::default().wavelet)]
    wavelet: String,
}

fn method_parser() -> impl TypedValueParser<Value = (&'static str, Method)> {
    PossibleValuesParser::new(Method::ALL.map(|(name, _)| name)).try_map(|typed| {
        Method::ALL
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&typed))
            .ok_or("no method")
    })
}

impl Sifting {
    fn settings(&self, global: &Global) -> Result<Settings> {
        let Self { method: (_, method), imfs, sifts, trials, noise, alpha, .. } = *self;
        let stop = self.s_number.map(Stop::SNumber);
        let stop = stop.or(self.relative_change.map(Stop::RelativeChange)).unwrap_or_default();
        let seed = global.seed.unwrap_or(0);
        let (vmd, wavelet) = (Vmd { alpha, ..Vmd::default() }, self.wavelet.clone());
        let settings = Settings { method, imfs, sifts, stop, trials, noise, seed, vmd, wavelet };
        settings.validate().map(|()| settings).map_err(wrong_usage)
    }
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let settings = self.sifting.settings(global)?;
        let extras = [&self.instantaneous, &self.hilbert_spectrum].into_iter().flatten();
        let tables = extras.clone().chain([&self.out]).map(PathBuf::as_path).collect();
        Outputs { tables, ..Outputs::report(&self.report) }.check([self.file.as_path()])?;

        let (bar, file) = (Bar::new(), self.file.display().to_string());
        bar.start("Reading", 1);
        let channel = self.source.intake()?.channel(&Entry::of(&self.file))?;
        let rate = channel.rate;
        if rate.is_none() && extras.count() > 0 {
            bail!("{file}: frequencies need a sample rate, and the file states none; give --rate");
        }
        bar.start("Decomposing", PROGRESS_STEPS);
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
        self.write_tables(&modes, rate.unwrap_or(1.0))?;
        let summary = decomposition::summarise(&modes, rate.unwrap_or(1.0));
        let (method, samples) = (self.sifting.method.0, channel.samples.len());
        let title = format!("{} of {file}", method.to_uppercase());
        write_report(&self.report, || Ok(decomposition::page(&title, &channel, &modes, &summary)))?;
        drop(bar);

        let out = self.out.display().to_string();
        if global.json {
            return console::json(&serde_json::json!({
                "file": file, "channel": channel.name, "out": out, "method": method,
                "samples": samples, "rate": rate, "imfs": imfs, "modes": summary,
            }));
        }
        console::say(format!("{title}: {}", counted(samples, "sample")))?;
        console::say_lines(decomposition::table(&summary, &channel).lines())?;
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
