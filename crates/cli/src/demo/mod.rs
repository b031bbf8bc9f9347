//! `vibdx demo`: the whole product on a simulated rig.

mod files;
mod sketch;

use std::path::{Path, PathBuf};

use anyhow::Result;
use pipelines::{Dataset, Hints, Model, PRESETS};

use crate::charts;
use crate::console::{self, Bar};
use crate::diagnose::{self, Case, Examiner};
use crate::flags::{Global, seeded_pipeline};
use crate::listing::{Entry, Listing};
use crate::outputs::write_text;
use crate::train::Training;
use files::{DIAGNOSIS, EMBEDDING, LIFE, MODEL, MODEL_REPORT, NEW, TRAINING};

const BEARING: &str = "6205";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder for the simulated recordings, the model and the reports
    #[arg(short, long, value_name = "DIR", default_value = "vibdx-demo")]
    out: PathBuf,
    /// A name from `vibdx presets`, or a TOML file
    #[arg(long, default_value = PRESETS[0].0)]
    pipeline: String,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let pipeline = seeded_pipeline(&self.pipeline, global)?;
        files::claim(&self.out)?;
        let new = files::record(&self.out, pipeline.seed)?;

        let bar = Bar::new();
        let dataset = Dataset::open(&self.out.join(TRAINING), &Hints::default(), &bar)?;
        let model = Model::train(&pipeline, &dataset, &bar)?;
        model.save(&self.out.join(MODEL))?;
        let examiner = Examiner {
            hints: Hints { orders: Some(BEARING.parse()?), ..Hints::default() },
            model: Some(&model),
            gears: None,
            settings: drivetrain::Settings::default(),
        };
        let cases = new.iter().map(|(path, _)| examiner.examine(path, true));
        let cases: Vec<Case> = cases.collect::<Result<_>>()?;
        drop(bar);

        let truths = new.iter().map(|&(_, truth)| truth);
        if global.json {
            for (case, truth) in cases.iter().zip(truths) {
                let mut object = serde_json::to_value(case)?;
                (object["truth"], object["simulated"]) = (truth.into(), true.into());
                console::json(&object)?;
            }
        } else {
            self.print(&model, &dataset, cases.iter().zip(truths))?;
        }

        let subtitle = format!("Trained the pipeline {} on a simulated rig", self.pipeline);
        let training = Training::new(&model, &dataset).page(&subtitle);
        write_text(&self.out.join(MODEL_REPORT), &training.html())?;
        write_text(&self.out.join(EMBEDDING), charts::embedding(&model).svg().as_str())?;
        let basis = examiner.basis(Some(Path::new(MODEL)));
        let diagnosis = diagnose::page(&format!("Simulated recordings. {basis}"), cases, &[]);
        write_text(&self.out.join(DIAGNOSIS), &diagnosis.html())?;
        if global.json { Ok(()) } else { self.print_next_steps() }
    }

    fn print<'a>(
        &self,
        model: &Model,
        dataset: &Dataset,
        cases: impl Iterator<Item = (&'a Case, &'a str)>,
    ) -> Result<()> {
        console::say_lines([
            format!(
                "This is a simulated rig with a {BEARING} bearing; no real machine was measured."
            ),
            String::new(),
            format!(
                "Trained the pipeline {} on {} recordings. Their segments in its embedding:",
                self.pipeline,
                dataset.members().len()
            ),
        ])?;
        console::say_lines(sketch::lines(model))?;
        console::say_lines(["", "Verdicts on new recordings, at another load and speed:"])?;
        let rows = cases.map(|(case, truth)| {
            let (verdict, confidence, _) = case.conclusion();
            let untrained = case.untrained().map_or("-", |summary| summary.verdict.name());
            let (file, confidence) = (&case.file, Entry::Number(confidence, 2));
            [file.into(), truth.into(), verdict.into(), confidence, untrained.into()]
        });
        let header = ["Recording", "Truth", "Model", "Confidence", "Without training"];
        Listing::new(header, rows).print()
    }

    fn print_next_steps(&self) -> Result<()> {
        let path = |name: &str| {
            let path = self.out.join(name).display().to_string();
            if path.contains(' ') { format!("\"{path}\"") } else { path }
        };
        let (one, new) = (path(&format!("{NEW}/pump-2.csv")), path(NEW));
        console::say_lines([
            String::new(),
            format!("For the evidence, open {} in a browser. Then try:", path(DIAGNOSIS)),
            format!("  vibdx inspect {one}"),
            format!("  vibdx diagnose {one} --rpm 1770 --bearing {BEARING}"),
            format!("  vibdx diagnose {new} --model {}", path(MODEL)),
            format!("  vibdx evaluate {}", path(TRAINING)),
            format!("  vibdx monitor {} --baseline 15 --bearing {BEARING}", path(LIFE)),
        ])
    }
}
