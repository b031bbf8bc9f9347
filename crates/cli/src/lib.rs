//! The `vibdx` command line: arguments, progress and printing.
//!
//! ```
//! use std::process::ExitCode;
//!
//! assert_eq!(cli::run(["vibdx", "bearings", "--json"]), ExitCode::SUCCESS);
//! ```

mod batch;
mod bearings;
mod console;
mod decompose;
mod demo;
mod diagnose;
mod evaluate;
mod experiment;
mod features;
mod flags;
mod follow;
mod inspect;
mod outputs;
mod reference;
mod train;
mod usage;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use flags::Global;

const WRONG_USAGE: u8 = 2;

/// Tells from vibration what is wrong with a machine, and how urgent it is.
#[derive(Debug, Parser)]
#[command(name = "vibdx", version, max_term_width = 100, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

const EXAMPLES: &str = "\
Examples:
  vibdx demo
  vibdx inspect pump.csv
  vibdx diagnose pump.csv --rpm 1480 --bearing 6205 --report pump.html
  vibdx monitor pump/ --baseline 30 --watch
  vibdx train recordings/ --out pump.vibdx
  vibdx diagnose today.csv --model pump.vibdx";

#[derive(Debug, Subcommand)]
enum Command {
    /// Train and diagnose on a simulated rig, and leave files to try the other commands on
    Demo(demo::Args),
    /// List a file's channels with their length, rate, level and condition
    Inspect(inspect::Args),
    /// Name the failing part, from the machine's kinematics or with a trained model
    Diagnose(diagnose::Args),
    /// Turn a plant's readings into a work list, or follow one machine
    Monitor(follow::Args),
    /// Fit a model to labelled recordings
    Train(train::Args),
    /// Cross-validate pipelines on labelled recordings, and compare them
    Evaluate(evaluate::Args),
    /// Write a pipeline's features, a row for each segment
    Features(features::Args),
    /// Split a signal into modes, by EMD and its ensembles, VMD or wavelet packets
    Decompose(decompose::Args),
    /// List bearings with their defect frequencies, or every forcing frequency of a --machine
    Bearings(bearings::Args),
    /// List the preset pipelines, or print one as TOML to edit
    Presets(reference::PresetsArgs),
    /// Print a shell's completion script
    #[command(hide = true)]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(hide = true)]
    Man,
}

/// Runs a command line, whose first item is the program's name. Call it once in a process, since
/// it sets up the log and the thread pool.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    status(arguments).into()
}

/// As [`run`], with the exit status as a number.
pub fn status(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli.execute(),
        Err(help) if !help.use_stderr() => console::delivered(help.print()),
        Err(usage) => Err(usage.into()),
    };
    let Err(error) = outcome else { return 0 };
    console::complain(&error);
    if error.is::<clap::Error>() { WRONG_USAGE } else { 1 }
}

impl Cli {
    fn execute(self) -> Result<()> {
        let global = &self.global;
        console::start_log(global);
        if let Some(threads) = global.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        match self.command {
            Command::Demo(args) => args.run(global),
            Command::Inspect(args) => args.run(global),
            Command::Diagnose(args) => args.run(global),
            Command::Monitor(args) => args.run(global),
            Command::Train(args) => args.run(global),
            Command::Evaluate(args) => args.run(global),
            Command::Features(args) => args.run(global),
            Command::Decompose(args) => args.run(global),
            Command::Bearings(args) => args.run(global),
            Command::Presets(args) => args.run(global),
            Command::Completions { shell } => reference::completions(Self::command(), shell),
            Command::Man => reference::manual(&Self::command()),
        }
    }
}
