//! One point that is read once a month, with no size given for its baseline.

use drivetrain::rig::{Disturbance, Fault, Force, Rig};
use drivetrain::{Urgency, Verdict};
use machine::{Element, Machine, Zone};
use measurement::{Measurement, Time};
use monitor::{Course, Monitor, Record, State};

use crate::{changed, defective, follow, letters, machine, scaled};

/// The 14th of each month from January 2025.
pub fn month(number: u64) -> Time {
    format!("{}-{:02}-14", 2025 + number / 12, 1 + number % 12).parse().unwrap()
}

/// A second in g.
fn reading(rig: &Rig, number: u64) -> Measurement {
    Measurement { time: Some(month(number)), ..rig.measure(12_000, number).unwrap() }
}

fn outer(severity: f64, number: u64) -> Measurement {
    reading(&defective(Element::Outer, severity), number)
}

fn urgencies(records: &[Record]) -> String {
    records
        .iter()
        .map(|record| {
            ['-', 'w', 'P', 'N'].get(record.urgency.map_or(9, |u| u as usize)).unwrap_or(&'?')
        })
        .collect()
}

#[test]
fn one_bad_month_is_enough_and_one_bad_window_is_not() {
    let life = || (0..10).map(|i| outer(if i == 9 { 0.3 } else { 0.0 }, i));
    let records = follow(None, life());
    assert_eq!(letters(&records[..9]), "bnnnnnnnn");
    assert!(records[9].state >= State::Warning && records[9].suspect == Some(Element::Outer));
    assert_eq!(records[9].episode.as_ref().unwrap().since, Some(month(9)));
    let undated = follow(None, life().map(|reading| Measurement { time: None, ..reading }));
    assert!(undated[9].state == State::Normal && undated[9].urgency <= Some(Urgency::Watch));
}

#[test]
fn a_large_jump_is_never_normal_and_a_bad_sample_is_no_alarm() {
    for is_dated in [true, false] {
        let last = |last: Measurement| {
            let life = (0..8).map(|i| outer(0.0, i)).chain([last]);
            follow(
                None,
                life.map(|one| Measurement {
                    time: one.time.filter(|_| is_dated),
                    speed: None,
                    ..one
                }),
            )
            .remove(8)
        };
        let jump = last(scaled(outer(0.0, 8), 3.0));
        assert!(jump.state >= State::Warning && jump.urgency >= Some(Urgency::Plan), "{jump:?}");
        assert_eq!(
            last(Disturbance::ErrorCode(-9999.0).spoil(&outer(0.0, 8))).urgency,
            Some(Urgency::None)
        );
    }
}

#[test]
fn a_machine_that_is_bad_from_the_start_is_never_learnt() {
    for baseline in [None, Some(3)] {
        let records = follow(baseline, (0..6).map(|i| outer(2.0, i)));
        assert_eq!((letters(&records), urgencies(&records)), ("wwwwww".into(), "PPPPPP".into()));
        assert!(records.iter().all(|one| !one.learnt && one.findings[0].fault == Verdict::Bearing(Element::Outer)));
    }
}

#[test]
fn a_repair_starts_the_baseline_again() {
    // The new bearing is sound, and its machine louder than the old one was.
    let life = |i| match i {
        0..6 => outer(0.0, i),
        6..8 => outer(2.0, i),
        _ => reading(&Rig { noise: 0.2, ..Rig::default() }, i),
    };
    let with = |machine: Machine| {
        let mut monitor = Monitor::new(None).unwrap();
        Vec::from_iter((0..11).map(|i| monitor.observe(&life(i), &machine)))
    };
    let repaired = with(Machine { repairs: vec!["2025-09-01".parse().unwrap()], ..machine() });
    assert_eq!(
        (letters(&repaired), urgencies(&repaired)),
        ("bnnnnnaabnn".into(), "------PP---".into())
    );
    assert!(with(machine())[10].state >= State::Warning);
}

#[test]
fn a_lower_rate_or_a_shorter_reading_is_compared_over_what_the_two_share() {
    let slower = |one| {
        changed(one, |c| (c.samples, c.rate) = (dsp::resample(&c.samples, 12e3, 6e3).unwrap(), 6e3))
    };
    let shorter = |one| changed(one, |channel| channel.samples.truncate(2000));
    for reduce in [&slower as &dyn Fn(_) -> _, &shorter] {
        let later = (8..14).map(|i| reduce(outer(if i < 13 { 0.0 } else { 1.5 }, i)));
        let records = follow(None, (0..8).map(|i| outer(0.0, i)).chain(later));
        assert_eq!(letters(&records[8..13]), "nnnnn");
        assert!(
            records[13].health_index > Some(1.0) && records[13].urgency >= Some(Urgency::Watch)
        );
    }
}

#[test]
fn every_channel_has_a_baseline_of_its_own() {
    let axes =
        |i| Measurement { time: Some(month(i)), ..Rig::default().measure_axes(6000, i).unwrap() };
    let mut last = axes(6);
    last.channels[2].samples.iter_mut().for_each(|sample| *sample *= 3.0);
    last.channels.swap(0, 1);
    let records = follow(None, (0..6).map(axes).chain([last]));
    assert_eq!(urgencies(&records), "------P");
    assert_eq!(records[6].findings[0].channel, "axial");
}

#[test]
fn the_baseline_follows_a_run_in_down_and_so_sees_the_rise_after_it() {
    let noise = |i: u64| if i < 90 { 0.1 + 0.3 * (-0.08 * i as f64).exp() } else { 0.3 };
    let life = || {
        (0..94).map(|i| {
            Rig { noise: noise(i), shaft_level: 0.01, ..Rig::default() }.measure(4096, i).unwrap()
        })
    };
    assert!(letters(&follow(None, life())).ends_with("nnnwwww"));
    assert!(letters(&follow(20, life())).ends_with("nnnnnnn"));
}

#[test]
fn a_steady_rise_is_projected_to_the_next_zone_and_noise_is_not() {
    let rig = |i: u64| Rig {
        faults: vec![Fault::Shaking(Force::Unbalance, 0.3 * 1.08f64.powi(i as i32))],
        shaft_level: 0.0,
        ..Rig::default()
    };
    let records = follow(None, (0..16).map(|i| reading(&rig(i), i)));
    let crossing = records.iter().position(|record| record.zone == Some(Zone::C)).unwrap();
    let to_zone = records.iter().enumerate().filter_map(|(at, one)| {
        Some((at, one.projection.as_ref().filter(|p| p.limit == "zone C")?))
    });
    let held =
        Vec::from_iter(to_zone.map(|(at, one)| {
            (one.days[0]..=one.days[1]).contains(&(30.4 * (crossing - at) as f64))
        }));
    assert!(held.len() >= 3 && !held[..held.len() - 1].contains(&false), "{held:?}");
    assert_eq!(records[8].course, Some(Course::Rising));

    let steady = follow(None, (0..30).map(|i| outer(0.0, i)));
    assert!(steady.iter().all(|record| record.projection.is_none()));
    assert_eq!((steady[2].course, steady[29].course), (None, Some(Course::Steady)));
}
