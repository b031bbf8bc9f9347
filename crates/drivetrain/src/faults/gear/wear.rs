//! Even wear: every tooth departs from its profile alike, which raises the higher mesh harmonics
//! more than the first.

use dsp::stats;

use super::view::{Sign, View, name};
use crate::evidence::MeshEvidence;
use crate::profile::meshes::TONE;
use crate::urgency::RISEN;

/// Harmonics that have doubled twice over are strong.
const STRONG: f64 = RISEN;
/// One harmonic alone rises when it meets a resonance, so it takes this many.
const FEWEST: usize = 2;

/// The surest first.
pub(super) fn signs<'a>(views: &[View<'a>]) -> Vec<Sign<'a>> {
    let mut signs = Vec::from_iter(views.iter().filter_map(sign));
    signs.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    signs
}

fn sign<'a>(view: &View<'a>) -> Option<Sign<'a>> {
    let MeshEvidence { harmonics, floors, hz, .. } = &*view.now;
    // A reference at a lower sample rate may lack a harmonic, whose rise is then 0.
    let rise = |at: usize| view.rise(|mesh| mesh.harmonics.get(at).copied().unwrap_or(0.0));
    let rises: Vec<f64> = (0..harmonics.len()).map(rise).collect::<Option<_>>()?;
    let &first = rises.first()?;
    let higher = (1..rises.len()).filter(|&at| rises[at] > 0.0);
    // Wear is the same on every tooth, so it makes tones and no sidebands.
    let margin = |at: usize| match harmonics[at] > TONE * floors[at] {
        true => rises[at] / first.max(1.0) / RISEN,
        false => 0.0,
    };
    let margins = Vec::from_iter(higher.clone().map(margin));
    let margin = stats::range(&margins).0;
    if margins.len() < FEWEST || margin < 1.0 {
        return None;
    }
    let listed = Vec::from_iter(higher.clone().map(|at| format!("{}× {:.1}", at + 1, rises[at])));
    let reason = format!(
        "the higher harmonics of the mesh at {hz:.0} Hz have risen over the reference ({} times) \
         more than the mesh itself ({first:.1} times), as from wear of the {}",
        listed.join(", "),
        name(&view.stage.gears)
    );
    let mut sign = view.sign(None, margin, STRONG, reason);
    sign.conclusion.lines_hz = higher.map(|at| (at + 1) as f64 * hz).collect();
    Some(sign)
}
