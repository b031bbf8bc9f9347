//! Features, training and diagnosis, all by way of `pipelines`.

use std::path::PathBuf;
use std::sync::Arc;

use pipelines::{Dataset, Extractor, FeatureTable, untrained};
use pyo3::prelude::*;
use serde::Serialize;

use crate::convert::{Matrix, from_faer, invalid, pipeline_error, to_json};
use crate::estimators::Reduced;
use crate::inputs::{Data, Recipe, Source};
use crate::work::interruptibly;

/// A line of `vibdx diagnose --json`.
#[derive(Serialize)]
struct Answer<T> {
    file: String,
    #[serde(flatten)]
    result: T,
}

/// Made from, and pickled as, the bytes of a model file.
#[pyclass(frozen, module = "vibdx._native")]
pub struct Model(Arc<pipelines::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        let bytes = bytes.to_vec();
        interruptibly(py, move |_| Self::of(pipelines::Model::from_bytes(&bytes, "the pickle")))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, Vec<u8>>> {
        Ok((py.get_type::<Self>(), (self.0.to_bytes().map_err(pipeline_error)?,)))
    }

    #[staticmethod]
    fn train(py: Python<'_>, data: Data, recipe: Recipe) -> PyResult<Self> {
        interruptibly(py, move |caller| {
            Self::of(pipelines::Model::train(&recipe.pipeline()?, &data.dataset(caller)?, caller))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        interruptibly(py, move |_| Self::of(pipelines::Model::load(&path)))
    }

    /// Not interruptible, so that no write goes on behind the caller's back.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(pipeline_error)
    }

    fn diagnose(&self, py: Python<'_>, source: Source) -> PyResult<String> {
        let model = Arc::clone(&self.0);
        interruptibly(py, move |caller| {
            let signal = source.signal()?;
            let result = model.diagnose(&signal, caller).map_err(pipeline_error)?;
            to_json(&Answer { file: signal.name, result })
        })
    }

    fn labels(&self) -> &[String] {
        self.0.labels()
    }

    fn rate(&self) -> f64 {
        self.0.framing().rate
    }

    fn pipeline(&self) -> PyResult<String> {
        self.0.pipeline().to_toml().map_err(pipeline_error)
    }
}

impl Model {
    fn of(model: pipelines::Result<pipelines::Model>) -> PyResult<Self> {
        Ok(Self(model.map_err(pipeline_error)?.into()))
    }
}

/// The diagnosis without a model, as JSON.
#[pyfunction]
pub fn diagnose(py: Python<'_>, source: Source, gears: Option<&str>) -> PyResult<String> {
    let gears = gears.map(str::parse).transpose().map_err(invalid)?;
    interruptibly(py, move |_| {
        let signal = source.signal()?;
        let diagnosis =
            untrained::diagnose(&signal, gears, &Default::default()).map_err(pipeline_error)?;
        to_json(&Answer { file: signal.name, result: untrained::Summary::from(&diagnosis) })
    })
}

/// One recording's features, their names, and the rate and length of its segments.
#[pyfunction]
pub fn features(
    py: Python<'_>,
    source: Source,
    recipe: Recipe,
    common_rate: Option<f64>,
) -> PyResult<(Matrix<'_>, Vec<String>, f64, usize)> {
    let (features, names, framing) = interruptibly(py, move |caller| {
        let (mut pipeline, mut signal) = (recipe.pipeline()?, source.signal()?);
        if let Some(rate) = common_rate {
            if rate > signal.rate * 1.001 {
                let (name, own) = (signal.name, signal.rate);
                return Err(invalid(format_args!(
                    "{name}: its rate of {own} Hz is below `common_rate`; use the lowest rate"
                )));
            }
            // What a data set of mixed rates does, for a file that is seen alone.
            signal.samples = dsp::resample(&signal.samples, signal.rate, rate).map_err(invalid)?;
            signal.rate = rate;
            pipeline.bandwidth =
                Some(pipeline.bandwidth.unwrap_or(1.0).min(dsp::TRANSPARENT_FRACTION));
        }
        let mut dataset = Dataset::default();
        dataset.push(signal, "", None);
        let extractor = Extractor::new(&pipeline, &dataset).map_err(pipeline_error)?;
        let features = extractor.extract(&dataset, |_| false, caller).map_err(pipeline_error)?;
        Ok((features, extractor.names(), *extractor.framing()))
    })?;
    Ok((from_faer(py, features[0].matrix()), names, framing.rate, framing.segment))
}

/// The values and their names, then each row's file, label and segment.
type Table<'py> = (Matrix<'py>, Vec<String>, Vec<String>, Vec<String>, Vec<usize>);

#[pyfunction]
pub fn feature_table(py: Python<'_>, data: Data, recipe: Recipe) -> PyResult<Table<'_>> {
    let FeatureTable { names, files, labels, segments, values } =
        interruptibly(py, move |caller| {
            FeatureTable::new(&recipe.pipeline()?, &data.dataset(caller)?, caller)
                .map_err(pipeline_error)
        })?;
    Ok((from_faer(py, values.as_ref()), names, files, labels, segments))
}
