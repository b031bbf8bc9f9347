//! Which channels of a file are wanted, and which sensor each comes from.

use std::path::Path;

use machine::{Machine, Sensor};
use measurement::{Position, Unit, other_quantity};

use super::options::{Options, Wanted};
use crate::select::{self, Column};
use crate::{Channel, Error, ErrorKind, Result};

/// A channel as its file has it, with what the machine file says of it.
pub(super) struct Sensed {
    pub channel: Channel,
    pub sensor: Sensor,
    /// Whether someone named this channel, and it was not just found in the file.
    pub is_named: bool,
}

/// The sensors of the point that the recording's folder is named for, or else all.
fn sensors_at<'a>(machine: &'a Machine, recording: &Path) -> Vec<&'a Sensor> {
    let whole = std::path::absolute(recording).unwrap_or_default();
    let folder = whole.parent().and_then(Path::file_name).unwrap_or_default();
    let is_here = |sensor: &&Sensor| {
        sensor
            .position
            .point
            .as_ref()
            .is_some_and(|point| folder.eq_ignore_ascii_case(point.trim()))
    };
    let here: Vec<_> = machine.sensors.iter().filter(is_here).collect();
    if here.is_empty() { machine.sensors.iter().collect() } else { here }
}

/// What holds for a channel, whichever of these sensors it comes from.
fn shared(sensors: &[&Sensor]) -> Sensor {
    fn agreed<T: PartialEq>(sensors: &[&Sensor], of: impl Fn(&Sensor) -> Option<T>) -> Option<T> {
        let first = of(sensors.first()?)?;
        sensors.iter().all(|sensor| of(sensor).as_ref() == Some(&first)).then_some(first)
    }
    Sensor {
        channel: None,
        unit: agreed(sensors, |sensor| sensor.unit),
        sensitivity: agreed(sensors, |sensor| sensor.sensitivity),
        position: Position {
            point: agreed(sensors, |sensor| sensor.position.point.clone()),
            shaft: agreed(sensors, |sensor| sensor.position.shaft.clone()),
            bearing: agreed(sensors, |sensor| sensor.position.bearing.clone()),
            direction: agreed(sensors, |sensor| sensor.position.direction),
        },
    }
}

/// The sensors that name a column of a file, and those that name none and so stand for any.
struct Wiring<'a> {
    named: Vec<(usize, &'a Sensor)>,
    general: Vec<&'a Sensor>,
}

impl<'a> Wiring<'a> {
    fn new(sensors: &[&'a Sensor], columns: &[Column]) -> Self {
        let column = |sensor: &Sensor| column_of(columns, sensor.channel.as_deref()?).ok();
        Self {
            named: sensors.iter().filter_map(|&sensor| Some((column(sensor)?, sensor))).collect(),
            general: sensors.iter().copied().filter(|sensor| sensor.channel.is_none()).collect(),
        }
    }

    fn on(&self, column: usize) -> Vec<&'a Sensor> {
        self.named.iter().filter(|(own, _)| *own == column).map(|&(_, sensor)| sensor).collect()
    }

    fn sensed(&self, channel: Channel, is_chosen: bool) -> Sensed {
        let named = self.on(channel.column.saturating_sub(1));
        let sensor = shared(if named.is_empty() { &self.general } else { &named });
        Sensed { channel, sensor, is_named: is_chosen || !named.is_empty() }
    }
}

fn column_of(columns: &[Column], choice: &str) -> Result<usize> {
    Ok(select::chosen(columns, &[Some(choice)])?[0])
}

/// A channel that was read before, or that came from no file. If no sensor names it, it may be any.
pub(super) fn in_memory(channel: Channel, machine: &Machine, path: &Path) -> Sensed {
    let mut columns = vec![Column::new("", Some("not read")); channel.column.saturating_sub(1)];
    columns.push(Column::new(&channel.name, None));
    let sensors = sensors_at(machine, path);
    let named = Wiring::new(&sensors, &columns).named.into_iter().filter(|_| channel.column > 0);
    Wiring { named: named.collect(), general: sensors }.sensed(channel, true)
}

