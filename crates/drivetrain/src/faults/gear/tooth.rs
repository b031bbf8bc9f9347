//! A chipped or broken tooth: an impact at one angle of its gear's synchronous average.

use machine::{Gear, Stage};

use super::view::{LISTED, Sign, View, one_of};
use crate::evidence::GearEvidence;

/// Without a reference a tooth is named from this many times its threshold. Good helical gears on
/// one rig reached 2.6, and spur gears 1.1. From half of it there is a doubt.
pub(super) const NAMED: f64 = 3.0;
/// With one, the impact must have grown this much, in height and over its background. Taking that
/// rig apart and rebuilding it gave up to 2.
const GROWN: f64 = 2.5;
/// Growth up to this is no cause for doubt. Recordings of one build differed by a quarter.
const STEADY: f64 = 1.5;
/// A named impact is strong at this many times its mesh's level. Its height over the background would
/// not do, since a strong impact's ringing is that background.
const STRONG: f64 = 4.0;
/// Averaging leaves up to this share of one gear's impacts in the average of another.
const LEAK: f64 = 0.25;
/// Room for scatter, where the share that leaks is known.
const SCATTER: f64 = 1.5;

/// The surest first.
pub(super) fn signs<'a>(views: &[View<'a>], stages: &[Stage]) -> Vec<Sign<'a>> {
    let mut signs = Vec::new();
    for view in views {
        let beside = views.iter().filter(|other| std::ptr::eq(other.channel, view.channel));
        let others = beside.flat_map(|other| other.stage.gears.iter().zip(&other.now.gears));
        for (at, own) in view.stage.gears.iter().zip(&view.now.gears).enumerate() {
            if !others.clone().any(|other| leaks_into(other, own)) {
                signs.extend(sign(view, at, stages));
            }
        }
    }
    signs.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    signs
}

/// Whether the impacts of one gear account for the peak in the average of another.
fn leaks_into((from, source): (&Gear, &GearEvidence), (to, seen): (&Gear, &GearEvidence)) -> bool {
    let share = match (to.shared_harmonic(from), from.shared_harmonic(to)) {
        (Some(1), Some(1)) => return false,
        // Of an impact in every nth revolution, the faster gear's average holds 1/n and the slower
        // one's residual the rest.
        (Some(1), Some(n)) => LEAK.max(SCATTER / (n - 1) as f64),
        _ => LEAK,
    };
    source.impact >= source.threshold && seen.peak < share * source.peak
}

fn sign<'a>(view: &View<'a>, at: usize, stages: &[Stage]) -> Option<Sign<'a>> {
    let (gear, seen) = (&view.stage.gears[at], &view.now.gears[at]);
    let height = seen.impact / seen.threshold;
    let usual = view.usual(|good| good.gears[at].impact);
    let rise = view.rise(|mesh| mesh.gears[at].peak);
    let growth = usual.zip(rise).map(|(usual, rise)| rise.min(seen.impact / usual));
    if height < 1.0 || growth.map_or(height < NAMED / 2.0, |growth| growth < STEADY) {
        return None;
    }
    let margin = growth.map_or(height / NAMED, |growth| height.min(growth / GROWN));

    let train = stages.iter().filter(|stage| stage.train == view.stage.train);
    let alike = train.flat_map(|stage| &stage.gears).filter(|other| gear.keeps_time_with(other));
    let alike = Vec::from_iter(alike);
    let (when, order) = match gear.kind {
        "gear" => ("once a revolution", gear.order),
        "planet" => ("at the sun and at the ring", 2.0 * gear.order),
        _ => ("at every planet", gear.defect_order()),
    };
    let against = usual.zip(rise).map_or(String::new(), |(usual, rise)| {
        format!(" ({usual:.0} in the reference, and now {rise:.1} times as high)")
    });
    let meaning = match (margin >= 1.0, usual) {
        (true, _) => "as from a damaged tooth",
        (_, Some(_)) => "which a rebuild or another load can also give, so see whether it grows",
        _ => "but no stronger than some healthy meshes have, so compare it with a reference",
    };
    let reason = format!(
        "{} has an impact {when} ({:.1} Hz), {:.0} times the background of its synchronous \
         average{against}, {meaning}",
        one_of(&alike),
        view.hz(order),
        seen.impact
    );
    let strong = if seen.peak >= STRONG * view.now.level { 1.0 } else { f64::INFINITY };
    let mut sign = view.sign(Some(gear), margin, strong, reason);
    sign.conclusion.lines_hz = (1..=LISTED).map(|k| view.hz(f64::from(k) * order)).collect();
    Some(sign.among(&alike))
}
