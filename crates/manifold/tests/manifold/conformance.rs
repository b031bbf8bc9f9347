//! What every method must do.

use manifold::faer::Mat;
use manifold::{Embedding, Error, Method, Orthogonality, Settings};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

#[test]
fn bad_input_is_named() {
    let x = blobs(30, 4, 3.0, 0);
    for settings in variants() {
        let embedding = fit(&settings, &x);
        for value in [f64::NAN, f64::INFINITY] {
            let mut bad = x.clone();
            bad[(7, 2)] = value;
            let error = Error::NotFinite { row: 7, column: 2 };
            assert_eq!(settings.fit(bad.as_ref(), Some(&labels(30))), Err(error.clone()));
            assert_eq!(embedding.transform(bad.as_ref()), Err(error));
        }
        assert_eq!(settings.fit(x.get(..0, ..), Some(&[])), Err(Error::Empty));
        assert_eq!(settings.fit(x.get(.., ..0), Some(&labels(30))), Err(Error::Empty));
        assert_eq!(embedding.transform(x.get(..0, ..)).unwrap().shape(), (0, 2));
        let huge = x.map(|value| f64::MAX * value.signum());
        assert_eq!(settings.fit(huge.as_ref(), Some(&labels(30))), Err(Error::Numerical));
        let narrow = embedding.transform(x.get(.., ..3));
        assert_eq!(narrow, Err(Error::Features { expected: 4, found: 3 }));
    }
    let unlabelled = Settings::new(Method::Lda).fit(x.as_ref(), None);
    assert_eq!(unlabelled, Err(Error::Labels { rows: 30, labels: 0 }));
}

