//! Diagnosis of a [`Signal`] from the machine's kinematics alone.

use drivetrain::{Diagnosis, ElementEvidence, GearEvidence, GearPair, Machine, Settings, Verdict};
use serde::Serialize;

use crate::{Result, Signal};

/// Examines the signal's bearing, the `gears` on its shaft, or both.
pub fn diagnose(
    signal: &Signal,
    gears: Option<GearPair>,
    settings: &Settings,
) -> Result<Diagnosis> {
    if signal.orders.is_none() && gears.is_none() {
        return Err(signal.error(
            "there is nothing to look for; give --bearing, --orders or --gears, or a --model",
        ));
    }
    let speed = signal.shaft_speed().ok_or_else(|| {
        signal.error("the shaft speed is not known; give it with --rpm, or a channel with --tach")
    })?;
    let machine = Machine { bearing: signal.orders, gears };
    drivetrain::diagnose(&signal.samples, signal.rate, speed, &machine, settings)
        .map_err(|error| signal.error(error))
}

/// A [`Diagnosis`] without its spectra and waveforms, small enough to print.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The clearest fault, or why none is named.
    pub verdict: Verdict,
    /// From 0.5 at a threshold to 1 far from it, and 0 for `unknown`. It is not a probability.
    pub confidence: f64,
    /// Further faults, clearest first.
    pub also: Vec<Verdict>,
    /// One plain sentence on why.
    pub reason: String,
    /// The mean speed, corrected from the signal where `rpm_measured` is set.
    pub rpm: f64,
    /// Whether a speed channel or the shaft's own lines bear the speed out.
    pub rpm_measured: bool,
    /// Turns of the shaft that were analysed.
    pub revolutions: f64,
    /// The edges in Hz of the band that best shows the verdict, if a bearing was analysed.
    pub band: Option<[f64; 2]>,
    /// The evidence on each element of the bearing.
    pub elements: Vec<ElementEvidence>,
    /// The amplitudes of the mesh harmonics, if gears were analysed.
    pub mesh_harmonics: Vec<f64>,
    /// The shaft's own gear and its mate, if they were analysed.
    pub gears: Vec<GearSummary>,
}

/// The figures of a [`GearEvidence`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GearSummary {
    /// Its tooth count.
    pub teeth: u32,
    /// The amplitude of its sidebands over that of the mesh harmonics.
    pub sideband_ratio: f64,
    /// The kurtosis of its residual: about 3 for a sound gear.
    pub kurtosis: f64,
    /// The largest peak that recurs once a turn, in standard deviations of its background.
    pub impact: f64,
    /// The `impact` above which a tooth counts as damaged.
    pub threshold: f64,
}

impl From<&GearEvidence> for GearSummary {
    fn from(gear: &GearEvidence) -> Self {
        let GearEvidence { teeth, sideband_ratio, kurtosis, impact, threshold, .. } = *gear;
        Self { teeth, sideband_ratio, kurtosis, impact, threshold }
    }
}

impl From<&Diagnosis> for Summary {
    fn from(diagnosis: &Diagnosis) -> Self {
        let mesh = diagnosis.gears.as_ref();
        Self {
            verdict: diagnosis.verdict,
            confidence: diagnosis.confidence,
            also: diagnosis.also.clone(),
            reason: diagnosis.reason.clone(),
            rpm: diagnosis.rpm,
            rpm_measured: diagnosis.rpm_measured,
            revolutions: diagnosis.revolutions,
            band: diagnosis.spectrum.as_ref().map(|spectrum| spectrum.band),
            elements: diagnosis.elements.clone(),
            mesh_harmonics: mesh.map_or(Vec::new(), |mesh| mesh.harmonics.clone()),
            gears: mesh.iter().flat_map(|mesh| &mesh.gears).map(Into::into).collect(),
        }
    }
}
