//! Our pipelines and other people's estimators, tested on the same folds.

use std::path::PathBuf;
use std::sync::Arc;

use pipelines::{
    Comparison, Dataset, Evaluation, FeatureTable, Fold, Part, Pipeline, Predictions, Protocol,
};
use pyo3::prelude::*;
use report::results::comparison;

use crate::convert::{Rows, invalid, pipeline_error, save_page, to_json};
use crate::inputs::{Data, Recipe};
use crate::tables::Table;
use crate::work::interruptibly;

/// A data set, its folds, and what each method has said so far.
#[pyclass(module = "vibdx._native")]
pub struct Study {
    shared: Arc<(Dataset, pipelines::Study)>,
    /// `None` stands for an estimator.
    pipelines: Vec<Option<Pipeline>>,
    /// What cuts the estimators' segments, and how once it has.
    bare: Pipeline,
    framing: Option<pipelines::Framing>,
    outcomes: Vec<(String, Predictions, Option<Evaluation>)>,
}

/// Each fold's training rows and test rows.
type Splits = Vec<[Vec<usize>; 2]>;
/// The comparison as JSON, the table as text, LaTeX and HTML, and the predictions as JSON.
type Results = (String, [String; 3], String);

#[pymethods]
impl Study {
    #[new]
    fn new(
        py: Python<'_>,
        data: Data,
        recipes: Vec<Option<Recipe>>,
        segment: Option<usize>,
        protocol: (usize, usize, u64),
    ) -> PyResult<Self> {
        interruptibly(py, move |caller| {
            let pipelines =
                recipes.iter().map(|recipe| recipe.as_ref().map(Recipe::pipeline).transpose());
            let (pipelines, bare) =
                (pipelines.collect::<PyResult<Vec<_>>>()?, Pipeline::bare(segment));
            let protocol = Protocol { folds: protocol.0, repeats: protocol.1, seed: protocol.2 };
            protocol.validate().map_err(pipeline_error)?;
            let (dataset, all) =
                (data.dataset(caller)?, pipelines.iter().map(|own| own.as_ref().unwrap_or(&bare)));
            let study = pipelines::Study::new(all, &dataset, protocol).map_err(pipeline_error)?;
            Ok(Self {
                shared: (dataset, study).into(),
                pipelines,
                bare,
                framing: None,
                outcomes: Vec::new(),
            })
        })
    }

    fn labels(&self) -> Vec<String> {
        self.shared.0.labels()
    }

    /// Tests the pipeline whose turn it is.
    fn run(&mut self, py: Python<'_>, name: String) -> PyResult<()> {
        let pipeline = self.pipelines[self.outcomes.len()]
            .clone()
            .ok_or_else(|| invalid("it is an estimator's turn"))?;
        let shared = Arc::clone(&self.shared);
        let evaluated = interruptibly(py, move |caller| {
            Evaluation::new(&pipeline, &shared.1, &shared.0, caller).map_err(pipeline_error)
        })?;
        self.outcomes.push((name, evaluated.predictions.clone(), Some(evaluated)));
        Ok(())
    }

    /// What an estimator is given.
    fn segments<'py>(&mut self, py: Python<'py>) -> PyResult<(Table<'py>, Splits)> {
        let (shared, bare) = (Arc::clone(&self.shared), self.bare.clone());
        let table = interruptibly(py, move |caller| {
            FeatureTable::of_samples(&bare, 0.0, &shared.0, caller).map_err(pipeline_error)
        })?;
        let firsts =
            Vec::from_iter((0..table.segments.len()).filter(|&row| table.segments[row] == 0));
        let rows = |parts: Vec<Part>| {
            let of = |part: Part| part.segments.clone().map(move |at| (part.member, at));
            parts.into_iter().flat_map(of).map(|(member, at)| firsts[member] + at).collect()
        };
        let splits = self.shared.1.splits(&self.shared.0, self.framing.insert(table.framing));
        let splits = splits.into_iter().map(|(_, train, test)| [train, test].map(rows)).collect();
        Ok((Table::new(py, table), splits))
    }

    /// Takes an estimator's classes and scores for the test rows of each fold.
    fn add(&mut self, name: String, said: Vec<(Vec<usize>, Option<Rows>)>) -> PyResult<()> {
        let framing = self.framing.ok_or_else(|| invalid("no segments were handed out"))?;
        let each = self.shared.1.splits(&self.shared.0, &framing).into_iter().zip(said);
        let folds = each.map(|((repeat, _, test), (predicted, scores))| Fold {
            repeat,
            test,
            predicted,
            scores: scores.map(|scores| scores.view().to_owned()),
        });
        self.outcomes.push((name, Predictions { framing, folds: folds.collect() }, None));
        Ok(())
    }

    fn finish(&self, report: Option<PathBuf>) -> PyResult<Results> {
        let (dataset, study) = &*self.shared;
        let methods = Vec::from_iter(
            self.outcomes.iter().map(|(name, predictions, _)| (name.as_str(), predictions)),
        );
        let compared = Comparison::new(study, dataset, &methods).map_err(pipeline_error)?;
        let ours = Vec::from_iter(
            self.outcomes.iter().filter_map(|(name, _, own)| Some((name.as_str(), own.as_ref()?))),
        );
        save_page(
            report.as_ref(),
            report.is_some().then(|| comparison::page(&compared, &ours, "").html()),
        )?;
        let table = comparison::table(&compared);
        let text = comparison::lines(&compared).join("\n");
        let rows = to_json(&Vec::from_iter(
            methods.iter().flat_map(|(name, predictions)| predictions.rows(name, dataset)),
        ))?;
        Ok((to_json(&compared)?, [text, table.latex(), table.html()], rows))
    }
}
