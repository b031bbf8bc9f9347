//! The demo's folder and the simulated recordings in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use drivetrain::Element;
use drivetrain::rig::{Fault, Rig, bearing_conditions, machine_conditions};
use measurement::Measurement;
use rayon::prelude::*;

use crate::outputs::write_text;

pub const TRAINING: &str = "training";
pub const NEW: &str = "new";
pub const LIFE: &str = "life";
pub const BLOWER: &str = "blower";
pub const PLANT: &str = "plant";
pub const MODEL: &str = "model.vibdx";
pub const MODEL_REPORT: &str = "model.html";
pub const DIAGNOSIS: &str = "diagnosis.html";
pub const EMBEDDING: &str = "embedding.svg";
/// So that no machine file above the demo's folder is taken for the rig's.
pub const MACHINE: &str = "machine.toml";
/// Shows that the names above are an earlier demo's, and so may be written again.
const MARKER: &str = ".vibdx-demo";

/// The load in percent and the speed of each training recording, and of the new ones.
const TRAINING_RUNS: [(u32, f64); 3] = [(60, 1797.0), (80, 1780.0), (100, 1760.0)];
const NEW_RUN: (u32, f64) = (90, 1770.0);
const SECONDS: f64 = 3.0;
/// A bearing's life is this many snapshots of a second. A defect grows over the last of them.
const SNAPSHOTS: u32 = 40;
const HEALTHY_SNAPSHOTS: u32 = 26;
const GROWTH: f64 = 0.12;

/// The machine of `machine_conditions`, with no bearing number, as is usual in a plant.
const BLOWER_FILE: &str = r#"name = "Simulated blower"
group = 2
support = "flexible"

[[shaft]]
name = "motor"
blades = 7

[[shaft]]
name = "rotor"
belt = { driving = 125, driven = 200, length = 1400 }

[[sensor]]
channel = "horizontal"
direction = "horizontal"

[[sensor]]
channel = "vertical"
direction = "vertical"

[[sensor]]
channel = "axial"
direction = "axial"
"#;

/// Makes the folder, unless the demo would replace something in it that is not its own.
pub fn claim(folder: &Path) -> Result<()> {
    let names =
        [TRAINING, NEW, LIFE, BLOWER, PLANT, MODEL, MODEL_REPORT, DIAGNOSIS, EMBEDDING, MACHINE];
    let taken =
        names.map(|name| folder.join(name)).into_iter().find(|p| p.symlink_metadata().is_ok());
    if let Some(taken) = taken.filter(|_| !folder.join(MARKER).is_file()) {
        bail!("{} exists and is not from a demo; name another folder with --out", taken.display());
    }
    make_folder(folder)?;
    write_text(&folder.join(MACHINE), "name = \"Simulated rig\"\n")?;
    write_text(&folder.join(MARKER), "`vibdx demo` made this folder, and may write it again.\n")
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))
}

/// Writes every recording, and returns the path and the true label of the new ones.
pub fn record(folder: &Path, seed: u64) -> Result<Vec<(PathBuf, &'static str)>> {
    let running = |rig: &Rig, (load, rpm): (u32, f64)| Rig {
        load: f64::from(load) / 100.0,
        rpm,
        ..rig.clone()
    };
    let (mut takes, mut new) = (Vec::new(), Vec::new());
    for (number, condition) in (1..).zip(bearing_conditions()) {
        for run in TRAINING_RUNS {
            let path =
                folder.join(TRAINING).join(condition.label).join(format!("load-{}.csv", run.0));
            takes.push((path, running(&condition.rig, run), SECONDS));
        }
        let path = folder.join(NEW).join(format!("pump-{number}.csv"));
        new.push((path.clone(), condition.label));
        takes.push((path, running(&condition.rig, NEW_RUN), SECONDS));
    }
    for day in 1..=SNAPSHOTS {
        let severity = GROWTH * f64::from(day.saturating_sub(HEALTHY_SNAPSHOTS));
        let rig = Rig { faults: vec![Fault::Bearing(Element::Outer, severity)], ..Rig::default() };
        takes.push((folder.join(LIFE).join(format!("day-{day:02}.csv")), rig, 1.0));
    }
    let first_seed = seed.wrapping_mul(takes.len() as u64);
    takes.par_iter().enumerate().try_for_each(|(index, (path, rig, seconds))| {
        let mut take =
            rig.measure((seconds * rig.rate) as usize, first_seed.wrapping_add(index as u64))?;
        take.channels[0].name = "Acceleration".into();
        write(path, &take)
    })?;
    Ok(new)
}

/// Writes three axes of a blower in each of its states, and returns their paths and true labels.
pub fn record_blower(folder: &Path, seed: u64) -> Result<Vec<(PathBuf, &'static str)>> {
    let folder = folder.join(BLOWER);
    make_folder(&folder)?;
    write_text(&folder.join(MACHINE), BLOWER_FILE)?;
    let each = machine_conditions().into_par_iter().enumerate().map(|(index, condition)| {
        let (path, rig) = (folder.join(format!("reading-{}.csv", index + 1)), condition.rig);
        write(
            &path,
            &rig.measure_axes((SECONDS * rig.rate) as usize, seed.wrapping_add(index as u64))?,
        )?;
        Ok((path, condition.label))
    });
    each.collect()
}

/// Writes a recording in g as an instrument would export it.
pub fn write(path: &Path, take: &Measurement) -> Result<()> {
    let (channels, rpm) = (&take.channels, take.rpm().unwrap_or_default());
    path.parent().map(make_folder).transpose()?;
    Ok(recordings::write_atomically(path, |file| {
        let names = Vec::from_iter(channels.iter().map(|channel| format!("{} (g)", channel.name)));
        writeln!(file, "Simulated by vibdx demo")?;
        writeln!(
            file,
            "Sample rate: {} Hz\nSpeed: {rpm} rpm\n{}",
            channels[0].rate,
            names.join(",")
        )?;
        (0..channels[0].samples.len()).try_for_each(|row| {
            let cells = channels
                .iter()
                .map(|channel| ((channel.samples[row] * 1e4).round() / 1e4).to_string());
            writeln!(file, "{}", Vec::from_iter(cells).join(","))
        })
    })?)
}
