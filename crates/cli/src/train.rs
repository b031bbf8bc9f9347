//! `vibdx train`: a model from labelled recordings.

use std::path::PathBuf;

use anyhow::Result;
use pipelines::{Model, TrainingSummary};
use report::results::training;

use crate::console::{self, Bar};
use crate::experiment::{Experiment, OnePipeline};
use crate::flags::Global;
use crate::outputs::{Outputs, write_report};

const UNTESTED: &str = "`vibdx evaluate` measures its accuracy.";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The model file to write, such as pump.vibdx
    #[arg(short, long, value_name = "MODEL")]
    out: PathBuf,
    /// Describe the model and draw its embedding
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    pipeline: OnePipeline,
    #[command(flatten)]
    experiment: Experiment,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let bar = Bar::new();
        let outputs = Outputs { model: Some(&self.out), ..Outputs::report(&self.report) };
        let (pipelines, dataset) =
            self.experiment.load(self.pipeline.names(), global, outputs, &bar)?;
        let model = Model::train(&pipelines[0], &dataset, &bar)?;
        model.save(&self.out)?;
        let (summary, out) =
            (TrainingSummary::new(&model, &dataset), self.out.display().to_string());
        let heading = self.experiment.heading("Trained", self.pipeline.names());
        write_report(&self.report, || {
            Ok(training::page(&summary, &model, &format!("{heading}, as {out}")))
        })?;
        drop(bar);

        if global.json {
            let mut object = serde_json::to_value(&summary)?;
            object["model"] = out.into();
            return console::json(&object);
        }
        console::say(heading)?;
        console::say_lines(training::lines(&summary))?;
        console::say(format!("Wrote {out}. {UNTESTED}"))
    }
}
