//! The speed from the vibration alone. With `--nocapture` the tests on public recordings print
//! their counts.
#![expect(clippy::print_stdout, reason = "the counts are the figures of docs/speed.md")]

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use drivetrain::rig::{Disturbance, Fault, Rig};
use drivetrain::{
    Element, GearPair, Machine, Measurement, Settings, Speed, Verdict, diagnose, find_speed,
};
use measurement::Channel;

use crate::real::path;

const DRIVE: RangeInclusive<f64> = 1500.0..=3300.0;
const GEARS: GearPair = GearPair { teeth: 23, mate_teeth: 41 };
const ELEMENTS: [Option<Element>; 4] =
    [None, Some(Element::Outer), Some(Element::Inner), Some(Element::Ball)];
const DISTURBANCES: [Disturbance; 8] = [
    Disturbance::Knocks { hz: 3.1, size: 20.0 },
    Disturbance::Glitch { period: 1000, size: 8.0 },
    Disturbance::Inverter { carrier: 4000.0, order: 2.03, size: 3.0 },
    Disturbance::ErrorCode(-9999.0),
    Disturbance::Clipping(0.3),
    Disturbance::SensorDies(0.5),
    Disturbance::Settling(30.0),
    Disturbance::WrongSpeed(0.6),
];

fn find(measurement: &Measurement, machine: &Machine) -> Result<Speed, String> {
    let checked: Vec<_> = measurement.channels.iter().map(Channel::checked).collect();
    let channels: Vec<&Channel> = checked.iter().map(|channel| &**channel).collect();
    find_speed(&channels, measurement.speed.as_ref(), machine)
}

fn search(
    measurement: &Measurement,
    machine: &Machine,
    rpm: RangeInclusive<f64>,
) -> Result<Speed, String> {
    let unstated = Measurement { speed: None, ..measurement.clone() };
    find(&unstated, &Machine { rpm: Some(rpm), ..machine.clone() })
}

/// Healthy and with each defect, with and without gears, and with and without hum.
fn rigs() -> impl Iterator<Item = (Rig, Verdict)> {
    let builds = [(None, 0.0), (None, 0.3), (Some(GEARS), 0.0), (Some(GEARS), 0.3)];
    builds.into_iter().flat_map(|(gears, hum_level)| {
        ELEMENTS.map(|element| {
            let faults = Vec::from_iter(element.map(|element| Fault::Bearing(element, 1.0)));
            let verdict = element.map_or(Verdict::NoFaultFound, Verdict::Bearing);
            (Rig { gears, hum_level, faults, ..Rig::default() }, verdict)
        })
    })
}

/// Four seconds of faint noise, with tones of these frequencies and amplitudes.
fn tones(tones: &[(f64, f64)]) -> Measurement {
    let rig = Rig { shaft_level: 0.0, ..Rig::default() };
    let noise = rig.record(48_000, 1).unwrap().vibration;
    let at = |i: usize| {
        tones.iter().map(move |(hz, size)| size * (TAU * hz * i as f64 / rig.rate).sin())
    };
    let signal = noise.iter().enumerate().map(|(i, noise)| noise + at(i).sum::<f64>());
    Measurement::new("", signal.collect(), rig.rate)
}

#[test]
fn a_steady_speed_is_found_within_a_range() {
    for (i, (rig, _)) in (0..).zip(rigs()) {
        let rig = Rig { rpm: 1530.0 + 111.0 * f64::from(i), ..rig };
        let measurement = rig.measure(48_000, 2).unwrap();
        let cases = [
            (rig.machine(), DRIVE),
            (Machine::default(), DRIVE),
            (rig.machine(), 700.0..=20_000.0),
        ];
        for (machine, range) in cases {
            let found = search(&measurement, &machine, range);
            let is_right =
                matches!(found, Ok(Speed::Stated(rpm)) if (rpm / rig.rpm - 1.0).abs() < 1e-3);
            assert!(is_right, "{found:?} for {rig:?}");
        }
    }
}

#[test]
fn a_shaft_at_the_speed_of_the_mains_is_told_from_hum_by_its_gear_mesh() {
    let rig = Rig { rpm: 3000.0, gears: Some(GEARS), ..Rig::default() };
    let measurement = rig.measure(48_000, 2).unwrap();
    let rpm = search(&measurement, &rig.machine(), DRIVE).unwrap().rpm();
    assert!((rpm - rig.rpm).abs() < 1.0, "{rpm}");
    let bare = search(&measurement, &Machine::default(), DRIVE);
    assert!(bare.is_err_and(|why| why.contains("mains hum")));
}

