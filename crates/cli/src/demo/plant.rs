//! A small simulated plant, with a year of monthly readings.

use std::path::Path;

use anyhow::Result;
use drivetrain::Element;
use drivetrain::rig::{Fault, Rig};
use rayon::prelude::*;

use super::files::{self, MACHINE};
use crate::outputs::write_text;

const POINTS: [&str; 2] = ["DE-H", "NDE-H"];
const DESCRIPTION: &str =
    "group = 2\nsupport = \"flexible\"\n\n[[shaft]]\nbearings = { drive-end = \"6205\" }\n";

/// What happens to a machine over the year.
struct Story {
    machine: &'static str,
    /// Added to its machine file.
    keys: &'static str,
    last_month: u32,
    /// The defect at a point, in a month.
    defect: fn(&str, u32) -> Option<Fault>,
}

const STORIES: [Story; 5] = [
    Story { machine: "compressor-1", keys: "", last_month: 12, defect: |_, _| None },
    Story {
        machine: "conveyor-2",
        keys: "repairs = [2026-09-01]\n",
        last_month: 12,
        defect: |point, month| {
            (point == "DE-H" && (7..9).contains(&month))
                .then_some(Fault::Bearing(Element::Inner, 1.0))
        },
    },
    Story { machine: "fan-3", keys: "", last_month: 6, defect: |_, _| None },
    Story {
        machine: "pump-4",
        keys: "",
        last_month: 12,
        defect: |point, month| {
            let severity = 0.03 * 1.7f64.powi(month.checked_sub(6)? as i32);
            (point == "NDE-H").then_some(Fault::Bearing(Element::Outer, severity))
        },
    },
    Story {
        machine: "pump-5",
        keys: "acknowledged = [{ point = \"DE-H\", date = 2026-12-15, note = \"Bearing ordered\" }]\n",
        last_month: 12,
        defect: |point, month| {
            (point == "DE-H" && month > 10).then_some(Fault::Bearing(Element::Inner, 1.0))
        },
    },
];

pub fn record(folder: &Path, seed: u64) -> Result<()> {
    let mut readings = Vec::new();
    for story in &STORIES {
        let folder = folder.join(story.machine);
        files::make_folder(&folder)?;
        write_text(&folder.join(MACHINE), &format!("{}{DESCRIPTION}", story.keys))?;
        for point in POINTS {
            readings.extend((1..=story.last_month).map(|month| {
                let rig =
                    Rig { faults: Vec::from_iter((story.defect)(point, month)), ..Rig::default() };
                (folder.join(point).join(format!("2026-{month:02}-14.csv")), rig)
            }));
        }
    }
    readings.par_iter().enumerate().try_for_each(|(index, (path, rig))| {
        let mut take = rig.measure(rig.rate as usize, seed.wrapping_add(index as u64))?;
        take.channels[0].name = "Acceleration".into();
        files::write(path, &take)
    })
}
