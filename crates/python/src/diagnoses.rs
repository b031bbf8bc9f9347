//! Verdicts on recordings.

use std::path::PathBuf;
use std::sync::Arc;

use drivetrain::Settings;
use pipelines::{Answer, References, profile_of};
use pyo3::prelude::*;
use rayon::prelude::*;
use recordings::dataset::named_by;
use report::results::Examiner;
use report::results::diagnosis::{self, Case, MOST_DRAWN, MOST_REFERENCES, Setting};

use crate::convert::{file_error, invalid, pipeline_error, save_page, to_json};
use crate::inputs::{Listing, Source};
use crate::models::Model;
use crate::work::interruptibly;

/// The thresholds that are not to keep their defaults.
#[derive(FromPyObject)]
pub struct Thresholds(Option<f64>, Option<f64>, Option<f64>);

impl Thresholds {
    fn settings(self) -> PyResult<Settings> {
        let usual = Settings::default();
        let settings = Settings {
            false_alarm_rate: self.0.unwrap_or(usual.false_alarm_rate),
            speed_tolerance: self.1.unwrap_or(usual.speed_tolerance),
            min_depth: self.2.unwrap_or(usual.min_depth),
        };
        settings.validate().map(|()| settings).map_err(invalid)
    }
}

/// The object of `vibdx diagnose --json`, and what it prints without that flag.
type Said = (String, String);

fn said(answer: &Answer) -> PyResult<Said> {
    Ok((to_json(answer)?, diagnosis::lines(answer, true).join("\n")))
}

#[pyfunction]
pub fn diagnose(
    py: Python<'_>,
    source: Source,
    references: Vec<Source>,
    model: Option<&Model>,
    thresholds: Thresholds,
    report: Option<PathBuf>,
) -> PyResult<Said> {
    let (model, is_drawn) = (model.map(|model| Arc::clone(&model.0)), report.is_some());
    let (answer, page) = interruptibly(py, move |caller| {
        let (model, settings) = (model.as_deref(), thresholds.settings()?);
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
        let words = said(&answer)?;
        let setting = Setting { machine: &machine, references: &drawn, model, among: 1 };
        let case = is_drawn.then(|| Case::drawn(answer, &measurement, setting));
        Ok((words, case.map(|case| diagnosis::page("", vec![case], &[]).html())))
    })?;
    save_page(report, page).map(|()| answer)
}

#[derive(IntoPyObject)]
pub enum Outcome {
    Said(Said),
    Failed(PyErr),
}

/// One for each listed file.
#[pyfunction]
pub fn diagnose_all(
    py: Python<'_>,
    listing: Listing,
    references: Vec<PathBuf>,
    model: Option<&Model>,
    thresholds: Thresholds,
    report: Option<PathBuf>,
) -> PyResult<Vec<Outcome>> {
    let (model, is_drawn) = (model.map(|model| Arc::clone(&model.0)), report.is_some());
    let (each, page) = interruptibly(py, move |caller| {
        let (files, settings) = (listing.entries(false)?, thresholds.settings()?);
        let good = references.iter().map(named_by).collect::<Result<Vec<_>, _>>();
        let good = References::new(good.map_err(|error| file_error(&error))?.concat());
        let examiner =
            Examiner { intake: listing.stated.intake()?, references: good, model, settings };
        examiner.prepare(&files[0]).map_err(pipeline_error)?;
        let each =
            files.par_iter().enumerate().take_any_while(|_| caller.waits()).map(|(index, file)| {
                examiner.examine(file, (is_drawn && index < MOST_DRAWN).then_some(files.len()))
            });
        let (mut answers, mut cases, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for outcome in each.collect::<Vec<_>>() {
            match outcome {
                Ok(case) => {
                    answers.push(Outcome::Said(said(&case.answer)?));
                    cases.push(case);
                }
                Err(error) => {
                    failures.push(error.to_string());
                    answers.push(Outcome::Failed(pipeline_error(error)));
                }
            }
        }
        let basis = diagnosis::basis(examiner.intake.options(), &references, None);
        Ok((
            answers,
            (is_drawn && !cases.is_empty())
                .then(|| diagnosis::page(&basis, cases, &failures).html()),
        ))
    })?;
    save_page(report, page).map(|()| each)
}
