//! `vibdx diagnose`: a verdict on each recording.

mod evidence;
mod page;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ArgGroup;
use drivetrain::{GearPair, Settings};
use pipelines::untrained::{self, Summary};
use pipelines::{Hints, Model, Signal};
use report::Figure;
use serde::Serialize;

use crate::batch::{self, Batch};
use crate::console;
use crate::flags::{Global, Machine, Scrutiny, Source};
use crate::outputs::{Outputs, write_report};
pub use page::page;

/// A report draws the evidence of this many files, and lists the verdicts of all.
const MOST_DRAWN: usize = 50;

#[derive(Debug, clap::Args)]
#[command(override_usage = "\
vibdx diagnose <FILE>... --rpm <RPM> --bearing <NAME> [OPTIONS]
       vibdx diagnose <FILE>... --model <MODEL> [OPTIONS]")]
#[command(group = ArgGroup::new("basis")
    .args(["model", "bearing", "orders", "gears"]).required(true).multiple(true))]
pub struct Args {
    /// Recordings, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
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
        let inputs = files.iter().chain(&self.model).map(PathBuf::as_path);
        Outputs::report(&self.report).check(inputs)?;
        let model = self.model.as_deref().map(Model::load).transpose()?;
        let examiner = Examiner {
            hints: self.machine.hints(&self.source),
            model: model.as_ref(),
            gears: self.scrutiny.gears,
            settings,
        };
        let for_report = self.report.is_some();
        let work = |index, path: &Path| examiner.examine(path, for_report && index < MOST_DRAWN);
        let mut cases = Vec::new();
        let batch = Batch::run(&files, for_report, work, |case| {
            case.print(global)?;
            if files.len() == 1 && !global.json {
                evidence::print(&case)?;
            }
            cases.extend(for_report.then_some(case));
            Ok(())
        })?;
        if batch.has_results() {
            let basis = examiner.basis(self.model.as_deref());
            write_report(&self.report, || Ok(page(&basis, cases, &batch.failures)))?;
        }
        batch.finish()
    }
}

/// What recordings are judged by.
pub struct Examiner<'a> {
    pub hints: Hints,
    pub model: Option<&'a Model>,
    pub gears: Option<GearPair>,
    pub settings: Settings,
}

/// What was found in one recording.
#[derive(Serialize)]
pub struct Case {
    pub file: String,
    #[serde(flatten)]
    pub finding: Finding,
    #[serde(skip)]
    figures: Vec<Figure>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Finding {
    Untrained(Summary),
    Trained {
        #[serde(flatten)]
        verdict: pipelines::Verdict,
        #[serde(skip_serializing_if = "Option::is_none")]
        untrained: Option<Summary>,
    },
}

impl Examiner<'_> {
    /// Judges a file, and draws the evidence if `drawn`.
    pub fn examine(&self, path: &Path, drawn: bool) -> Result<Case> {
        let signal = self.hints.read(path)?;
        let mut figures = Vec::new();
        let mut kinematic = |signal: &Signal| {
            let diagnosis = untrained::diagnose(signal, self.gears, &self.settings)?;
            if drawn {
                figures = evidence::figures(signal, &diagnosis);
            }
            Ok::<_, pipelines::Error>(Summary::from(&diagnosis))
        };
        let finding = match self.model {
            None => Finding::Untrained(kinematic(&signal)?),
            Some(model) => {
                let verdict = model.diagnose(&signal, &())?;
                let asked = signal.orders.is_some() || self.gears.is_some();
                let untrained = asked.then(|| kinematic(&signal)).and_then(|outcome| {
                    outcome.inspect_err(|why| tracing::warn!("only the model judges {why}")).ok()
                });
                if drawn {
                    figures.insert(0, evidence::place(model, &verdict));
                }
                Finding::Trained { verdict, untrained }
            }
        };
        Ok(Case { file: signal.name, finding, figures })
    }

    /// What the verdicts rest on, for a report's subtitle.
    pub fn basis(&self, model: Option<&Path>) -> String {
        let model = model.map(|path| format!("the model {}", path.display()));
        let bearing = self.hints.orders.map(|orders| {
            let each = orders.known().map(|(part, order)| format!("{part} {order:.3}"));
            format!("a bearing with the fault orders {}", each.collect::<Vec<_>>().join(", "))
        });
        let gears =
            self.gears.map(|pair| format!("gears of {} and {} teeth", pair.teeth, pair.mate_teeth));
        let parts: Vec<String> = [model, bearing, gears].into_iter().flatten().collect();
        format!("From {}", parts.join(", and "))
    }
}

impl Case {
    /// The verdict with any further faults, its confidence and the sentence on why.
    pub fn conclusion(&self) -> (String, f64, &str) {
        match &self.finding {
            Finding::Untrained(found) => (faults(found), found.confidence, &found.reason),
            Finding::Trained { verdict: found, .. } => {
                (found.verdict.clone(), found.confidence, &found.reason)
            }
        }
    }

    /// What the kinematics alone say, if they were asked.
    pub fn untrained(&self) -> Option<&Summary> {
        match &self.finding {
            Finding::Untrained(summary) => Some(summary),
            Finding::Trained { untrained, .. } => untrained.as_ref(),
        }
    }

    pub fn print(&self, global: &Global) -> Result<()> {
        if global.json {
            return console::json(self);
        }
        let (verdict, confidence, reason) = self.conclusion();
        let mut lines = vec![format!("{}: {}", self.file, rated(&verdict, confidence))];
        lines.push(format!("  {reason}"));
        if let Finding::Trained { untrained: Some(summary), .. } = &self.finding {
            let verdict = rated(&faults(summary), summary.confidence);
            lines.push(format!("  Without the model: {verdict}. {}", summary.reason));
        }
        console::say_lines(lines)
    }
}

/// The verdict with any further faults.
fn faults(summary: &Summary) -> String {
    let also = summary.also.iter().map(|fault| format!(", also {fault}"));
    [summary.verdict.to_string()].into_iter().chain(also).collect()
}

/// `unknown` has no confidence to show.
fn rated(verdict: &str, confidence: f64) -> String {
    if confidence > 0.0 {
        format!("{verdict} (confidence {confidence:.2})")
    } else {
        verdict.into()
    }
}
