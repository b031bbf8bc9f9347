//! The kernel methods against their definitions, written out with dense matrices.

use manifold::faer::linalg::solvers::Solve;
use manifold::faer::{Mat, Side};
use manifold::{Method, Orthogonality, Settings};

use crate::support::*;

/// The centred kernel matrix K and the Laplacian L of the graph in kernel space.
struct Definition {
    kernel: Mat<f64>,
    laplacian: Mat<f64>,
}

impl Definition {
    fn new(x: &Mat<f64>, gamma: f64) -> Self {
        let n = x.nrows();
        let k = squared_distances(x.as_ref(), x.as_ref()).map(|d| (-gamma * d).exp());
        let d = k.map(|k| 2.0 - 2.0 * k);
        let near =
            |i: usize, j: usize| d.row(i).iter().filter(|&&other| other < d[(i, j)]).count() <= 10;
        let edges = Mat::from_fn(n, n, |i, j| f64::from(i != j && (near(i, j) || near(j, i))));
        let t = Mat::from_fn(n, n, |i, j| edges[(i, j)] * d[(i, j)]).sum() / edges.sum();
        let s = Mat::from_fn(n, n, |i, j| edges[(i, j)] * (-d[(i, j)] / t).exp());
        let centre = Mat::from_fn(n, n, |i, j| f64::from(i == j) - 1.0 / n as f64);
        Self {
            kernel: &centre * k * &centre,
            laplacian: Mat::from_fn(n, n, |i, j| if i == j { s.row(i).sum() } else { -s[(i, j)] }),
        }
    }

    /// P with PPᵀ = K, over the eigenvalues above `cut` of the largest.
    fn factor(&self, cut: f64) -> Mat<f64> {
        let (values, vectors) = descending(&self.kernel);
        let rank = values.partition_point(|&value| value > cut * values[0]);
        Mat::from_fn(values.len(), rank, |i, j| vectors[(i, j)] * values[j].sqrt())
    }

    /// αᵀ(KK − w·KLK)α for y = Kα.
    fn objective(&self, y: &Mat<f64>, w: f64) -> Mat<f64> {
        y.transpose() * (y - &self.laplacian * y * w)
    }

    /// The α for which Kα = y.
    fn coefficients(&self, y: &Mat<f64>) -> Mat<f64> {
        (&self.kernel + Mat::<f64>::ones(y.nrows(), y.nrows())).partial_piv_lu().solve(y)
    }
}

fn descending(matrix: &Mat<f64>) -> (Vec<f64>, Mat<f64>) {
    let eigen = matrix.self_adjoint_eigen(Side::Lower).unwrap();
    (eigen.S().column_vector().iter().rev().copied().collect(), eigen.U().reverse_cols().to_owned())
}

fn fitted(settings: &Settings, x: &Mat<f64>) -> (Mat<f64>, Definition) {
    let embedding = fit(settings, x);
    (apply(&embedding, x), Definition::new(x, embedding.gamma().unwrap()))
}

#[test]
fn lgpe_reaches_the_maximum_of_its_objective_under_its_constraints() {
    for (features, dimensions, w) in
        [(1, 3, 1.0), (2, 5, 1.0), (6, 3, 0.3), (6, 2, 10.0), (20, 2, 1.0)]
    {
        let x = blobs(201, features, 1.5, 0);
        let (y, definition) =
            fitted(&Settings { dimensions, locality_weight: w, ..Settings::default() }, &x);
        let p = definition.factor(1e-13);
        let (_, best) = descending(&definition.objective(&p, w));
        let expected = &p * best.subcols(0, dimensions);
        let case = format!("{features} features, w = {w}");
        assert_same_axes(&y, &expected, 1e-9, &case);
        let error =
            relative_error(&definition.objective(&y, w), &definition.objective(&expected, w));
        assert!(error < 1e-7, "{case}: {error}");
    }
}

#[test]
fn lgpe_directions_are_orthonormal_even_where_the_objective_runs_out() {
    let x = blobs(150, 8, 3.0, 0);
    for w in [1.0, 1e4] {
        let (y, definition) =
            fitted(&Settings { dimensions: 5, locality_weight: w, ..Settings::default() }, &x);
        let products = definition.coefficients(&y).transpose() * &y;
        assert!(relative_error(&products, &Mat::identity(5, 5)) < 1e-7, "{w}");
        assert!(y.col(4).norm_l2() > 0.1 * y.col(0).norm_l2(), "no axis collapses");
    }
}

#[test]
fn lgpe_is_kpca_when_locality_counts_for_nothing_or_nothing_is_smooth() {
    let x = noise(100, 8, 0);
    let kpca = embed(&Settings::new(Method::Kpca), &x);
    for locality_weight in [0.0, 1e3] {
        let y = embed(&Settings { locality_weight, ..Settings::default() }, &x);
        assert!(relative_error(&y, &kpca) < 1e-6, "{locality_weight}");
    }
}

