//! Flags that several commands share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{ArgAction, Args, value_parser};
use drivetrain::{GearPair, Settings};
use measurement::{Sensitivity, Unit};
use recordings::dataset::Entry;
use recordings::{Intake, Options};

use crate::usage::wrong_usage;

/// Parses a finite number above 0.
pub fn positive(text: &str) -> Result<f64, &'static str> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_normal() && number > 0.0 => Ok(number),
        _ if text.contains(',') => Err("write it without a comma, as in 12000 or 0.5"),
        _ => Err("it must be a number above 0, without a unit"),
    }
}

/// Parses a speed, which is a range with equal ends, or two with a dash between them.
fn speeds(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let (low, high) = match (positive(text), text.split_once(['-', '–'])) {
        (Err(_), Some((low, high))) => (positive(low)?, positive(high)?),
        (one, _) => (one?, one?),
    };
    if low > high { Err("put the lower speed first, as in 1500-3300") } else { Ok(low..=high) }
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
    fn options(&self) -> Options {
        Options { channel: self.channel.clone(), rate: self.rate, ..Options::default() }
    }

    /// Reads files as the flags say.
    pub fn intake(&self) -> Result<Intake> {
        Ok(Intake::new(self.options())?)
    }
}

/// The files that describe a machine and its bearings.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Machine")]
pub struct Description {
    /// The machine file [default: the nearest machine.toml in or above a recording's folder]
    #[arg(long, value_name = "FILE.toml")]
    pub machine: Option<PathBuf>,
    /// Your own table of bearings, which go before the built-in ones
    #[arg(long, value_name = "FILE.csv", alias = "catalog")]
    catalogue: Option<PathBuf>,
}

impl Description {
    /// Options that say nothing else.
    pub fn options(&self) -> Options {
        Options {
            machine: self.machine.clone(),
            catalogue: self.catalogue.clone(),
            ..Options::default()
        }
    }
}

/// A machine with one shaft, its sensor and its speed. These override the machine file.
#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    #[command(flatten)]
    description: Description,
    /// The shaft speed; a few percent off will do. A range, as in 1500-3300, is searched
    #[arg(long, value_parser = speeds, allow_negative_numbers = true)]
    rpm: Option<RangeInclusive<f64>>,
    /// The channel with a tachometer's pulses or the speed, for a speed that varies
    #[arg(long, value_name = "CHANNEL")]
    tach: Option<String>,
    /// The tachometer's pulses in one revolution [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pulses_per_turn: Option<u32>,
    /// A name from `vibdx bearings`, or a geometry: elements=9,diameter=7.94,pitch=39.04,angle=0
    #[arg(long, alias = "geometry", value_name = "NAME")]
    bearing: Option<String>,
    /// Defect frequencies over the shaft rate: bpfo=F,bpfi=F,bsf=F,ftf=F
    #[arg(long, conflicts_with = "bearing")]
    orders: Option<String>,
    /// The unit of a file that states none: g, m/s2, mm/s, in/s, um, mil, V or mV
    #[arg(long)]
    unit: Option<Unit>,
    /// What turns volts into vibration, as in "100 mV/g"
    #[arg(long, value_name = "mV/g")]
    sensitivity: Option<Sensitivity>,
}

impl Machine {
    /// The files that the flags name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.description.machine.iter().chain(&self.description.catalogue).map(Path::new)
    }

    /// Reads files as the flags say. The bearing is looked up once beforehand, for the `first` of
    /// them, so that a wrong one counts as wrong usage.
    pub fn intake(&self, source: &Source, gears: Option<GearPair>, first: &Path) -> Result<Intake> {
        let Options { channel, rate, .. } = source.options();
        let rpm_range = self.rpm.clone().filter(|rpm| rpm.start() < rpm.end());
        let intake = Intake::new(Options {
            channel,
            rate,
            unit: self.unit,
            sensitivity: self.sensitivity,
            rpm: self.rpm.as_ref().filter(|_| rpm_range.is_none()).map(|rpm| *rpm.start()),
            rpm_range,
            tach: self.tach.clone(),
            pulses_per_revolution: self.pulses_per_turn,
            bearing: self.bearing.clone().or(self.orders.clone()),
            gears,
            ..self.description.options()
        })?;
        match intake.machine(&Entry::of(first)) {
            Err(error) if error.setting == Some("bearing") => Err(wrong_usage(error)),
            _ => Ok(intake),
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
