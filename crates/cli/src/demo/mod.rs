//! `vibdx demo`: the whole product on a simulated rig.

mod files;
mod plant;

use std::path::{Path, PathBuf};

use anyhow::Result;
use pipelines::{Dataset, Model, PRESETS, TrainingSummary};
use recordings::dataset::Entry;
use recordings::{Intake, Options};
use report::results::Examiner;
use report::results::diagnosis::{self, Case};
use report::results::training;
use report::{Cell, Table};

use crate::console::{self, Bar};
use crate::experiment::seeded_pipeline;
use crate::flags::Global;
use crate::outputs::write_text;
use files::{BLOWER, DIAGNOSIS, EMBEDDING, LIFE, MODEL, MODEL_REPORT, NEW, PLANT, TRAINING};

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
        plant::record(&self.out.join(PLANT), pipeline.seed)?;

        let bar = Bar::new();
        let dataset = Dataset::open(&self.out.join(TRAINING), &Intake::default(), &bar)?;
        let model = Model::train(&pipeline, &dataset, &bar)?;
        model.save(&self.out.join(MODEL))?;
        let intake = Intake::new(Options { bearing: Some(BEARING.into()), ..Options::default() })?;
        let examiner = Examiner { intake, model: Some(model.into()), ..Examiner::default() };
        let model = examiner.model.as_ref().expect("it was just given");
        let examine = |examiner: &Examiner, files: &[(PathBuf, &'static str)]| {
            let each = files.iter().map(|(path, truth)| {
                Ok((examiner.examine(&Entry::of(path), Some(files.len()))?, *truth))
            });
            each.collect::<Result<Vec<_>>>()
        };
        let cases = examine(&examiner, &new)?;
        let blower =
            examine(&Examiner::default(), &files::record_blower(&self.out, pipeline.seed)?)?;
        drop(bar);

        if global.json {
            for (case, truth) in cases.iter().chain(&blower) {
                let mut object = serde_json::to_value(&case.answer)?;
                (object["truth"], object["simulated"]) = ((*truth).into(), true.into());
                console::json(&object)?;
            }
        } else {
            self.print(model, &dataset, &cases)?;
            print_blower(&blower)?;
        }

        let subtitle = format!("Trained the pipeline {} on a simulated rig", self.pipeline);
        let trained = training::page(&TrainingSummary::new(model, &dataset), model, &subtitle);
        write_text(&self.out.join(MODEL_REPORT), &trained.html())?;
        write_text(&self.out.join(EMBEDDING), training::embedding(model).as_str())?;
        let basis = diagnosis::basis(examiner.intake.options(), &[], Some(Path::new(MODEL)));
        let cases = cases.into_iter().chain(blower).map(|(case, _)| case).collect();
        let page = diagnosis::page(&format!("Simulated recordings. {basis}"), cases, &[]);
        write_text(&self.out.join(DIAGNOSIS), &page.html())?;
        if global.json { Ok(()) } else { self.print_next_steps() }
    }

    fn print(&self, model: &Model, dataset: &Dataset, cases: &[(Case, &str)]) -> Result<()> {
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
        console::say_lines(training::sketch(model))?;
        console::say_lines(["", "Verdicts on new recordings, at another load and speed:"])?;
        let rows = cases.iter().filter_map(|&(Case { ref answer, .. }, truth)| {
            let (said, untrained) = (answer.trained()?, answer.untrained());
            let untrained = untrained.map_or("-", |diagnosis| diagnosis.verdict.name());
            let confidence = Cell::number(said.confidence, 2);
            Some([
                (&answer.file).into(),
                truth.into(),
                (&said.verdict).into(),
                confidence,
                untrained.into(),
            ])
        });
        let header = ["Recording", "Truth", "Model", "Confidence", "Without training"];
        console::say_lines(Table::of("", header, rows).lines())
    }

    fn print_next_steps(&self) -> Result<()> {
        let path = |name: &str| {
            let path = self.out.join(name).display().to_string();
            if path.contains(' ') { format!("\"{path}\"") } else { path }
        };
        let (one, new) = (path(&format!("{NEW}/pump-2.csv")), path(NEW));
        let reading = |number: u32| path(&format!("{BLOWER}/reading-{number}.csv"));
        console::say_lines([
            String::new(),
            format!("For the evidence, open {} in a browser. Then try:", path(DIAGNOSIS)),
            format!("  vibdx inspect {one}"),
            format!("  vibdx diagnose {one} --rpm 1770 --bearing {BEARING}"),
            format!("  vibdx diagnose {} --reference {}", reading(3), reading(1)),
            format!("  vibdx diagnose {new} --model {}", path(MODEL)),
            format!("  vibdx evaluate {}", path(TRAINING)),
            format!("  vibdx monitor {} --bearing {BEARING}", path(LIFE)),
            format!("  vibdx monitor {}", path(PLANT)),
        ])
    }
}

fn print_blower(cases: &[(Case, &str)]) -> Result<()> {
    console::say_lines(["", "A simulated blower, from three axes and with no training:"])?;
    let rows = cases.iter().filter_map(|&(Case { ref answer, .. }, truth)| {
        let found = answer.untrained()?;
        let velocity = Cell::number(found.severity.velocity_mm_s?, 1);
        let urgency = found.urgency.map_or("-", |urgency| urgency.name());
        Some([
            (&answer.file).into(),
            truth.into(),
            found.verdict.name().into(),
            urgency.into(),
            velocity,
        ])
    });
    let header = ["Recording", "Truth", "Verdict", "Urgency", "Velocity (mm/s)"];
    console::say_lines(Table::of("", header, rows).lines())
}