#[test]
fn the_published_rule_gives_orthogonal_coefficients_and_the_published_eigenvectors() {
    let x = blobs(150, 4, 1.5, 0);
    let settings = Settings { orthogonality: Orthogonality::Coefficients, ..Settings::default() };
    let (y, definition) = fitted(&settings, &x);
    let alpha = definition.coefficients(&y);
    assert!(correlation(alpha.col(0), alpha.col(1)).abs() < 1e-5);
    for (alpha, y) in alpha.col_iter().zip(y.col_iter()) {
        assert!((alpha.transpose() * y - 1.0).abs() < 1e-6);
    }

    // Among the components, the first axis is the best one, and the second is the best once the
    // constraint's normal is projected out.
    let components = definition.factor(1e-2);
    let solve = |rank: usize| {
        let p = components.subcols(0, rank).to_owned();
        let objective = definition.objective(&p, 1.0);
        let first = descending(&objective).1.col(0).to_owned();
        let normal = (p.transpose() * &p).partial_piv_lu().solve(&first);
        let project = Mat::<f64>::identity(rank, rank)
            - &normal * normal.transpose() / normal.squared_norm_l2();
        let second = descending(&(&project * objective * &project)).1.col(0).to_owned();
        p * Mat::from_fn(rank, 2, |i, j| [first[i], second[i]][j])
    };
    let collinear = |y: &Mat<f64>| correlation(y.col(0), y.col(1)).abs() > 0.9;
    assert!(collinear(&solve(components.ncols())), "a fixed cut is not enough for this data");
    let ranks = std::iter::successors(Some(components.ncols()), |rank| Some(rank * 3 / 4));
    assert_same_axes(
        &y,
        &ranks.map(solve).find(|y| !collinear(y)).unwrap(),
        1e-9,
        "published rule",
    );
}

#[test]
fn kpca_finds_repeated_eigenvalues() {
    let angle = |i: usize| std::f64::consts::TAU * i as f64 / 200.0;
    let circle = Mat::from_fn(200, 2, |i, j| if j == 0 { angle(i).cos() } else { angle(i).sin() });
    let (y, definition) =
        fitted(&Settings { dimensions: 4, ..Settings::new(Method::Kpca) }, &circle);
    for (axis, value) in y.col_iter().zip(descending(&definition.kernel).0) {
        assert!((axis.squared_norm_l2() / value - 1.0).abs() < 1e-9);
    }
}

#[test]
fn klpp_is_smoother_on_the_graph_than_kpca() {
    let x = blobs(200, 4, 1.0, 0);
    let roughness = |method| {
        let (y, definition) = fitted(&Settings::new(method), &x);
        y.col(0).transpose() * &definition.laplacian * y.col(0) / y.col(0).squared_norm_l2()
    };
    assert!(roughness(Method::Klpp) < 0.8 * roughness(Method::Kpca));
}

#[test]
fn klpp_does_not_memorise() {
    // Memorising shrinks each training class to a point, while new rows stay scattered.
    let spread = |y: Mat<f64>| {
        let pairs = y.nrows() - CLASSES;
        (y.subrows(0, pairs) - y.subrows(CLASSES, pairs)).norm_l2()
    };
    for (rows, features) in [(60, 12), (300, 12), (300, 60)] {
        let (train, new) = (blobs(rows, features, 2.0, 1), blobs(rows, features, 2.0, 2));
        let embedding = fit(&Settings::new(Method::Klpp), &train);
        let ratio = spread(apply(&embedding, &new)) / spread(apply(&embedding, &train));
        assert!(ratio < 3.0, "{rows} × {features}: {ratio}");
    }
}

#[test]
fn gamma_scale_multiplies_gamma() {
    let x = blobs(50, 3, 2.0, 0);
    let gamma = |gamma, gamma_scale| {
        fit(&Settings { gamma, gamma_scale, ..Settings::default() }, &x).gamma().unwrap()
    };
    assert!((gamma(None, 4.0) / gamma(None, 1.0) - 4.0).abs() < 1e-12);
    assert!((gamma(Some(0.25), 2.0) - 0.5).abs() < 1e-12);
}

#[test]
fn landmarks_come_close_to_the_exact_fit_and_bound_the_model() {
    let x = blobs(1500, 6, 2.0, 0);
    for exact in variants().into_iter().filter(|s| s.method.uses_kernel() && s.exact_rows > 0) {
        let sampled = Settings { exact_rows: 100, landmarks: 200, ..exact.clone() };
        let (embedding, expected) = (fit(&sampled, &x), embed(&exact, &x));
        let y = apply(&embedding, &x);
        assert_same_axes(&y, &expected, 1e-3, &format!("{exact:?}"));
        assert!((y.norm_l2() / expected.norm_l2() - 1.0).abs() < 0.01);
        let stored = bincode::serde::encode_to_vec(embedding, bincode::config::standard()).unwrap();
        assert!(stored.len() < 200 * (6 + 2) * 8 + 200);
    }
}
