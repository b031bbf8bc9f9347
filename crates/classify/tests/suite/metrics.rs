//! Metrics against worked examples and their definitions.

use classify::{
    Error,
    faer::{Mat, mat},
    metrics::*,
};
use rand::RngExt;

use crate::{Data, rng};

#[test]
fn confusion_leaves_undefined_scores_undefined() {
    let (truth, predicted) = ([0, 0, 0, 1, 1], [0, 0, 2, 0, 0]);
    let confusion = Confusion::new(&truth, &predicted, 4).unwrap();
    assert_eq!(confusion.counts(), [[2, 0, 1, 0], [2, 0, 0, 0], [0; 4], [0; 4]]);
    let scores = |support, precision, recall, f1| ClassScores { support, precision, recall, f1 };
    let expected = [
        scores(3, Some(0.5), Some(2.0 / 3.0), Some(4.0 / 7.0)),
        scores(2, None, Some(0.0), Some(0.0)),
        scores(0, Some(0.0), None, Some(0.0)),
        scores(0, None, None, None),
    ];
    assert_eq!(confusion.per_class(), expected);
    assert_eq!((confusion.accuracy(), accuracy(&truth, &predicted)), (0.4, Ok(0.4)));
    assert_eq!((confusion.balanced_accuracy(), confusion.macro_f1()), (1.0 / 3.0, 4.0 / 7.0 / 3.0));
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(accuracy(&[], &[]), Err(Error::Empty));
    assert!(accuracy(&[0], &[0, 1]).is_err());
    assert_eq!(Confusion::new(&[0], &[2], 2), Err(Error::Label { label: 2, classes: 2 }));
    assert!(auroc(&[0.0, f64::NAN], &[true, false]).is_err() && auroc(&[0.0], &[]).is_err());
    assert!(macro_auroc(mat![[0.5, 0.5]].as_ref(), &[2]).is_err());
    assert_eq!(silhouette(mat![[0.0], [1.0]].as_ref(), &[0, 0]), Err(Error::OneClass));
}

#[test]
fn auroc_counts_pairs_and_half_of_each_tie() {
    let mut rng = rng(0);
    let scores: Vec<f64> = (0..80).map(|_| rng.random_range(-2.0..2.0f64).round()).collect();
    let positive: Vec<bool> =
        scores.iter().map(|score| rng.random_bool(0.5 + score / 8.0)).collect();
    let side = |wanted| scores.iter().zip(&positive).filter(move |s| *s.1 == wanted).map(|s| s.0);
    let credit = |p, n| f64::from(p > n) + f64::from(p == n) / 2.0;
    let pairs: Vec<_> = side(true).flat_map(|p| side(false).map(move |n| credit(p, n))).collect();
    assert_eq!(auroc(&scores, &positive), Ok(Some(pairs.iter().sum::<f64>() / pairs.len() as f64)));
    assert_eq!(auroc(&[0.1, 0.2], &[true, true]), Ok(None));
}

#[test]
fn macro_auroc_skips_absent_classes() {
    let scores = mat![[0.9, 0.5, 0.0], [0.8, 0.5, 0.0], [0.1, 0.5, 0.0]];
    assert_eq!(macro_auroc(scores.as_ref(), &[0, 0, 1]), Ok(Some(0.75)));
}

#[test]
fn kmeans_agreement_is_the_best_over_all_matchings() {
    let mut rng = rng(0);
    // Four exact clusters, so only the matching to the random labels is in question.
    let x = Mat::from_fn(40, 1, |row, _| (row / 10) as f64);
    let maps = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    let matchings: Vec<[usize; 4]> = maps.filter(|map| (0..4).all(|c| map.contains(&c))).collect();
    for seed in 0..50 {
        let labels: Vec<usize> = (0..40).map(|_| rng.random_range(0..4)).collect();
        let agreeing = |map: &[usize; 4]| (0..40).filter(|&i| map[i / 10] == labels[i]).count();
        let best = matchings.iter().map(agreeing).max().unwrap();
        assert_eq!(kmeans_agreement(x.as_ref(), &labels, seed), Ok(best as f64 / 40.0));
    }
}

#[test]
fn kmeans_finds_separate_classes_and_survives_identical_rows() {
    let data = Data::blobs(270, 3, 9, 20.0, 0);
    assert_eq!(kmeans_agreement(data.x.as_ref(), &data.labels, 0), Ok(1.0));
    assert_eq!(kmeans_agreement(Mat::zeros(4, 2).as_ref(), &[0, 1, 1, 1], 0), Ok(0.75));
}

#[test]
fn silhouette_matches_a_worked_example() {
    let found = silhouette(mat![[0.0], [1.0], [4.0], [6.0], [20.0]].as_ref(), &[0, 0, 1, 1, 2]);
    let expected = (4.0 / 5.0 + 3.0 / 4.0 + 1.5 / 3.5 + 3.5 / 5.5 + 0.0) / 5.0;
    assert!((found.unwrap() - expected).abs() < 1e-15);
    assert_eq!(silhouette(Mat::zeros(4, 2).as_ref(), &[0, 0, 1, 1]), Ok(0.0));
}

#[test]
fn the_corrected_t_test_and_holms_adjustment_follow_their_formulas() {
    use classify::metrics::{corrected_t_test, holm};
    // Two folds have one degree of freedom, where Student's distribution is Cauchy's.
    let t = 0.2 / (0.02f64 * 1.5).sqrt();
    let p = corrected_t_test(&[0.1, 0.3], 2, 2).unwrap();
    assert!((p - (1.0 - t.atan() / std::f64::consts::FRAC_PI_2)).abs() < 1e-9);
    assert_eq!([[0.0; 3], [0.1; 3]].map(|equal| corrected_t_test(&equal, 3, 3)), [Some(1.0), None]);
    let adjusted = holm(&[Some(0.25), None, Some(0.125), Some(0.15625)]);
    assert_eq!(adjusted, [Some(0.5), None, Some(0.5), Some(0.5)]);
}
