//! Dates in the names of files.

use recordings::dataset::times_in_names;

fn times(names: &[&str]) -> Vec<String> {
    let times = times_in_names(names).unwrap().into_iter();
    times
        .map(|time| time.map(|time| time.to_string().replace("T00:00:00", "")).unwrap_or_default())
        .collect()
}

#[test]
fn a_date_that_has_one_reading_is_found_anywhere_in_a_name() {
    for name in [
        "2026-03-14.csv",
        "pump 3_2026_03_14_DE.csv",
        "P3-20260314.wav",
        "14.03.2026.csv",
        "3-14-2026.csv",
        "14Mar2026.txt",
        "14-MAR-26.txt",
        "March 14, 2026.csv",
        "2026-Mar-14.csv",
        "2026年3月14日.csv",
        "14032026.csv",
        "2026-03-14_001.csv",
        "ch1_2026.3.14_1480rpm.csv",
    ] {
        assert_eq!(times(&[name]), ["2026-03-14"], "{name}");
    }
    for name in [
        "2026.03.14.21.05.09",
        "2026-03-14T21-05-09.csv",
        "20260314_210509.csv",
        "20260314210509.csv",
        "14.03.2026 21h05m09s.csv",
        "2026-03-14 at 9.05.09 PM.csv",
    ] {
        assert_eq!(times(&[name]), ["2026-03-14T21:05:09"], "{name}");
    }
    assert_eq!(times(&["Feb 2026.csv", "2026-03.csv"]), ["2026-02-01", "2026-03-01"]);
}

#[test]
fn one_name_settles_the_day_and_the_month_for_the_folder() {
    assert_eq!(
        times(&["05.02.2026.csv", "13.01.2026.csv", "spare.csv"]),
        ["2026-02-05", "2026-01-13", ""]
    );
    assert_eq!(times(&["05-02-2026.csv", "01-13-2026.csv"]), ["2026-05-02", "2026-01-13"]);
    assert_eq!(
        times(&["13.01.26.csv", "05.02.26.csv", "27.03.26.csv"]),
        ["2026-01-13", "2026-02-05", "2026-03-27"]
    );
    assert_eq!(
        times(&["26-01-13.csv", "26-02-05.csv", "26-03-27.csv"]),
        ["2026-01-13", "2026-02-05", "2026-03-27"]
    );
    assert_eq!(times(&["03.03.2026.csv"]), ["2026-03-03"]);
}

#[test]
fn a_folder_that_leaves_them_open_is_refused() {
    let refusal = |names: &[&str]| times_in_names(names).unwrap_err().to_string();
    assert!(refusal(&["05.01.2026.csv", "04.02.2026.csv"]).contains("2026-01-05 or 2026-05-01"));
    let mixed = refusal(&["13.01.2026.csv", "02.14.2026.csv"]);
    assert!(mixed.contains("the day comes first in") && mixed.contains("02.14.2026"), "{mixed}");
}

#[test]
fn counts_and_settings_are_no_dates() {
    for names in [
        &["acc_00001.csv", "acc_00011.csv"][..],
        &["1200_GoB_GS_00lb.csv", "N_1000_1.mat", "X097.mat", "2000_10.csv"],
        &["run-2000-11.csv", "run-2000-12.csv", "run-2000-13.csv"],
        &["10-15-30.csv", "10-45-30.csv"],
        &["1_2_2000.csv", "1_2_3000.csv"],
        &["marker 12.csv", "decay-3-1500.csv", "é.csv", ""],
    ] {
        assert!(times(names).iter().all(String::is_empty), "{names:?}");
    }
}
