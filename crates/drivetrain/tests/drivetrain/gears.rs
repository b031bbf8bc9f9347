//! Diagnosis of simulated gears.

use drivetrain::rig::{Fault, Rig};
use drivetrain::{
    Diagnosis, Element, GearPair, Machine, Measurement, Settings, Urgency, Verdict, diagnose,
    diagnose_against,
};
use machine::{Member, Planetary};
use measurement::Unit;

use crate::machines::Trial;

/// The shaft and the part of each finding on a gear, empty where it names none.
pub fn blamed(diagnosis: &Diagnosis) -> Vec<(&str, &str)> {
    let gears =
        diagnosis.findings.iter().filter(|f| matches!(f.fault, Verdict::Gear | Verdict::MateGear));
    gears.map(|f| (f.shaft.as_deref().unwrap_or(""), f.part.as_deref().unwrap_or(""))).collect()
}

fn against(now: &Measurement, good: &Measurement, machine: &Machine) -> Diagnosis {
    let reference = diagnose(good, machine, &Settings::default()).unwrap().profile;
    diagnose_against(now, &[reference], machine, &Settings::default()).unwrap()
}

/// A random machine with these faults, against itself in good condition at a load a quarter lower.
fn against_reference(seed: u64, faults: &[Fault]) -> Diagnosis {
    let Trial { rig, samples, stated_rpm, .. } = Trial::random(seed);
    let measure = |rig: Rig, seed| rig.measure(samples, seed).unwrap().at_rpm(stated_rpm);
    let good = measure(Rig { load: 0.75 * rig.load, ..rig.clone() }, seed + 1000);
    against(&measure(Rig { faults: faults.to_vec(), ..rig.clone() }, seed), &good, &rig.machine())
}

fn geared(teeth: u32, mate_teeth: u32, faults: &[Fault]) -> Rig {
    Rig { gears: Some(GearPair { teeth, mate_teeth }), faults: faults.to_vec(), ..Rig::default() }
}

fn with_faults(seed: u64, faults: &[Fault]) -> Diagnosis {
    let mut trial = Trial::random(seed);
    trial.rig.faults = faults.to_vec();
    trial.diagnose(&trial.rig.machine())
}

#[test]
fn a_broken_tooth_is_traced_to_its_gear_and_not_to_the_bearing() {
    let cases = [
        (&[][..], Verdict::NoFaultFound),
        (&[Fault::BrokenTooth(1.0)], Verdict::Gear),
        (&[Fault::BrokenMateTooth(1.0)], Verdict::MateGear),
    ];
    for (faults, expected) in cases {
        let mut right = 0;
        for seed in 0..30 {
            let Diagnosis { verdict, also, reason, .. } = with_faults(seed, faults);
            assert!(verdict == expected || !verdict.is_fault(), "{seed} {faults:?}: {reason}");
            assert!(also.is_empty(), "{seed} {faults:?}: {reason}");
            right += usize::from(verdict == expected);
        }
        assert!(right >= 24, "{faults:?}: {right}");
    }
}

#[test]
fn a_gear_and_a_bearing_fault_are_both_listed() {
    let both = with_faults(4, &[Fault::BrokenTooth(1.0), Fault::Bearing(Element::Outer, 1.0)]);
    assert_eq!((both.verdict, both.also), (Verdict::Bearing(Element::Outer), vec![Verdict::Gear]));
}

#[test]
fn the_evidence_reads_the_mesh() {
    let [healthy, worn] =
        [0.0, 1.0].map(|wear| with_faults(4, &[Fault::GearWear(wear)]).gears.unwrap());
    // The rig's second mesh harmonic is 0.35 of the first, and wear adds 0.6.
    assert!(
        (healthy.harmonics[1] / healthy.harmonics[0] - 0.35).abs() < 0.05,
        "{:?}",
        healthy.harmonics
    );
    assert!((worn.harmonics[1] / worn.harmonics[0] - 0.95).abs() < 0.1, "{:?}", worn.harmonics);
}

#[test]
fn wrong_tooth_counts_give_no_verdict() {
    let gears = GearPair { teeth: 13, mate_teeth: 29 };
    let diagnosis = Trial::random(4).diagnose(&Machine::default().with_gears(gears));
    assert_eq!(diagnosis.verdict, Verdict::Unknown, "{}", diagnosis.reason);
}

#[test]
fn a_reference_shows_chipped_teeth_eccentric_gears_and_wear() {
    let cases = [
        (Fault::BrokenTooth(0.15), Verdict::Gear, "damaged tooth", 28),
        (Fault::EccentricGear(1.0), Verdict::Gear, "eccentric", 25),
        (Fault::EccentricMate(1.0), Verdict::MateGear, "eccentric", 25),
        (Fault::GearWear(1.0), Verdict::Gear, "wear", 25),
    ];
    for (fault, verdict, kind, least) in cases {
        let mut right = 0;
        for seed in 0..30 {
            let found = against_reference(seed, &[fault]);
            let own =
                found.findings.iter().filter(|f| f.fault == verdict && f.reason.contains(kind));
            let own = own.count();
            assert_eq!(blamed(&found).len(), own, "{seed} {fault:?}: {}", found.reason);
            right += own;
        }
        assert!(right >= least, "{fault:?}: {right}");
    }
}

#[test]
fn a_higher_load_is_no_gear_fault() {
    for seed in 0..60 {
        let found = against_reference(seed, &[]);
        assert_eq!(blamed(&found), [], "{seed}: {}", found.reason);
    }
}

