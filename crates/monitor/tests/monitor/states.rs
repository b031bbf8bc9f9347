//! State files: their tables, what is refused, and those of version 1.
//!
//! Release 0.1.0 wrote the fixtures. Each `.jsonl` is what it printed, with `--replay`, when it went
//! on from that state with the recordings below.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use machine::Element;
use monitor::{Folder, Keep, Record, Result, Stream, Verdict, Wait};
use recordings::{Intake, Options};
use rusqlite::Connection;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::site::{BASELINE, Site, as_text, collect, intake, poll, replay, streamed, text};
use crate::{RATE, assert_mentions, defective, error, letters, samples, take};

/// How far a health index may lie from the release's. It is 1.5 dB, since the two estimate the floor
/// of an envelope spectrum from other neighbours.
const CLOSE: f64 = 0.25;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn names(site: &Site) -> Vec<String> {
    let entries = fs::read_dir(site.path("")).unwrap();
    let mut names = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// The first recordings of `folder-1`, and its state, which holds 22. A defect grows from the
/// thirteenth, and is gone from the thirty-first.
fn old_site(recordings: u64) -> Site {
    let site = Site::new(0);
    for i in 0..recordings {
        let severity = if i < 30 { 0.04 * i.saturating_sub(12) as f64 } else { 0.0 };
        let recording = as_text(samples(&take(&defective(Element::Outer, severity), i)));
        site.write(i, if i == 3 { "\0\u{1}broken" } else { &recording });
    }
    fs::write(site.path("state"), fs::read(fixture("folder-1.vibdx")).unwrap()).unwrap();
    site
}

fn old_options() -> Options {
    Options {
        rate: Some(RATE),
        rpm: Some(1797.0),
        bearing: Some("6205".into()),
        ..Options::default()
    }
}

fn open_old(site: &Site, options: Options) -> Result<Folder> {
    Folder::new(&site.path("pump"), 10, &Intake::new(options)?)?.with_state(&site.path("state"))
}

#[track_caller]
fn assert_as_released(name: &str, folder: &str, replayed: &[Record], later: &[Record]) {
    let printed = fs::read_to_string(fixture(name)).unwrap();
    assert_eq!(printed.lines().count(), replayed.len() + later.len());
    for (at, (line, record)) in printed.lines().zip(replayed.iter().chain(later)).enumerate() {
        let now = json!(Verdict::new(folder.as_ref(), record));
        for (key, then) in serde_json::from_str::<Value>(line).unwrap().as_object().unwrap() {
            let gap = || (now[key].as_f64().unwrap() - then.as_f64().unwrap()).abs();
            match (at < replayed.len(), key.as_str()) {
                (false, "health_index") => assert!(gap() < CLOSE, "{now} against {line}"),
                (false, "rms") => assert!(gap() < 1e-12, "{now} against {line}"),
                (false, "reason") => assert_eq!(now[key].is_null(), then.is_null(), "{line}"),
                _ => assert_eq!(&now[key], then, "{line}"),
            }
        }
    }
}

#[test]
fn a_streams_state_of_version_1_replays_and_goes_on() {
    let (site, mut replayed) = (Site::new(0), Vec::new());
    fs::write(site.path("state"), fs::read(fixture("stream-1.vibdx")).unwrap()).unwrap();
    let input = String::from_iter((0..6).map(text));
    let stream = Stream::new(input.as_bytes(), BASELINE, &intake(), Some(0.1)).unwrap();
    let stream = stream.with_state(&site.path("state")).unwrap();
    stream.follower().replay(collect(&mut replayed)).unwrap();
    drop(stream);
    let later = streamed(&input, 0.1, &site.path("state"));
    assert_eq!((letters(&later).as_str(), later[0].sequence), ("aaaann", 12));
    assert_as_released("stream-1.jsonl", "", &replayed, &later);
}

#[test]
fn a_folders_state_of_version_1_replays_and_goes_on() {
    let site = old_site(40);
    fs::write(site.path(".state.draft"), "left by a kill").unwrap();
    let mut folder = open_old(&site, old_options()).unwrap();
    let replayed = replay(&folder);
    assert_as_released("folder-1.jsonl", "pump", &replayed, &poll(&mut folder, Wait::No));
    let warning = folder.follower().history().first_warning.clone().unwrap();
    let evidence = warning.evidence.unwrap();
    assert_eq!(Some(evidence.rises[0].to_string()), warning.reason);
    assert_eq!((evidence.envelope_band, evidence.floor_rises.len()), ([1500.0, 3000.0], 11));
    let tallest = evidence.envelope.iter().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap()[0];
    assert!((tallest / evidence.fault_frequencies[0].1 - 1.0).abs() < 0.02, "{tallest}");
    drop(folder);
    assert!(fs::read(site.path("state")).unwrap().starts_with(b"SQLite"));
    assert_eq!(names(&site), ["pump", "state"]);
}

#[test]
fn a_state_of_version_1_that_was_cut_off_anywhere_leads_to_the_same_verdicts() {
    let site = old_site(22);
    let bytes = fs::read(site.path("state")).unwrap();
    let whole = replay(&open_old(&site, old_options()).unwrap());
    for cut in (0..60).step_by(11).chain((60..bytes.len()).step_by(857)) {
        // A power cut may leave zeros as well.
        let zeros = if cut > 300 && cut % 2 == 0 { 20_000 } else { 0 };
        fs::write(site.path("state"), [&bytes[..cut], &vec![0; zeros]].concat()).unwrap();
        let mut folder = open_old(&site, old_options()).unwrap();
        let records = [replay(&folder), poll(&mut folder, Wait::No)].concat();
        assert_eq!(letters(&records), letters(&whole), "{cut}");
        for (now, then) in records.iter().zip(&whole) {
            let gap = now.health_index.unwrap_or(0.0) - then.health_index.unwrap_or(0.0);
            assert!(gap.abs() < CLOSE && now.name == then.name, "{cut}: {} {gap}", now.name);
        }
    }
}

#[test]
fn a_state_of_version_1_that_is_refused_stays_as_it_was() {
    let site = old_site(1);
    let bytes = fs::read(site.path("state")).unwrap();
    let refused = |content: &[u8], options, why: &str| {
        fs::write(site.path("state"), content).unwrap();
        assert_mentions(error(open_old(&site, options)), &[why]);
        assert_eq!(fs::read(site.path("state")).unwrap(), content, "{why}");
        assert_eq!(names(&site), ["pump", "state"], "{why}");
    };
    let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    refused(&flipped(8), old_options(), "upgrade vibdx");
    for at in [46, bytes.len() / 2, bytes.len() - 1] {
        refused(&flipped(at), old_options(), "damaged");
    }
    refused(
        &bytes,
        Options { bearing: Some("6206".into()), ..old_options() },
        "started with orders",
    );
    let old_monitor = File::open(site.path("state")).unwrap();
    old_monitor.lock().unwrap();
    assert_mentions(error(open_old(&site, old_options())), &["another monitor"]);
    drop(old_monitor);
    assert_eq!(fs::read(site.path("state")).unwrap(), bytes);
    site.write(0, &text(20));
    refused(&bytes, old_options(), "none of its recordings");
}

#[test]
fn a_watch_finds_its_state_under_the_name_that_version_1_gave_it() {
    let site = old_site(22);
    let pump = site.path("pump").canonicalize().unwrap();
    let created = pump.metadata().unwrap().created().unwrap_or(SystemTime::UNIX_EPOCH);
    let mut hasher = Sha256::new_with_prefix(pump.to_str().unwrap());
    hasher.update(created.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_nanos().to_le_bytes());
    hasher.update(1797f64.to_le_bytes());
    hasher.update(
        "--baseline 10--rate 12000--orders outer=3.584784836065573,inner=5.415215163934427,\
         ball=4.713495426766321,cage=0.39830942622950816",
    );
    let name = format!("{:.24}.vibdx", hex::encode(hasher.finalize()));
    fs::rename(site.path("state"), site.path(&name)).unwrap();
    let (intake, keep) = (Intake::new(old_options()).unwrap(), Keep::Under(site.path("")));
    let watched = monitor::Site::open(&pump, 10, &intake, keep).unwrap();
    assert_eq!(watched.single().unwrap().monitor().count(), 22);
}

#[test]
fn a_state_that_does_not_fit_is_refused_and_left_alone() {
    let site = Site::new(7);
    let state = site.path("state");
    site.run();
    let bytes = fs::read(&state).unwrap();
    let open = |path: &Path, baseline| Folder::new(path, baseline, &intake())?.with_state(&state);
    let other_baseline = error(open(&site.path("pump"), 6));
    assert_mentions(&other_baseline, &["baseline 5, not baseline 6"]);
    assert_eq!(other_baseline.setting(), Some("state"));
    let other = Site::new(0);
    other.write(0, &text(20));
    assert_mentions(error(open(&other.path("pump"), BASELINE)), &["none of its recordings"]);
    let copy = open(&Site::new(7).path("pump"), BASELINE).unwrap();
    assert_mentions(error(site.resumed()), &["another monitor"]);
    assert_mentions(error(site.resumed()), &["another monitor"]);
    drop(copy);
    assert_eq!(fs::read(&state).unwrap(), bytes);

    let edited = |sql: &str| {
        fs::write(&state, &bytes).unwrap();
        Connection::open(&state).unwrap().execute_batch(sql).unwrap();
        fs::read(&state).unwrap()
    };
    let cases = [
        (b"my notes".to_vec(), "is not a vibdx monitor state"),
        (edited("PRAGMA application_id = 0"), "is not a vibdx monitor state"),
        (edited("PRAGMA user_version = 3"), "upgrade vibdx"),
        (edited("UPDATE features SET band_high = 0.9 WHERE band_high = 1"), "lacks its band_level"),
        (edited("DROP TABLE files"), "damaged"),
        (bytes[..bytes.len() / 2].to_vec(), "damaged"),
    ];
    for (content, why) in cases {
        fs::write(&state, &content).unwrap();
        assert_mentions(error(site.resumed()), &[why]);
        assert_eq!(fs::read(&state).unwrap(), content, "{why}");
        assert_eq!(names(&site), ["pump", "state"], "{why}");
    }
}

#[test]
fn other_programs_can_query_a_state_that_is_in_use() {
    let site = Site::new(13);
    site.write(3, "\0\u{1}broken");
    fs::write(site.path("machine.toml"), "[[sensor]]\nunit = 'g'").unwrap();
    let mut folder = site.resumed().unwrap();
    let records = poll(&mut folder, Wait::No);
    assert_eq!(letters(&records), "bbbsbbnnwwaaa");
    assert_eq!(replay(&folder), records);
    let query = "SELECT readings.name, unit, state, health_index, value FROM readings
        JOIN channels ON channels.reading = readings.id
        JOIN feature_values USING (reading, position) JOIN features ON features.id = feature
        WHERE features.name = 'level' ORDER BY sequence DESC";
    let database = Connection::open(site.path("state")).unwrap();
    let (name, unit, state, index, level): (String, String, String, f64, f64) =
        database.query_row(query, [], |row| row.try_into()).unwrap();
    let last = &records[12];
    assert_eq!([name, unit, state], [&last.name, "g", "alarm"]);
    assert_eq!((Some(index), Some(10f64.powf(level / 20.0))), (last.health_index, last.rms()));
}
