//! A plant's folders and its work list.

use std::fs;
use std::ops::Range;
use std::time::Duration;

use machine::Element;
use monitor::{Error, Keep, Receipt, Schedule, Site, work_list};
use serde_json::{Value, json};

use crate::routes::month;
use crate::site::{Site as Scratch, as_text};
use crate::{assert_mentions, defective, error};

const ONCE: Schedule =
    Schedule { watch: false, settle: Duration::from_millis(1), receipt: Receipt::Batch };

/// Monthly readings of a point, with a defect from the month `bad_from`.
fn fill(scratch: &Scratch, point: &str, months: Range<u64>, bad_from: u64) {
    let folder = scratch.path(&format!("plant/{point}"));
    fs::create_dir_all(&folder).unwrap();
    for i in months {
        let signal = defective(Element::Outer, if i < bad_from { 0.0 } else { 1.5 })
            .record(6000, i)
            .unwrap()
            .vibration;
        fs::write(folder.join(format!("{}.csv", month(i).clock.date())), as_text(&signal)).unwrap();
    }
}

fn describe(scratch: &Scratch, machine: &str, more: &str) {
    let text = format!("rate = 12000\nrpm = 1797\n{more}\n[[shaft]]\nbearings.a = '6205'");
    fs::write(scratch.path(&format!("plant/{machine}/machine.toml")), text).unwrap();
}

fn open(scratch: &Scratch, root: &str) -> monitor::Result<Site> {
    Site::open(
        &scratch.path(root),
        None,
        &Default::default(),
        Keep::At(scratch.path(&format!("{root}/states"))),
    )
}

/// These keys of each row of the work list.
fn listed(scratch: &Scratch, root: &str, keys: &[&str]) -> Value {
    let mut site = open(scratch, root).unwrap();
    site.run(ONCE, |_, _| Ok::<_, Error>(()), |_| Ok(())).unwrap();
    site.ensure_followed().unwrap();
    work_list(site.points())
        .iter()
        .map(|row| Value::from_iter(keys.iter().map(|&key| json!(row)[key].clone())))
        .collect()
}

#[test]
fn a_machine_s_points_are_judged_together_however_deep_it_lies() {
    let scratch = Scratch::new(0);
    for (point, months, bad_from) in [
        ("a-fan", 0..8, 99),
        ("hall/pump/DE", 0..8, 99),
        ("hall/pump/NDE", 0..8, 6),
        ("forgotten/DE", 0..4, 99),
        ("spare/DE", 0..4, 99),
    ] {
        fill(&scratch, point, months, bad_from);
    }
    for (machine, more) in
        [("a-fan", ""), ("hall/pump", ""), ("forgotten", ""), ("spare", "out_of_service = true")]
    {
        describe(&scratch, machine, more);
    }
    let keys = ["point", "urgency", "overdue", "since"];
    let list = listed(&scratch, "plant", &keys);
    assert_eq!(list[0], json!(["NDE", "plan", false, "2025-07-14T00:00:00"]));
    assert_eq!(list[1], json!(["DE", "none", true, null]));
    assert!(list.as_array().unwrap().len() == 4 && list[2][2] == false && list[3][2] == false);

    // The states still tell the points when every file has gone.
    for point in ["a-fan", "hall/pump/DE", "hall/pump/NDE", "forgotten/DE", "spare/DE"] {
        let files = fs::read_dir(scratch.path(&format!("plant/{point}")))
            .unwrap()
            .map(|file| file.unwrap().path());
        files
            .filter(|file| !file.ends_with("machine.toml"))
            .for_each(|file| fs::remove_file(file).unwrap());
    }
    assert_eq!(listed(&scratch, "plant", &keys), list);
    let running = open(&scratch, "plant").unwrap();
    assert_mentions(error(open(&scratch, "plant")), &["another monitor"]);
    drop(running);
}

#[test]
fn a_machine_s_own_folder_is_one_machine() {
    let scratch = Scratch::new(0);
    fill(&scratch, "pump/DE", 0..3, 2);
    fill(&scratch, "pump/NDE", 0..3, 9);
    describe(&scratch, "pump", "");
    assert_eq!(listed(&scratch, "plant/pump", &["machine", "point"]), json!([["pump", "DE"]]));
}

#[test]
fn an_acknowledged_finding_moves_down_until_it_gets_worse() {
    let scratch = Scratch::new(0);
    fill(&scratch, "a/DE", 0..6, 4);
    fill(&scratch, "b/DE", 0..6, 5);
    describe(&scratch, "b", "");
    let head = |more: &str| {
        describe(&scratch, "a", more);
        listed(&scratch, "plant", &["machine", "acknowledged", "action"])
            .as_array()
            .unwrap()
            .clone()
    };
    let note = |point: &str, date: &str| {
        format!("acknowledged = [{{ point = '{point}', date = {date}, note = 'Ordered' }}]")
    };
    let seen_to = head(&note("de", "2025-05-14"));
    assert_eq!((&seen_to[0][0], &seen_to[1][1]), (&json!("b"), &json!("Ordered")));
    for stale in [note("DE", "2025-04-20"), note("NDE", "2025-06-20")] {
        assert!(head(&stale).iter().all(|row| row[1].is_null()), "{stale}");
    }
    assert_mentions(&head("repairs = [2025-06-20]")[1][2], &["confirm the repair of 2025-06-20"]);
}

#[test]
fn a_watch_rides_out_a_share_that_drops() {
    for root in ["plant", "plant/pump"] {
        let scratch = Scratch::new(0);
        fill(&scratch, "pump", 0..3, 9);
        describe(&scratch, "pump", "");
        let (here, away) = (scratch.path("plant"), scratch.path("away"));
        let mut site = Site::open(
            &scratch.path(root),
            None,
            &Default::default(),
            Keep::At(scratch.path("states")),
        )
        .unwrap();
        let (mut names, mut has_failed) = (Vec::new(), false);
        let refresh = |site: &Site| {
            let point = &site.points()[0];
            match (point.current().map_or(0, |record| record.sequence), &point.failure) {
                (3, None) if !has_failed => fs::rename(&here, &away).unwrap(),
                (_, Some(_)) => {
                    has_failed = true;
                    fs::rename(&away, &here).unwrap();
                    fill(&scratch, "pump", 3..4, 9);
                }
                (4, _) => return Err(Error::Cancelled),
                _ => {}
            }
            Ok(())
        };
        let deliver = |_: &_, record: &monitor::Record| {
            names.push(record.sequence);
            Ok(())
        };
        assert!(matches!(
            site.run(Schedule { watch: true, ..ONCE }, deliver, refresh),
            Err(Error::Cancelled)
        ));
        assert_eq!((names, has_failed), (vec![1, 2, 3, 4], true));
    }
}
