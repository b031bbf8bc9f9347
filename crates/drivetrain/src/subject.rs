//! One channel, made ready for every family of faults: sampled by angle, demodulated, and with the
//! true speed of each shaft.

use dsp::envelope::{Band, Envelopes, filter_bank};
use machine::{Machine, Orders, Stage, Transmission};
use measurement::{ByAngle, Channel};

use crate::correction::Correction;
use crate::meshing::Meshing;
use crate::settings::Settings;

/// With fewer revolutions, neighbouring orders blur into each other and leave no floor between them.
const MIN_REVOLUTIONS: f64 = 8.0;
/// Impacts ring far above their own rate, so the signal must reach this multiple of the highest
/// defect frequency.
const BEARING_BANDWIDTH: f64 = 6.0;
/// The BPFI of a common bearing with ten balls. An unknown bearing is demodulated as if it had this.
pub(crate) const USUAL_BPFI: f64 = 6.0;
/// The signal must reach this multiple of a mesh, to hold the sidebands of a damaged tooth.
const MESH_BANDWIDTH: f64 = 1.5;
/// The world's grids, for a machine that names none.
const MAINS_HZ: [f64; 2] = [50.0, 60.0];
/// A V-belt creeps by up to this share, so the pulleys give its ratio no better.
const BELT_CREEP: f64 = 0.02;

/// What a family of faults examines.
pub(crate) struct Subject<'a> {
    pub channel: &'a Channel,
    pub machine: &'a Machine,
    pub settings: &'a Settings,
    /// One for each shaft of the machine.
    pub shafts: Vec<ShaftView<'a>>,
    /// The shaft on which a bearing of unknown type is looked for.
    pub unknown_bearing: Option<usize>,
}

/// The channel in the orders of one shaft.
pub(crate) struct ShaftView<'a> {
    pub by_angle: ByAngle<'a>,
    pub correction: Correction,
    /// With bands, if the shaft has a bearing that the recording can show.
    pub envelopes: Option<Envelopes>,
}

impl<'a> Subject<'a> {
    /// `by_angle` is the channel by the angle of the machine's first shaft.
    pub fn new(
        channel: &'a Channel,
        by_angle: &'a ByAngle,
        machine: &'a Machine,
        settings: &'a Settings,
    ) -> Self {
        let is_belt = |transmission| matches!(transmission, Transmission::Belt(_));
        let creeps = machine.shafts.iter().flat_map(|s| s.drive).any(|d| is_belt(d.transmission));
        let tolerance = by_angle.tracking_error.unwrap_or(settings.speed_tolerance);
        // Without its orders, nothing but the sensor's place tells which shaft a bearing is on.
        let nearest = machine.nearest_shaft(&channel.position);
        let unknown_bearing = machine.shafts.iter().position(|shaft| std::ptr::eq(shaft, nearest));
        let unknown_bearing = unknown_bearing.filter(|_| nearest.bearings.is_empty());
        let view =
            |at, stated| ShaftView::new(by_angle, machine, at, stated, unknown_bearing == Some(at));
        let first = view(0, Correction::stated(tolerance));
        // A wider search behind a belt would find the belt's own lines.
        let stated = match creeps {
            true => {
                Correction::near(first.correction.order, first.correction.error.hypot(BELT_CREEP))
            }
            false => Correction::stated(tolerance),
        };
        let mut shafts = vec![first];
        shafts.extend((1..machine.shafts.len()).map(|at| view(at, stated)));
        for stage in machine.stages() {
            let in_step = if creeps { &shafts[stage.train..=stage.train] } else { &shafts[..] };
            let is_open = in_step.iter().all(|shaft| !shaft.correction.measured);
            if is_open
                && shafts[0].gear_shortfall(&stage).is_none()
                && let Some(speed) = Meshing::speed(by_angle, &stage, stated)
            {
                shafts[stage.train].correction = Correction::exact(speed);
                shafts[stage.driving].correction = Correction::exact(speed);
            }
        }
        if !creeps {
            // Gears and couplings hold the shafts to one error of the stated speed.
            let measured = shafts.iter().map(|shaft| shaft.correction).filter(|c| c.measured);
            if let Some(surest) = measured.min_by(|a, b| a.error.total_cmp(&b.error)) {
                let open = shafts.iter_mut().filter(|shaft| !shaft.correction.measured);
                open.for_each(|shaft| shaft.correction = surest);
            }
        }
        Self { channel, machine, settings, shafts, unknown_bearing }
    }

