//! Builds everything and installs the peers, then hands over to `bench/run.py`.

mod library;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools::{self, Python};
pub use library::TimeLibrary;

/// Time each stage beside its fastest peer. Needs Python 3.11 and installs the peers from PyPI.
#[derive(Debug, clap::Args)]
pub struct Bench {
    /// Time only this stage or table, such as eemd, entropies or scaling; may be repeated
    #[arg(long, value_name = "STAGE")]
    only: Vec<String>,
    /// Also renew the marked tables of this Markdown page, such as docs/performance.md
    #[arg(long, value_name = "PAGE", conflicts_with = "only")]
    refresh: Option<PathBuf>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (scripts, folder) = (tools::root().join("xtask/bench"), tools::target().join("bench"));
        // Before the builds, which may replace this program's file.
        let xtask = std::env::current_exe()?;
        let (binary, python) = (tools::binary()?, Python::prepare()?);
        let wheel = python.wheel(&folder)?;
        tools::run(python.install().arg("--requirement").arg(scripts.join("requirements.txt")))?;
        // openconmo would hold other peers at old releases.
        let alone = ["--force-reinstall", "--no-deps", "openconmo"];
        tools::run(python.install().args(alone).arg(wheel))?;
        let mut script = Command::new(python.program("python"));
        tools::run(
            script.arg(scripts.join("run.py")).args([&xtask, &binary, &folder]).args(self.only),
        )?;
        let table = |name: &str| fs::read_to_string(folder.join(format!("{name}.md"))).ok();
        self.refresh.map_or(Ok(()), |page| crate::marked::refresh(&page, table))
    }
}
