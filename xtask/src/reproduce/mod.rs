//! Runs the evaluation cases through `pipelines`, and writes the results up.

mod cases;
mod contenders;
mod exhibit;
mod outcome;
mod runner;
mod scoring;
mod write_up;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use crate::catalogue;
use crate::fetch::{Missing, Source, Store};
use cases::{Case, Loader};
use contenders::Choice;
use outcome::Skipped;

/// Run the papers' experiments and the harder cases, and write a report.
#[derive(Debug, clap::Args)]
pub struct Reproduce {
    #[command(flatten)]
    source: Source,
    /// Run only this case; may be repeated. `simulated` runs all three simulated cases
    #[arg(long, value_name = "CASE", value_parser = PossibleValuesParser::new(cases::ALL.map(|case| case.name)))]
    only: Vec<String>,
    /// Measure only this preset, baseline or TOML file, or the `ablation`; may be repeated
    #[arg(long, value_name = "P", value_parser = Choice::parse)]
    pipeline: Vec<Choice>,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "target/reproduce")]
    out: PathBuf,
    /// Also renew the marked tables of this Markdown page, such as docs/results.md
    #[arg(long, value_name = "PAGE", conflicts_with_all = ["only", "pipeline"])]
    refresh: Option<PathBuf>,
}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        let Self { source, only, pipeline, out, refresh } = self;
        let mut loader = Loader { store: Store::open(source)?, catalogue: catalogue::load()? };
        fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
        let wanted =
            |case: &&Case| only.is_empty() || only.iter().any(|name| case.answers_to(name));
        let (mut outcomes, mut skipped) = (Vec::new(), Vec::new());
        let mut failure = Ok(());
        for case in cases::ALL.into_iter().filter(wanted) {
            let started = Instant::now();
            let measured =
                (case.load)(&mut loader).and_then(|data| runner::measure(case, &data, &pipeline));
            match measured {
                Ok(outcome) => {
                    eprintln!("{}: done in {:.1} s", case.name, started.elapsed().as_secs_f64());
                    outcomes.push(outcome);
                }
                Err(error) => {
                    eprintln!("{}: not run: {error:#}", case.name);
                    skipped.push(Skipped { case, reason: format!("{error:#}") });
                    if !error.is::<Missing>() {
                        failure = Err(error.context(format!("{} failed", case.name)));
                    }
                }
            }
        }
        outcomes.retain(|outcome| !outcome.rows.is_empty());
        let document = write_up::document(&outcomes, &skipped, &loader.catalogue)?;
        document.save(&out)?;
        print!("{}", write_up::headlines(&outcomes));
        println!("Report: {}", out.join("report.html").display());
        failure.and(loader.store.finish())?;
        refresh.map_or(Ok(()), |page| document.refresh(&page))
    }
}
