use std::f64::consts::TAU;

use drivetrain::rig::{Fault, Rig};
use machine::{Element, GearPair};
use measurement::Measurement;
use monitor::{History, Measured, Monitor, Record, State};
use rayon::prelude::*;

use crate::{
    assert_mentions, changed, defective, first_warning, follow, healthy, letters, machine, record,
    samples, scaled, take,
};

const GEARS: Option<GearPair> = Some(GearPair { teeth: 23, mate_teeth: 41 });

fn blind(measurement: Measurement) -> Measurement {
    Measurement { speed: None, ..measurement }
}

fn knocked(mut measurement: Measurement) -> Measurement {
    for (i, sample) in measurement.channels[0].samples[2000..2200].iter_mut().enumerate() {
        *sample += 100.0 * (-0.05 * i as f64).exp() * (1.4 * i as f64).sin();
    }
    measurement
}

/// Vibration grows with the square of the speed.
fn at_speed(rig: &Rig, rpm: f64, seed: u64) -> Measurement {
    scaled(take(&Rig { rpm, ..rig.clone() }, seed), (rpm / 1800.0).powi(2))
}

#[test]
fn a_growing_defect_is_named_before_the_level_shows_it() {
    for element in [Element::Outer, Element::Inner, Element::Ball] {
        let severity = |i: u64| 0.003 * (i.saturating_sub(25) as f64).powi(2);
        let life = || (0..55).map(|i| take(&defective(element, severity(i)), i));
        let records = follow(20, life());
        let warning = first_warning(&records).unwrap();
        assert!(warning > 27, "{element}: {}", letters(&records));
        assert!(records[warning].rms() < records[0].rms().map(|rms| 1.25 * rms), "{element}");
        assert!(records[warning].evidence.is_some() && records[warning + 1].evidence.is_none());
        assert_eq!((records[54].state, records[54].suspect), (State::Alarm, Some(element)));
        assert!(records.iter().all(|record| record.suspect.is_none_or(|named| named == element)));

        let unaided = follow(20, life().map(blind));
        assert!(first_warning(&unaided).is_some_and(|at| (28..warning + 6).contains(&at)));
        assert_eq!(unaided[54].suspect, None);
    }
}

#[test]
fn gear_faults_raise_a_warning_and_blame_no_bearing() {
    // A broken tooth is a jump, which waits for no other reading.
    for (fault, first) in [(Fault::GearWear(1.0), 22), (Fault::BrokenTooth(1.5), 20)] {
        let rig =
            |i| Rig { gears: GEARS, faults: vec![fault; (i / 20) as usize], ..Rig::default() };
        let records = follow(20, (0..30).map(|i| take(&rig(i), i)));
        assert_eq!(first_warning(&records), Some(first), "{fault:?}");
        assert!(records.iter().all(|record| record.suspect.is_none()), "{fault:?}");
    }
}

#[test]
fn states_need_persistence_to_start_and_to_end() {
    let pattern = "..........xx..x.xxx.x......";
    let signal = |(i, c)| take(&defective(Element::Outer, if c == 'x' { 0.3 } else { 0.0 }), i);
    let records = follow(10, (0..).zip(pattern.chars()).map(signal));
    assert_eq!(letters(&records).replace('a', "w"), "bbbbbbbbbbnnnnnnnnwwwwwwwnn");
}

#[test]
fn knocks_raise_nothing_and_do_not_blunt_the_baseline() {
    let life = |knocks: &'static [u64]| {
        (0..40).map(|i| {
            let signal = take(&defective(Element::Outer, if i < 30 { 0.0 } else { 0.4 }), i);
            if knocks.contains(&i) { knocked(signal) } else { signal }
        })
    };
    assert_eq!(first_warning(&follow(20, life(&[]))), Some(32));
    let records = follow(20, life(&[0, 7, 23, 24]));
    assert_eq!(first_warning(&records), Some(32));
    assert_eq!(records[39].skipped, 0);
}

#[test]
fn running_in_is_no_fault() {
    let rig = |i: u64| Rig { noise: 0.03 + 0.2 * (-0.04 * i as f64).exp(), ..Rig::default() };
    let records = follow(10, (0..100).map(|i| take(&rig(i), i)));
    assert_eq!(letters(&records), "b".repeat(10) + &"n".repeat(90));
}

#[test]
fn what_says_nothing_is_skipped_with_its_reason_and_changes_nothing() {
    let with = |samples| changed(healthy(0), |channel| channel.samples = samples);
    let useless = [
        (with(vec![0.25; 4096]), "dead sensor"),
        (with([&samples(&healthy(1))[..2500], &[0.0; 1596]].concat()), "dead sensor"),
        (scaled(healthy(2), 0.05), "stopped machine"),
        (healthy(3).at_rpm(0.0), "stands still"),
        (with(vec![]), "too short"),
        (with(samples(&healthy(4))[..200].to_vec()), "too short"),
        (with(vec![f64::NAN; 4096]), "not a finite number"),
        (changed(healthy(6), |channel| channel.rate = f64::NAN), "sample rate"),
        (changed(healthy(7), |c| c.other_quantity = Some("a current")), "a current, not vibration"),
        (Measurement { channels: Vec::new(), ..healthy(8) }, "no channel"),
    ];
    let life = || (0..14).map(|i| take(&defective(Element::Inner, (i / 10) as f64), i));
    let verdict = |r: &Record| (r.state, r.health_index, r.suspect);
    let clean: Vec<_> = follow(6, life()).iter().map(verdict).collect();
    for (signal, why) in useless {
        let records = follow(6, life().flat_map(|good| [good, signal.clone()]));
        assert_eq!(records.iter().step_by(2).map(verdict).collect::<Vec<_>>(), clean, "{why}");
        for record in records.iter().skip(1).step_by(2) {
            assert_eq!(verdict(record), (State::Skipped, None, None));
            assert_mentions(record.reason.as_ref().unwrap(), &[why]);
        }
    }
}