#[test]
fn what_the_lines_cannot_settle_is_unknown_and_says_why() {
    let series = |hz: f64| [1.0, 2.0, 3.0, 4.0].map(|k| (k * hz, 0.2 / k));
    let cases = [
        (tones(&[]), "no speed from 1500 to 3300 rpm"),
        (tones(&[(41.0, 1.0)]), "no speed"),
        (tones(&series(50.0)), "mains hum"),
        (tones(&[series(31.0), series(43.0)].concat()), "1860"),
        // A weak 1× under a strong 2×, or a rub at half the speed.
        (tones(&[&series(54.0)[..], &[(27.0, 0.01)]].concat()), "both 3240 and 1620 rpm"),
        // The shaft is slower than its range.
        (tones(&[series(19.0), series(76.0)].concat()), "1140"),
    ];
    for (measurement, why) in cases {
        let found = search(&measurement, &Machine::default(), DRIVE);
        assert!(found.as_ref().is_err_and(|said| said.contains(why)), "{found:?} lacks {why}");
    }
}

#[test]
fn a_run_up_or_down_of_30_percent_is_diagnosed_without_a_tachometer() {
    for (seed, (rig, verdict)) in (0..).zip(rigs()) {
        for (rpm, last) in [(1050.0, 1950.0), (1950.0, 1050.0)] {
            let rig = Rig { rpm, final_rpm: Some(last), ..rig.clone() };
            let measurement = rig.measure(48_000, seed).unwrap();
            let machine = Machine { rpm: Some(900.0..=2100.0), ..rig.machine() };
            for nominal in [None, Some(1100.0), Some(1500.0), Some(1900.0)] {
                let given =
                    Measurement { speed: nominal.map(Speed::Stated), ..measurement.clone() };
                let speed = find(&given, &machine).unwrap();
                assert!(
                    (speed.rpm() - 1500.0).abs() < 10.0,
                    "{} from {nominal:?}, {rig:?}",
                    speed.rpm()
                );
                let given = Measurement { speed: Some(speed), ..given };
                let diagnosis = diagnose(&given, &machine, &Settings::default()).unwrap();
                assert_eq!(
                    diagnosis.verdict, verdict,
                    "{nominal:?}, {rig:?}: {}",
                    diagnosis.reason
                );
            }
        }
    }
}

#[test]
fn a_run_up_under_hum_that_is_louder_than_the_shaft_is_never_taken_for_steady() {
    let hum = tones(&[50.0, 100.0, 150.0, 200.0, 300.0].map(|hz| (hz, 0.2)));
    for (seed, (rig, _)) in (0..).zip(rigs()) {
        let rig = Rig { rpm: 1050.0, final_rpm: Some(1950.0), ..rig };
        let run = rig.record(48_000, seed).unwrap().vibration;
        let both = run.iter().zip(&hum.channels[0].samples).map(|(run, hum)| run + hum);
        let given = Measurement::new("", both.collect(), rig.rate).at_rpm(1800.0);
        match find(&given, &rig.machine()) {
            Ok(speed) => assert!((speed.rpm() - 1500.0).abs() < 10.0, "{}, {rig:?}", speed.rpm()),
            Err(why) => {
                assert!(rig.gears.is_none() && why.contains("speed changes"), "{why}, {rig:?}")
            }
        }
    }
}

#[test]
fn a_track_serves_channels_of_other_rates_and_starts() {
    let rig = Rig { rpm: 1400.0, final_rpm: Some(1600.0), ..Rig::default() };
    let whole = rig.record(60_000, 4).unwrap().vibration;
    let late = Channel { start: 1.0, ..Channel::new(whole[12_000..].to_vec(), rig.rate) };
    let slow = dsp::resample(&whole[24_000..48_000], rig.rate, 6000.0).unwrap();
    let slow = Channel { start: 2.0, ..Channel::new(slow, 6000.0) };
    let speed = find_speed(&[&slow, &late], Some(&Speed::Stated(1450.0)), &rig.machine()).unwrap();
    let rpm = 60.0 * speed.by_angle(&slow.samples, slow.rate, slow.start).unwrap().hz;
    assert!((rpm - 1520.0).abs() < 2.0, "{rpm}");
}

