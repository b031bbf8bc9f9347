//! All that is said of one measurement, with a model or without.

use drivetrain::{Diagnosis, Profile, Settings, Severity};
use machine::Machine;
use measurement::Measurement;
use recordings::Wanted;
use serde::Serialize;

use crate::{Error, Model, Progress, Result, Verdict};

/// The answer on a measurement. It serialises to the object that the interfaces give as JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// The measurement's name.
    pub file: String,
    /// The machine's name.
    pub machine: Option<String>,
    /// The machine file that was used.
    pub machine_file: Option<String>,
    /// The verdict and the evidence.
    #[serde(flatten)]
    pub judgement: Judgement,
}

/// A verdict, by what it rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Judgement {
    /// From the machine's kinematics alone.
    Untrained(Box<Diagnosis>),
    /// From a model.
    Trained {
        /// What the model says.
        #[serde(flatten)]
        verdict: Box<Verdict>,
        /// How hard the machine shakes.
        #[serde(flatten)]
        severity: Severity,
        /// What the kinematics say, if a bearing, gears or a reference are given and can be examined.
        #[serde(skip_serializing_if = "Option::is_none")]
        untrained: Option<Box<Diagnosis>>,
    },
}

impl Answer {
    /// The channels of a file that [`new`](Self::new) can use.
    pub fn channels_for(model: Option<&Model>) -> Wanted {
        if model.is_some() { Wanted::One } else { Wanted::All }
    }

    /// Without a model, every channel is examined. With one, the measurement must have one channel.
    pub fn new(
        measurement: &Measurement,
        machine: &Machine,
        references: &[Profile],
        model: Option<&Model>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let failed = |error| Error::undiagnosed(&measurement.name, &error);
        let untrained = || {
            let found = drivetrain::diagnose_against(measurement, references, machine, settings);
            found.map(Box::new).map_err(failed)
        };
        let beside_a_model = || {
            untrained()
                .inspect_err(|why| {
                    tracing::warn!(setting = why.setting(), "only the model judges {why}")
                })
                .ok()
        };
        let judgement = match model {
            None => Judgement::Untrained(untrained()?),
            Some(model) => {
                let verdict = model.decide(measurement, machine, progress)?;
                let severity = Severity::new(measurement, machine).map_err(failed)?;
                let is_asked = machine.has_bearings_or_gears() || !references.is_empty();
                let untrained = is_asked.then(beside_a_model).flatten();
                let verdict = model.weigh(verdict, measurement, machine, untrained.as_deref());
                Judgement::Trained { verdict: verdict.into(), severity, untrained }
            }
        };
        Ok(Self {
            file: measurement.name.clone(),
            machine: machine.name.clone(),
            machine_file: machine.file.as_ref().map(|path| path.display().to_string()),
            judgement,
        })
    }

    /// What the model says, if there was one.
    pub fn trained(&self) -> Option<&Verdict> {
        match &self.judgement {
            Judgement::Untrained(_) => None,
            Judgement::Trained { verdict, .. } => Some(verdict),
        }
    }

    /// What the kinematics alone say, if they were asked.
    pub fn untrained(&self) -> Option<&Diagnosis> {
        match &self.judgement {
            Judgement::Untrained(diagnosis) => Some(diagnosis),
            Judgement::Trained { untrained, .. } => untrained.as_deref(),
        }
    }

    /// How hard the machine shakes.
    pub fn severity(&self) -> &Severity {
        match &self.judgement {
            Judgement::Untrained(diagnosis) => &diagnosis.severity,
            Judgement::Trained { severity, .. } => severity,
        }
    }
}
