//! Readings that come late, and machine files that are edited, with a state.

use std::fs;

use drivetrain::{Urgency, Verdict};
use machine::{Element, Zone};
use monitor::{Folder, Record, Wait};
use rusqlite::Connection;

use crate::routes::month;
use crate::site::{Site, as_text, poll, replay};
use crate::{assert_mentions, defective, error, letters};

const MACHINE: &str = "rate = 12000\nrpm = 1797\n";

fn site(machine: &str) -> Site {
    let site = Site::new(0);
    fs::write(site.path("machine.toml"), machine).unwrap();
    site
}

fn write(site: &Site, number: u64, severity: f64, samples: usize) {
    let name = month(number).clock.strftime("pump/%d.%m.%Y.csv").to_string();
    let signal = defective(Element::Outer, severity).record(samples, number).unwrap().vibration;
    fs::write(site.path(&name), as_text(&signal)).unwrap();
}

fn open(site: &Site) -> Folder {
    Folder::new(&site.path("pump"), None, &Default::default())
        .unwrap()
        .with_state(&site.path("state"))
        .unwrap()
}

fn run(site: &Site) -> Vec<Record> {
    poll(&mut open(site), Wait::No)
}

fn empty(site: &Site) {
    fs::read_dir(site.path("pump"))
        .unwrap()
        .for_each(|file| fs::remove_file(file.unwrap().path()).unwrap());
}

#[test]
fn a_late_reading_takes_its_place_and_is_delivered_once() {
    let (in_order, late) = (site(MACHINE), site(MACHINE));
    let severity = |i| if (9..13).contains(&i) { 1.0 } else { 0.0 };
    (0..14).for_each(|i| write(&in_order, i, severity(i), 8000));
    let expected = run(&in_order);
    assert!(expected.iter().zip(0..).all(|(record, i)| record.time == Some(month(i))));

    let mut delivered = Vec::new();
    for batch in [&[1, 2, 3, 5, 6, 7, 8, 10, 11][..], &[9, 12], &[0, 13, 4]] {
        batch.iter().for_each(|&i| write(&late, i, severity(i), 8000));
        delivered.extend(run(&late).into_iter().map(|record| record.name));
    }
    assert_eq!(replay(&open(&late)), expected);
    let count = delivered.len();
    delivered.sort();
    delivered.dedup();
    assert_eq!((count, delivered.len()), (14, 14));
}

#[test]
fn an_edited_machine_file_judges_the_history_again_though_the_files_are_gone() {
    let site = site(MACHINE);
    (0..8).for_each(|i| write(&site, i, if i < 6 { 0.0 } else { 1.5 }, 12_000));
    let before = run(&site);
    assert_eq!((before[7].findings[0].fault, before[7].zone), (Verdict::BearingDamage, None));
    empty(&site);

    let edit = |text: &str| {
        fs::write(site.path("machine.toml"), format!("{MACHINE}{text}")).unwrap();
        assert_eq!(run(&site), []);
        replay(&open(&site))
    };
    let named = edit("[[shaft]]\nbearings.a = '6205'\n[[sensor]]\nunit = 'g'");
    assert_eq!(letters(&named), letters(&before));
    assert_eq!(
        (named[7].findings[0].fault, named[0].zone),
        (Verdict::Bearing(Element::Outer), Some(Zone::A))
    );
    let calibrated = edit("[[sensor]]\nsensitivity = '100 mV/g'");
    assert!(
        (calibrated[0].velocity_mm_s.unwrap() / named[0].velocity_mm_s.unwrap() - 10.0).abs()
            < 1e-6
    );
    assert_eq!(calibrated[0].urgency, Some(Urgency::Now));
    // Nothing is lost on the way there and back.
    let again = edit("[[shaft]]\nbearings.a = '6205'\n[[sensor]]\nunit = 'g'");
    assert!(
        again
            .iter()
            .zip(&named)
            .all(|(a, b)| (a.rms().unwrap() / b.rms().unwrap() - 1.0).abs() < 1e-9)
    );
}

#[test]
fn a_long_reading_is_stored_in_100_kb_and_still_shows_its_fault() {
    let site = site(MACHINE);
    write(&site, 0, 1.5, 600_000);
    run(&site);
    let query = "SELECT sum(length(bins)) FROM spectra";
    let bytes: i64 = Connection::open(site.path("state"))
        .unwrap()
        .query_row(query, [], |row| row.get(0))
        .unwrap();
    assert!((50_000..95_000).contains(&bytes), "{bytes}");
    empty(&site);
    fs::write(site.path("machine.toml"), format!("{MACHINE}[[shaft]]\nbearings.a = '6205'"))
        .unwrap();
    run(&site);
    assert_eq!(replay(&open(&site))[0].findings[0].fault, Verdict::Bearing(Element::Outer));
}

#[test]
fn names_that_leave_the_day_open_stop_the_run_until_one_settles_it() {
    let site = site(MACHINE);
    for name in ["05.01.2025", "04.02.2025"] {
        fs::write(site.path(&format!("pump/{name}.csv")), crate::site::text(0)).unwrap();
    }
    assert_mentions(
        error(open(&site).poll(Wait::No, |_| Ok(()))),
        &["pump", "ambiguous", "manifest"],
    );
    write(&site, 2, 0.0, 1200);
    assert_eq!(run(&site)[0].name, "05.01.2025.csv");
    // The files that settled it may go.
    empty(&site);
    fs::write(site.path("pump/03.04.2025.csv"), crate::site::text(1)).unwrap();
    assert_eq!(run(&site)[0].time, "2025-04-03".parse().ok());
}
