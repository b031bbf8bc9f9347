//! `vibdx diagnose`: a verdict on each recording.

use std::path::PathBuf;

use anyhow::Result;
use pipelines::{Model, References};
use recordings::dataset::{Entry, named_by};
use report::results::Examiner;
use report::results::diagnosis::{self, MOST_DRAWN};

use crate::batch::{self, Batch};
use crate::console;
use crate::flags::{Global, Machine, Scrutiny, Source};
use crate::outputs::{Outputs, write_report};

#[derive(Debug, clap::Args)]
#[command(override_usage = "\
vibdx diagnose <FILE>... [--rpm <RPM>] [--reference <PATH>] [OPTIONS]
       vibdx diagnose <FILE>... --machine <FILE.toml> [OPTIONS]
       vibdx diagnose <FILE>... --model <MODEL> [OPTIONS]")]
pub struct Args {
    /// Recordings, or folders or manifests of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A recording of the same point in good condition, or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    reference: Vec<PathBuf>,
    /// A model from `vibdx train`. With a bearing or gears too, their evidence is shown beside it
    #[arg(short, long)]
    model: Option<PathBuf>,
    /// Draw the evidence for each verdict
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    scrutiny: Scrutiny,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let settings = self.scrutiny.settings()?;
        let files = batch::expanded(&self.files);
        let good = self.reference.iter().map(named_by).collect::<Result<Vec<_>, _>>()?.concat();
        let inputs = files.iter().chain(&good).map(|file| &file.path);
        let inputs = inputs
            .chain(&self.files)
            .chain(&self.reference)
            .chain(&self.model)
            .map(PathBuf::as_path);
        Outputs::report(&self.report).check(inputs.chain(self.machine.files()))?;
        let intake = self.machine.intake(&self.source, self.scrutiny.gears, &files[0].path)?;
        let model = self.model.as_deref().map(Model::load).transpose()?.map(Into::into);
        let for_report = self.report.is_some();
        let examiner = Examiner { intake, references: References::new(good), model, settings };
        examiner.prepare(&files[0])?;
        let work = |index, entry: &Entry| {
            Ok(examiner
                .examine(entry, (for_report && index < MOST_DRAWN).then_some(files.len()))?)
        };
        let mut cases = Vec::new();
        let batch = Batch::run(&files, for_report, work, |case| {
            match global.json {
                true => console::json(&case.answer),
                false => console::say_lines(diagnosis::lines(&case.answer, files.len() == 1)),
            }?;
            cases.extend(for_report.then_some(case));
            Ok(())
        })?;
        if batch.has_results() {
            let basis =
                diagnosis::basis(examiner.intake.options(), &self.reference, self.model.as_deref());
            write_report(&self.report, || Ok(diagnosis::page(&basis, cases, &batch.failures)))?;
        }
        batch.finish()
    }
}
