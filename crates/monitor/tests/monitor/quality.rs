//! Spoilt recordings in a machine's life.

use drivetrain::rig::Disturbance;
use machine::Element;
use measurement::Measurement;

use crate::site::{Site, replay, text};
use crate::{assert_mentions, defective, follow, healthy, letters, take};

fn failing(seed: u64) -> Measurement {
    take(&defective(Element::Outer, 2.0), seed)
}

/// Six healthy recordings, then `rest`.
fn after_a_baseline(rest: impl Iterator<Item = Measurement>) -> Vec<monitor::Record> {
    follow(6, (0..6).map(healthy).chain(rest)).split_off(6)
}

#[test]
fn bad_samples_are_repaired_and_raise_no_alarm() {
    for (disturbance, kind) in [
        (Disturbance::ErrorCode(-9999.0), "outliers"),
        (Disturbance::Glitch { period: 256, size: 20.0 }, "glitch"),
        (Disturbance::SensorDies(0.85), "flat"),
        (Disturbance::Settling(30.0), "settling"),
    ] {
        let records = after_a_baseline((6..12).map(|seed| disturbance.spoil(&healthy(seed))));
        assert_eq!(letters(&records), "nnnnnn", "{kind}");
        assert!(records.iter().all(|record| record.problems[0].problem == kind), "{records:?}");
        let records = after_a_baseline((6..10).map(|seed| disturbance.spoil(&failing(seed))));
        assert_eq!(letters(&records), "wwaa", "{kind}");
    }
}

#[test]
fn a_clipped_recording_is_no_sign_of_health() {
    for limit in [0.3, 1.0, 1.5, 2.0] {
        let clipped = |seed| Disturbance::Clipping(limit).spoil(&healthy(seed));
        let records = after_a_baseline((6..12).map(clipped));
        assert_eq!(letters(&records), "ssssss", "{limit}");
        assert_mentions(records[0].reason.as_ref().unwrap(), &["clipped"]);
        assert_eq!(letters(&follow(3, (0..3).map(clipped))), "sss");
        let records = after_a_baseline((6..9).map(failing).chain((9..16).map(clipped)));
        assert_eq!(letters(&records), "wwaaaaaaaa", "{limit}");
    }
}

#[test]
fn a_failing_machine_that_clips_raises_the_alarm() {
    let clipped = |seed| Disturbance::Clipping(1.5).spoil(&failing(seed));
    let records = after_a_baseline((6..10).map(clipped));
    assert_eq!(letters(&records), "wwaa");
    assert!(!records[3].problems[0].repaired);
}

#[test]
fn a_state_keeps_the_problems() {
    let site = Site::new(5);
    site.write(5, &(text(5) + "-9999\n" + &text(6)));
    let records = site.run();
    assert_mentions(&records[5].problems[0].reason, &["sample 1201", "-9999"]);
    assert_eq!(replay(&site.resumed().unwrap()), records);
}
