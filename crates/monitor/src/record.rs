//! What the monitor concludes from a recording.

use drivetrain::{Finding, Urgency};
use machine::{Element, Zone};
use measurement::{Time, Unit};

use crate::evidence::Evidence;
use crate::features::Features;
use crate::outlook::{Course, Projection};
use crate::problem::NotedProblem;
use crate::state::State;
use crate::trend::{Level, Step};

/// The verdict on one recording, with all that [`Monitor::restore`](crate::Monitor::restore) needs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    /// Counts the recordings from 1, skipped ones included.
    pub sequence: u64,
    /// The recording's name.
    pub name: String,
    /// When it was recorded, if that is known.
    pub time: Option<Time>,
    /// The machine's state.
    pub state: State,
    /// How soon something must be done. `None` if the recording cannot tell.
    pub urgency: Option<Urgency>,
    /// What is wrong, worst first.
    pub findings: Vec<Finding>,
    /// The RMS velocity of its worst channel, if the unit is known.
    pub velocity_mm_s: Option<f64>,
    /// The zone of that velocity.
    pub zone: Option<Zone>,
    /// Which way the readings up to this one go, once there are enough.
    pub course: Option<Course>,
    /// When they will reach the next limit, if they rise and have dates.
    pub projection: Option<Projection>,
    /// The run of readings with a finding that this one belongs to.
    pub episode: Option<Episode>,
    /// Whether it joined the baseline.
    pub learnt: bool,
    /// Whether the baseline started again with it, as after a repair.
    pub restarted: bool,
    /// This recording's own index: 0 at the baseline, 1 at the limit of what is normal, and 1 more
    /// for each doubling beyond. A skipped recording has none, nor has one with no baseline.
    pub health_index: Option<f64>,
    /// The median of the latest few indices, which no single knock moves.
    pub steady_index: Option<f64>,
    /// The element that is probably damaged, in a warning or an alarm.
    pub suspect: Option<Element>,
    /// Why the recording was skipped, or what raises the index to 1 or more.
    pub reason: Option<String>,
    /// What was wrong with the recording.
    pub problems: Vec<NotedProblem>,
    /// Whether it was skipped because it could not be read.
    pub unreadable: bool,
    /// How many recordings were skipped so far.
    pub skipped: u64,
    /// The details, at the first warning only.
    pub evidence: Option<Evidence>,
    /// One for each channel that was judged.
    pub(crate) features: Vec<Features>,
    /// The element that this recording alone points to.
    pub(crate) named: Option<Element>,
    /// See [`Step::pressure`].
    pub(crate) pressure: f64,
}

/// An unbroken run of readings with a finding.
#[derive(Debug, Clone, PartialEq)]
pub struct Episode {
    /// The name of the first.
    pub first: String,
    /// Its time.
    pub since: Option<Time>,
    /// The highest urgency so far.
    pub worst: Urgency,
    /// When that was first reached.
    pub worst_since: Option<Time>,
}

impl Record {
    /// The first channel's RMS without the mean, unless the recording was skipped.
    pub fn rms(&self) -> Option<f64> {
        self.features.first().map(|features| 10f64.powf(features.level / 20.0))
    }

    /// The unit of [`rms`](Self::rms): the baseline's, if both are known.
    pub fn unit(&self) -> Option<Unit> {
        self.features.first()?.unit
    }

    /// The speed of the shaft nearest to the sensor, if it is known and the recording was not skipped.
    pub fn rpm(&self) -> Option<f64> {
        self.features.first()?.rpm
    }

    /// The soonest and the latest of its [`projection`](Self::projection).
    pub fn days_to_limit(&self) -> Option<[f64; 2]> {
        Some(self.projection.as_ref()?.days)
    }

    pub(crate) fn step(&self) -> Step {
        let level = |own: &Features| Level {
            channel: own.channel.clone(),
            whole: own.level,
            steady: own.steady_level,
            rpm: own.rpm,
        };
        Step {
            day: self.time.map(Time::day),
            index: self.health_index,
            pressure: self.pressure,
            named: self.named,
            velocity: self.velocity_mm_s.filter(|&velocity| velocity > 0.0),
            levels: self.features.iter().map(level).collect(),
        }
    }
}
