//! `vibdx train`: a model from labelled recordings.

use std::path::PathBuf;

use anyhow::Result;
use pipelines::features::Block;
use pipelines::{Dataset, Model};
use report::Page;
use serde::Serialize;

use crate::charts;
use crate::console::{self, Bar};
use crate::flags::{Experiment, Global};
use crate::listing::{Entry, Listing, counted, hertz};
use crate::outputs::{Outputs, write_report};

const UNTESTED: &str = "Training measures no accuracy; `vibdx evaluate` does.";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The model file to write, such as pump.vibdx
    #[arg(short, long, value_name = "MODEL")]
    out: PathBuf,
    /// Describe the model and draw its embedding
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    experiment: Experiment,
}

/// What a model was given, and what it made of it.
#[derive(Serialize)]
pub struct Training<'a> {
    labels: &'a [String],
    /// For each label.
    recordings: Vec<usize>,
    /// For each label.
    segments: Vec<usize>,
    rate: f64,
    segment: usize,
    pipeline: &'a pipelines::Pipeline,
    #[serde(skip)]
    model: &'a Model,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let bar = Bar::new();
        let outputs = Outputs { model: Some(&self.out), ..Outputs::report(&self.report) };
        let (pipeline, dataset) = self.experiment.load(global, outputs, &bar)?;
        let model = Model::train(&pipeline, &dataset, &bar)?;
        model.save(&self.out)?;
        let (training, out) = (Training::new(&model, &dataset), self.out.display().to_string());
        let heading = self.experiment.heading("Trained");
        write_report(&self.report, || Ok(training.page(&format!("{heading}, as {out}"))))?;
        drop(bar);

        if global.json {
            let mut object = serde_json::to_value(&training)?;
            object["model"] = out.into();
            return console::json(&object);
        }
        console::say(heading)?;
        training.listing().print()?;
        console::say_lines(training.stages())?;
        console::say(format!("Wrote {out}. {UNTESTED}"))
    }
}

impl<'a> Training<'a> {
    pub fn new(model: &'a Model, dataset: &Dataset) -> Self {
        let (labels, framing) = (model.labels(), model.framing());
        let (mut recordings, mut segments) = (vec![0; labels.len()], vec![0; labels.len()]);
        for part in dataset.parts(framing) {
            recordings[part.class] += 1;
            segments[part.class] += part.segments.len();
        }
        let (rate, segment, pipeline) = (framing.rate, framing.segment, model.pipeline());
        Self { labels, recordings, segments, rate, segment, pipeline, model }
    }

    fn listing(&self) -> Listing {
        let row = |(class, label): (usize, &String)| {
            [label.into(), Entry::count(self.recordings[class]), Entry::count(self.segments[class])]
        };
        Listing::new(["Label", "Recordings", "Segments"], self.labels.iter().enumerate().map(row))
    }

    fn stages(&self) -> [String; 4] {
        let block = |block: &Block| format!("{} ({})", block.kind(), block.names().len());
        let blocks: Vec<String> = self.pipeline.features.iter().map(block).collect();
        let embedding = self.pipeline.embedding.as_ref().map_or("none".into(), |embedding| {
            let method = format!("{:?}", embedding.method).to_lowercase();
            format!("{method}, in at most {}", counted(embedding.dimensions, "dimension"))
        });
        [
            format!("Segments: {} samples at {}", self.segment, hertz(self.rate)),
            format!("Features: {}", blocks.join(", ")),
            format!("Embedding: {embedding}"),
            format!("Classifier: {}", self.pipeline.classifier.name()),
        ]
    }

    pub fn page(&self, subtitle: &str) -> Page {
        let mut page = Page::new("Model");
        page.subtitle(subtitle)
            .list(self.stages())
            .table(self.listing().table("The training data."))
            .figure(charts::training_figure(self.model))
            .paragraph(
                "The model was fitted to these segments, so they look further apart than new ones \
                 will. To measure its accuracy, run vibdx evaluate.",
            );
        page
    }
}
