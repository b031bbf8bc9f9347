//! The report on a plant: its work list, and behind that each machine's points.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use monitor::{Point, Result, Site, Standing, work_list};
use serde::Serialize;

use super::{findings, monitoring, work};
use crate::Page;
use crate::explorer::Chunk;
use crate::explorer::history::{self, PointData};
use crate::text::printable;

/// In print and without scripts, the worst machines are drawn, up to this many.
const MOST_DRAWN: usize = 30;
/// With more readings than this, a page would be too slow to open with all their spectra in it.
const MOST_IN_ONE_FILE: u64 = 250;

#[derive(Serialize)]
struct PlantData {
    machines: Vec<MachineEntry>,
    folder: Option<String>,
}

#[derive(Serialize)]
struct MachineEntry {
    name: String,
    rank: i8,
    overdue: bool,
    points: Vec<PointEntry>,
}

#[derive(Serialize)]
struct PointEntry {
    name: String,
    urgency: &'static str,
    summary: String,
    chunk: String,
}

/// Writes what is asked for of a site: its work list as CSV, and its report.
pub fn write_site(
    site: &Site,
    name: &str,
    table: Option<&Path>,
    report: Option<&Path>,
) -> Result<()> {
    let machines = work_list(site.points());
    let save = |path, text: String| {
        recordings::write_atomically(path, |file| file.write_all(text.as_bytes()))
    };
    table.map(|path| save(path, work::table(&machines).csv())).transpose()?;
    match (report, site.points()) {
        (Some(path), _) if site.is_fleet() => write(path, name, &machines),
        (Some(path), [Point { folder: Some(one), .. }]) => {
            Ok(save(path, monitoring::point(name, one)?.html())?)
        }
        _ => Ok(()),
    }
}

/// Writes the report. The data of a large plant's points goes in the folder `NAME_files` beside it.
pub fn write(path: &Path, name: &str, machines: &[Standing]) -> Result<()> {
    let followers = machines.iter().flat_map(|one| &one.points).filter_map(|one| one.follower());
    let is_large = followers.map(|one| one.monitor().count()).sum::<u64>() > MOST_IN_ONE_FILE;
    let mut folder_name = path.file_stem().unwrap_or_default().to_owned();
    folder_name.push("_files");
    let folder = path.with_file_name(&folder_name);

    let (mut page, mut entries) = (Page::new("Work list"), Vec::new());
    for machine in machines {
        let mut points = Vec::new();
        for point in &machine.points {
            let (name, fresh) = chunk_of(point, is_large.then_some(&folder))?;
            points.push(entry(point, name));
            match fresh {
                Some(chunk) if is_large => keep(&chunk, &folder)?,
                Some(chunk) => page.carry(chunk),
                None => {}
            }
        }
        let rank = machine.condition.urgency.map_or(-1, |urgency| urgency as i8);
        let (name, overdue) = (printable(machine.machine), machine.overdue);
        entries.push(MachineEntry { name, rank, overdue, points });
    }
    let points = entries.iter().flat_map(|machine| &machine.points);
    let in_use = HashSet::from_iter(points.map(|point| file_of(&point.chunk, &folder)));
    let folder_name = is_large.then(|| folder_name.to_string_lossy().into());
    let data = PlantData { machines: entries, folder: folder_name };
    page.subtitle(name).paragraph(&work::tally(machines)).table(work::overview(machines));
    page.explorer("plant", Chunk::new(&data));

    page.still(|page| {
        page.paragraph(&format!("Up to {MOST_DRAWN} machines are drawn below."));
        for machine in machines.iter().take(MOST_DRAWN) {
            let Some(follower) = machine.points[0].follower() else { continue };
            let title = Vec::from_iter([machine.machine].into_iter().chain(machine.point));
            monitoring::add_point(
                page.section(&title.join(" / ")),
                follower,
                &follower.whole_history()?,
                None,
            );
        }
        Ok::<_, monitor::Error>(())
    })?;
    recordings::write_atomically(path, |file| file.write_all(page.html().as_bytes()))?;
    prune(&folder, &in_use);
    Ok(())
}

fn entry(point: &Point, chunk: String) -> PointEntry {
    let caveat = point.caveat().map(|caveat| printable(&caveat.to_string()));
    let said = point.current().map(history::summary).into_iter().chain(caveat);
    PointEntry {
        name: printable(point.name.as_deref().unwrap_or(&point.machine)),
        urgency: findings::urgency(point.current().and_then(|record| record.urgency)),
        summary: Vec::from_iter(said).join(" "),
        chunk,
    }
}

/// The name of a point's data, and the data unless a `folder` has it from an earlier report.
fn chunk_of(point: &Point, folder: Option<&PathBuf>) -> Result<(String, Option<Chunk>)> {
    let Some(source) = &point.folder else {
        let empty = Chunk::new(&PointData::new(&Default::default(), &Default::default()));
        return Ok((empty.name.clone(), Some(empty)));
    };
    let (history, machine) = (source.follower().whole_history()?, source.machine());
    let mut data = PointData::new(&history, machine);
    let described =
        (env!("CARGO_PKG_VERSION"), format!("{machine:?}"), &point.source.to_string_lossy());
    let name = Chunk::name_for(&(described, &data));
    if folder.is_some_and(|folder| file_of(&name, folder).is_file()) {
        return Ok((name, None));
    }
    data.draw_from(source, &history)?;
    Ok((name.clone(), Some(Chunk::named(name, &data))))
}

fn file_of(chunk: &str, folder: &Path) -> PathBuf {
    folder.join(chunk).with_extension("js")
}

fn keep(chunk: &Chunk, folder: &Path) -> Result<()> {
    // If the folder cannot be made, writing in it says why.
    _ = fs::create_dir(folder);
    let write = |file: &mut dyn std::io::Write| file.write_all(chunk.script.as_bytes());
    Ok(recordings::write_atomically(file_of(&chunk.name, folder), write)?)
}

/// Removes the data of earlier reports, and nothing else. What cannot be removed does no harm.
fn prune(folder: &Path, in_use: &HashSet<PathBuf>) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for file in files.filter(|file| !in_use.contains(file)) {
        let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".js"));
        if name.is_some_and(Chunk::is_name) {
            _ = fs::remove_file(file);
        }
    }
}
