//! Folders, fleets and streams.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use monitor::{Error, Folder, Keep, Receipt, Record, Schedule, State, Verdict, Wait, work_list};
use recordings::Intake;
use serde_json::json;

use crate::site::{BASELINE, Site, intake, poll, replay, streamed, text};
use crate::{RATE, assert_mentions, error, letters};

#[test]
fn verdicts_use_only_the_past_and_outlive_the_files() {
    let (whole, site) = (Site::new(12).run(), Site::new(0));
    for (i, expected) in (0..).zip(whole) {
        site.write(i, &text(i));
        assert_eq!(site.run(), [expected]);
        fs::remove_file(site.path(&format!("pump/{i}.txt"))).unwrap();
    }
}

#[test]
fn a_verdict_that_was_not_delivered_comes_again() {
    let site = Site::new(4);
    let refuse_third = |r: &Record| if r.sequence == 3 { Err(Error::Cancelled) } else { Ok(()) };
    assert!(site.resumed().unwrap().poll(Wait::No, refuse_third).is_err());
    assert_eq!(site.run().iter().map(|record| record.sequence).collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn a_file_counts_again_only_if_it_is_another_or_was_cut_short() {
    let site = Site::new(7);
    site.write(7, &text(7)[..80]);
    assert_eq!(letters(&site.run()), "bbbbbnns");
    site.write(1, &text(1));
    site.write(2, &(text(2) + "0.1\n"));
    assert_eq!(site.run(), []);
    site.write(6, &text(0));
    site.write(7, &text(7));
    let names: Vec<_> = site.run().into_iter().map(|record| (record.name, record.state)).collect();
    assert_eq!(names, [("6.txt".into(), State::Normal), ("7.txt".into(), State::Normal)]);
}

#[test]
fn files_wait_until_they_and_those_before_them_have_rested() {
    let (site, minute) = (Site::new(4), Duration::from_secs(60));
    let taken = |wait, ages: [u32; 4]| {
        for (i, age) in ages.into_iter().enumerate() {
            let file = File::options().write(true).open(site.path(&format!("pump/{i}.txt")));
            file.unwrap().set_modified(SystemTime::now() - age * minute).unwrap();
        }
        poll(&mut site.folder(), wait).len()
    };
    assert_eq!(taken(Wait::Complete(minute), [2, 2, 2, 2]), 4);
    assert_eq!(taken(Wait::Complete(minute), [2, 0, 2, 2]), 1);
    site.write(3, &text(3)[..4000]);
    assert_eq!(taken(Wait::Complete(minute), [2, 2, 2, 9]), 3);
    assert_eq!(taken(Wait::Complete(minute), [2, 2, 2, 11]), 4);
    assert_eq!(taken(Wait::Rested(minute), [2, 2, 2, 2]), 4);
}

#[test]
fn a_missing_rate_stops_the_run_and_spoils_no_state() {
    let site = Site::new(3);
    let folder = Folder::new(&site.path("pump"), BASELINE, &Intake::default()).unwrap();
    let polled = folder.with_state(&site.path("state")).unwrap().poll(Wait::No, |_| Ok(()));
    let error = error(polled);
    assert_mentions(&error, &["0.txt", "rate"]);
    assert_eq!(error.setting(), Some("rate"));
    assert_eq!(letters(&site.run()), "bbb");
}

#[test]
fn a_manifest_in_the_folder_gives_speeds_and_a_state_there_is_no_recording() {
    let site = Site::new(3);
    fs::write(site.path("pump/manifest.csv"), "path,rpm\n2.txt,900\n0.txt,1500\n").unwrap();
    let mut folder = site.folder().with_state(&site.path("pump/state")).unwrap();
    let speeds: Vec<_> = poll(&mut folder, Wait::No).iter().map(Record::rpm).collect();
    assert_eq!(speeds, [Some(1500.0), None, Some(900.0)]);
    for journal in ["pump/state-journal", "pump/other.vibdx-journal"] {
        fs::write(site.path(journal), [0; 512]).unwrap();
    }
    assert_eq!(poll(&mut folder, Wait::No), []);
}

#[test]
fn a_manifest_may_list_a_standstill_and_files_that_are_gone() {
    let site = Site::new(3);
    let manifest = site.path("pump/manifest.csv");
    fs::write(&manifest, "path,rpm\n0.txt,900\n1.txt,0\nlate.txt,900\n2.txt,900\n").unwrap();
    assert_eq!(letters(&poll(&mut site.folder(), Wait::No)), "bsb");
    let mut listed =
        Folder::new(&manifest, BASELINE, &intake()).unwrap().with_state(&site.path("s")).unwrap();
    assert_eq!(letters(&poll(&mut listed, Wait::No)), "bssb");
    fs::rename(site.path("pump/0.txt"), site.path("pump/late.txt")).unwrap();
    assert_eq!(letters(&poll(&mut listed, Wait::No)), "b");
}

#[test]
fn a_stream_gives_what_its_windows_give_as_files() {
    let site = Site::new(12);
    let part = |range: std::ops::Range<u64>| {
        streamed(&range.map(text).collect::<String>(), 0.1, &site.path("stream"))
    };
    let records = [part(0..3), part(3..9), part(9..12)].concat();
    assert_eq!(records[11].name, "stdin@1.1s");
    let indices = |records: &[Record]| records.iter().map(|r| r.health_index).collect::<Vec<_>>();
    assert_eq!(indices(&records), indices(&site.run()));
    assert_eq!(letters(&records), "bbbbbnnnwwaa");
}

#[test]
fn a_bad_line_in_a_running_stream_spoils_only_its_window() {
    let (site, start) = (Site::new(0), String::from_iter((0..20).map(|i| text(i % 8))));
    let spoilt = |line: &str| format!("{line}\n{}", &text(0)[8..]);
    let input = start + &["NaN", "reconnecting", "0.5"].map(spoilt).concat();
    assert!(letters(&streamed(&input, 0.1, &site.path("state"))).ends_with("nnssn"));
}

#[test]
fn a_long_streams_state_is_thinned_and_still_resumes() {
    let (site, seconds) = (Site::new(0), 300.0 / RATE);
    let (start, end): (String, String) = ((0..2).map(text).collect(), (7..10).map(text).collect());
    let size = |name| fs::metadata(site.path(name)).unwrap().len();
    let indices = |name, silent_windows: usize| {
        streamed(&(start.clone() + &"0\n".repeat(300 * silent_windows)), seconds, &site.path(name));
        let records = streamed(&end, seconds, &site.path(name));
        records.iter().map(|record| (record.state, record.health_index)).collect::<Vec<_>>()
    };
    assert_eq!(indices("long", 16_400), indices("short", 3000));
    assert!(size("long") < size("short"));
}

#[test]
fn a_readings_time_and_unit_are_stored_and_shown() {
    let site = Site::new(2);
    let manifest = "path,time,unit\n0.txt,2026-03-14 09:30:00+01:00,m/s2\n1.txt,2026-03-01,\n";
    fs::write(site.path("pump/manifest.csv"), manifest).unwrap();
    let records = site.run();
    assert_eq!(replay(&site.resumed().unwrap()), records);
    assert_eq!(records[0].time.unwrap().to_string(), "2026-03-01T00:00:00");
    let shown = json!(Verdict::new("pump".as_ref(), &records[1]));
    let keys = ["file", "sequence", "time", "state", "unit", "point", "days_to_limit"]
        .map(|key| &shown[key]);
    let expected =
        json!(["pump/0.txt", 2, "2026-03-14T09:30:00+01:00", "baseline", "m/s²", null, null]);
    assert_eq!((json!(keys), shown.get("machine")), (expected, None));
}

const ONCE: Schedule =
    Schedule { watch: false, settle: Duration::from_millis(1), receipt: Receipt::Each };

fn run(site: &mut monitor::Site) -> monitor::Result<()> {
    site.run(ONCE, |_, _| Ok::<_, Error>(()), |_| Ok(()))?;
    site.ensure_followed()
}

#[test]
fn a_fleet_is_ranked_with_its_caveats_and_each_machine_has_its_own_file() {
    let site = Site::new(12);
    site.write(12, "0\n".repeat(1200).as_str());
    for (name, description) in
        [("pump", "rate = 12000"), ("fan", "rate = 12000\nrpm = 900"), ("mill", "")]
    {
        fs::create_dir_all(site.path(name)).unwrap();
        fs::write(site.path(name).join("0.txt"), text(0)).unwrap();
        fs::write(site.path(name).join("machine.toml"), description).unwrap();
    }
    let keep = Keep::At(site.path("states"));
    let mut fleet =
        monitor::Site::open(&site.path(""), BASELINE, &Intake::default(), keep).unwrap();
    assert_mentions(error(run(&mut fleet)), &["1 of 3 measuring points"]);
    let [pump, fan, mill] = work_list(fleet.points()).try_into().ok().unwrap();
    assert_eq!((pump.state, pump.first_warning), (State::Alarm, Some("8.txt")));
    assert!(pump.file.ends_with("11.txt") && pump.health_index > Some(2.0));
    assert_mentions(pump.reason.unwrap(), &["latest recording was skipped", "dead sensor"]);
    assert_eq!(fan.reason.as_ref().unwrap(), "The baseline needs 4 more recordings.");
    assert_eq!(fan.points[0].current().unwrap().rpm(), Some(900.0));
    assert_eq!((mill.machine, mill.state), ("mill", State::Skipped));
    assert_mentions(mill.reason.unwrap(), &["no sample rate"]);
    assert!(site.path("states/pump.vibdx").is_file());
}

#[test]
fn too_few_recordings_are_an_error_unless_a_later_run_can_add_to_them() {
    let outcome = |count, keep: fn(&Site) -> Keep| {
        let site = Site::new(count);
        run(&mut monitor::Site::open(&site.path("pump"), BASELINE, &intake(), keep(&site)).unwrap())
    };
    let few = error(outcome(3, |_| Keep::Nothing));
    assert_mentions(&few, &["3 usable recordings", "baseline of 5"]);
    assert_eq!(few.setting(), Some("baseline"));
    assert_mentions(error(outcome(0, |_| Keep::Nothing)), &["holds no recordings"]);
    assert!(outcome(3, |site| Keep::At(site.path("state"))).is_ok());
}

#[test]
fn a_watch_takes_files_as_they_arrive() {
    let (site, mut counts) = (Site::new(2), Vec::new());
    let keep = Keep::Under(site.path("states"));
    let mut watched = monitor::Site::open(&site.path("pump"), BASELINE, &intake(), keep).unwrap();
    let refresh = |watched: &monitor::Site| {
        let count = watched.single().unwrap().monitor().count();
        counts.push(count);
        site.write(2, &text(2));
        if count == 3 { Err(Error::Cancelled) } else { Ok(()) }
    };
    let ended = watched.run(Schedule { watch: true, ..ONCE }, |_, _| Ok(()), refresh);
    assert!(matches!(ended, Err(Error::Cancelled)) && counts.len() > 1, "{counts:?}");
}

#[test]
fn a_channel_that_is_no_vibration_is_refused() {
    let (site, current) = (Site::new(0), format!("Motor (A)\n{}", text(0)));
    site.write(0, &current);
    let mut stream =
        monitor::Stream::new(current.as_bytes(), BASELINE, &intake(), Some(0.1)).unwrap();
    for error in
        [error(site.folder().poll(Wait::No, |_| Ok(()))), error(stream.advance(|_| Ok(())))]
    {
        assert_mentions(&error, &["a current, not vibration"]);
        assert_eq!(error.setting(), Some("channel"));
    }
}
