//! Agreement with scikit-learn, SciPy and tapkee, as recorded by `fixtures/generate.py`.

use std::collections::HashMap;

use manifold::faer::Mat;
use manifold::{Method, Settings};

use crate::support::*;

fn reference(name: &str) -> Mat<f64> {
    let all: HashMap<String, Vec<Vec<f64>>> =
        serde_json::from_str(include_str!("../fixtures/references.json")).unwrap();
    let rows = &all[name];
    Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j])
}

fn embed_new(settings: &Settings) -> Mat<f64> {
    apply(&fit(settings, &reference("x")), &reference("new"))
}

#[test]
fn pca_and_kpca_equal_scikit_learn_with_scale_and_sign() {
    for (method, name) in [(Method::Pca, "pca"), (Method::Kpca, "kpca")] {
        let y = embed_new(&Settings { dimensions: 3, ..Settings::new(method) });
        assert!(relative_error(&y, &reference(name)) < 1e-7, "{name}");
    }
}

#[test]
fn the_other_linear_methods_match_up_to_the_scale_of_each_axis() {
    for (settings, name) in [
        (Settings::new(Method::Lpp), "lpp"),
        (Settings::new(Method::Olpp), "olpp"),
        (Settings::new(Method::Lltsa), "lltsa"),
        (Settings { shrinkage: Some(0.0), ..Settings::new(Method::Lda) }, "lda"),
        (Settings::new(Method::Lda), "shrunk-lda"),
    ] {
        assert_same_axes(&embed_new(&settings), &reference(name), 1e-8, name);
    }
}

#[test]
fn lpp_and_lltsa_match_tapkee_on_mirrored_data_in_any_orientation() {
    let x = reference("mirrored") * noise(3, 3, 0).qr().compute_Q();
    for (method, name) in [(Method::Lpp, "tapkee-lpp"), (Method::Lltsa, "tapkee-lltsa")] {
        assert_same_axes(&embed(&Settings::new(method), &x), &reference(name), 1e-9, name);
    }
}

#[test]
fn olpp_directions_are_orthonormal() {
    let x = reference("x");
    let embedding = fit(&Settings { dimensions: 4, ..Settings::new(Method::Olpp) }, &x);
    let directions = apply(&embedding, &Mat::identity(5, 5)) - apply(&embedding, &Mat::zeros(5, 5));
    assert!(relative_error(&(directions.transpose() * &directions), &Mat::identity(4, 4)) < 1e-10);
}

#[test]
fn lda_gives_a_discriminant_for_each_class_but_one_and_at_least_a_plane() {
    let x = blobs(120, 8, 2.0, 0);
    let fit = |dimensions, classes: usize| {
        let labels: Vec<usize> = (0..120).map(|i| i % classes * 1000).collect();
        Settings { dimensions, ..Settings::new(Method::Lda) }
            .fit(x.as_ref(), Some(&labels))
            .unwrap()
    };
    for (classes, axes) in [(1, 2), (2, 2), (3, 2), (6, 5)] {
        assert_eq!(fit(16, classes).supported_dimensions(), axes);
    }
    let (line, plane) = (apply(&fit(1, 2), &x), apply(&fit(2, 2), &x));
    assert!((line.col(0) - plane.col(0)).norm_max() < 1e-12);
    let class_gap: f64 =
        (0..120).map(|i| plane[(i, 1)] * if i % 2 == 0 { 1.0 } else { -1.0 }).sum();
    assert!(class_gap.abs() < 1e-9, "the added axis says nothing of the class");
}
