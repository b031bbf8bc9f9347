//! What the scikit-learn estimators call. A fitted state is made from, and pickled as, its JSON.

use std::sync::Arc;

use machine::Machine;
use measurement::Measurement;
use pipelines::{Dataset, Extractor, Pipeline};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{Matrix, Rows, from_faer, from_json, invalid, pipeline_error, to_json};
use crate::work::interruptibly;

pub type Reduced<'py, T> = (Bound<'py, PyType>, (T,));

#[pyclass(frozen, module = "vibdx._native")]
pub struct Embedding(Arc<manifold::Embedding>);

#[pymethods]
impl Embedding {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        let embedding: manifold::Embedding = from_json(json)?;
        embedding.validate().map_err(invalid)?;
        Ok(Self(embedding.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, String>> {
        Ok((py.get_type::<Self>(), (self.state()?,)))
    }

    fn state(&self) -> PyResult<String> {
        to_json(&*self.0)
    }

    #[staticmethod]
    fn fit(py: Python<'_>, x: Rows, settings: &str) -> PyResult<Self> {
        let settings: manifold::Settings = from_json(settings)?;
        interruptibly(py, move |_| Ok(Self(settings.fit(x.view(), None).map_err(invalid)?.into())))
    }

    fn transform<'py>(&self, py: Python<'py>, x: Rows) -> PyResult<Matrix<'py>> {
        let embedding = Arc::clone(&self.0);
        let y = interruptibly(py, move |_| embedding.transform(x.view()).map_err(invalid))?;
        Ok(from_faer(py, y.as_ref()))
    }

    #[getter]
    fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    #[getter]
    fn supported_dimensions(&self) -> usize {
        self.0.supported_dimensions()
    }

    #[getter]
    fn gamma(&self) -> Option<f64> {
        self.0.gamma()
    }
}

#[pyclass(frozen, module = "vibdx._native")]
pub struct Classifier(Arc<classify::Classifier>);

#[pymethods]
impl Classifier {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        let classifier: classify::Classifier = from_json(json)?;
        classifier.validate().map_err(invalid)?;
        Ok(Self(classifier.into()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, String>> {
        Ok((py.get_type::<Self>(), (self.state()?,)))
    }

    fn state(&self) -> PyResult<String> {
        to_json(&*self.0)
    }

    #[staticmethod]
    fn fit_bpnn_svm(
        py: Python<'_>,
        x: Rows,
        labels: Vec<usize>,
        settings: &str,
        seed: u64,
    ) -> PyResult<Self> {
        let settings = classify::Settings::BpnnSvm(from_json(settings)?);
        interruptibly(py, move |_| {
            Ok(Self(settings.fit(x.view(), &labels, seed).map_err(invalid)?.into()))
        })
    }

    fn probabilities<'py>(&self, py: Python<'py>, x: Rows) -> PyResult<Matrix<'py>> {
        let classifier = Arc::clone(&self.0);
        let y = interruptibly(py, move |_| classifier.probabilities(x.view()).map_err(invalid))?;
        Ok(from_faer(py, y.as_ref()))
    }
}

/// The pipeline with its IMF count chosen, and the names of its features.
#[pyfunction]
pub fn fit_features(py: Python<'_>, x: Rows, pipeline: &str) -> PyResult<(String, Vec<String>)> {
    let pipeline: Pipeline = from_json(pipeline)?;
    interruptibly(py, move |_| {
        let extractor = Extractor::new(&pipeline, &end_to_end(x)?).map_err(pipeline_error)?;
        let fitted = Pipeline { features: extractor.blocks().to_vec(), ..pipeline };
        Ok((to_json(&fitted)?, extractor.names()))
    })
}

/// The features of each row, under a pipeline from [`fit_features`].
#[pyfunction]
pub fn segment_features<'py>(py: Python<'py>, x: Rows, pipeline: &str) -> PyResult<Matrix<'py>> {
    let pipeline: Pipeline = from_json(pipeline)?;
    let features = interruptibly(py, move |caller| {
        let dataset = end_to_end(x)?;
        let extractor = Extractor::new(&pipeline, &dataset).map_err(pipeline_error)?;
        extractor.extract(&dataset, |_| false, caller).map_err(pipeline_error)
    })?;
    Ok(from_faer(py, features[0].matrix()))
}

/// One signal whose segments are the rows. No entropy depends on its sample rate.
fn end_to_end(x: Rows) -> PyResult<Dataset> {
    let mut dataset = Dataset::unchecked();
    let measurement = Measurement::new("X", x.values, 1.0);
    dataset.push(measurement, Machine::default(), "", None).map_err(pipeline_error)?;
    Ok(dataset)
}
