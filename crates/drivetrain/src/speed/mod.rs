//! The shaft's speed from the vibration alone: searched within a range, or followed through a sweep.

mod candidate;
pub(crate) mod estimate;
mod frames;
mod hum;
mod phase;
mod ridge;
mod search;
mod spectra;
mod sweep;

use std::ops::RangeInclusive;

use machine::Machine;
use measurement::{ByAngle, Channel, Speed};

use self::search::{SAME, search};
use self::sweep::Sweep;
use crate::settings::Settings;

/// With fewer revolutions, a line's position says too little of the speed.
const LEAST_REVOLUTIONS: f64 = 8.0;
/// A revolution needs this many samples to show its first harmonics.
const LEAST_SAMPLES: f64 = 8.0;
/// One look for a sweep serves speeds that are this many times apart.
const SWEEP_REACH: f64 = 3.0;

/// The speed of the machine's first shaft, from checked channels of vibration.
///
/// A tracked speed comes back as it is. So does a stated one, unless the shaft runs up or down
/// through it: that gives a track. With neither, the range [`Machine::rpm`] is searched, and the
/// result is a steady speed or a track.
///
/// The error is a clause that says why the speed is unknown, and what would settle it.
pub fn find_speed(
    channels: &[&Channel],
    stated: Option<&Speed>,
    machine: &Machine,
) -> Result<Speed, String> {
    match (stated, machine.fixed_rpm(), &machine.rpm) {
        (Some(tracked @ Speed::Tracked(_)), ..) => Ok(tracked.clone()),
        (Some(&Speed::Stated(rpm)), ..) | (None, Some(rpm), _) => about(rpm, channels, machine),
        (None, None, Some(range)) => within(range, channels, machine),
        (None, None, None) => {
            Err("the shaft's speed is not given, so give it, its range or a tachometer".into())
        }
    }
}

/// The speed of a shaft that keeps near `rpm`, or passes through it.
fn about(rpm: f64, channels: &[&Channel], machine: &Machine) -> Result<Speed, String> {
    let Some(sweep) = Sweep::find(channels, rpm, machine) else { return Ok(Speed::Stated(rpm)) };
    let (lowest, highest) = sweep.extremes;
    let found = scaled(sweep, &(rpm / highest..=rpm / lowest), channels, machine);
    // So slight a sweep leaves the stated speed as good as it is taken to be.
    let is_slight = highest - lowest < Settings::default().speed_tolerance;
    found.or_else(|why| if is_slight { Ok(Speed::Stated(rpm)) } else { Err(why) })
}

/// The speed of a shaft that keeps within a range.
fn within(
    range: &RangeInclusive<f64>,
    channels: &[&Channel],
    machine: &Machine,
) -> Result<Speed, String> {
    let shown = channels.iter().map(|channel| speeds_shown(channel)).filter_map(|shown| {
        let both = range.start().max(*shown.start())..=range.end().min(*shown.end());
        (!range.is_empty() && !both.is_empty()).then_some(both)
    });
    let hull = |a: RangeInclusive<f64>, b: RangeInclusive<f64>| {
        a.start().min(*b.start())..=a.end().max(*b.end())
    };
    let range = shown.reduce(hull).ok_or(
        "the recording is too short or sampled too slowly to show a speed in its range, so give the \
         speed or a tachometer",
    )?;
    let middle = range.start().sqrt() * range.end().sqrt();
    let steady = corrected(Speed::Stated(middle), &range, channels, machine);
    // A shaft that makes sharp lines for a while may still sweep before or after.
    let near = steady.as_ref().map_or(range.clone(), |speed| speed.rpm()..=speed.rpm());
    match sweep_within(&near, channels, machine) {
        Some(sweep) => scaled(sweep, &range, channels, machine),
        None => steady,
    }
}

fn sweep_within(
    range: &RangeInclusive<f64>,
    channels: &[&Channel],
    machine: &Machine,
) -> Option<Sweep> {
    let span = range.end() / range.start();
    let looks = span.log(SWEEP_REACH).ceil().max(1.0);
    let middle = |look: u32| range.start() * span.powf((f64::from(look) + 0.5) / looks);
    (0..looks as u32).find_map(|look| Sweep::find(channels, middle(look), machine))
}

/// The speeds in rpm that a channel can show.
fn speeds_shown(channel: &Channel) -> RangeInclusive<f64> {
    let per_minute = 60.0 * channel.rate;
    LEAST_REVOLUTIONS * per_minute / channel.samples.len() as f64..=per_minute / LEAST_SAMPLES
}

/// A sweep at its true scale. `mean` holds its mean rpm.
fn scaled(
    sweep: Sweep,
    mean: &RangeInclusive<f64>,
    channels: &[&Channel],
    machine: &Machine,
) -> Result<Speed, String> {
    let change = 100.0 * (sweep.extremes.1 - sweep.extremes.0);
    corrected(sweep.speed, mean, channels, machine)
        .map_err(|why| format!("the speed changes by {change:.0}% during the recording, and {why}"))
}

/// The multiple of a supposed speed whose mean lies in a range, and which the lines bear out.
fn corrected(
    supposed: Speed,
    range: &RangeInclusive<f64>,
    channels: &[&Channel],
    machine: &Machine,
) -> Result<Speed, String> {
    let by_angle =
        channels.iter().filter_map(|c| supposed.by_angle(&c.samples, c.rate, c.start).ok());
    let is_usable = |channel: &ByAngle| {
        let samples = channel.samples.len() as f64;
        channel.per_revolution >= 2.0 && samples >= LEAST_REVOLUTIONS * LEAST_SAMPLES
    };
    let by_angle: Vec<ByAngle> = by_angle.filter(is_usable).collect();
    let ratio = search(&by_angle, supposed.rpm(), range, machine)?;
    // A course that has slipped from one line to its neighbour has another scale at its end.
    if matches!(supposed, Speed::Tracked(_))
        && let ends = Vec::from_iter(by_angle.iter().map(last_third))
        && let Ok(late) = search(&ends, supposed.rpm(), range, machine)
        && (late / ratio - 1.0).abs() > SAME
    {
        return Err("its lines cannot be followed throughout, so give a tachometer".into());
    }
    Ok(supposed.geared(ratio))
}

fn last_third<'a>(channel: &'a ByAngle) -> ByAngle<'a> {
    ByAngle { samples: channel.samples[channel.samples.len() * 2 / 3..].into(), ..*channel }
}
