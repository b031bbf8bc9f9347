//! A plant's work list.

use std::path::PathBuf;
use std::time::Duration;

use monitor::{Error, Keep, Point, Receipt, Record, Schedule, Site, Verdict, work_list};
use pyo3::prelude::*;
use report::results::{plant, work};

use crate::convert::{file_error, invalid, monitor_error, to_json};
use crate::inputs::Stated;
use crate::work::interruptibly;

/// What is monitored, as `vibdx.plant` describes it.
#[derive(FromPyObject)]
pub struct Route {
    path: PathBuf,
    baseline: Option<usize>,
    state: Option<PathBuf>,
    settle: f64,
    stated: Stated,
}

impl Route {
    fn open(&self) -> PyResult<Site> {
        let keep = Keep::new(self.state.clone(), false).map_err(monitor_error)?;
        Site::open(&self.path, self.baseline, &self.stated.clone().intake()?, keep)
            .map_err(monitor_error)
    }
}

/// Each point's folder or manifest, and its state file.
#[pyfunction]
pub fn points_of(py: Python<'_>, route: Route) -> PyResult<Vec<(PathBuf, Option<PathBuf>)>> {
    interruptibly(py, move |_| {
        let site = route.open()?;
        let each =
            site.points().iter().map(|point| Ok((point.source.clone(), site.state_of(point)?)));
        each.collect::<Result<_, _>>().map_err(monitor_error)
    })
}

/// The work list as JSON, as text and as HTML, and every reading as JSON.
type Listed = ([String; 3], Vec<String>);

/// Judges what is new. With `outputs`, which are the table and the report, it also gives its results.
#[pyfunction]
pub fn follow(
    py: Python<'_>,
    route: Route,
    outputs: Option<[Option<PathBuf>; 2]>,
) -> PyResult<Option<Listed>> {
    let settle =
        Duration::try_from_secs_f64(route.settle).ok().filter(|settle| settle.as_secs() <= 86_400);
    let settle =
        settle.ok_or_else(|| invalid("`settle` must be a number of seconds, from 0 to a day"))?;
    interruptibly(py, move |caller| {
        for output in outputs.iter().flatten().flatten() {
            let inputs = route.state.iter().chain([&route.path]);
            recordings::ensure_not_input(output, inputs).map_err(|error| file_error(&error))?;
        }
        let (mut site, mut readings) = (route.open()?, Vec::new());
        let mut keep = |point: &Point, record: &Record| {
            readings.push(to_json(&Verdict::at(point, record, true)));
            if caller.waits() { Ok(()) } else { Err(Error::Cancelled) }
        };
        let schedule = Schedule { watch: false, settle, receipt: Receipt::Batch };
        // A state has the whole history, as it stands once late files have taken their places.
        let is_kept = route.state.is_some();
        let deliver = |point: &Point, record: &Record| {
            if is_kept && caller.waits() { Ok(()) } else { keep(point, record) }
        };
        let waiting = site.run(schedule, deliver, |_| Ok(())).map_err(monitor_error)?;
        let Some([table, report]) = outputs else { return Ok(None) };
        if waiting > 0 {
            tracing::warn!(
                "{}: {waiting} of its files are still being written, and are left for the next run",
                route.path.display()
            );
        }
        let name = route.path.to_string_lossy();
        site.replay(keep).map_err(monitor_error)?;
        site.single().map(|one| one.ensure_baseline(&name)).transpose().map_err(monitor_error)?;
        plant::write_site(&site, &name, table.as_deref(), report.as_deref())
            .map_err(monitor_error)?;
        let machines = work_list(site.points());
        let list = [
            to_json(&machines)?,
            work::lines(&machines).join("\n"),
            work::overview(&machines).html(),
        ];
        Ok(Some((list, readings.into_iter().collect::<PyResult<_>>()?)))
    })
}
