//! The monitoring case: bearings followed to failure, by the monitor and by two rules on the RMS.

use anyhow::{Context, Result, ensure};
use drivetrain::Element;
use drivetrain::rig::{Fault, Rig};
use dsp::stats;
use jiff::{SignedDuration, Timestamp};
use machine::Zone;
use measurement::Unit;
use monitor::{Monitor, PERSISTENCE, Record, State};

use super::cases::take::Take;
use super::cases::{FEMTO_BEARING, IMS_BEARING, Loader};

pub const NAME: &str = "monitoring";
/// One recording in this many, from the start, is the baseline of the rules that need a number.
const BASELINE_PART: usize = 5;
/// A warning in this share of a life is a false one.
const HEALTHY_SHARE: f64 = 0.25;

/// A run to failure.
#[derive(Clone, Copy)]
pub enum Run {
    Ims,
    Xjtu,
    Femto(&'static str),
    Simulated,
}

pub const RUNS: [Run; 13] = [
    Run::Ims,
    Run::Xjtu,
    Run::Femto("Bearing1_1"),
    Run::Femto("Bearing1_2"),
    Run::Femto("Bearing1_4"),
    Run::Femto("Bearing1_5"),
    Run::Femto("Bearing2_1"),
    Run::Femto("Bearing2_2"),
    Run::Femto("Bearing2_4"),
    Run::Femto("Bearing2_5"),
    Run::Femto("Bearing3_1"),
    Run::Femto("Bearing3_2"),
    Run::Simulated,
];

/// What the monitor made of a run.
pub struct Life {
    pub run: Run,
    /// With no size given for the baseline.
    pub records: Vec<Record>,
    /// With the first fifth as the baseline.
    pub from_fifth: Vec<Record>,
    /// Since the first recording.
    pub hours: Vec<f64>,
}

/// How one rule did on one life.
pub struct Warnings {
    pub rule: &'static str,
    /// The index of the first recording with a warning.
    pub first: Option<usize>,
    pub in_healthy_stretch: usize,
    /// Whether the last recording that could be judged has one.
    pub at_the_end: bool,
}

/// One `days_to_limit`, and what came of it.
pub struct Forecast {
    /// Whether the limit was first reached within it. It never was if the life ended before.
    pub holds: bool,
    /// The latest date over the soonest.
    pub width: f64,
}

impl Run {
    pub fn name(self) -> String {
        match self {
            Self::Ims => "ims-bearing-1".into(),
            Self::Xjtu => "xjtu-Bearing1_1".into(),
            Self::Femto(bearing) => format!("femto-{bearing}"),
            Self::Simulated => "simulated".into(),
        }
    }

    pub fn data_set(self) -> Option<&'static str> {
        match self {
            Self::Ims => Some("ims"),
            Self::Xjtu => Some("xjtu"),
            Self::Femto(_) => Some("femto"),
            Self::Simulated => None,
        }
    }

    pub fn follow(self, loader: &mut Loader) -> Result<Life> {
        // XJTU's names count minutes, and FEMTO's snapshots that are ten seconds apart.
        let mut takes = match self {
            Self::Ims => read(loader, "ims/", "1", IMS_BEARING, ims_hours)?,
            Self::Xjtu => read(loader, "xjtu/Bearing1_1/", "Horizontal", "UER204", |n| {
                Some(n.first()? / 60.0)
            })?,
            Self::Femto(bearing) => {
                read(loader, &format!("femto/{bearing}/"), "5", FEMTO_BEARING, |n| {
                    Some(n.first()? / 360.0)
                })?
            }
            Self::Simulated => simulate()?,
        };
        let hours = Vec::from_iter(takes.iter().map(|(at, _)| at - takes[0].0));
        for ((_, take), hour) in takes.iter_mut().zip(&hours) {
            take.measurement.time =
                Some((Timestamp::UNIX_EPOCH + SignedDuration::from_secs_f64(3600.0 * hour)).into());
        }
        let follow = |baseline| {
            let mut monitor = Monitor::new(baseline)?;
            Ok::<_, monitor::Error>(
                takes
                    .iter()
                    .map(|(_, take)| monitor.observe(&take.measurement, &take.machine))
                    .collect(),
            )
        };
        let (records, from_fifth) =
            rayon::join(|| follow(None), || follow(Some(takes.len() / BASELINE_PART)));
        Ok(Life { run: self, records: records?, from_fifth: from_fifth?, hours })
    }
}