/// Reads the wanted channels of a file, and its tachometer.
pub(super) fn read(
    path: &Path,
    options: &Options,
    machine: &Machine,
    wanted: Wanted,
) -> Result<(Vec<Sensed>, Option<Channel>)> {
    if options.fatal.iter().any(|fatal| same_file::is_same_file(fatal, path).unwrap_or(false)) {
        let (cause, remedy) =
            ("it killed the process that worked on it", "check its size against the memory");
        return Err(Error::new(ErrorKind::Damaged, cause, remedy).in_file(path));
    }
    let sensors = sensors_at(machine, path);
    let (mut columns, mut picked, mut tach) = (Vec::new(), Vec::new(), None);
    let mut loaded = crate::read::load(path, options.rate, |found| {
        columns = found.to_vec();
        tach = tach_column(found, options, machine, path)?;
        picked = candidates(found, options, &sensors, tach, wanted)?;
        Ok(picked.iter().copied().chain(tach).collect())
    })?;
    let tach = tach.and_then(|_| loaded.pop()).transpose()?;

    let wiring = Wiring::new(&sensors, &columns);
    let is_vibration = |column: usize, read: &Result<Channel>| match read {
        _ if !wiring.on(column).is_empty() => true,
        Ok(Channel { unit, .. }) if !wiring.named.is_empty() => {
            unit.as_ref().is_some_and(|unit| unit.parse().is_ok_and(Unit::is_vibration))
        }
        Ok(Channel { name, unit, samples, .. }) => {
            other_quantity(name, unit.as_deref(), samples).is_none()
        }
        Err(_) => {
            wiring.named.is_empty() && other_quantity(&columns[column].name, None, &[]).is_none()
        }
    };
    let is_only = picked.len() == 1;
    let (vibration, others): (Vec<_>, Vec<_>) = (picked.into_iter().zip(loaded))
        .partition(|(column, read)| is_only || is_vibration(*column, read));
    // With no vibration at all, whoever asked can still say what the channels are.
    let (kept, loaded): (Vec<_>, Vec<_>) =
        if vibration.is_empty() { others } else { vibration }.into_iter().unzip();
    if wanted == Wanted::One && kept.len() > 1 {
        let cause = format!("has {} channels", kept.len());
        return Err(select::refusal(&cause, &columns, &kept).in_file(path));
    }
    let sensed = |read: Result<Channel>| Ok(wiring.sensed(read?, options.channel.is_some()));
    Ok((loaded.into_iter().map(sensed).collect::<Result<_>>()?, tach))
}

fn tach_column(
    columns: &[Column],
    options: &Options,
    machine: &Machine,
    path: &Path,
) -> Result<Option<usize>> {
    if let Some(choice) = &options.tach {
        return column_of(columns, choice).map(Some).map_err(|error| error.mended_by("tach"));
    }
    let Some(choice) = machine.tachometer.as_ref().and_then(|tach| tach.channel.as_ref()) else {
        return Ok(None);
    };
    // On a route, only some points are recorded with it.
    let missing =
        |_: &_| tracing::warn!("{}: has no tachometer channel `{choice}`", path.display());
    Ok(column_of(columns, choice).inspect_err(missing).ok())
}

/// The columns that must be read before it is clear which of them are wanted.
fn candidates(
    columns: &[Column],
    options: &Options,
    sensors: &[&Sensor],
    tach: Option<usize>,
    wanted: Wanted,
) -> Result<Vec<usize>> {
    if let Some(choice) = &options.channel {
        return Ok(vec![column_of(columns, choice)?]);
    }
    let wiring = Wiring::new(sensors, columns);
    if let (Some(choice), [], []) = (
        sensors.first().and_then(|sensor| sensor.channel.as_ref()),
        &wiring.named[..],
        &wiring.general[..],
    ) {
        return column_of(columns, choice).map(|column| vec![column]).map_err(|mut error| {
            error.message = format!("the machine file's sensors do not fit: it {}", error.message);
            error
        });
    }
    let channels = select::all(columns)?;
    let is_open = wanted == Wanted::All || wiring.named.is_empty();
    let is_wanted =
        |&column: &usize| Some(column) != tach && (is_open || !wiring.on(column).is_empty());
    let left: Vec<usize> = channels.iter().copied().filter(is_wanted).collect();
    match left.is_empty() {
        true => Err(select::refusal("has no channel left for the signal", columns, &channels)),
        false => Ok(left),
    }
}
