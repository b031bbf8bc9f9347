//! Project tasks, run as `cargo xtask TASK`.

#![allow(clippy::print_stdout, clippy::print_stderr)]

mod bench;
mod catalogue;
mod dist;
mod fetch;
mod marked;
mod reproduce;
mod tools;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    Fetch(fetch::Fetch),
    Reproduce(reproduce::Reproduce),
    Bench(bench::Bench),
    Dist(dist::Dist),
    #[command(hide = true)]
    TimeLibrary(bench::TimeLibrary),
}

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Fetch(task) => task.run(),
        Task::Reproduce(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Dist(task) => task.run(),
        Task::TimeLibrary(task) => task.run(),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// A bar on standard error, shown only on a terminal and cleared when it is dropped.
fn progress(name: &str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg:32!}");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(name.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

fn make_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(recordings::write_atomically(path, |file| file.write_all(bytes))?)
}
