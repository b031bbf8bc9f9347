//! Recordings, data sets and pipelines as `vibdx._inputs` describes them.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use machine::Machine;
use measurement::Measurement;
use pipelines::{Dataset, Pipeline, References};
use pyo3::prelude::*;
use rayon::prelude::*;
use recordings::dataset::{self, Entry, named_by};
use recordings::{Channel, Intake, Options, Wanted};

use crate::convert::{Samples, file_error, from_json, invalid, pipeline_error};
use crate::work::Caller;

/// Samples in memory, with what their file said of them.
#[derive(FromPyObject)]
struct Held {
    samples: Samples,
    name: String,
    column: usize,
    rate: Option<f64>,
    unit: Option<String>,
    rpm: Option<f64>,
}

/// What the user says about recordings.
#[derive(Clone, FromPyObject)]
pub struct Stated {
    channel: Option<String>,
    rate: Option<f64>,
    unit: Option<String>,
    sensitivity: Option<String>,
    rpm: Option<f64>,
    rpm_range: Option<(f64, f64)>,
    tach: Option<String>,
    pulses_per_turn: Option<u32>,
    bearing: Option<String>,
    gears: Option<String>,
    machine: Option<PathBuf>,
    catalogue: Option<PathBuf>,
    fatal: Vec<PathBuf>,
}

impl Stated {
    pub fn intake(self) -> PyResult<Intake> {
        let Self { channel, rate, rpm, tach, bearing, machine, catalogue, fatal, .. } = self;
        let options = Options {
            unit: parsed(self.unit)?,
            sensitivity: parsed(self.sensitivity)?,
            gears: parsed(self.gears)?,
            rpm_range: self.rpm_range.map(|(low, high)| low..=high),
            pulses_per_revolution: self.pulses_per_turn,
            channel,
            rate,
            rpm,
            tach,
            bearing,
            machine,
            catalogue,
            fatal,
        };
        Intake::new(options).map_err(|error| file_error(&error))
    }
}

fn parsed<T: FromStr<Err: Display>>(text: Option<String>) -> PyResult<Option<T>> {
    text.map(|text| text.parse()).transpose().map_err(invalid)
}

/// A file, or else samples under that name.
#[derive(FromPyObject)]
pub struct Source {
    path: PathBuf,
    held: Option<Held>,
    tach_samples: Option<Samples>,
    stated: Stated,
}

impl Source {
    /// Hands over the references on a machine: the samples, or the recordings that the path stands for.
    pub fn each_reference(
        mut self,
        machine: &Machine,
        mut take: impl FnMut(Measurement) -> PyResult<()>,
    ) -> PyResult<()> {
        self.stated.machine.clone_from(&machine.file);
        if self.held.is_some() {
            return take(self.read(Wanted::All)?.0);
        }
        let files = References::new(named_by(&self.path).map_err(|error| file_error(&error))?);
        let mut each = files.read(machine, &self.stated.intake()?).map_err(pipeline_error)?;
        each.try_for_each(|good| take(good.map_err(pipeline_error)?))
    }

    pub fn read(self, wanted: Wanted) -> PyResult<(Measurement, Arc<Machine>)> {
        let (intake, entry) = (self.stated.intake()?, Entry::of(&self.path));
        let tach =
            self.tach_samples.map(|Samples(samples)| Channel { samples, ..Channel::default() });
        let read = || {
            let (channel, machine) = match self.held {
                None if tach.is_none() => return intake.read(&entry, wanted),
                None => (intake.channel(&entry)?, intake.machine(&entry)?),
                Some(Held { samples: Samples(samples), name, column, rate, unit, rpm }) => {
                    let channel =
                        Channel { samples, name, column, rate, unit, rpm, ..Channel::default() };
                    (channel, intake.stated_machine()?)
                }
            };
            Ok((intake.measure(&entry, &machine, channel, tach)?, machine))
        };
        read().map_err(|error| file_error(&error))
    }
}

/// A folder or a manifest, or a frame as the text of one.
#[derive(FromPyObject)]
pub struct Listing {
    pub path: PathBuf,
    text: Option<String>,
    pub stated: Stated,
}

impl Listing {
    pub fn entries(&self, needs_labels: bool) -> PyResult<Vec<Entry>> {
        let entries = match &self.text {
            Some(text) => dataset::parse(text, &self.path.to_string_lossy(), needs_labels),
            None if needs_labels => dataset::list(&self.path),
            None => named_by(&self.path),
        };
        entries.map_err(|error| file_error(&error))
    }
}

/// A listing, or recordings with their labels and groups.
#[derive(FromPyObject)]
#[expect(clippy::large_enum_variant, reason = "there is one in a call")]
pub enum Data {
    Stored(Listing),
    Listed(Vec<(Source, String, Option<String>)>),
}

impl Data {
    pub fn dataset(self, caller: &Caller) -> PyResult<Dataset> {
        self.added_to(Dataset::default(), caller)
    }

    /// A listing makes a data set of its own.
    pub fn added_to(self, mut dataset: Dataset, caller: &Caller) -> PyResult<Dataset> {
        let members = match self {
            Self::Stored(listing) => {
                let entries = listing.entries(true)?;
                return Dataset::of(&listing.path, &entries, &listing.stated.intake()?, caller)
                    .map_err(pipeline_error);
            }
            Self::Listed(members) => members.into_par_iter().take_any_while(|_| caller.waits()),
        };
        let read = members.map(|(source, label, group)| (source.read(Wanted::One), label, group));
        for (read, label, group) in read.collect::<Vec<_>>() {
            let (measurement, machine) = read?;
            dataset.push(measurement, machine, &label, group.as_deref()).map_err(pipeline_error)?;
        }
        Ok(dataset)
    }
}

/// A preset's name, a TOML file or the same as JSON, and what overrides it.
#[derive(FromPyObject)]
pub struct Recipe {
    name: Option<String>,
    json: Option<String>,
    segment: Option<usize>,
    seed: Option<u64>,
}

impl Recipe {
    /// What a heading calls it.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(if self.json.is_some() {
            "given"
        } else {
            pipelines::PRESETS[0].0
        })
    }

    pub fn pipeline(&self) -> PyResult<Pipeline> {
        let mut pipeline = match &self.json {
            Some(json) => from_json(json)?,
            None => Pipeline::load(self.name()).map_err(pipeline_error)?,
        };
        if let Some(segment) = self.segment {
            pipeline = pipeline.with_segment(segment);
        }
        pipeline.seed = self.seed.unwrap_or(pipeline.seed);
        pipeline.validate().map_err(pipeline_error)?;
        Ok(pipeline)
    }
}
