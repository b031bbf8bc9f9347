use manifold::faer::{ColRef, Mat, MatRef};
use manifold::{Embedding, Method, Orthogonality, Settings};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// Row i of generated data is in class i % CLASSES.
pub const CLASSES: usize = 3;

pub fn noise(rows: usize, features: usize, seed: u64) -> Mat<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    Mat::from_fn(rows, features, |_, _| rng.sample(StandardNormal))
}

/// Unit Gaussian clouds about centres that depend on `separation` but not on the seed.
pub fn blobs(rows: usize, features: usize, separation: f64, seed: u64) -> Mat<f64> {
    let (centres, noise) = (noise(CLASSES, features, 1000), noise(rows, features, seed));
    Mat::from_fn(rows, features, |i, j| separation * centres[(i % CLASSES, j)] + noise[(i, j)])
}

pub fn labels(rows: usize) -> Vec<usize> {
    (0..rows).map(|i| i % CLASSES).collect()
}

/// Every method and rule, each exact and with landmarks.
pub fn variants() -> Vec<Settings> {
    let mut all = Method::ALL.map(Settings::new).to_vec();
    all.push(Settings { orthogonality: Orthogonality::Coefficients, ..Settings::default() });
    all.into_iter()
        .flat_map(|s| [s.clone(), Settings { exact_rows: 0, landmarks: 48, ..s }])
        .collect()
}

pub fn fit(settings: &Settings, x: &Mat<f64>) -> Embedding {
    (settings.fit(x.as_ref(), Some(&labels(x.nrows()))))
        .unwrap_or_else(|error| panic!("{error}: {:?}, {settings:?}", x.shape()))
}

pub fn apply(embedding: &Embedding, x: &Mat<f64>) -> Mat<f64> {
    embedding.transform(x.as_ref()).unwrap()
}

pub fn embed(settings: &Settings, x: &Mat<f64>) -> Mat<f64> {
    apply(&fit(settings, x), x)
}

pub fn relative_error(found: &Mat<f64>, expected: &Mat<f64>) -> f64 {
    (found - expected).norm_max() / expected.norm_max()
}

pub fn correlation(a: ColRef<'_, f64>, b: ColRef<'_, f64>) -> f64 {
    let centre = |c: ColRef<'_, f64>| {
        let mean = c.sum() / c.nrows() as f64;
        c.map(|v| v - mean)
    };
    let (a, b) = (centre(a), centre(b));
    a.transpose() * &b / (a.norm_l2() * b.norm_l2())
}

pub fn squared_distances(a: MatRef<'_, f64>, b: MatRef<'_, f64>) -> Mat<f64> {
    Mat::from_fn(a.nrows(), b.nrows(), |i, j| {
        (0..a.ncols()).map(|f| (a[(i, f)] - b[(j, f)]).powi(2)).sum()
    })
}

/// The share of `new` rows whose nearest training row in the embedding is of their class.
pub fn accuracy(settings: &Settings, train: &Mat<f64>, new: &Mat<f64>) -> f64 {
    let embedding = fit(settings, train);
    let d = squared_distances(apply(&embedding, new).as_ref(), apply(&embedding, train).as_ref());
    let nearest =
        |i: usize| (0..d.ncols()).min_by(|&a, &b| d[(i, a)].total_cmp(&d[(i, b)])).unwrap();
    (0..d.nrows()).filter(|&i| nearest(i) % CLASSES == i % CLASSES).count() as f64
        / d.nrows() as f64
}

pub fn assert_same_axes(found: &Mat<f64>, expected: &Mat<f64>, tolerance: f64, case: &str) {
    assert_eq!(found.shape(), expected.shape());
    for (found, expected) in found.col_iter().zip(expected.col_iter()) {
        let gap = 1.0 - correlation(found, expected).abs();
        assert!(gap < tolerance, "{case}: {gap}");
    }
}
