//! Recordings.

use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use recordings::dataset::{Entry, list_unlabelled};
use recordings::{Intake, Options};
use report::results::inspection::{self, Inspected, MOST_DRAWN};

use crate::convert::{Vector, file_error, save_page, to_json};
use crate::work::interruptibly;

/// Becomes a dictionary with the fields of `vibdx.Channel`.
#[derive(IntoPyObject)]
pub struct Channel<'py> {
    samples: Vector<'py>,
    rate: Option<f64>,
    name: String,
    column: usize,
    unit: Option<String>,
    rpm: Option<f64>,
    rate_doubt: Option<String>,
    time: Option<String>,
}

impl<'py> Channel<'py> {
    fn new(py: Python<'py>, channel: recordings::Channel) -> Self {
        let recordings::Channel {
            name, column, samples, rate, rate_doubt, unit, rpm, time, ..
        } = channel;
        let time = time.map(|time| time.to_string());
        Self { samples: samples.into_pyarray(py), rate, name, column, unit, rpm, rate_doubt, time }
    }
}

#[pyfunction]
pub fn read_channel(
    py: Python<'_>,
    path: PathBuf,
    choice: Option<String>,
) -> PyResult<Channel<'_>> {
    let channel = interruptibly(py, move |_| {
        recordings::read_channel(path, choice.as_deref()).map_err(|error| file_error(&error))
    })?;
    Ok(Channel::new(py, channel))
}

/// The sound channels, and what is wrong with each of the others.
#[pyfunction]
pub fn read_every_channel(
    py: Python<'_>,
    path: PathBuf,
) -> PyResult<(Vec<Channel<'_>>, Vec<String>)> {
    let recordings::Recording { channels, unreadable } =
        interruptibly(py, move |_| recordings::read(path).map_err(|error| file_error(&error)))?;
    let channels = channels.into_iter().map(|channel| Channel::new(py, channel));
    Ok((channels.collect(), unreadable.iter().map(ToString::to_string).collect()))
}

/// The object of `vibdx inspect --json`.
#[pyfunction]
pub fn inspect(
    py: Python<'_>,
    path: PathBuf,
    channel: Option<String>,
    rate: Option<f64>,
    report: Option<PathBuf>,
) -> PyResult<String> {
    let is_drawn = report.is_some();
    let (json, page) = interruptibly(py, move |_| {
        let intake = Intake::new(Options { channel, rate, ..Options::default() });
        let inspected = intake.and_then(|intake| intake.inspect(&Entry::of(path)));
        let (found, mut channels) = inspected.map_err(|error| file_error(&error))?;
        channels.truncate(MOST_DRAWN);
        let json = to_json(&found)?;
        Ok((
            json,
            is_drawn.then(|| {
                inspection::page(vec![Inspected::new(found, &channels, 0, 1)], &[]).html()
            }),
        ))
    })?;
    save_page(report, page).map(|()| json)
}

/// The files of a folder or a manifest.
#[pyfunction]
pub fn recordings_of(path: PathBuf) -> PyResult<Vec<PathBuf>> {
    let entries = list_unlabelled(path).map_err(|error| file_error(&error))?;
    Ok(entries.into_iter().map(|entry| entry.path).collect())
}