    /// Another speed for the first shaft, over the stated one, that its lines bear out far better.
    pub fn better_speed(&self) -> Option<f64> {
        let (view, shafts) = (&self.shafts[0], &self.machine.shafts);
        let hum = self.mains().iter().map(|hz| hz / view.by_angle.hz).collect::<Vec<_>>();
        // With more shafts, their lines would pass for a rival.
        let envelopes = view.envelopes.as_ref().filter(|_| shafts.len() == 1)?;
        view.correction.rival(envelopes, &hum).map(|rival| rival.order)
    }

    /// The mains frequencies that may apply, in Hz.
    pub fn mains(&self) -> Vec<f64> {
        self.machine.mains.map_or(MAINS_HZ.to_vec(), |hz| vec![hz])
    }

    /// A shaft has one speed, so every channel takes it from the one that shows it best.
    pub fn agree_on_speeds(subjects: &mut [Self]) {
        for at in 0..subjects.first().map_or(0, |subject| subject.shafts.len()) {
            let each = subjects.iter().map(|subject| subject.shafts[at].correction);
            if let Some(surest) = each.max_by(|a, b| a.evidence.total_cmp(&b.evidence)) {
                subjects.iter_mut().for_each(|subject| subject.shafts[at].correction = surest);
            }
        }
    }
}

impl<'a> ShaftView<'a> {
    fn new(
        first: &'a ByAngle,
        machine: &Machine,
        at: usize,
        correction: Correction,
        has_unknown_bearing: bool,
    ) -> Self {
        let shaft = &machine.shafts[at];
        let mut view = Self { by_angle: first.geared(shaft.order), correction, envelopes: None };
        let bearings = shaft.rolling_bearings().map(|(_, orders)| orders);
        let bearings: Vec<Orders> =
            bearings.filter(|o| view.bearing_shortfall(o.highest()).is_none()).collect();
        let unknown = Some(USUAL_BPFI)
            .filter(|&o| has_unknown_bearing && view.bearing_shortfall(o).is_none());
        let highest = bearings.iter().map(Orders::highest).chain(unknown).reduce(f64::max);
        let is_belted = matches!(shaft.drive.map(|d| d.transmission), Some(Transmission::Belt(_)));
        let has_own_speed = (at == 0 || is_belted) && view.rotor_shortfall().is_none();
        if highest.is_none() && !has_own_speed {
            return view;
        }

        let (samples, per_revolution) = (&view.by_angle.samples, view.by_angle.per_revolution);
        let bands =
            highest.map_or(Vec::new(), |highest| filter_bank(per_revolution / 2.0, highest));
        let envelopes = Envelopes::new(samples, per_revolution, highest.unwrap_or(1.0), &bands);
        if !view.correction.measured {
            let found = Correction::find(&envelopes, &bearings, correction.order, correction.error);
            view.correction = if found.has_odd_harmonic() { found } else { correction };
        }
        Self { envelopes: Some(envelopes), ..view }
    }

    /// The shaft's true revolutions a second.
    pub fn hz(&self) -> f64 {
        self.by_angle.hz * self.correction.order
    }

    /// Its demodulated bands, if it has a bearing that the recording can show.
    pub fn bands(&self) -> &[Band] {
        self.envelopes.as_ref().map_or(&[], |envelopes| &envelopes.bands)
    }

    /// Why the recording cannot show a bearing's defects up to the `highest` order, if it cannot.
    pub fn bearing_shortfall(&self, highest: f64) -> Option<String> {
        self.shortfall("a bearing", 1.0, BEARING_BANDWIDTH * highest)
    }

    /// Why its 1× and 2× cannot be told from the lines beside them, if they cannot.
    pub fn rotor_shortfall(&self) -> Option<String> {
        self.shortfall("the rotor", 1.0, 2.0)
    }

    /// The same for a stage of gears, if this is the first shaft.
    pub fn gear_shortfall(&self, stage: &Stage) -> Option<String> {
        self.shortfall("the gears", stage.slowest().order, MESH_BANDWIDTH * stage.mesh)
    }

    fn shortfall(&self, part: &str, slowest: f64, fastest: f64) -> Option<String> {
        let (held, needed) = (self.by_angle.revolutions(), (MIN_REVOLUTIONS / slowest).ceil());
        let ByAngle { hz, per_revolution, .. } = self.by_angle;
        if held < needed {
            Some(format!(
                "the recording holds {held:.1} revolutions and judging {part} takes {needed}, so \
                 record for at least {:.1} s",
                (10.0 * needed / hz).ceil() / 10.0
            ))
        } else if per_revolution < 2.0 * fastest {
            Some(format!(
                "the sample rate is too low to judge {part} at this speed, so record at {:.0} Hz \
                 or more",
                (2.0 * fastest * hz).ceil()
            ))
        } else {
            None
        }
    }
}
