//! From a file to its verdict and its drawn evidence.

use std::sync::Arc;

use drivetrain::Settings;
use pipelines::{Answer, Model, References, Result};
use recordings::Intake;
use recordings::dataset::Entry;

use super::diagnosis::{Case, MOST_REFERENCES, Setting};

/// What every file of a run is judged with.
#[derive(Default)]
pub struct Examiner {
    /// How it is read.
    pub intake: Intake,
    /// What it is compared with.
    pub references: References,
    /// The model, if any.
    pub model: Option<Arc<Model>>,
    /// The thresholds.
    pub settings: Settings,
}

impl Examiner {
    /// Reads the references for the machine of the first file: once for all files, as a rule, and so that
    /// a bad one fails once.
    pub fn prepare(&self, first: &Entry) -> Result<()> {
        let Ok(machine) = self.intake.machine(first) else { return Ok(()) };
        self.references.on(&machine, &self.intake, &self.settings).map(drop)
    }

    /// Judges a file, and draws the evidence if it is `among` so many on a page.
    pub fn examine(&self, entry: &Entry, among: Option<usize>) -> Result<Case> {
        let Self { intake, references, model, settings } = self;
        let model = model.as_deref();
        let (measurement, machine) = intake.read(entry, Answer::channels_for(model))?;
        let good = references.on(&machine, intake, settings)?;
        let answer = Answer::new(&measurement, &machine, &good, model, settings, &())?;
        let Some(among) = among else { return Ok(answer.into()) };
        let references = references
            .read(&machine, intake)?
            .take(MOST_REFERENCES)
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Case::drawn(
            answer,
            &measurement,
            Setting { machine: &machine, references: &references, model, among },
        ))
    }
}
