//! Project tasks, run as `cargo xtask TASK`.

#![allow(clippy::print_stdout, clippy::print_stderr)]

mod bench;
mod catalogue;
mod dist;
mod fetch;
mod files;
mod marked;
mod progress;
mod reproduce;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// As in the binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
