//! The flags of the commands that work on a labelled data set.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use pipelines::{Dataset, PRESETS, Pipeline, Progress};

use crate::flags::{Global, Machine, Source, count};
use crate::outputs::Outputs;
use crate::usage::wrong_usage;

/// A labelled data set, and how it is read.
#[derive(Debug, Args)]
pub struct Experiment {
    /// A folder with a subfolder for each label, or a CSV manifest with the columns path and label
    pub dataset: PathBuf,
    /// Samples in a segment, whatever the pipeline says
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    segment: Option<usize>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    machine: Machine,
}

/// The pipeline of a command that runs one.
#[derive(Debug, Args)]
pub struct OnePipeline {
    /// A name from `vibdx presets`, or a TOML file
    #[arg(long = "pipeline", value_name = "PIPELINE", default_value = PRESETS[0].0)]
    name: String,
}

impl OnePipeline {
    /// Its name, as a list of one.
    pub fn names(&self) -> &[String] {
        std::slice::from_ref(&self.name)
    }
}

impl Experiment {
    /// Says what was done to which data.
    pub fn heading(&self, done: &str, pipelines: &[String]) -> String {
        let s = if pipelines.len() == 1 { "" } else { "s" };
        format!("{done} the pipeline{s} {} on {}", pipelines.join(", "), self.dataset.display())
    }

    /// The pipelines and the data set, read once it is clear that the outputs can be written.
    pub fn load(
        &self,
        names: &[String],
        global: &Global,
        outputs: Outputs,
        progress: &dyn Progress,
    ) -> Result<(Vec<Pipeline>, Dataset)> {
        let pipeline = |name: &String| {
            let pipeline = self
                .segment
                .into_iter()
                .fold(seeded_pipeline(name, global)?, Pipeline::with_segment);
            pipeline.validate().map(|()| pipeline).map_err(wrong_usage)
        };
        let pipelines = names.iter().map(pipeline).collect::<Result<_>>()?;
        let entries = recordings::dataset::list(&self.dataset)?;
        let recordings = entries.iter().map(|entry| entry.path.as_path());
        let others =
            self.machine.files().chain([&*self.dataset]).chain(names.iter().map(Path::new));
        outputs.check(recordings.chain(others))?;
        let intake = self.machine.intake(&self.source, None, &self.dataset)?;
        Ok((pipelines, Dataset::of(&self.dataset, &entries, &intake, progress)?))
    }
}

/// A preset or a TOML file, with `--seed` in place of its own.
pub fn seeded_pipeline(name: &str, global: &Global) -> Result<Pipeline> {
    let pipeline = Pipeline::load(name)?;
    Ok(Pipeline { seed: global.seed.unwrap_or(pipeline.seed), ..pipeline })
}
