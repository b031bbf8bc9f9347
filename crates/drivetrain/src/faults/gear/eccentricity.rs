//! An eccentric gear: its mesh swells and fades once in each of its revolutions. Good gears of
//! coarse make do that too, to a depth of over a half, so it takes a reference.

use dsp::stats;
use machine::Stage;

use super::view::{LISTED, Sign, View, one_of};
use crate::meshing::MESH_BAND;

/// A shallower modulation, with sidebands 20 dB under their mesh, is ordinary run-out.
const SHALLOW: f64 = 0.2;
/// The depth that names a gear whose swing equals all the fluctuation of the reference's mesh. A
/// larger swing needs less. It lies between what good and eccentric spur gears gave on one rig.
const DEEP: f64 = 0.55;
/// The swing must have grown this much. Recordings of one build differed by a fifth.
const SWELLED: f64 = 1.5;
/// And so must the depth by this much, since load raises a mesh and its sidebands alike.
const DEEPENED: f64 = 1.25;
/// A strong fault has this margin, and all but silences the mesh for part of each revolution.
const STRONG: f64 = 2.0;
const NEARLY_SILENT: f64 = 0.75;

/// The slowest gear first, since its modulation has harmonics at the orders of faster ones. Of
/// those on one shaft, first one that can be told from the others, and then the surest.
pub(super) fn signs<'a>(views: &[View<'a>], stages: &[Stage]) -> Vec<Sign<'a>> {
    let each = views.iter().flat_map(|view| (0..view.stage.gears.len()).map(move |at| (view, at)));
    let mut signs = Vec::from_iter(each.filter_map(|(view, at)| sign(view, at, stages)));
    signs.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    // Rounded, because each stage works out a shaft's order in its own way.
    let order = |sign: &Sign| sign.gear.map(|gear| (gear.order as f32).to_bits());
    signs.sort_by_key(|sign| (order(sign), sign.conclusion.part.is_none()));
    signs
}

fn sign<'a>(view: &View<'a>, at: usize, stages: &[Stage]) -> Option<Sign<'a>> {
    let (gear, depth) = (&view.stage.gears[at], view.now.gears[at].modulation);
    let usual = view.usual(|good| good.gears[at].modulation)?;
    let rise = view.rise(|mesh| mesh.level * mesh.gears[at].modulation)?;
    let unsteadier = view.rise(|mesh| mesh.level * mesh.fluctuation)?;
    let excess = unsteadier * stats::ratio(depth, view.now.fluctuation);
    let margin = depth * excess / DEEP;
    if depth < SHALLOW.max(DEEPENED * usual) || rise < SWELLED || margin < 1.0 {
        return None;
    }

    // The band may also hold a harmonic of another mesh of the same shaft.
    let intrudes = |other: &&Stage| {
        let nearest = (view.stage.mesh / other.mesh).round().max(1.0) * other.mesh;
        *other != view.stage && (nearest / view.stage.mesh - 1.0).abs() < MESH_BAND
    };
    let others = stages.iter().filter(intrudes).flat_map(|stage| &stage.gears);
    let alike = others.filter(|other| other.shaft == gear.shaft && gear.keeps_time_with(other));
    let alike = Vec::from_iter([gear].into_iter().chain(alike));
    let (mesh, hz) = (view.now.hz, view.hz(gear.order));
    let reason = format!(
        "{} modulates the mesh at {mesh:.0} Hz once a revolution ({hz:.1} Hz), to a depth \
         of {:.0}% against {:.0}% in the reference and with {rise:.1} times the swing, as when a \
         gear is eccentric or badly seated",
        one_of(&alike),
        100.0 * depth,
        100.0 * usual
    );
    let strong = if depth >= NEARLY_SILENT { STRONG } else { f64::INFINITY };
    let mut sign = view.sign(Some(gear), margin, strong, reason);
    let sidebands = (1..=LISTED).flat_map(|k| [-1.0, 1.0].map(|side| side * f64::from(k) * hz));
    sign.conclusion.lines_hz = sidebands.map(|offset| mesh + offset).collect();
    Some(sign.among(&alike))
}
