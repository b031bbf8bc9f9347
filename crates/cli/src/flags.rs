//! Flags that several commands share.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{ArgAction, Args, value_parser};
use drivetrain::{GearPair, Orders, Settings};
use pipelines::{Dataset, Hints, PRESETS, Pipeline, Progress};

use crate::outputs::Outputs;

/// An error in what was typed, which ends the program with status 2.
pub fn wrong_usage(message: impl Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, message).into()
}

/// Parses a finite number above 0.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_normal() && number > 0.0 => Ok(number),
        _ if text.contains(',') => Err("write it without a comma, as in 12000 or 0.5"),
        _ => Err("it must be a number above 0, without a unit"),
    }
}

/// Parses a whole number above 0.
pub fn count(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number above 0")
}

/// Flags that may stand before or after the command.
#[derive(Debug, Args)]
#[command(next_help_heading = "General", next_display_order = 100)]
pub struct Global {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Seed of everything random [default: the pipeline's, or 0]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; results don't depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Log each stage; twice for more
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub verbose: u8,
    /// Show no progress and no warnings
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

/// Which signal of a file to read.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Recording")]
pub struct Source {
    /// The channel: its name, a part of the name, or its column number from 1
    #[arg(long)]
    pub channel: Option<String>,
    /// The sample rate, for a file that states none or a wrong one
    #[arg(long, value_name = "HZ", value_parser = positive, allow_negative_numbers = true)]
    pub rate: Option<f64>,
}

impl Source {
    /// What the flags say about each file.
    pub fn hints(&self) -> Hints {
        Hints { channel: self.channel.clone(), rate: self.rate, ..Hints::default() }
    }
}

/// The shaft's speed and its bearing.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// The shaft speed; a few percent off will do
    #[arg(long, value_parser = positive, allow_negative_numbers = true)]
    pub rpm: Option<f64>,
    /// The channel with a tachometer's pulses or the speed, for a speed that varies
    #[arg(long, value_name = "CHANNEL")]
    pub tach: Option<String>,
    /// The tachometer's pulses in one turn [default: 1]
    #[arg(long, value_name = "N", requires = "tach", value_parser = value_parser!(u32).range(1..))]
    pub pulses_per_turn: Option<u32>,
    /// A name from `vibdx bearings`, or a geometry: elements=9,diameter=7.94,pitch=39.04,angle=0
    #[arg(long, alias = "geometry", value_name = "NAME")]
    pub bearing: Option<Orders>,
    /// Fault frequencies over the shaft rate: outer=F,inner=F,ball=F,cage=F (ball is twice the spin)
    #[arg(long, conflicts_with = "bearing")]
    pub orders: Option<Orders>,
}

impl Machine {
    /// What these flags and those of `source` say about each file.
    pub fn hints(&self, source: &Source) -> Hints {
        Hints {
            rpm: self.rpm,
            orders: self.bearing.or(self.orders),
            tach: self.tach.clone(),
            pulses_per_turn: self.pulses_per_turn,
            ..source.hints()
        }
    }
}

/// What a diagnosis without training looks for beyond the bearing, and how strictly.
#[derive(Debug, Args)]
#[command(next_help_heading = "Diagnosis without training")]
pub struct Scrutiny {
    /// Tooth counts of the shaft's gear and of its mate, as in 23,41
    #[arg(long, alias = "teeth", value_name = "TEETH,TEETH")]
    pub gears: Option<GearPair>,
    /// The share of recordings in which noise alone may name a fault
    #[arg(long, value_name = "SHARE", value_parser = positive, allow_negative_numbers = true)]
    #[arg(default_value_t = Settings::default().false_alarm_rate)]
    false_alarm_rate: f64,
    /// How far --rpm may be off, as a share of it
    #[arg(long, value_name = "SHARE", value_parser = positive, allow_negative_numbers = true)]
    #[arg(default_value_t = Settings::default().speed_tolerance)]
    speed_tolerance: f64,
    /// The least modulation depth that counts as a bearing fault
    #[arg(long, value_name = "DEPTH", value_parser = positive, allow_negative_numbers = true)]
    #[arg(default_value_t = Settings::default().min_depth)]
    min_depth: f64,
}

impl Scrutiny {
    /// The thresholds, checked.
    pub fn settings(&self) -> Result<Settings> {
        let Self { false_alarm_rate, speed_tolerance, min_depth, .. } = *self;
        let settings = Settings { false_alarm_rate, speed_tolerance, min_depth };
        settings.validate().map(|()| settings).map_err(wrong_usage)
    }
}

/// A labelled data set and the pipeline to run on it.
#[derive(Debug, Args)]
pub struct Experiment {
    /// A folder with a subfolder for each label, or a CSV manifest with the columns path and label
    pub dataset: PathBuf,
    /// A name from `vibdx presets`, or a TOML file
    #[arg(long, default_value = PRESETS[0].0)]
    pub pipeline: String,
    /// Samples in a segment, whatever the pipeline says
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    segment: Option<usize>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    machine: Machine,
}

impl Experiment {
    /// Says what was done to which data.
    pub fn heading(&self, done: &str) -> String {
        format!("{done} the pipeline {} on {}", self.pipeline, self.dataset.display())
    }

    /// The pipeline and the data set, read once it is clear that the outputs can be written.
    pub fn load(
        &self,
        global: &Global,
        outputs: Outputs,
        progress: &dyn Progress,
    ) -> Result<(Pipeline, Dataset)> {
        let mut pipeline = seeded_pipeline(&self.pipeline, global)?;
        if let Some(segment) = self.segment {
            pipeline = pipeline.with_segment(segment);
            pipeline.validate().map_err(wrong_usage)?;
        }
        let recordings = recordings::dataset::list(&self.dataset)?;
        let recordings = recordings.iter().map(|entry| entry.path.as_path());
        outputs.check(recordings.chain([&self.dataset, Path::new(&self.pipeline)]))?;
        Ok((pipeline, Dataset::open(&self.dataset, &self.machine.hints(&self.source), progress)?))
    }
}

/// A preset or a TOML file, with `--seed` in place of its own.
pub fn seeded_pipeline(name: &str, global: &Global) -> Result<Pipeline> {
    let pipeline = Pipeline::load(name)?;
    Ok(Pipeline { seed: global.seed.unwrap_or(pipeline.seed), ..pipeline })
}
