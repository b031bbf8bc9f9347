//! What is particular to kNN, the network, logistic regression and prototypes.

use classify::faer::{Mat, mat};

use crate::{Data, settings};

#[test]
fn knn_matches_a_full_scan_even_with_many_ties() {
    let unchanged: fn(f64) -> f64 = |x| x;
    for (columns, k, snap) in
        [(2, 5, unchanged), (7, 40, unchanged), (2, 3, f64::round), (3, 8, f64::round)]
    {
        let [training, test] =
            [0, 1].map(|seed| Data::blobs(500, columns, 3, 1.0, seed).map(|_, x| snap(x)));
        let found =
            test.probabilities(&training.fit(&settings("knn", &format!("neighbours = {k}"))));
        for (query, found) in test.x.row_iter().zip(found.row_iter()) {
            let distance =
                |row| (0..columns).map(|j| (training.x[(row, j)] - query[j]).powi(2)).sum();
            let mut scan: Vec<(f64, usize)> = (0..500).map(|row| (distance(row), row)).collect();
            scan.sort_by(|a, b| a.partial_cmp(b).unwrap());
            for class in 0..3 {
                let votes = scan[..k].iter().filter(|(_, row)| training.labels[*row] == class);
                assert!((found[class] - votes.count() as f64 / k as f64).abs() < 1e-8);
            }
        }
    }
}

#[test]
fn a_tied_vote_goes_to_the_nearest_neighbour() {
    let classifier = Data { x: mat![[0.0], [1.0]], labels: vec![0, 1] }.fit(&settings("knn", ""));
    assert_eq!(classifier.predict(mat![[0.4], [0.6]].as_ref()), Ok(vec![0, 1]));
}

#[test]
fn the_network_reaches_its_goal_on_badly_scaled_xor() {
    let mut data = Data::blobs(200, 2, 4, 8.0, 0).map(|column, x| x * [1e-3, 1e3][column]);
    data.labels.iter_mut().for_each(|label| *label %= 2);
    let targets = Mat::from_fn(200, 2, |row, class| f64::from(data.labels[row] == class));
    for seed in 0..10 {
        let network = settings("bpnn", "").fit(data.x.as_ref(), &data.labels, seed).unwrap();
        let error = (data.probabilities(&network) - &targets).squared_norm_l2() / 400.0;
        assert!((0.5e-4..1.001e-4).contains(&error), "seed {seed}: {error}");
    }
}

#[test]
fn the_tuned_machine_recovers_what_an_untrained_network_loses() {
    let (training, test) = (Data::blobs(240, 2, 4, 4.0, 0), Data::blobs(400, 2, 4, 4.0, 1));
    assert!(test.accuracy(&training.fit(&settings("bpnn", "epochs = 1"))) < 0.7);
    assert!(test.accuracy(&training.fit(&settings("bpnn-svm", "network.epochs = 1"))) > 0.95);
}

/// At the optimum each class's weights are `c` Σ share × (target − probability) × row, and the
/// weighted errors sum to zero. Differences of weights show in the log odds.
#[test]
fn logistic_regression_meets_its_optimality_conditions() {
    let data = Data::blobs(300, 2, 3, 1.5, 0)
        .select(|row, label| label > 0 || row < 60)
        .map(|column, x| x * [0.1, 30.0][column]);
    for (c, balanced) in [(0.01, true), (1.0, true), (1.0, false)] {
        let lines = format!("c = {c}\nbalanced = {balanced}\nstandardise = false");
        let classifier = data.fit(&settings("logistic", &lines));
        let probabilities = data.probabilities(&classifier);
        let errors = Mat::from_fn(220, 3, |row, class| {
            let label = data.labels[row];
            let share = if balanced { 220.0 / 3.0 / [20.0, 100.0, 100.0][label] } else { 1.0 };
            share * (f64::from(label == class) - probabilities[(row, class)])
        });
        let weights = data.x.transpose() * &errors * c;
        let probes = mat![[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];
        let probed = classifier.probabilities(probes.as_ref()).unwrap();
        for class in 1..3 {
            assert!(errors.col(class).sum().abs() < 1e-4);
            let log_odds = |probe| (probed[(probe, class)] / probed[(probe, 0)]).ln();
            for column in 0..2 {
                let expected = weights[(column, class)] - weights[(column, 0)];
                assert!((log_odds(column) - log_odds(2) - expected).abs() < 2e-3 * c);
            }
        }
    }
}

#[test]
fn a_penalty_curbs_the_networks_overfitting() {
    let (training, test) = (Data::blobs(100, 4, 2, 1.0, 0), Data::blobs(2000, 4, 2, 1.0, 1));
    let [free, penalised] =
        ["", "penalty = 1"].map(|lines| test.accuracy(&training.fit(&settings("bpnn", lines))));
    assert!(penalised > free + 0.03, "{penalised} against {free}");
}

#[test]
fn one_prototype_a_class_gives_odds_that_even_out_far_away() {
    let data = Data { x: mat![[-3.0], [-1.0], [1.0], [3.0]], labels: vec![0, 0, 1, 1] };
    let classifier = data.fit(&settings("prototypes", "sharpness = 2"));
    let found = classifier.probabilities(mat![[1.0], [1e6]].as_ref()).unwrap();
    // Centres at ±2 and a scatter of 1 give the odds ((1 + 9) / (1 + 1))².
    assert!((found[(0, 1)] / found[(0, 0)] - 25.0).abs() < 1e-9, "{found:?}");
    assert!((found[(1, 1)] - 0.5).abs() < 1e-5);
}

#[test]
fn a_view_in_which_a_sample_is_unfamiliar_leaves_the_decision_to_the_other() {
    let side = |row: usize| if row.is_multiple_of(2) { -1.0 } else { 1.0 };
    let x = Mat::from_fn(8, 2, |row, _| side(row) + 0.1 * row as f64);
    let data = Data { x, labels: (0..8).map(|row| row % 2).collect() };
    let label = |keys| data.fit(&settings("prototypes", keys)).predict(mat![[30.0, -0.7]].as_ref());
    assert_eq!((label("views = [1]"), label("")), (Ok(vec![0]), Ok(vec![1])));
}

#[test]
fn prototypes_follow_classes_made_of_several_clusters() {
    let [training, test] = [0, 1].map(|seed| {
        let mut data = Data::blobs(400, 2, 4, 8.0, seed);
        data.labels.iter_mut().for_each(|label| *label %= 2);
        data
    });
    assert!(test.accuracy(&training.fit(&settings("prototypes", ""))) > 0.98);
}