fn read(
    loader: &mut Loader,
    folder: &str,
    channel: &str,
    bearing: &str,
    hours: fn(&[f64]) -> Option<f64>,
) -> Result<Vec<(f64, Take)>> {
    let set = folder.split('/').next().unwrap_or_default();
    let files = loader.files(set, |file| file.path.starts_with(folder));
    ensure!(!files.is_empty(), "the catalogue has no {folder}");
    let timed = files.iter().map(|file| {
        let name = file.path[folder.len()..].to_owned();
        let numbers: Vec<f64> = name.split(['.', '_']).flat_map(str::parse).collect();
        let at = hours(&numbers).with_context(|| format!("{name} does not tell its time"))?;
        let mut take = loader.read(file, channel)?.in_bearing(bearing)?;
        (take.measurement.name, take.measurement.channels[0].unit) = (name, Some(Unit::G));
        Ok((at, take))
    });
    timed.collect()
}

/// The name is the date and time, within one month.
fn ims_hours(numbers: &[f64]) -> Option<f64> {
    let &[_, _, day, hour, minute, _] = numbers else { return None };
    Some(24.0 * day + hour + minute / 60.0)
}

/// A hundred hourly recordings. An outer-race defect grows from the sixtieth.
fn simulate() -> Result<Vec<(f64, Take)>> {
    let hourly = (0..100u32).map(|hour| {
        let severity = 0.002 * f64::from(hour.saturating_sub(60)).powi(2);
        let rig = Rig { faults: vec![Fault::Bearing(Element::Outer, severity)], ..Rig::default() };
        let mut measurement = rig.measure(rig.rate as usize, hour.into())?;
        measurement.name = format!("hour {hour}");
        Ok((hour.into(), Take { measurement, machine: rig.machine() }))
    });
    hourly.collect()
}

impl Life {
    pub fn length(&self) -> f64 {
        self.hours.last().copied().unwrap_or(0.0)
    }

    /// How many recordings lie in the healthy stretch.
    pub fn healthy_recordings(&self) -> usize {
        (0..self.records.len()).filter(|&at| self.is_healthy(at)).count()
    }

    fn is_healthy(&self, at: usize) -> bool {
        self.hours[at] < HEALTHY_SHARE * self.length()
    }

    /// The share of the life at a first warning, or 1 if there is none.
    pub fn share(&self, warnings: &Warnings) -> f64 {
        warnings.first.map_or(1.0, |at| self.hours[at] / self.length())
    }

    /// The monitor's warnings with no baseline given and with one, and then those of the rules.
    pub fn warnings(&self) -> [Warnings; 4] {
        let rms: Vec<f64> = self.records.iter().map(|r| r.rms().unwrap_or(0.0)).collect();
        let baseline = &rms[..rms.len() / BASELINE_PART];
        let (mean, sd) = (stats::mean(baseline), stats::sd(baseline));
        let above = |at: usize, limit| {
            at >= baseline.len() && rms[at + 1 - PERSISTENCE..=at].iter().all(|&x| x > limit)
        };
        let last =
            self.records.iter().rposition(|record| record.state != State::Skipped).unwrap_or(0);
        let score = |rule, warns: &dyn Fn(usize) -> bool| {
            let mut warned = (0..rms.len()).filter(|&at| warns(at));
            let in_healthy_stretch = warned.clone().filter(|&at| self.is_healthy(at)).count();
            Warnings { rule, first: warned.next(), in_healthy_stretch, at_the_end: warns(last) }
        };
        [
            score("monitor", &|at| self.records[at].state >= State::Warning),
            score("monitor-fifth", &|at| self.from_fifth[at].state >= State::Warning),
            score("rms-3sd", &|at| above(at, mean + 3.0 * sd)),
            score("rms-doubled", &|at| above(at, 2.0 * mean)),
        ]
    }

    /// Every `days_to_limit` that was given, against the first later recording that reached its limit.
    pub fn forecasts(&self) -> Vec<Forecast> {
        let forecast = |(at, record): (usize, &Record)| {
            let projection = record.projection.as_ref()?;
            let reaches = |later: &Record| match projection.limit.as_str() {
                "zone C" => later.zone >= Some(Zone::C),
                "zone D" => later.zone >= Some(Zone::D),
                _ => later.state == State::Alarm,
            };
            let crossing =
                (at + 1..self.records.len()).find(|&later| reaches(&self.records[later]));
            let ([soonest, latest], days) = (
                projection.days,
                crossing.map(|later| (self.hours[later] - self.hours[at]) / 24.0),
            );
            Some(Forecast {
                holds: days.is_some_and(|days| (soonest..=latest).contains(&days)),
                width: latest / soonest,
            })
        };
        // Nothing follows the last recording, to bear it out or not.
        self.records.iter().enumerate().rev().skip(1).filter_map(forecast).collect()
    }
}
