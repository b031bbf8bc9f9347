//! `vibdx inspect`: what a file holds.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use recordings::dataset::Entry;
use report::results::counted;
use report::results::inspection::{self, Inspected, MOST_DRAWN};

use crate::batch::{self, Batch};
use crate::console;
use crate::flags::{Global, Source};
use crate::outputs::{Outputs, write_report};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Draw each channel's waveform, spectrum and IMFs
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

impl Args {
    pub fn run(self, global: &Global) -> Result<()> {
        let files = batch::expanded(&self.files);
        Outputs::report(&self.report)
            .check(files.iter().map(|file| &file.path).chain(&self.files).map(PathBuf::as_path))?;
        let (intake, for_report) = (self.source.intake()?, self.report.is_some());
        let work = |index, entry: &Entry| {
            let (inspection, mut drawn) = intake.inspect(entry)?;
            let is_drawn = for_report && index < MOST_DRAWN;
            drawn.truncate(if is_drawn { (MOST_DRAWN / files.len()).max(1) } else { 0 });
            Ok(Inspected::new(inspection, &drawn, global.seed.unwrap_or(0), files.len()))
        };
        let (mut kept, mut damaged) = (Vec::new(), 0);
        let batch = Batch::run(&files, for_report, work, |inspected| {
            let found = &inspected.inspection;
            if global.json {
                console::json(found)
            } else {
                console::say_lines(inspection::lines(found))
            }?;
            found.unreadable.iter().for_each(|why| tracing::error!("{why}"));
            damaged += usize::from(found.damaged);
            kept.extend(for_report.then_some(inspected));
            Ok(())
        })?;
        if batch.has_results() {
            write_report(&self.report, || Ok(inspection::page(kept, &batch.failures)))?;
        }
        batch.finish()?;
        ensure!(damaged == 0, "a channel is damaged in {}", counted(damaged, "file"));
        Ok(())
    }
}
