//! The gears of PHM 2009's gearbox. `docs/gears.md` has the figures.

use drivetrain::{
    Diagnosis, Machine, Measurement, Profile, Settings, Speed, Verdict, diagnose_against,
};
use measurement::Channel;

use crate::gears::blamed;
use crate::real::path;

const RATE: f64 = 200_000.0 / 3.0;
const CONDITIONS: [&str; 2] = ["30hz_High", "45hz_Low"];

fn gearbox(name: &str) -> Machine {
    let gears = if name.starts_with("spur") { [[32, 96], [48, 80]] } else { [[16, 48], [24, 40]] };
    let shaft =
        |name, drive| format!("[[shaft]]\nname = '{name}'\n{drive}\nbearings.b = 'ER10K'\n");
    let [first, second] = gears.map(|gears| format!("gears = {gears:?}"));
    (shaft("input", "") + &shaft("idler", &first) + &shaft("output", &second)).parse().unwrap()
}

/// By the tachometer, or else at the nominal speed in the file's name.
fn read(name: &str, by_tachometer: bool) -> Measurement {
    let mut read = recordings::read(path(&format!("phm2009/{name}.zip"))).unwrap().channels;
    let pulses = read.pop().unwrap().samples;
    let hz: f64 = name.split('_').nth(1).unwrap().trim_end_matches("hz").parse().unwrap();
    let speed = match by_tachometer {
        true => Speed::from_pulses(&pulses, RATE, 10).unwrap(),
        false => Speed::Stated(60.0 * hz),
    };
    let channel =
        |one: recordings::Channel| Channel { name: one.name, ..Channel::new(one.samples, RATE) };
    let channels = read.into_iter().map(channel).collect();
    Measurement { name: name.into(), channels, speed: Some(speed), ..Measurement::default() }
}

fn judge(measurement: &Measurement, references: &[Profile]) -> Diagnosis {
    let machine = gearbox(&measurement.name);
    diagnose_against(measurement, references, &machine, &Settings::default()).unwrap()
}

/// Each build at each condition, with and without the tachometer: its name, what is found without
/// a reference, and what is found against each recording of the good build but itself.
fn trial(builds: &[&str], check: impl Fn(&str, &Diagnosis, &Diagnosis)) {
    let good = if builds[0].starts_with("spur") { "spur1" } else { "helical1" };
    for (condition, by_tachometer) in CONDITIONS.into_iter().flat_map(|c| [(c, true), (c, false)]) {
        let read = |build, repeat| read(&format!("{build}_{condition}_{repeat}"), by_tachometer);
        let references = [1, 2].map(|repeat| read(good, repeat)).map(|one| (judge(&one, &[]), one));
        for &build in builds {
            for repeat in 1..=if build == good { 2 } else { 1 } {
                let recording = read(build, repeat);
                let alone = judge(&recording, &[]);
                for (reference, _) in references.iter().filter(|(_, r)| r.name != recording.name) {
                    let against = judge(&recording, std::slice::from_ref(&reference.profile));
                    assert!(against.checked.contains(&"gear"), "{:?}", against.not_checked);
                    check(&recording.name, &alone, &against);
                }
            }
        }
    }
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn good_gears_are_not_blamed() {
    for builds in [["spur1", "spur7"], ["helical1", "helical6"]] {
        trial(&builds, |name, alone, against| {
            for found in [alone, against] {
                assert_eq!(blamed(found), [], "{name}: {}", found.reason);
            }
            if name.starts_with(builds[0]) {
                assert_eq!(alone.findings, [], "{name}");
                assert_eq!(against.verdict, Verdict::NoFaultFound, "{name}: {}", against.reason);
            } else if name.starts_with("spur") {
                assert!(against.verdict.is_fault(), "{name}: {}", against.reason);
            }
        });
    }
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn the_eccentric_gear_is_placed_on_the_idler() {
    trial(&["spur2", "spur3", "spur4"], |name, alone, against| {
        assert_eq!(blamed(alone), [], "{name}: {}", alone.reason);
        assert_eq!(
            blamed(against),
            [("idler", "gear with 48 teeth")],
            "{name}: {}",
            against.reason
        );
    });
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn a_damaged_tooth_is_never_put_on_another_shaft() {
    for (builds, shaft) in [(&["spur6"][..], "output"), (&["helical2", "helical3"], "idler")] {
        trial(builds, |name, alone, against| {
            let is_right = [alone, against].into_iter().flat_map(blamed).all(|at| at.0 == shaft);
            assert!(is_right, "{name}: {}", against.reason);
            assert!(against.verdict.is_fault() || name.starts_with("helical"), "{name}");
        });
    }
}

/// The files hold one load at each speed. A false sample rate makes all speeds one, so that the
/// reference differs in load and in where the resonances lie.
#[test]
#[ignore = "needs VIBDX_DATA"]
fn a_reference_at_another_load_blames_no_good_gear() {
    for build in ["spur1", "helical1"] {
        let recordings = [("30hz_High", 30.0), ("40hz_High", 40.0), ("45hz_Low", 44.5)];
        let recordings = recordings.map(|(condition, hz)| {
            let mut recording = read(&format!("{build}_{condition}_1"), false).at_rpm(1800.0);
            recording.channels.iter_mut().for_each(|channel| channel.rate *= 30.0 / hz);
            recording
        });
        for reference in &recordings {
            let profile = [judge(reference, &[]).profile];
            for recording in recordings.iter().filter(|other| other.name != reference.name) {
                let found = judge(recording, &profile);
                assert!(!found.not_checked.contains_key("reference"));
                assert_eq!(blamed(&found), [], "{}: {}", recording.name, found.reason);
            }
        }
    }
}
