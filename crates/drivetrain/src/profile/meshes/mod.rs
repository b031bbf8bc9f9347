//! What is measured of each stage of gears.

mod average;
mod modulation;

use machine::{Gear, Stage};

use crate::error::Error;
use crate::evidence::{GearEvidence, MeshEvidence};
use crate::meshing::{Meshing, Motion};
use crate::subject::Subject;
use average::Average;
pub(crate) use average::TONE;
use modulation::MeshEnvelope;

/// The evidence on each of the machine's stages. `None` where the recording falls short, or has
/// neither a mesh tone nor a tachometer to go by.
pub(crate) fn measure(subject: &Subject) -> Result<Vec<Option<MeshEvidence>>, Error> {
    let (stages, by_angle) = (subject.machine.stages(), &subject.shafts[0].by_angle);
    let mut meshes = vec![None; stages.len()];
    for first in 0..subject.shafts.len() {
        let is_shown = |stage: &Stage| {
            stage.train == first && subject.shafts[0].gear_shortfall(stage).is_none()
        };
        let (places, train): (Vec<usize>, Vec<&Stage>) =
            stages.iter().enumerate().filter(|(_, stage)| is_shown(stage)).unzip();
        let shafts = train.iter().flat_map(|stage| [stage.train, stage.driving]);
        let corrections = shafts.map(|at| subject.shafts[at].correction);
        let Some(surest) = corrections.max_by(|a, b| a.evidence.total_cmp(&b.evidence)) else {
            continue;
        };
        let meshing = Meshing::new(by_angle, &train);
        let tolerance = by_angle.tracking_error.unwrap_or(subject.settings.speed_tolerance);
        let motion = meshing.motion(&train, surest, tolerance)?;
        let gears: Vec<&Gear> = train.iter().flat_map(|stage| &stage.gears).collect();
        // A belt lets the train creep away from its tachometer.
        let is_tracked = by_angle.tracking_error.is_some() && surest.measured;
        for (number, at) in places.into_iter().enumerate() {
            // The tone of a later stage bears out the ratios before it.
            let has_tone = motion.tones[number..].contains(&true);
            meshes[at] = (has_tone || is_tracked)
                .then(|| evidence(subject, &stages[at], &gears, &meshing, &motion));
        }
    }
    Ok(meshes)
}

/// `train` holds all the gears that keep in step with this stage.
fn evidence(
    subject: &Subject,
    stage: &Stage,
    train: &[&Gear],
    meshing: &Meshing,
    motion: &Motion,
) -> MeshEvidence {
    let envelope = MeshEnvelope::new(meshing, motion, stage.mesh);
    let (mut gears, mut lines) = (Vec::new(), Vec::new());
    for gear in &stage.gears {
        let average = Average::new(meshing, motion, gear);
        let residual = average.residual(train, subject.settings);
        if gear == stage.slowest() {
            lines = average.mesh_lines(stage);
        }
        gears.push(GearEvidence {
            kind: gear.kind,
            teeth: gear.teeth,
            shaft: subject.machine.shafts[gear.shaft].name.clone(),
            sideband_ratio: average.sideband_ratio(),
            modulation: envelope.modulation(gear.order),
            average: average.waveform(),
            kurtosis: dsp::stats::kurtosis(&residual.waveform),
            residual: residual.waveform,
            peak: residual.peak,
            impact: residual.impact,
            threshold: residual.threshold,
        });
    }
    let (harmonics, floors) = lines.into_iter().unzip();
    MeshEvidence {
        hz: stage.mesh * subject.shafts[0].by_angle.hz * motion.speed,
        unit: subject.channel.unit,
        harmonics,
        floors,
        level: envelope.level(),
        fluctuation: envelope.fluctuation(),
        gears,
    }
}
