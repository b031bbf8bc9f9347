//! Diagnosis of public recordings, beyond the trial of `cargo xtask reproduce`.

use std::path::PathBuf;

use drivetrain::{Element, Measurement, Settings, Verdict, diagnose};

const IMS: &str = "elements=16,diameter=0.331,pitch=2.815,angle=15.17";

pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("VIBDX_DATA").expect("VIBDX_DATA is set")).join(name)
}

/// The verdict, which must come with no second fault.
fn verdict(signal: &[f64], rate: f64, rpm: f64, bearing: &str) -> Verdict {
    let machine = bearing.parse::<drivetrain::Orders>().unwrap().into();
    let measurement = Measurement::new("", signal.into(), rate).at_rpm(rpm);
    let diagnosis = diagnose(&measurement, &machine, &Settings::default()).unwrap();
    assert_eq!(diagnosis.also, [], "{}", diagnosis.reason);
    diagnosis.verdict
}

fn cwru(record: u32, sensor: &str) -> Vec<f64> {
    recordings::read_channel(path(&format!("cwru/{record}.mat")), Some(sensor)).unwrap().samples
}

fn mfpt(name: &str) -> Vec<f64> {
    recordings::read_channel(path(&format!("mfpt/{name}.mat")), Some("gs")).unwrap().samples
}

/// Each record comes with its load in hp, and is given only the nominal speed at that load.
fn assert_not_misnamed(records: &[(Element, &[(u32, usize)])], sensor: &str, bearing: &str) {
    for &(element, records) in records {
        for &(record, load) in records {
            let rpm = [1797.0, 1772.0, 1750.0, 1730.0][load];
            let verdict = verdict(&cwru(record, sensor), 12_000.0, rpm, bearing);
            let is_right = [Verdict::Bearing(element), Verdict::BearingDamage].contains(&verdict);
            assert!(is_right || !verdict.is_fault(), "{record} is called {verdict}");
        }
    }
}

/// The four records that start at each of `firsts`, with their loads.
fn at_all_loads(firsts: &[u32]) -> Vec<(u32, usize)> {
    firsts.iter().flat_map(|&first| (first..).zip(0..4)).collect()
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn faint_cwru_faults_are_never_misnamed() {
    let balls = [vec![(118, 0), (119, 1), (120, 2), (224, 2), (225, 3)], at_all_loads(&[185])];
    let outer = [(198, 1), (199, 2), (200, 3)];
    assert_not_misnamed(
        &[(Element::Ball, &balls.concat()), (Element::Outer, &outer)],
        "DE",
        "6205",
    );
    assert_not_misnamed(&[(Element::Ball, &at_all_loads(&[282, 286, 290]))], "FE", "6203");
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn mfpt_rig_files_are_named_even_if_the_speed_is_off() {
    for (name, element) in [("InnerRace", Element::Inner), ("OuterRace", Element::Outer)] {
        for load in [1, 4] {
            let signal = mfpt(&format!("{name}Fault_vload_{load}"));
            for rpm in [1460.0, 1500.0, 1530.0] {
                let verdict = verdict(&signal, 48_828.0, rpm, "outer=3.245,inner=4.755");
                assert_eq!(verdict, Verdict::Bearing(element), "{name} {load} at {rpm}");
            }
        }
    }
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn ims_is_healthy_on_its_first_day_and_fails_on_the_outer_race() {
    let mut files: Vec<_> = path("ims").read_dir().unwrap().map(|f| f.unwrap().path()).collect();
    files.sort();
    let verdicts = |file: &PathBuf| -> Vec<Verdict> {
        let channels = recordings::read(file).unwrap().channels;
        channels.iter().map(|channel| verdict(&channel.samples, 20_480.0, 2000.0, IMS)).collect()
    };
    for file in &files[..18] {
        let verdicts = verdicts(file);
        assert_eq!(verdicts[0], Verdict::NoFaultFound, "{file:?}");
        assert!(!verdicts.iter().any(|verdict| verdict.is_fault()), "{file:?}: {verdicts:?}");
    }
    for file in files[80..=120].iter().step_by(10) {
        assert_eq!(verdicts(file)[0], Verdict::Bearing(Element::Outer), "{file:?}");
    }
}
