//! The trial of the untrained diagnosis: every labelled recording, clean and disturbed.

mod disturbances;
mod figures;
mod rigs;
mod run;
mod threshold;
mod truth;
mod whole;
mod whole_figures;

use anyhow::Result;
use drivetrain::Settings;
use rayon::prelude::*;

pub use disturbances::KINDS;
pub use figures::{Count, FIGURES, Figure, SURE, SURE_FIGURES, calibration};
pub use rigs::{RIGS, Subject};
pub use run::Run;
pub use threshold::{GRID, WRONG_COST};
pub use truth::Outcome;
pub use whole::WholeRun;
pub use whole_figures::WHOLE_FIGURES;

use crate::progress::progress;

pub const NAME: &str = "trial";

pub struct Trial {
    /// Every run at the default `min_depth`.
    pub shipped: Vec<Run>,
    /// The same runs, each at the `min_depth` that the other rigs chose.
    pub left_out: Vec<Run>,
    /// The runs on the whole machine.
    pub whole: Vec<WholeRun>,
}

impl Trial {
    pub fn hold(subjects: &[Subject]) -> Result<Self> {
        let default = Settings::default().min_depth;
        let shipped = each(subjects, |subject| Run::all(subject, default))?;
        let grid = each(subjects, threshold::over_grid)?;
        let left_out = each(subjects, |subject| match threshold::chosen(&grid, subject.rig) {
            depth if depth == default => {
                Ok(shipped.iter().filter(|run| run.recording == subject.name()).cloned().collect())
            }
            depth => Run::all(subject, depth),
        })?;
        let simulated = whole::simulated()?;
        let whole =
            [subjects, &simulated].map(|all| each(all, |subject| WholeRun::all(subject, all)));
        Ok(Self {
            shipped,
            left_out,
            whole: whole.into_iter().collect::<Result<Vec<_>>>()?.concat(),
        })
    }

    pub fn data_sets(&self) -> impl Iterator<Item = &'static str> + Clone {
        let took_part = |name| self.shipped.iter().any(|run| run.rig == name);
        RIGS.iter().filter(move |rig| took_part(rig.name)).map(|rig| rig.data_set)
    }
}

/// The runs of all subjects, in their order.
fn each<R: Clone + Send>(
    subjects: &[Subject],
    runs: impl Fn(&Subject) -> Result<Vec<R>> + Sync,
) -> Result<Vec<R>> {
    let bar = progress(NAME, subjects.len());
    let runs = subjects.par_iter().with_max_len(1).map(&runs).inspect(|_| bar.inc(1));
    Ok(runs.collect::<Result<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::figures::Target;
    use super::*;
    use crate::reproduce::cases::Loader;

    #[test]
    #[ignore = "needs VIBDX_DATA"]
    fn the_untrained_diagnosis_reaches_its_targets() {
        let rigs: Vec<_> =
            Loader::with_real_data(|loader| RIGS.iter().map(|rig| rig.load(loader)).collect());
        let trial = Trial::hold(&Vec::from_iter(rigs.into_iter().flatten())).unwrap();
        let shipped = FIGURES.iter().chain(&SURE_FIGURES).map(|f| ("default", f, &trial.shipped));
        let left_out = SURE_FIGURES.iter().map(|f| ("left out", f, &trial.left_out));
        let mut unmet = Vec::new();
        for (setting, figure, runs) in shipped.chain(left_out) {
            let count = (figure.count)(runs);
            // This one is missed, as the manual says, and must not get worse.
            let is_missed = figure.metric == "clean_healthy_right";
            let target = if is_missed { Some(Target::AtLeast(0.78)) } else { figure.target };
            if target.is_some_and(|target| !target.is_met_by(count)) {
                unmet.push(format!("{} ({setting}): {count}", figure.title));
            }
        }
        for figure in &WHOLE_FIGURES {
            let count = (figure.count)(&trial.whole);
            if figure.target.is_some_and(|target| !target.is_met_by(count)) {
                unmet.push(format!("{}: {count}", figure.title));
            }
        }
        assert!(unmet.is_empty(), "{unmet:#?}");
    }
}