fn assert_stays_stated(measurement: &Measurement) {
    let spoilt = DISTURBANCES.iter().map(|how| (Some(how), how.spoil(measurement)));
    for (how, given) in spoilt.chain([(None, measurement.clone())]) {
        let found = find(&given, &Machine::default());
        let rpm = found.as_ref().map(Speed::rpm);
        assert!(found.as_ref().ok() == given.speed.as_ref(), "{}, {how:?}: {rpm:?}", given.name);
    }
}

#[test]
fn a_steady_stated_speed_and_a_tracked_one_are_kept() {
    for (seed, (rig, _)) in (0..).zip(rigs()) {
        assert_stays_stated(&rig.measure(12_000 * (1 + seed as usize % 5), seed).unwrap());
    }
    let tracked = Speed::from_rpm(&[900.0, 1000.0], 1.0).unwrap();
    assert_eq!(find_speed(&[], Some(&tracked), &Machine::default()), Ok(tracked));
}

#[test]
fn absurd_input_gives_a_finite_speed_or_a_reason() {
    let rig = Rig { rpm: 1050.0, final_rpm: Some(1950.0), ..Rig::default() };
    let sweep = rig.record(24_000, 1).unwrap().vibration;
    let scaled = |scale: f64| sweep.iter().map(|x| x * scale).collect();
    let signals =
        [vec![], vec![1.0], sweep[..70].to_vec(), vec![3.0; 24_000], scaled(1e300), scaled(1e-300)];
    let speeds = [0.0, -1.0, 1e-300, 1.0, 1500.0, 9e4, 1e300, f64::INFINITY, f64::NAN];
    for (signal, rate) in signals.iter().flat_map(|s| [1e-3, 100.0, 12e3, 1e12].map(|r| (s, r))) {
        let channel = Channel::new(signal.clone(), rate);
        for (low, high) in speeds.iter().flat_map(|&low| speeds.map(|high| (low, high))) {
            let machine = Machine { rpm: Some(low..=high), ..rig.machine() };
            match find_speed(&[&channel], None, &machine) {
                Ok(speed) => assert!(low == high || speed.rpm().is_normal(), "{low} to {high}"),
                Err(why) => assert!(!why.contains("NaN") && !why.contains("inf"), "{why}"),
            }
        }
    }
}

/// Each public rig, its channels, and the share by which its catalogued speed may be off. Most are
/// only a drive's setting: UESTC's shaft turns up to 8% faster.
const PUBLIC: [(&str, &[&str], f64); 9] = [
    ("phm2009", &["1", "2"], 0.01),
    ("vbl", &["2", "3", "4"], 0.01),
    ("adi", &["2", "3", "4"], 0.035),
    ("cwru", &["DE_time"], 0.01),
    ("mfpt", &["gs"], 0.035),
    ("uestc", &["Data"], 0.09),
    ("xjtu", &["Horizontal", "Vertical"], 0.035),
    ("ims", &["1", "2", "3", "4"], 0.035),
    ("femto", &["5", "6"], 0.035),
];

/// Its catalogue calls it steady, but all its lines fall by a sixth.
const COAST_DOWN: &str = "cwru/174.mat";

/// A rig's recordings that have a known speed, stated as the tachometer or else the catalogue has it.
fn public(rig: &'static str, channels: &'static [&str]) -> impl Iterator<Item = Measurement> {
    let catalogue = format!("{}/../../datasets/{rig}.tsv", env!("CARGO_MANIFEST_DIR"));
    let catalogue = std::fs::read_to_string(catalogue).unwrap();
    let rows: Vec<Vec<String>> =
        catalogue.lines().map(|row| row.split('\t').map(String::from).collect()).collect();
    let column = |name: &str| rows[0].iter().position(|cell| cell == name).unwrap();
    let (rate, rpm) = (column("rate"), column("rpm"));
    rows.into_iter().skip(1).filter_map(move |row| {
        let name = format!("{rig}/{}", row[0]);
        let (rate, mut rpm) = (row[rate].parse().ok()?, row[rpm].parse().ok()?);
        let tachometer = (rig == "phm2009").then_some("3");
        let choices = Vec::from_iter(channels.iter().copied().chain(tachometer).map(Some));
        let mut read = recordings::read_channels(path(&name), &choices).unwrap();
        if let Some(pulses) = read.pop_if(|_| tachometer.is_some()) {
            rpm = Speed::from_pulses(&pulses.samples, rate, 10).unwrap().rpm();
        }
        let channels = read.into_iter().map(|one| Channel::new(one.samples, rate)).collect();
        Some(Measurement { name, channels, speed: Some(Speed::Stated(rpm)), time: None })
    })
}