#[test]
fn settings_are_checked_and_read_by_their_keys() {
    let read = |text: &str| serde_json::from_str::<Settings>(text);
    assert_eq!(read("{}").unwrap(), Settings::default());
    assert_eq!(read(r#"{"method": "lltsa"}"#).unwrap(), Settings::new(Method::Lltsa));
    assert!(read(r#"{"neighbors": 5}"#).unwrap_err().to_string().contains("neighbors"));
    let x = noise(10, 2, 0);
    for (key, value) in [
        ("dimensions", 0),
        ("neighbours", 0),
        ("gamma", 0),
        ("gamma-scale", -1),
        ("locality-weight", -1),
        ("shrinkage", 2),
        ("exact-rows", 1_000_000),
        ("landmarks", 1),
    ] {
        let result = read(&format!(r#"{{"{key}": {value}}}"#)).unwrap().fit(x.as_ref(), None);
        assert!(matches!(result, Err(Error::Setting { name, .. }) if name == key), "{key}");
    }
    assert!(Settings { gamma: Some(f64::NAN), ..Settings::default() }.validate().is_err());
}

#[test]
fn equal_rows_support_no_axis() {
    for settings in variants() {
        for rows in [1, 20] {
            let embedding = fit(&settings, &Mat::full(rows, 3, 0.1));
            assert_eq!(embedding.supported_dimensions(), 0);
            assert_eq!(apply(&embedding, &noise(4, 3, 0)), Mat::<f64>::zeros(4, 2));
        }
    }
}

#[test]
fn tiny_inputs_give_the_axes_they_support_and_zeros() {
    for settings in variants() {
        for (rows, features) in [(2, 1), (2, 5), (3, 2), (5, 3), (10, 1), (11, 2), (30, 1), (30, 2)]
        {
            for dimensions in [1, 2, 6] {
                let settings = Settings { dimensions, ..settings.clone() };
                let x = noise(rows, features, 3);
                let embedding = fit(&settings, &x);
                let (y, axes) = (apply(&embedding, &x), embedding.supported_dimensions());
                let case = format!("{rows} × {features}, {axes} axes, {settings:?}");
                assert_eq!(y.shape(), (rows, dimensions));
                assert!(
                    axes >= dimensions.min(2).min(features).min(rows - 1) && axes < rows,
                    "{case}"
                );
                for (j, axis) in y.col_iter().enumerate() {
                    assert_eq!(axis.norm_max() > 0.0, j < axes, "{case}");
                    assert!(axis.norm_max() < 1e4, "{case}");
                }
            }
        }
    }
}

#[test]
fn classes_stay_apart_in_awkward_data() {
    type Make = fn(u64) -> Mat<f64>;
    let cases: [(&str, Make); 6] = [
        ("plain", |seed| blobs(150, 6, 5.0, seed)),
        ("disconnected graph", |seed| blobs(90, 6, 1000.0, seed)),
        ("fewer samples than features", |seed| blobs(36, 100, 4.0, seed)),
        ("more duplicates than neighbours", |seed| {
            let x = blobs(12, 4, 30.0, seed);
            Mat::from_fn(180, 4, |i, j| x[(i % 12, j)])
        }),
        ("constant and repeated features", |seed| {
            let x = blobs(90, 4, 10.0, seed);
            Mat::from_fn(90, 9, |i, j| if j == 8 { 0.3 } else { x[(i, j % 4)] })
        }),
        ("three distinct rows", |_| Mat::from_fn(60, 3, |i, j| f64::from(i % CLASSES == j))),
    ];
    for settings in variants() {
        for (name, make) in cases {
            let accuracy = accuracy(&settings, &make(1), &make(2));
            assert!(accuracy > 0.95, "{name}: {accuracy}, {settings:?}");
        }
    }
}

#[test]
fn extreme_settings_and_outliers_give_finite_axes() {
    let mut x = blobs(120, 3, 2.0, 0);
    for outlier in [0.0, 1e3, 1e9] {
        x[(5, 1)] = outlier;
        for settings in variants() {
            for (gamma_scale, locality_weight, neighbours) in
                [(1e-6, 0.0, 1), (1e6, 1.0, 1000), (1.0, 1e6, 3)]
            {
                let settings =
                    Settings { gamma_scale, locality_weight, neighbours, ..settings.clone() };
                assert!(embed(&settings, &x).col(0).norm_max() > 0.0, "{outlier}, {settings:?}");
            }
        }
    }
}

#[test]
fn a_row_is_mapped_alike_in_any_company() {
    let (x, new) = (blobs(90, 5, 2.0, 0), blobs(1100, 5, 2.0, 1));
    for settings in variants() {
        let embedding = fit(&settings, &x);
        let all = apply(&embedding, &new);
        for rows in [0..1, 3..40, 1020..1100] {
            let part = embedding.transform(new.get(rows.clone(), ..)).unwrap();
            assert!(relative_error(&part, &all.get(rows, ..).to_owned()) < 1e-10, "{settings:?}");
        }
    }
}

#[test]
fn fits_repeat_and_signs_do_not_depend_on_row_order() {
    let x = blobs(90, 5, 2.0, 0);
    for settings in variants() {
        assert_eq!(fit(&settings, &x), fit(&settings, &x));
        if settings.exact_rows > 0 {
            let reversed = fit(&settings, &x.reverse_rows().to_owned());
            let error = relative_error(&apply(&reversed, &x), &embed(&settings, &x));
            assert!(error < 1e-5, "{error}, {settings:?}");
        }
    }
}

#[test]
fn units_and_origin_do_not_matter() {
    let x = blobs(90, 5, 2.0, 0);
    for settings in variants() {
        let expected = embed(&settings, &x);
        for factor in [1e-200, 1e-6, 1e200] {
            let moved = Mat::from_fn(90, 5, |i, j| (x[(i, j)] + 1e4) * factor);
            let keeps_units = matches!(settings.method, Method::Pca | Method::Olpp);
            let y = embed(&settings, &moved) / if keeps_units { factor } else { 1.0 };
            assert!(relative_error(&y, &expected) < 1e-6, "{factor}, {settings:?}");
        }
    }
}

#[test]
fn a_saved_model_loads_and_a_damaged_one_never_panics() {
    let config = bincode::config::standard().with_limit::<100_000>();
    let x = blobs(12, 2, 2.0, 0);
    for settings in variants() {
        let saved = (settings.clone(), fit(&settings, &x));
        let bytes = bincode::serde::encode_to_vec(&saved, config).unwrap();
        let load = |bytes: &[u8]| {
            bincode::serde::decode_from_slice::<(Settings, Embedding), _>(bytes, config)
        };
        assert_eq!(load(&bytes).unwrap().0, saved);
        let mut refused = 0;
        for (place, value) in (0..bytes.len()).flat_map(|place| [0, 1, 0xff].map(|v| (place, v))) {
            let mut damaged = bytes.clone();
            damaged[place] = value;
            if let Ok(((_, embedding), _)) = load(&damaged) {
                match embedding.transform(x.as_ref()) {
                    Ok(y) => assert!(y.is_all_finite()),
                    Err(error) => refused += usize::from(error == Error::Damaged),
                }
            }
        }
        assert!(refused > 0);
    }
}

#[test]
fn axes_are_not_collinear() {
    // OLPP is left out: its directions are orthonormal, so correlated axes are a true picture.
    for settings in variants().into_iter().filter(|settings| settings.method != Method::Olpp) {
        for (features, separation) in [(2, 3.0), (3, 30.0), (12, 0.0), (12, 3.0)] {
            for locality_weight in [0.0, 1.0, 10.0, 1000.0] {
                let settings = Settings { locality_weight, ..settings.clone() };
                let y = embed(&settings, &blobs(120, features, separation, 0));
                let r = correlation(y.col(0), y.col(1));
                assert!(r.abs() <= 0.9, "{r}, {features}, {separation}, {settings:?}");
            }
        }
    }
}

#[test]
fn random_degenerate_problems_all_fit() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let variants = variants();
    for seed in 0..2000 {
        let settings = Settings {
            dimensions: rng.random_range(1..9),
            neighbours: rng.random_range(1..14),
            gamma_scale: 10f64.powi(rng.random_range(-6..7)),
            locality_weight: 10f64.powi(rng.random_range(-2..5)),
            ..variants.choose(&mut rng).unwrap().clone()
        };
        // Coarse rounding makes duplicates, ties and constant features, each on a scale of its own.
        let x = noise(rng.random_range(1..70), rng.random_range(1..7), seed);
        let (step, ratio) = (*[1e-9, 1.0, 4.0].choose(&mut rng).unwrap(), rng.random_range(0..4));
        let x = Mat::from_fn(x.nrows(), x.ncols(), |i, j| {
            (x[(i, j)] / step).round() * step / 10f64.powi(ratio * j as i32)
        });
        let embedding = fit(&settings, &x);
        assert!(embedding.supported_dimensions() < x.nrows(), "{seed}");
        let y = apply(&embedding, &x);
        let orthonormal = settings.orthogonality == Orthogonality::Directions;
        if orthonormal && matches!(settings.method, Method::Kpca | Method::Lgpe) {
            // No row is further than √2 from the mean in kernel space, so none is in a projection.
            let furthest = y.row_iter().map(|row| row.norm_l2()).fold(0.0, f64::max);
            assert!(furthest < 2f64.sqrt(), "{seed}: {furthest}, {settings:?}");
        }
    }
}
