//! Bearings, forcing frequencies, order tracking, velocity and the simulated rig.

use drivetrain::rig::Rig;
use machine::{Belt, Listed};
use measurement::Speed;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use recordings::Wanted;

use crate::convert::{Vector, file_error, invalid, to_json};
use crate::inputs::{Source, Stated};
use crate::work::interruptibly;

/// 1 GiB for each of the rig's channels.
const MOST_SIMULATED: usize = 1 << 27;

/// The objects of `vibdx bearings --json`: the one that is stated, or all.
#[pyfunction]
pub fn bearings(stated: Stated) -> PyResult<String> {
    let intake = stated.intake()?;
    let (catalogue, options) =
        (intake.catalogue().map_err(|error| file_error(&error))?, intake.options());
    let rows: Vec<Listed> = match &options.bearing {
        Some(text) => vec![catalogue.row(text).map_err(invalid)?],
        None => catalogue.rows().cloned().collect(),
    };
    let object = |row| {
        report::results::machines::bearing_object(row, options.bearing.as_deref(), options.rpm)
    };
    to_json(&Vec::from_iter(rows.iter().map(object)))
}

/// The objects of `vibdx bearings --machine FILE --json`.
#[pyfunction]
pub fn forcing_frequencies(stated: Stated) -> PyResult<String> {
    let intake = stated.intake()?;
    let machine = intake.stated_machine().map_err(|error| file_error(&error))?;
    let speeds = machine.speeds_to_list(intake.options().rpm).into_iter();
    to_json(&Vec::from_iter(speeds.flat_map(|rpm| machine.forcing_frequencies(rpm))))
}

/// The samples by angle, how many a revolution has, the mean rpm and the unit.
#[pyfunction]
pub fn order_track(
    py: Python<'_>,
    source: Source,
    per_revolution: Option<u32>,
) -> PyResult<(Vector<'_>, f64, f64, Option<&'static str>)> {
    let (samples, steps, rpm, unit) = interruptibly(py, move |_| {
        let (measurement, machine) = source.read(Wanted::One)?;
        let (name, channel) = (&measurement.name, &measurement.channels[0]);
        let failed = |why: &dyn std::fmt::Display| invalid(format_args!("{name}: {why}"));
        let speed: Speed = drivetrain::find_speed(&[channel], measurement.speed.as_ref(), &machine)
            .map_err(|why| failed(&format_args!("{why} (`tach` or `rpm`)")))?;
        let tracked = speed
            .by_angle(&channel.samples, channel.rate, channel.start)
            .map_err(|error| failed(&error))?;
        if tracked.hz <= 0.0 {
            return Err(failed(&"the shaft stands still; check `tach`"));
        }
        let steps = per_revolution.map_or(tracked.per_revolution.ceil(), f64::from);
        let samples = dsp::resample(&tracked.samples, tracked.per_revolution, steps)
            .map_err(|error| failed(&error))?;
        Ok((samples, steps, 60.0 * tracked.hz, channel.unit.map(|unit| unit.symbol())))
    })?;
    Ok((samples.into_pyarray(py), steps, rpm, unit))
}

#[pyfunction]
pub fn velocity_rms(py: Python<'_>, source: Source, band: Option<[f64; 2]>) -> PyResult<f64> {
    interruptibly(py, move |_| {
        let (measurement, _) = source.read(Wanted::One)?;
        let (name, channel) = (&measurement.name, &measurement.channels[0]);
        let band = band.map_or(machine::velocity_band(measurement.rpm()), |[low, high]| low..=high);
        if !channel.holds(&band) {
            return Err(invalid(format_args!(
                "{name}: it does not hold a period of {} Hz below the band's top and half its rate; \
                 record for longer, or give another `band`",
                band.start()
            )));
        }
        let velocity =
            channel.velocity_rms(band).map_err(|error| invalid(format_args!("{name}: {error}")))?;
        velocity.ok_or_else(|| {
            invalid(format_args!(
                "{name}: it has no unit of vibration; give `unit`, or for volts `sensitivity`"
            ))
        })
    })
}

/// What `vibdx.simulate` is told, besides the bearing and the gears.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Running {
    faults: Vec<(String, f64)>,
    rate: f64,
    rpm: f64,
    final_rpm: Option<f64>,
    load: f64,
    noise: f64,
    slip: f64,
    blades: Option<u32>,
    belt: Option<[f64; 3]>,
}

/// The vibration, the tachometer's pulses and the speed.
#[pyfunction]
pub fn simulate(
    py: Python<'_>,
    running: Running,
    stated: Stated,
    samples: usize,
    seed: u64,
) -> PyResult<[Vector<'_>; 3]> {
    if !(1..=MOST_SIMULATED).contains(&samples) {
        return Err(invalid(format_args!(
            "that is {samples} samples, and the rig records 1 to {MOST_SIMULATED}; change `seconds`"
        )));
    }
    let intake = stated.intake()?;
    let catalogue = intake.catalogue().map_err(|error| file_error(&error))?;
    let orders = catalogue
        .bearing(intake.options().bearing.as_deref().unwrap_or_default())
        .map_err(invalid)?
        .orders;
    let Running { faults, rate, rpm, final_rpm, load, noise, slip, blades, belt } = running;
    let belt = belt.map(|[driving, driven, length]| Belt { driving, driven, length: Some(length) });
    let gears = intake.options().gears;
    let mut rig = Rig {
        rate,
        rpm,
        final_rpm,
        load,
        noise,
        slip,
        blades,
        belt,
        gears,
        orders,
        ..Rig::default()
    };
    rig.machine().validate().map_err(invalid)?;
    faults
        .iter()
        .try_for_each(|(name, severity)| rig.add_fault(name, *severity))
        .map_err(invalid)?;
    let made = interruptibly(py, move |_| rig.record(samples, seed).map_err(invalid))?;
    Ok([made.vibration, made.tachometer, made.rpm].map(|channel| channel.into_pyarray(py)))
}
