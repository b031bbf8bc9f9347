//! The figures on the whole machine, and their targets.

use drivetrain::{Urgency, Verdict};

use super::figures::{Count, Figure, Target};
use super::whole::Way::{Alone, Disturbed, WithReference, WithoutBearing};
use super::whole::{SIMULATED, WholeRun};

pub const WHOLE_FIGURES: [Figure<WholeRun>; 16] = [
    Figure {
        metric: "vbl_rotor_now",
        title: "vbl: unbalanced or misaligned pumps that are now, with a rotor finding and no wrong name",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("vbl", Alone) && has_bad_rotor(run),
                |run| {
                    run.urgency == Some(Urgency::Now)
                        && run.finds(Verdict::is_of_a_rotor)
                        && !run.is_wrong()
                },
            )
        },
    },
    Figure {
        metric: "vbl_bearing_found",
        title: "vbl, with a reference: bad bearings found",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("vbl", WithReference) && run.truth.has_bad_bearing(),
                |run| run.finds(Verdict::is_of_a_bearing),
            )
        },
    },
    Figure {
        metric: "adi_unbalance_found",
        title: "adi, with a reference: light to very heavy unbalance found",
        target: Some(Target::AtLeast(11.0 / 12.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && run.is_any_of(&["LImL", "HImL", "VHIL"]),
                |run| run.finds(Verdict::is_of_a_rotor),
            )
        },
    },
    Figure {
        metric: "adi_unbalance_named",
        title: "adi, with a reference: heavy unbalance named outright",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && run.is_any_of(&["HImL", "VHIL"]),
                |run| run.faults.first() == Some(&Verdict::Unbalance),
            )
        },
    },
    Figure {
        metric: "adi_rotor_false",
        title: "adi, with a reference: balanced rotors blamed",
        target: Some(Target::AtMost(0.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && !run.truth.has(Verdict::Unbalance),
                |run| run.finds(Verdict::is_of_a_rotor),
            )
        },
    },
    Figure {
        metric: "adi_bearing_found",
        title: "adi, with a reference: bad bearings found",
        target: Some(Target::AtLeast(17.0 / 24.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && run.truth.has_bad_bearing(),
                |run| run.finds(Verdict::is_of_a_bearing),
            )
        },
    },
    Figure {
        metric: "adi_bearing_named",
        title: "adi, with a reference: bad bearings whose element is named",
        target: Some(Target::AtLeast(13.0 / 24.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && run.truth.has_bad_bearing(),
                |run| run.finds(|fault| matches!(fault, Verdict::Bearing(_))) && !run.is_wrong(),
            )
        },
    },
    Figure {
        metric: "adi_heavy_ball_found",
        title: "adi, with a reference: heavy ball faults found",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && run.is_any_of(&["HBF"]),
                |run| run.finds(Verdict::is_of_a_bearing),
            )
        },
    },
    Figure {
        metric: "adi_bearing_false",
        title: "adi, with a reference: good bearings blamed",
        target: Some(Target::AtMost(1.0 / 28.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is("adi", WithReference) && !run.truth.has_bad_bearing(),
                |run| run.finds(Verdict::is_of_a_bearing),
            )
        },
    },
    Figure {
        metric: "flawless_blamed",
        title: "Real machines with no fault that get a finding, with a reference or without",
        target: Some(Target::AtMost(0.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| {
                    is_real(run)
                        && run.truth.is_flawless()
                        && matches!(run.way, Alone | WithReference)
                },
                |run| !run.faults.is_empty(),
            )
        },
    },
    Figure {
        metric: "reference_wrong",
        title: "Real machines, with a reference: given a fault that is not there",
        target: None,
        count: |runs| {
            Count::new(runs, |run| is_real(run) && run.way == WithReference, |run| run.is_wrong())
        },
    },
    Figure {
        metric: "no_bearing_found",
        title: "No bearing given: race faults found, of those that are named with one",
        target: Some(Target::AtLeast(0.9)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.way == WithoutBearing && run.has_named_race,
                |run| run.finds(Verdict::is_of_a_bearing),
            )
        },
    },
    Figure {
        metric: "no_bearing_false",
        title: "No bearing given: good bearings blamed",
        target: Some(Target::AtMost(0.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| is_real(run) && run.way == WithoutBearing && run.truth.is_healthy(),
                |run| run.finds(Verdict::is_of_a_bearing),
            )
        },
    },
    Figure {
        metric: "simulated_named",
        title: "Simulated rotor, belt, blade and motor faults named, and nothing else",
        target: Some(Target::AtLeast(1.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.is(SIMULATED, Alone) && !run.truth.is_flawless(),
                |run| run.finds(|fault| run.truth.has(fault)) && run.faults.len() == 1,
            )
        },
    },
    Figure {
        metric: "disturbed_shaking_lost",
        title: "Disturbed or wrong rpm, vbl and simulated: such faults whose urgency becomes none",
        target: Some(Target::AtMost(0.0)),
        count: |runs| {
            Count::new(
                runs,
                |run| run.way == Disturbed && !run.truth.is_flawless(),
                |run| run.urgency == Some(Urgency::None),
            )
        },
    },
    Figure {
        metric: "disturbed_shaking_wrong",
        title: "Disturbed or wrong rpm, vbl and simulated: given a fault that is not there",
        target: Some(Target::AtMost(0.02)),
        count: |runs| Count::new(runs, |run| run.way == Disturbed, |run| run.is_wrong()),
    },
];

fn is_real(run: &WholeRun) -> bool {
    run.rig != SIMULATED
}

fn has_bad_rotor(run: &WholeRun) -> bool {
    run.truth.has(Verdict::Unbalance) || run.truth.has(Verdict::Misalignment)
}