#[test]
fn a_standstill_before_the_first_run_leaves_the_baseline() {
    let records = follow(8, (0..20).map(|i| scaled(healthy(i), if i < 4 { 0.02 } else { 1.0 })));
    assert_eq!(letters(&records), "b".repeat(12) + &"n".repeat(8));
    assert_mentions(records[6].reason.as_ref().unwrap(), &["stopped in 4"]);
}

#[test]
fn recordings_are_compared_with_those_of_their_speed() {
    let rpm = |i: u64| if (i / 5).is_multiple_of(2) { 900.0 } else { 2400.0 };
    // Three times the slow level is still far below the fast one.
    let gain = |i| if i >= 40 { 3.0 } else { 1.0 };
    let life = (0..45).map(|i| scaled(at_speed(&Rig::default(), rpm(i), i), gain(i)));
    assert_eq!(letters(&follow(20, life)), "b".repeat(20) + &"n".repeat(20) + "wwwww");
}

#[test]
fn a_new_speed_is_no_fault_and_hides_none() {
    for rpm in [700.0, 1500.0, 2100.0, 3600.0] {
        let rig =
            |i| Rig { gears: GEARS, ..defective(Element::Outer, if i < 30 { 0.0 } else { 1.0 }) };
        let life = (0..35).map(|i| at_speed(&rig(i), if i < 20 { 1800.0 } else { rpm }, i));
        let records = follow(20, life);
        assert_eq!((first_warning(&records), records[34].skipped), (Some(32), 0), "{rpm}");
    }
}

#[test]
fn unit_offset_length_and_a_higher_rate_make_no_difference() {
    let life = || (0..16).map(|i| take(&defective(Element::Outer, (i / 12) as f64), i));
    let usual = follow(8, life());
    for gain in [1e-150, 9.81, 1e150] {
        let shifted = |m| changed(m, |channel| channel.samples.iter_mut().for_each(|x| *x += 5.0));
        for (a, b) in usual.iter().zip(follow(8, life().map(|s| scaled(shifted(s), gain)))) {
            assert_eq!(a.state, b.state);
            assert!((a.health_index.unwrap_or(0.0) - b.health_index.unwrap_or(0.0)).abs() < 1e-6);
        }
    }
    let later = (8..20).map(|i| match i / 4 {
        2 => record(&Rig::default(), 40_001, i),
        3 => record(&Rig::default(), 1500, i),
        _ => Measurement::new("", dsp::resample(samples(&healthy(i)), 12e3, 48e3).unwrap(), 48e3),
    });
    let records = follow(8, (0..8).map(healthy).chain(later));
    assert_eq!(letters(&records), "b".repeat(8) + &"n".repeat(12));
}

/// Ten machines, with and without gears, whose speed drifts by ±10% and whose load by ±40%, far
/// more slowly than the baseline lasts. Each is told its speed, its nameplate speed or nothing.
#[test]
fn ten_thousand_healthy_recordings_raise_no_warning() {
    let warnings = |machine: u64| {
        let drift = |i: u64, period: f64| (TAU * i as f64 / period + machine as f64).sin();
        let life = (0..1050).map(|i| {
            let (speed, load) = (1.0 + 0.1 * drift(i, 310.0), 1.0 + 0.4 * drift(i, 470.0));
            let rig = Rig {
                rpm: 1800.0 * speed,
                load,
                gears: GEARS.filter(|_| machine.is_multiple_of(2)),
                shaft_level: 0.08 * speed * speed,
                noise: 0.05 * speed * load.sqrt(),
                hum_level: 0.02,
                ..Rig::default()
            };
            let signal = take(&rig, 10_000 * machine + i);
            match machine % 3 {
                0 => signal,
                1 => signal.at_rpm(1800.0),
                _ => blind(signal),
            }
        });
        // Half of them learn fifty recordings, and the others are given no number.
        let records = follow((machine < 5).then_some(50), life);
        let warned = records
            .into_iter()
            .filter(|record| record.state >= State::Warning || record.state == State::Skipped);
        Vec::from_iter(warned.map(|record| {
            (machine, record.sequence, record.findings.first().map(|found| found.reason.clone()))
        }))
    };
    assert_eq!((0..10).into_par_iter().flat_map(warnings).collect::<Vec<_>>(), []);
}

#[test]
fn a_long_history_stays_small_and_keeps_what_matters() {
    let (mut monitor, mut history) = (Monitor::new(5).unwrap(), History::default());
    let loud = (5..9).map(|i| scaled(healthy(i), 9.0));
    (0..5)
        .map(healthy)
        .chain(loud)
        .for_each(|signal| history.push(&monitor.observe(&signal, &machine())));
    assert_eq!(history.path().unwrap().len(), 9);
    (0..20_000)
        .for_each(|_| history.push(&monitor.observe_measured(Measured::missing("", "gone"))));
    let held: Vec<u64> = history.records().iter().map(|record| record.sequence).collect();
    assert!((2000..4010).contains(&held.len()));
    assert!([5, 8, 9, 20_009].iter().all(|sequence| held.contains(sequence)));
}
