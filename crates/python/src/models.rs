//! Features, training and diagnosis, all by way of `pipelines`.

use std::path::PathBuf;
use std::sync::Arc;

use pipelines::{Answer, Dataset, Extractor, FeatureTable, profile_of};
use pyo3::prelude::*;
use recordings::Wanted;
use report::results::diagnosis::{self, Case, MOST_REFERENCES, Setting};

use crate::convert::{Matrix, file_error, from_faer, pipeline_error, to_json};
use crate::estimators::Reduced;
use crate::inputs::{Data, Recipe, Source, Stated};
use crate::work::interruptibly;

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

/// The object of `vibdx diagnose --json`.
#[pyfunction]
pub fn diagnose(
    py: Python<'_>,
    source: Source,
    references: Vec<Source>,
    model: Option<&Model>,
    report: Option<PathBuf>,
) -> PyResult<String> {
    let (model, is_drawn) = (model.map(|model| Arc::clone(&model.0)), report.is_some());
    let (json, page) = interruptibly(py, move |caller| {
        let (model, settings) = (model.as_deref(), drivetrain::Settings::default());
        let (measurement, machine) = source.read(Answer::channels_for(model))?;
        let (mut good, mut drawn) = (Vec::new(), Vec::new());
        for reference in references {
            reference.each_reference(&machine, |one| {
                good.push(profile_of(&one, &machine, &settings).map_err(pipeline_error)?);
                drawn.extend((is_drawn && drawn.len() < MOST_REFERENCES).then_some(one));
                Ok(())
            })?;
        }
        let answer = Answer::new(&measurement, &machine, &good, model, &settings, caller);
        let answer = answer.map_err(pipeline_error)?;
        let json = to_json(&answer)?;
        let setting = Setting { machine: &machine, references: &drawn, model, among: 1 };
        let case = is_drawn.then(|| Case::drawn(answer, &measurement, setting));
        Ok((json, case.map(|case| diagnosis::page("", vec![case], &[]).html())))
    })?;
    // Only now, so that no write goes on behind the back of a caller who has interrupted.
    if let Some((path, page)) = report.zip(page) {
        let written = recordings::write_atomically(path, |file| file.write_all(page.as_bytes()));
        written.map_err(|error| file_error(&error))?;
    }
    Ok(json)
}

/// The objects of `vibdx bearings --machine FILE --json`.
#[pyfunction]
pub fn forcing_frequencies(stated: Stated) -> PyResult<String> {
    let intake = stated.intake()?;
    let machine = intake.stated_machine().map_err(|error| file_error(&error))?;
    let speeds = machine.speeds_to_list(intake.options().rpm).into_iter();
    to_json(&Vec::from_iter(speeds.flat_map(|rpm| machine.forcing_frequencies(rpm))))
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
        let (pipeline, (measurement, machine)) = (recipe.pipeline()?, source.read(Wanted::One)?);
        let mut dataset = Dataset::default().with_common_rate(common_rate);
        dataset.push(measurement, machine, "", None).map_err(pipeline_error)?;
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
