use drivetrain::Settings;
use drivetrain::rig::{Rig, bearing_conditions};
use machine::Machine;
use measurement::{Measurement, Unit};
use pipelines::{Answer, Model};
use serde_json::{Value, json};

use crate::{assert_mentions, described_bearings, knn_on, machine_of, message, run, setting};

fn inner_race_defect() -> Measurement {
    let mut measurement = run(&bearing_conditions()[1].rig, 24_000, 9);
    measurement.channels[0].unit = Some(Unit::G);
    measurement
}

fn answer(
    measurement: &Measurement,
    machine: &Machine,
    model: Option<&Model>,
) -> pipelines::Result<Value> {
    Answer::new(measurement, machine, &[], model, &Settings::default(), &())
        .map(|answer| json!(answer))
}

#[test]
fn a_model_leads_and_the_untrained_diagnosis_stands_beside_it() {
    let model =
        Model::train(&knn_on("kind = 'band-energies'"), &described_bearings(8192), &()).unwrap();
    let (measurement, machine) = (inner_race_defect(), machine_of(&Rig::default()));
    let mut alone = answer(&measurement, &machine, None).unwrap();
    let both = answer(&measurement, &machine, Some(&model)).unwrap();
    assert_eq!((&alone["file"], &alone["verdict"]), (&json!("take 9"), &json!("inner")));
    assert!(alone["velocity_mm_s"].is_f64() && alone["zone"].is_string());
    for key in ["file", "verdict", "velocity_mm_s", "zone"] {
        assert_eq!(both[key], alone[key], "{key}");
    }
    assert_eq!((&both["probabilities"]["inner"], &both["segments"]), (&json!(1.0), &json!(23)));
    alone.as_object_mut().unwrap().retain(|key, _| key != "file" && !key.starts_with("machine"));
    assert_eq!(both["untrained"], alone);

    let no_speed = Measurement { speed: None, ..measurement.clone() };
    for (measurement, machine) in [(&measurement, &Machine::default()), (&no_speed, &machine)] {
        let only_the_model = answer(measurement, machine, Some(&model)).unwrap();
        assert_eq!(
            (only_the_model.get("untrained"), &only_the_model["verdict"]),
            (None, &json!("inner"))
        );
    }
    let two = Measurement { channels: vec![measurement.channels[0].clone(); 2], ..measurement };
    assert_eq!(setting(answer(&two, &machine, Some(&model))), Some("channel"));
    assert_eq!(answer(&two, &machine, None).unwrap()["verdict"], "inner");
}

#[test]
fn an_untrained_error_names_the_file_and_the_setting() {
    let no_speed = Measurement { speed: None, ..inner_race_defect() };
    let refusal = || answer(&no_speed, &machine_of(&Rig::default()), None);
    assert_mentions(&message(refusal()), &["take 9", "speed"]);
    assert_eq!(setting(refusal()), Some("rpm"));
}
