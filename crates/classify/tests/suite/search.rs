//! The particle swarm and the folds that it is scored on.

use classify::{Swarm, stratified_folds};

const BOX: [(f64, f64); 2] = [(-4.0, 6.0), (-5.0, 5.0)];

#[test]
fn the_swarm_finds_a_minimum_and_stops_at_its_goal() {
    for seed in 0..10 {
        let bowl = |p: &[f64]| (p[0] - 3.0).powi(2) + (p[1] + 2.0).powi(2);
        let found = Swarm::default().minimise(&BOX, seed, bowl).unwrap();
        assert!(found.value <= 1e-4 && found.iterations < 100, "{found:?}");
        assert_eq!(bowl(&found.position), found.value);
    }
}

#[test]
fn the_swarm_keeps_to_its_box_and_avoids_nan() {
    let slope = |p: &[f64]| if p[0] < 2.0 { f64::NAN } else { 100.0 - p[0] + p[1] };
    assert_eq!(Swarm::default().minimise(&BOX, 0, slope).unwrap().position, [6.0, -5.0]);
    assert!(Swarm::default().minimise(&[(1.0, 0.0)], 0, slope).is_err());
}

#[test]
fn ties_go_to_the_centre() {
    for (level, iterations) in [(0.0, 0), (0.5, 10)] {
        let flat = Swarm::default().minimise(&BOX, 0, |_| level).unwrap();
        assert_eq!((flat.position, flat.iterations), (vec![1.0, 0.0], iterations));
    }
    let step = Swarm::default().minimise(&BOX, 0, |p| if p[0] > 3.0 { 0.1 } else { 0.5 }).unwrap();
    assert!((step.position[0] - 3.0).hypot(step.position[1]) < 0.3, "{step:?}");
}

#[test]
fn folds_are_even_overall_and_in_each_class() {
    let labels = [vec![0; 10], vec![3; 1], vec![1; 2], vec![4; 31]].concat();
    let folds = stratified_folds(&labels, 3, 0).unwrap();
    for class in (0..5).map(Some).chain([None]) {
        let members = || folds.iter().zip(&labels).filter(|(_, l)| class.is_none_or(|c| c == **l));
        let sizes = [0, 1, 2].map(|fold| members().filter(|(f, _)| **f == fold).count());
        assert!(sizes.iter().all(|size| size.abs_diff(members().count() / 3) <= 1), "{sizes:?}");
    }
    assert_eq!(folds, stratified_folds(&labels, 3, 0).unwrap());
    assert_ne!(folds, stratified_folds(&labels, 3, 1).unwrap());
    assert!(stratified_folds(&labels, 1, 0).is_err() && stratified_folds(&[], 3, 0).is_err());
}
