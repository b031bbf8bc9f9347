//! Damaged teeth, from the signal's synchronous average over the revolutions of each gear.

use std::rc::Rc;

use machine::Shaft;

use crate::conclusion::Conclusion;
use crate::error::Error;
use crate::evidence::MeshEvidence;
use crate::survey::{Examined, Survey};
use crate::verdict::Verdict;

/// Averaging leaves up to this share of one gear's impacts in the average of the other.
const LEAK: f64 = 0.25;
/// As with a bearing, a fault is named from twice the level at which it is suspected.
const NAMED: f64 = 2.0;

pub(super) fn examine(survey: &Survey) -> Result<Vec<Conclusion>, Error> {
    let mut conclusions = Vec::new();
    for (at, (driving, driven, pair)) in survey.machine.gear_pairs().enumerate() {
        let shafts = [driving, driven].map(|at| &survey.machine.shafts[at]);
        let in_channel = |channel: &Examined| {
            let view = &channel.subject.shafts[driving];
            let hidden =
                |why| Conclusion { shaft: shafts[0].name.clone(), ..Conclusion::hidden(why) };
            let each = match (&channel.now.meshes[at], view.gear_shortfall(pair)) {
                (Some(mesh), _) => judge(&mesh.clone().into(), shafts),
                (_, Some(why)) => vec![hidden(why)],
                _ => vec![hidden(format!(
                    "there is no mesh tone near {:.0} Hz, so check the tooth counts and the speed",
                    f64::from(pair.teeth) * view.hz()
                ))],
            };
            Vec::from_iter(each.into_iter().map(|one| one.in_channel(channel.name())))
        };
        let each = survey.channels.iter().map(in_channel);
        conclusions.extend(each.min_by_key(|each| each[0].rank()).unwrap_or_default());
    }
    Ok(Conclusion::or_undescribed(conclusions, "gears"))
}

/// A conclusion for each damaged gear, or one that says why none is named.
fn judge(mesh: &Rc<MeshEvidence>, [driving, driven]: [&Shaft; 2]) -> Vec<Conclusion> {
    let [own, mate] = &mesh.gears;
    let of_mate = if driven.name.is_some() { Verdict::Gear } else { Verdict::MateGear };
    let mut gears = [(Verdict::Gear, own, driving), (of_mate, mate, driven)];
    gears.sort_by(|a, b| b.1.impact.total_cmp(&a.1.impact));
    let margin = gears[0].1.impact / gears[0].1.threshold;
    if margin < 1.0 {
        let reason = format!(
            "neither of the gears with {} and {} teeth has an impact once a revolution",
            own.teeth, mate.teeth
        );
        return vec![Conclusion {
            mesh: Some(mesh.clone()),
            ..Conclusion::healthy(margin, reason)
        }];
    }
    if margin < NAMED {
        let (_, gear, shaft) = gears[0];
        let reason = format!(
            "the gear with {} teeth has an impact once a revolution, but no stronger than some healthy \
             meshes have, so measure again and see whether it grows",
            gear.teeth
        );
        let unknown = Conclusion::unknown(reason);
        return vec![Conclusion { shaft: shaft.name.clone(), mesh: Some(mesh.clone()), ..unknown }];
    }
    // Where one gear makes a whole number of revolutions in each of the other's, both averages show
    // the same tooth.
    let geared_evenly = own.teeth.max(mate.teeth).is_multiple_of(own.teeth.min(mate.teeth));
    let leaked = LEAK * gears[0].1.impact;
    let damaged = gears
        .into_iter()
        .filter(|(_, gear, _)| gear.impact >= (NAMED * gear.threshold).max(leaked));
    let conclusions = damaged.take(if geared_evenly { 1 } else { 2 }).map(|(verdict, gear, shaft)| {
        let which = if own.teeth == mate.teeth { "one of the gears" } else { "the gear" };
        let reason = format!(
            "{which} with {} teeth has an impact once a revolution, {:.0} times the background of \
             its synchronous average, as from a damaged tooth",
            gear.teeth, gear.impact
        );
        let fault = Conclusion::fault(verdict, gear.impact / (NAMED * gear.threshold), reason);
        Conclusion { shaft: shaft.name.clone(), mesh: Some(mesh.clone()), ..fault }
    });
    conclusions.collect()
}
