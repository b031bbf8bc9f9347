//! Damaged teeth, eccentric gears and wear, in pairs of gears and planetary stages.

mod eccentricity;
mod tooth;
mod view;
mod wear;

use machine::Stage;

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::survey::Survey;
use view::{Sign, View, name};

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    let stages = survey.machine.stages();
    let mut views = Vec::new();
    for (at, stage) in stages.iter().enumerate() {
        views.extend(survey.channels.iter().filter_map(|channel| View::new(channel, stage, at)));
    }
    let (damaged, doubted): (Vec<_>, Vec<_>) =
        tooth::signs(&views, &stages).into_iter().partition(|sign| sign.margin >= 1.0);
    let mut told = Vec::new();
    tell(&mut told, damaged, is_same_part);
    tell(&mut told, eccentricity::signs(&views, &stages), is_harmonic_of);
    tell(&mut told, wear::signs(&views), is_same_part);
    tell(&mut told, doubted, is_same_part);

    let quiet = stages.iter().filter(|&stage| told.iter().all(|sign| sign.stage != stage));
    let quiet = Vec::from_iter(quiet.map(|stage| without_sign(survey, stage, &views)));
    let all = told.into_iter().map(|sign| sign.conclusion).chain(quiet);
    Ok(Conclusion::or_undescribed(all))
}

/// Adds each sign that does not just repeat an earlier one.
fn tell<'a>(told: &mut Vec<Sign<'a>>, signs: Vec<Sign<'a>>, repeats: fn(&Sign, &Sign) -> bool) {
    for sign in signs {
        if !told.iter().any(|earlier| repeats(&sign, earlier)) {
            told.push(sign);
        }
    }
}

fn is_same_part(sign: &Sign, earlier: &Sign) -> bool {
    match (sign.gear, earlier.gear) {
        (Some(gear), Some(other)) => gear.keeps_time_with(other),
        (None, None) => sign.stage == earlier.stage,
        _ => false,
    }
}

fn is_harmonic_of(sign: &Sign, earlier: &Sign) -> bool {
    sign.gear.zip(earlier.gear).is_some_and(|(gear, other)| gear.shared_harmonic(other) == Some(1))
}

/// What was looked for in a stage, or why nothing could be.
fn without_sign(survey: &Survey, stage: &Stage, views: &[View]) -> Conclusion {
    let Some(view) =
        views.iter().filter(|view| view.stage == stage).max_by_key(|v| v.has_reference())
    else {
        let first = &survey.lead().subject.shafts[0];
        let why = first.gear_shortfall(stage).unwrap_or_else(|| {
            let hz = stage.mesh * first.hz();
            format!(
                "there is no mesh tone near {hz:.0} Hz, so check the tooth counts and the speed"
            )
        });
        let shaft = survey.machine.shafts[stage.driving].name.clone();
        return Conclusion { shaft, ..Conclusion::hidden(why) };
    };
    let gears = name(&stage.gears);
    let reason = match view.has_reference() {
        true => format!("the {gears} have no clear rise in impacts, run-out or wear"),
        false => {
            format!("the {gears} show no damaged tooth, though run-out and wear take a reference")
        }
    };
    let margin = view.now.gears.iter().map(|gear| gear.impact / gear.threshold).fold(0.0, f64::max);
    view.placed(stage.driving, Conclusion::healthy(margin / tooth::NAMED, reason))
}
