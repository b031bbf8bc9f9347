//! Features and segments, a row for each.

use pipelines::{Dataset, FeatureTable, Pipeline};
use pyo3::prelude::*;
use recordings::Wanted;

use crate::convert::{Matrix, from_faer, pipeline_error};
use crate::inputs::{Data, Recipe, Source};
use crate::work::interruptibly;

/// Becomes a dictionary with the fields of `vibdx.FeatureTable`.
#[derive(IntoPyObject)]
pub struct Table<'py> {
    values: Matrix<'py>,
    names: Vec<String>,
    files: Vec<String>,
    labels: Vec<String>,
    segments: Vec<usize>,
    groups: Vec<String>,
    rate: f64,
    segment: usize,
    step: usize,
}

impl<'py> Table<'py> {
    pub fn new(py: Python<'py>, table: FeatureTable) -> Self {
        let FeatureTable { names, files, labels, groups, segments, framing, step, values } = table;
        let (values, rate, segment) =
            (from_faer(py, values.as_ref()), framing.rate, framing.segment);
        Self { values, names, files, labels, segments, groups, rate, segment, step }
    }
}

/// Of one recording.
#[pyfunction]
pub fn features(
    py: Python<'_>,
    source: Source,
    recipe: Recipe,
    overlap: f64,
    common_rate: Option<f64>,
) -> PyResult<Table<'_>> {
    let table = interruptibly(py, move |caller| {
        let (pipeline, (measurement, machine)) = (recipe.pipeline()?, source.read(Wanted::One)?);
        let mut dataset = Dataset::default().with_common_rate(common_rate);
        dataset.push(measurement, machine, "", None).map_err(pipeline_error)?;
        FeatureTable::overlapping(&pipeline, overlap, &dataset, caller).map_err(pipeline_error)
    })?;
    Ok(Table::new(py, table))
}

/// A recipe's features, or else the samples of segments that are so long.
#[derive(FromPyObject)]
pub enum Columns {
    Features(Recipe),
    Samples(usize),
}

#[pyfunction]
pub fn feature_table(
    py: Python<'_>,
    data: Data,
    columns: Columns,
    overlap: f64,
) -> PyResult<Table<'_>> {
    let table = interruptibly(py, move |caller| {
        let table = match columns {
            Columns::Features(recipe) => FeatureTable::overlapping(
                &recipe.pipeline()?,
                overlap,
                &data.dataset(caller)?,
                caller,
            ),
            Columns::Samples(segment) => FeatureTable::of_samples(
                &Pipeline::bare(Some(segment)),
                overlap,
                &data.dataset(caller)?,
                caller,
            ),
        };
        table.map_err(pipeline_error)
    })?;
    Ok(Table::new(py, table))
}
