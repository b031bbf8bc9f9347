//! Recordings, data sets and pipelines as `vibdx._inputs` describes them.

use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pipelines::{Dataset, Hints, Pipeline, Signal, SpeedTrace};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::convert::{from_json, invalid, pipeline_error};
use crate::work::Caller;

struct Samples(Vec<f64>);

impl FromPyObject<'_, '_> for Samples {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(object.extract::<PyReadonlyArray1<'_, f64>>()?.as_slice()?.to_vec()))
    }
}

/// A file, or else samples under that name, with what the user knows of it.
#[derive(FromPyObject)]
pub struct Source {
    path: PathBuf,
    samples: Option<Samples>,
    unit: Option<String>,
    channel: Option<String>,
    rate: Option<f64>,
    rpm: Option<f64>,
    orders: Option<String>,
    tach: Option<String>,
    tach_samples: Option<Samples>,
    pulses_per_turn: Option<u32>,
}

impl Source {
    fn hints(&self) -> PyResult<Hints> {
        Ok(Hints {
            channel: self.channel.clone(),
            rate: self.rate,
            rpm: self.rpm,
            orders: self.orders.as_deref().map(str::parse).transpose().map_err(invalid)?,
            tach: self.tach.clone(),
            pulses_per_turn: self.pulses_per_turn,
        })
    }

    pub fn signal(self) -> PyResult<Signal> {
        let hints = self.hints()?;
        let mut signal = match (self.samples, self.rate) {
            (None, _) => hints.read(&self.path).map_err(pipeline_error)?,
            (Some(Samples(samples)), Some(rate)) => Signal {
                unit: self.unit,
                rpm: hints.rpm,
                orders: hints.orders,
                ..Signal::new(self.path.to_string_lossy(), samples, rate)
            },
            (Some(_), None) => return Err(invalid("the sample rate is unknown; give `rate`")),
        };
        if let Some(Samples(samples)) = self.tach_samples {
            let channel = recordings::Channel { samples, ..Default::default() };
            let trace = SpeedTrace::from_channel(channel, hints.pulses_per_turn);
            signal.track(trace, signal.rpm).map_err(pipeline_error)?;
        }
        Ok(signal)
    }
}

/// A folder or a manifest, or recordings with their labels and groups.
#[derive(FromPyObject)]
pub enum Data {
    Stored(Source),
    Listed(Vec<(Source, String, Option<String>)>),
}

impl Data {
    pub fn dataset(self, caller: &Caller) -> PyResult<Dataset> {
        let members = match self {
            Self::Stored(source) => {
                return Dataset::open(&source.path, &source.hints()?, caller)
                    .map_err(pipeline_error);
            }
            Self::Listed(members) => members.into_par_iter().take_any_while(|_| caller.waits()),
        };
        let read = members.map(|(source, label, group)| (source.signal(), label, group));
        let mut dataset = Dataset::default();
        for (signal, label, group) in read.collect::<Vec<_>>() {
            dataset.push(signal?, &label, group.as_deref());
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
    pub fn pipeline(&self) -> PyResult<Pipeline> {
        let name = self.name.as_deref().unwrap_or(pipelines::PRESETS[0].0);
        let mut pipeline = match &self.json {
            Some(json) => from_json(json)?,
            None => Pipeline::load(name).map_err(pipeline_error)?,
        };
        if let Some(segment) = self.segment {
            pipeline = pipeline.with_segment(segment);
        }
        pipeline.seed = self.seed.unwrap_or(pipeline.seed);
        pipeline.validate().map_err(pipeline_error)?;
        Ok(pipeline)
    }
}
