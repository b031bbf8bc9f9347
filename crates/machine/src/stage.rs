//! Gears in mesh, described alike whether they are a pair or a planetary stage.

use crate::machine::{Drive, Machine};
use crate::transmission::{Member, Transmission};

/// Orders that differ by less than this share differ by rounding alone.
const ROUNDING: f64 = 1e-9;
/// Gears that share fewer than one harmonic in so many are as good as unrelated.
const MOST_SHARED: usize = 64;

/// Gears that share one mesh frequency. Its orders are in revolutions of the machine's first shaft.
#[derive(Debug, Clone, PartialEq)]
pub struct Stage {
    /// The driving shaft's place in [`Machine::shafts`].
    pub driving: usize,
    /// The place of the first shaft of its train. With no belt between them, the stages of a train
    /// keep in step.
    pub train: usize,
    /// The order of the mesh.
    pub mesh: f64,
    /// The order of the planet carrier, or 0 if no gear's axis moves.
    pub carrier: f64,
    /// The driving gear and its mate, or the sun, a planet and the ring.
    pub gears: Vec<Gear>,
}

/// One gear of a stage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gear {
    /// `gear`, `sun`, `planet` or `ring`.
    pub kind: &'static str,
    /// Its tooth count.
    pub teeth: u32,
    /// Its shaft's place in [`Machine::shafts`]. A planet has the carrier's, and a member that
    /// stands still has the driven one.
    pub shaft: usize,
    /// How often all its teeth pass through one mesh: its speed as seen from the carrier, if any.
    pub order: f64,
    /// The like gears that each tooth meets in that time: the planets, for a sun or a ring.
    pub mates: u32,
}

impl Gear {
    /// The order at which the impacts of one damaged tooth repeat.
    pub fn defect_order(&self) -> f64 {
        f64::from(self.mates) * self.order
    }

    /// The first harmonic of its defect order that is also one of the other gear's, if there is a
    /// low one.
    pub fn shared_harmonic(&self, other: &Self) -> Option<usize> {
        let ratio = self.defect_order() / other.defect_order();
        let is_whole = |multiple: f64| (multiple.round() / multiple - 1.0).abs() < ROUNDING;
        (1..=MOST_SHARED).find(|&harmonic| is_whole(harmonic as f64 * ratio))
    }

    /// Whether a damaged tooth of either has the same order, as for two gears on one shaft.
    pub fn keeps_time_with(&self, other: &Self) -> bool {
        (self.defect_order() / other.defect_order() - 1.0).abs() < ROUNDING
    }
}

impl Stage {
    /// The gear whose teeth take longest to come round.
    pub fn slowest(&self) -> &Gear {
        self.gears.iter().max_by_key(|gear| gear.teeth).expect("a stage has gears")
    }

    /// The orders at which a harmonic of the mesh may be strongest. Planets that mesh out of phase
    /// cancel the harmonic itself, and leave lines a few carrier orders from it.
    pub fn tones(&self, harmonic: u32) -> impl Iterator<Item = f64> {
        let reach = if self.carrier > 0.0 { (self.slowest().mates as i32 / 2).max(1) } else { 0 };
        (-reach..=reach).map(move |k| f64::from(harmonic) * self.mesh + f64::from(k) * self.carrier)
    }
}

impl Machine {
    /// Its pairs of gears and its planetary stages.
    pub fn stages(&self) -> Vec<Stage> {
        (0..self.shafts.len()).filter_map(|driven| self.stage(driven)).collect()
    }

    fn stage(&self, driven: usize) -> Option<Stage> {
        let Drive { from: driving, transmission } = self.shafts[driven].drive?;
        let (mesh, carrier, gears) = match transmission {
            Transmission::Coupling | Transmission::Belt(_) => return None,
            Transmission::Gears(pair) => (
                f64::from(pair.teeth),
                0.0,
                vec![("gear", pair.teeth, driving, 1), ("gear", pair.mate_teeth, driven, 1)],
            ),
            Transmission::Planetary(stage) => {
                let shaft = |member| if member == stage.input { driving } else { driven };
                let planets = stage.planets.unwrap_or(1);
                let gears = vec![
                    ("sun", stage.sun, shaft(Member::Sun), planets),
                    ("planet", stage.planet, shaft(Member::Carrier), 1),
                    ("ring", stage.ring, shaft(Member::Ring), planets),
                ];
                (stage.mesh_order(), stage.speed(Member::Carrier).abs(), gears)
            }
        };
        let [mesh, carrier] = [mesh, carrier].map(|order| order * self.shafts[driving].order);
        let gear = |(kind, teeth, shaft, mates)| Gear {
            kind,
            teeth,
            shaft,
            order: mesh / f64::from(teeth),
            mates,
        };
        let rigid = (self.drive_chain(driven).take(self.shafts.len()))
            .take_while(|drive| !matches!(drive.transmission, Transmission::Belt(_)));
        let train = rigid.last().map_or(driving, |drive| drive.from);
        Some(Stage { driving, train, mesh, carrier, gears: gears.into_iter().map(gear).collect() })
    }
}