#[test]
fn a_strong_defect_is_to_be_planned_for_in_any_unit() {
    let rig = |faults: &[Fault]| geared(23, 41, faults);
    let mut good = rig(&[]).measure(48_000, 1).unwrap();
    good.channels[0].samples.iter_mut().for_each(|sample| *sample *= 9.80665);
    good.channels[0].unit = Some("m/s2".parse::<Unit>().unwrap());
    let kinds = [
        (Fault::BrokenTooth as fn(f64) -> Fault, 0.1),
        (Fault::EccentricGear, 0.6),
        (Fault::GearWear, 0.8),
    ];
    for (fault, slight) in kinds {
        for (severity, urgency) in [(slight, Urgency::Watch), (2.5, Urgency::Plan)] {
            let now = rig(&[fault(severity)]).measure(48_000, 2).unwrap();
            let found = against(&now, &good, &rig(&[]).machine());
            let gear = found.findings.iter().find(|finding| finding.fault == Verdict::Gear);
            assert_eq!(gear.map(|gear| gear.urgency), Some(urgency), "{}", found.reason);
        }
    }
}

/// The input turns three times in a revolution of the idler, so each shows in the other's average.
#[test]
fn each_defect_of_a_train_with_whole_ratios_is_put_on_its_own_shaft() {
    let text = "[[shaft]]\nname = 'input'\n[[shaft]]\nname = 'idler'\ngears = [25, 75]\n\
        [[shaft]]\nname = 'output'\ngears = [21, 35]";
    let record = |first: &[Fault], second: &[Fault], seed| {
        let first = Rig { mesh_level: 2.0, ..geared(25, 75, first) };
        let second = Rig { rpm: 599.0, mesh_level: 2.0, ..geared(21, 35, second) };
        let [mut both, other] = [(first, seed), (second, seed + 1)]
            .map(|(rig, seed)| rig.measure(96_000, seed).unwrap());
        let sums = both.channels[0].samples.iter_mut().zip(&other.channels[0].samples);
        sums.for_each(|(sum, sample)| *sum += sample);
        both.at_rpm(1770.0)
    };
    let cases: [(&[_], &[_], &[_]); 8] = [
        (&[], &[], &[]),
        (&[Fault::BrokenTooth(1.0)], &[], &[("input", "gear with 25 teeth")]),
        (&[Fault::BrokenMateTooth(1.0)], &[], &[("idler", "")]),
        (&[], &[Fault::BrokenMateTooth(1.0)], &[("output", "gear with 35 teeth")]),
        // The first mesh's band holds harmonics of the second, so either gear could modulate it.
        (&[Fault::EccentricMate(1.0)], &[], &[("idler", "")]),
        (&[], &[Fault::EccentricGear(1.0)], &[("idler", "gear with 21 teeth")]),
        (&[], &[Fault::GearWear(1.0)], &[("idler", "gears with 21 and 35 teeth")]),
        (
            &[Fault::BrokenTooth(1.0)],
            &[Fault::EccentricMate(1.0)],
            &[("input", "gear with 25 teeth"), ("output", "gear with 35 teeth")],
        ),
    ];
    for (first, second, expected) in cases {
        let found =
            against(&record(first, second, 1), &record(&[], &[], 3), &text.parse().unwrap());
        let mut places = blamed(&found);
        places.sort();
        assert_eq!(places, expected, "{first:?} {second:?}: {}", found.reason);
    }
}

#[test]
fn a_planetary_stage_has_its_sun_planet_and_ring_told_apart() {
    // The planets mesh in phase in the first stage, and one after another in the others.
    for (sun, planet, ring, planets) in [(21, 39, 99, 3), (19, 31, 81, 4), (20, 31, 82, 3)] {
        for (input, rpm) in [(Member::Sun, 1500.0), (Member::Carrier, 280.0)] {
            let planets = Some(planets);
            let stage = Planetary { sun, planet, ring, planets, input, fixed: Member::Ring };
            let cases = [
                (vec![], vec![]),
                (vec![Fault::BrokenSunTooth(1.0)], vec![format!("sun with {sun} teeth")]),
                (vec![Fault::BrokenPlanetTooth(1.0)], vec![format!("planet with {planet} teeth")]),
                (vec![Fault::BrokenRingTooth(1.0)], vec![format!("ring with {ring} teeth")]),
            ];
            let rig = |faults| Rig { rpm, planetary: Some(stage), faults, ..Rig::default() };
            let record =
                |faults, seed| rig(faults).measure(72_000, seed).unwrap().at_rpm(1.02 * rpm);
            let (good, machine) = (record(vec![], 4), rig(vec![]).machine());
            for (faults, expected) in cases {
                // A sun's impacts come so fast that their ringing is the background.
                let takes_reference = matches!(faults[..], [Fault::BrokenSunTooth(_)]);
                let now = record(faults, 5);
                let found = match takes_reference {
                    true => against(&now, &good, &machine),
                    false => diagnose(&now, &machine, &Settings::default()).unwrap(),
                };
                let parts = Vec::from_iter(blamed(&found).into_iter().map(|(_, part)| part));
                assert_eq!(parts, expected, "{stage:?}: {}", found.reason);
                assert!(found.checked.contains(&"gear"), "{:?}", found.not_checked);
            }
        }
    }
}

#[test]
fn a_speed_that_drifts_is_followed_by_the_mesh() {
    let rig = Rig { final_rpm: Some(1810.0), ..geared(23, 41, &[Fault::BrokenMateTooth(1.0)]) };
    let found = diagnose(&rig.measure(60_000, 1).unwrap(), &rig.machine(), &Settings::default());
    assert_eq!(blamed(&found.unwrap()), [("", "gear with 41 teeth")]);
}
