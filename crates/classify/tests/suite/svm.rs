//! The support vector machine against libsvm.

use classify::{Classifier, faer::RowRef};
use libsvm_rs::{SvmModel, SvmNode, SvmParameter, SvmProblem, predict::predict_values};

use crate::{Data, settings};

fn nodes(row: RowRef<'_, f64>) -> Vec<SvmNode> {
    row.iter().zip(1..).map(|(&value, index)| SvmNode { index, value }).collect()
}

fn fit_both(data: &Data, c: f64, gamma: f64) -> (Classifier, SvmModel) {
    libsvm_rs::set_quiet(true);
    let problem = SvmProblem {
        labels: data.labels.iter().map(|&label| label as f64).collect(),
        instances: data.x.row_iter().map(nodes).collect(),
    };
    let parameters = SvmParameter { c, gamma, eps: 1e-5, ..SvmParameter::default() };
    let ours = settings("svm", &format!("c = {c}\ngamma = {gamma}\nstandardise = false"));
    (data.fit(&ours), libsvm_rs::train::svm_train(&problem, &parameters))
}

#[test]
fn log_odds_are_proportional_to_libsvm_decision_values() {
    // The last case overflows the kernel cache, and the larger ones are shrunk.
    for (rows, c, gamma) in [(40, 0.01, 1.0), (500, 100.0, 0.1), (900, 1e3, 0.5), (3500, 1.0, 2.0)]
    {
        let (ours, theirs) = fit_both(&Data::blobs(rows, 3, 2, 1.0, 0), c, gamma);
        let test = Data::blobs(200, 3, 2, 1.0, 1);
        let probabilities = test.probabilities(&ours);
        let both = test.x.row_iter().zip(probabilities.row_iter()).map(|(row, p)| {
            let mut decision = [0.0];
            predict_values(&theirs, &nodes(row), &mut decision);
            (decision[0], (p[0] / p[1]).ln())
        });
        let both: Vec<_> = both.collect();
        let total = |term: fn(&(f64, f64)) -> f64| both.iter().map(term).sum::<f64>();
        let slope = total(|(theirs, ours)| theirs * ours) / total(|(theirs, _)| theirs * theirs);
        assert!(slope > 0.0);
        for (decision, log_odds) in both {
            let gap = (log_odds / slope - decision).abs();
            assert!(gap < 0.02 * decision.abs().max(1.0), "{rows} rows: {gap} at {decision}");
        }
    }
}

#[test]
fn labels_are_libsvms_where_its_vote_is_clear() {
    let (ours, theirs) = fit_both(&Data::blobs(600, 4, 6, 2.0, 0), 100.0, 0.1);
    let test = Data::blobs(1000, 4, 6, 2.0, 1);
    let mut clear = 0;
    for (row, label) in test.x.row_iter().zip(ours.predict(test.x.as_ref()).unwrap()) {
        let mut decisions = [0.0; 15];
        let winner = predict_values(&theirs, &nodes(row), &mut decisions) as usize;
        let pairs = (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b))).zip(decisions);
        let wins =
            pairs.filter(|&((a, b), d)| (a == winner && d > 0.02) || (b == winner && d < -0.02));
        if wins.count() == 5 {
            assert_eq!(label, winner);
            clear += 1;
        }
    }
    assert!(clear > 900, "{clear}");
}

#[test]
fn confidence_matches_accuracy_on_new_samples() {
    let classifier = Data::blobs(900, 2, 3, 1.5, 0).fit(&settings("svm", ""));
    let test = Data::blobs(3000, 2, 3, 1.5, 1);
    let tops = test.probabilities(&classifier).row_iter().flat_map(|p| p.max()).sum::<f64>();
    assert!((tops / 3000.0 - test.accuracy(&classifier)).abs() < 0.03);
}

#[test]
fn parts_keep_a_rare_class() {
    let training = Data::blobs(9000, 2, 3, 5.0, 0).select(|row, label| label > 0 || row < 30);
    let classifier = training.fit(&settings("svm", "pair-samples = 100"));
    assert!(Data::blobs(600, 2, 3, 5.0, 1).accuracy(&classifier) > 0.99);
}

#[test]
fn averaged_parts_are_as_accurate_as_the_whole() {
    let (training, test) = (Data::blobs(2000, 6, 2, 1.0, 0), Data::blobs(3000, 6, 2, 1.0, 1));
    let [whole, parts] = ["", "pair-samples = 400"]
        .map(|lines| test.accuracy(&training.fit(&settings("svm", lines))));
    assert!(parts != whole && parts > whole - 0.01, "{parts} against {whole}");
}