/// How many speeds were right, unknown and wrong.
#[derive(Debug, Default)]
struct Tally([usize; 3]);

impl Tally {
    fn add(&mut self, name: &str, found: Result<Speed, String>, rpm: f64, tolerance: f64) {
        let found = found.ok().map(|speed| speed.rpm());
        let outcome =
            found.map_or(1, |found| 2 * usize::from((found / rpm - 1.0).abs() > tolerance));
        if outcome == 2 {
            println!("{name}: {found:.0?} for {rpm:.0} rpm");
        }
        self.0[outcome] += 1;
    }

    fn meets_target(&self) -> bool {
        let [right, unknown, wrong] = self.0;
        wrong == 0 && right > 0 && right >= 9 * unknown
    }
}

fn gearbox(name: &str) -> Machine {
    let [first, second] =
        if name.contains("spur") { [[32, 96], [48, 80]] } else { [[16, 48], [24, 40]] };
    let shaft =
        |name, gears| format!("[[shaft]]\nname = '{name}'\n{gears}\nbearings.b = 'ER10K'\n");
    let [idler, output] = [first, second].map(|gears| format!("gears = {gears:?}"));
    [shaft("input", ""), shaft("idler", &idler), shaft("output", &output)].concat().parse().unwrap()
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn public_speeds_are_found_or_unknown() {
    for (rig, channels, tolerance) in PUBLIC {
        let [mut drive, mut near, mut described] = [(); 3].map(|()| Tally::default());
        for measurement in public(rig, channels) {
            let (name, rpm) = (&measurement.name, measurement.rpm().unwrap());
            let bare = |range| search(&measurement, &Machine::default(), range);
            near.add(name, bare(0.6 * rpm..=1.4 * rpm), rpm, tolerance);
            if DRIVE.contains(&rpm.round()) {
                drive.add(name, bare(DRIVE), rpm, tolerance);
            }
            if rig == "phm2009" {
                described.add(name, search(&measurement, &gearbox(name), DRIVE), rpm, tolerance);
            }
        }
        println!("{rig}: 1500-3300 {drive:?}, 0.6-1.4 times {near:?}, described {described:?}");
        assert!(drive.0[2] + near.0[2] == 0, "{rig}");
        assert!(!["phm2009", "vbl"].contains(&rig) || drive.meets_target(), "{rig}");
        assert!(rig != "phm2009" || described.meets_target());
    }
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn no_steady_public_recording_becomes_a_track() {
    // FEMTO's recordings are too short to be tracked at all.
    for (rig, channels, _) in &PUBLIC[..8] {
        let steady = public(rig, channels).filter(|measurement| measurement.name != COAST_DOWN);
        steady.for_each(|measurement| assert_stays_stated(&measurement));
    }
}

/// The recording played back at a pace that rises evenly from 0.7 to 1.3.
fn warped(measurement: &Measurement) -> Measurement {
    let warp = |channel: &Channel| {
        let len = channel.samples.len();
        // The time of playback, as an angle along the recording.
        let pace = |i: usize| (0.49 + 1.2 * i as f64 / len as f64).sqrt();
        let clock: Vec<f64> = (0..len).map(|i| 60.0 / pace(i)).collect();
        let clock = dsp::ShaftAngle::from_rpm(&clock, 1.0).unwrap();
        let played = clock.resample(&channel.samples, 0..len, 1.3).unwrap();
        Channel::new(played, 1.3 * channel.rate)
    };
    Measurement { channels: measurement.channels.iter().map(warp).collect(), ..measurement.clone() }
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn public_recordings_that_are_warped_into_a_run_up_are_tracked() {
    for (rig, channels, tolerance) in &PUBLIC[..7] {
        let (mut tally, mut missed) = (Tally::default(), 0);
        for measurement in public(rig, channels) {
            let (name, rpm) = (&measurement.name, measurement.rpm().unwrap());
            match find(&warped(&measurement).at_rpm(1.15 * rpm), &Machine::default()) {
                Ok(Speed::Stated(_)) => missed += 1,
                found => tally.add(name, found, rpm, *tolerance),
            }
        }
        println!("{rig}: {tally:?}, and {missed} taken for steady");
        assert_eq!(tally.0[2], 0, "{rig}");
    }
}
