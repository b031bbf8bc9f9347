//! Training and model files.

use std::path::PathBuf;
use std::sync::Arc;

use pipelines::{Dataset, PRESETS, Pipeline, TrainingSummary};
use pyo3::prelude::*;
use report::results::training;

use crate::convert::{Matrix, from_faer, pipeline_error, save_page, to_json};
use crate::estimators::Reduced;
use crate::inputs::{Data, Recipe};
use crate::work::interruptibly;

/// Made from, and pickled as, the bytes of a model file.
#[pyclass(frozen, module = "vibdx._native")]
pub struct Model(pub Arc<pipelines::Model>);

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

    /// With the object of `vibdx train --json`.
    #[staticmethod]
    fn train(
        py: Python<'_>,
        data: Data,
        recipe: Recipe,
        report: Option<PathBuf>,
    ) -> PyResult<(Self, String)> {
        let is_drawn = report.is_some();
        let (model, json, page) = interruptibly(py, move |caller| {
            let (pipeline, dataset) = (recipe.pipeline()?, data.dataset(caller)?);
            let model = Self::of(pipelines::Model::train(&pipeline, &dataset, caller))?;
            let (summary, heading) = (
                TrainingSummary::new(&model.0, &dataset),
                format!("Trained the pipeline {}", recipe.name()),
            );
            let page = is_drawn.then(|| training::page(&summary, &model.0, &heading).html());
            Ok((model, to_json(&summary)?, page))
        })?;
        save_page(report, page).map(|()| (model, json))
    }

    /// From signals that are rows of `segment` samples laid end to end, and so are not checked as recordings.
    #[staticmethod]
    fn fit_rows(py: Python<'_>, data: Data, recipe: Recipe, segment: usize) -> PyResult<Self> {
        interruptibly(py, move |caller| {
            // A segment must not grow, but a warning should tell if it is too short for the fault orders.
            let pipeline = recipe.pipeline()?;
            let pipeline =
                Pipeline { segment, revolutions: pipeline.revolutions.map(|_| 1.0), ..pipeline };
            Self::of(pipelines::Model::train(
                &pipeline,
                &data.added_to(Dataset::unchecked(), caller)?,
                caller,
            ))
        })
    }

    /// For each row of such signals.
    fn probabilities<'py>(&self, py: Python<'py>, data: Data) -> PyResult<Matrix<'py>> {
        let model = Arc::clone(&self.0);
        let each = interruptibly(py, move |caller| {
            model
                .probabilities(&data.added_to(Dataset::unchecked(), caller)?, caller)
                .map_err(pipeline_error)
        })?;
        Ok(from_faer(py, each.as_ref()))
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

    fn segment(&self) -> usize {
        self.0.framing().segment
    }

    fn feature_names(&self) -> Vec<String> {
        self.0.feature_names()
    }

    fn training_points(&self) -> Vec<(usize, [f64; 2])> {
        self.0.training_points().into()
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

/// The name and the TOML text of each preset.
#[pyfunction]
pub fn presets() -> Vec<(&'static str, &'static str)> {
    PRESETS.into()
}
