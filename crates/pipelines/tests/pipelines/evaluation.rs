use pipelines::{Dataset, Pipeline, Signal, evaluate};

use crate::{RATE, assert_mentions, bearings, knn_on, message, white_noise};

#[test]
fn a_single_file_for_a_label_is_split_by_time_and_said_to_be() {
    let pipeline = Pipeline::load("robust").unwrap();
    let evaluation = evaluate(&pipeline, &bearings(20 * pipeline.segment), &()).unwrap();
    assert_eq!(evaluation.split_by_time, evaluation.labels);
    assert_eq!(evaluation.folds.len(), 5);
    assert!(evaluation.votes.iter().all(|votes| votes.iter().sum::<usize>() == 20));
    assert!(evaluation.confusion.accuracy() > 0.9, "{evaluation:?}");
}

/// Each machine has a loudness of its own, and the labels alternate along it. So a split that lets
/// a machine onto both sides scores 1, and an honest one is misled by the neighbours.
#[test]
fn groups_stay_on_one_side() {
    let accuracy = |grouped: bool| {
        let mut dataset = Dataset::default();
        for (machine, take) in (0..10).flat_map(|machine| [(machine, 0), (machine, 1)]) {
            let signal = white_noise(8192, 2f64.powi(machine), (2 * machine + take) as u64);
            let group = format!("machine {machine}");
            dataset.push(signal, ["a", "b"][machine as usize % 2], grouped.then_some(&*group));
        }
        let evaluation = evaluate(&knn_on("kind = 'rms'"), &dataset, &()).unwrap();
        assert!(evaluation.split_by_time.is_empty());
        evaluation.confusion.accuracy()
    };
    assert_eq!(accuracy(false), 1.0);
    assert!(accuracy(true) < 0.5);
}

/// The same noise at two rates, with the rate as the label.
#[test]
fn resampling_leaves_no_clue_to_the_label() {
    let mut dataset = Dataset::default();
    for seed in 0..4 {
        dataset.push(white_noise(40 * 1024, 1.0, seed), "slow", None);
        let fast = Signal { rate: 4.0 * RATE, ..white_noise(160 * 1024, 2.0, seed + 10) };
        dataset.push(fast, "fast", None);
    }
    for block in ["kind = 'band-energies'\ntop = 0.9", "kind = 'entropies'", "kind = 'rms'"] {
        let accuracy = evaluate(&knn_on(block), &dataset, &()).unwrap().confusion.accuracy();
        assert!((0.4..0.6).contains(&accuracy), "{block}: {accuracy}");
    }
}

#[test]
fn an_automatic_imf_count_is_chosen_in_each_fold() {
    let pipeline = knn_on("kind = 'imf-entropies'\nmethod = 'emd'\nimfs = 'auto'");
    assert!(evaluate(&pipeline, &bearings(20 * 1024), &()).unwrap().confusion.accuracy() > 0.6);
}

#[test]
fn data_that_cannot_be_evaluated_is_refused() {
    let refusal = |members: &[(Signal, &str)]| {
        let mut dataset = Dataset::default();
        members.iter().for_each(|(signal, label)| _ = dataset.push(signal.clone(), label, None));
        message(evaluate(&knn_on("kind = 'rms'"), &dataset, &()))
    };
    let sound = (white_noise(8192, 1.0, 0), "sound");
    assert_mentions(&refusal(&[]), &["no recordings"]);
    assert_mentions(&refusal(std::slice::from_ref(&sound)), &["single class", "sound"]);
    for (other, label, words) in [
        (white_noise(1500, 1.0, 1), "rare", &["rare", "too little"][..]),
        (white_noise(500, 1.0, 1), "short", &["noise 1", "500", "1024"]),
        (white_noise(8192, 0.0, 1), "dead", &["noise 1", "dead"]),
        (white_noise(8192, 1.0, 1), "unknown", &["unknown", "rename"]),
        (Signal { rate: f64::NAN, ..white_noise(8192, 1.0, 1) }, "odd", &["noise 1", "rate"]),
    ] {
        assert_mentions(&refusal(&[sound.clone(), (other, label)]), words);
    }
}
