//! `vibdx features`: a data set's features as a table.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use pipelines::{FeatureTable, Framing};
use recordings::TableFormat;
use report::results::counted;

use crate::console::{self, Bar};
use crate::experiment::{Experiment, OnePipeline};
use crate::flags::Global;
use crate::outputs::Outputs;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A .csv file, which also gives each row's file, label, segment and any group, or a .npy file
    #[arg(short, long)]
    out: PathBuf,
    /// The share that a segment has in common with the next
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_negative_numbers = true)]
    overlap: f64,
    #[command(flatten)]
    pipeline: OnePipeline,
    #[command(flatten)]
    experiment: Experiment,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let bar = Bar::new();
        let outputs = Outputs { tables: vec![&self.out], ..Outputs::default() };
        let (pipelines, dataset) =
            self.experiment.load(self.pipeline.names(), global, outputs, &bar)?;
        let table = FeatureTable::overlapping(&pipelines[0], self.overlap, &dataset, &bar)?;
        table.write(&self.out)?;
        drop(bar);

        let (out, recordings) = (self.out.display().to_string(), dataset.members().len());
        let Framing { rate, segment, .. } = table.framing;
        let groups = HashSet::<_>::from_iter(&table.groups).len();
        if table.has_groups() && TableFormat::of(&self.out)? == TableFormat::Npy {
            tracing::warn!(
                "{out} cannot hold the groups, which a split must keep whole; write a .csv file"
            );
        }
        if global.json {
            return console::json(&serde_json::json!({
                "out": out, "recordings": recordings, "segments": table.segments.len(),
                "features": table.names, "rate": rate, "segment": segment, "step": table.step,
                "groups": groups,
            }));
        }
        console::say(format!(
            "Wrote {} of {} ({segment} samples at {rate} Hz) from {} to {out}.",
            counted(table.names.len(), "feature"),
            counted(table.segments.len(), "segment"),
            counted(recordings, "recording"),
        ))?;
        let advice =
            format!("Split by the column `group`, which has {}.", counted(groups, "value"));
        console::say_lines(table.has_groups().then_some(advice))
    }
}
