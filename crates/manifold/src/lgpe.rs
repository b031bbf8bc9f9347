//! Local and global preserving embedding: maximise αᵀ(KK − w·KLK)α subject to αᵀKα = 1.

use faer::{Col, ColRef, Mat, MatRef, Side};

use crate::dense::{centred, select_rows, side_by_side, successive_maxima};
use crate::gram::Gram;
use crate::graph::Graph;
use crate::kernel::{Components, Form, Space};
use crate::krylov::{Operator, Problem};
use crate::{Error, Orthogonality, Result, Settings};

/// An axis must score this share of the kernel's largest eigenvalue. The objective is near zero
/// throughout the kernel's null space, so a lower maximum is an axis with next to no variance.
const LEAST_OBJECTIVE: f64 = 1e-3;
/// A ridge of this much per row makes the kernel matrix a metric that rounding cannot upset.
const RIDGE: f64 = 1e-9;
/// With landmarks, axes are sought among this many components.
const LANDMARK_COMPONENTS: usize = 128;
/// The published rule keeps at most this many components...
const COEFFICIENT_COMPONENTS: usize = 64;
/// ...with over this share of the first one's variance...
const COEFFICIENT_CUT: f64 = 1e-2;
/// ...and fewer while two axes correlate more than this.
const MOST_CORRELATION: f64 = 0.9;

pub fn lgpe(space: &Space<'_>, settings: &Settings) -> Result<Mat<f64>> {
    let (count, w) = (settings.dimensions, settings.locality_weight);
    let components = match (settings.orthogonality, &space.form) {
        (Orthogonality::Coefficients, _) => space.strong_components(
            count,
            COEFFICIENT_COMPONENTS.max(2 * count),
            COEFFICIENT_CUT,
        )?,
        (_, Form::Exact(_)) => space.components(1, 0.0)?,
        (_, Form::Landmarks { .. }) => space.components(LANDMARK_COMPONENTS.max(2 * count), 0.0)?,
    };
    let Some(&largest) = components.values.first() else {
        return Ok(components.weights);
    };
    let graph = space.graph(settings);
    let ridge = RIDGE * space.x.nrows() as f64;
    let search = Search { count, least_objective: LEAST_OBJECTIVE * largest, ridge };
    match (settings.orthogonality, &space.form) {
        (Orthogonality::Coefficients, _) => {
            let objective = objective(space, &components, &graph, w);
            orthogonal_coefficients(&components, objective.as_ref(), count)
        }
        (_, Form::Exact(gram)) => {
            let metric = |v: MatRef<'_, f64>| gram.times(v) + v * ridge;
            let matrix = |y: MatRef<'_, f64>| y - graph.laplacian(y) * w;
            without_ridge(gram, search.axes(space.x.nrows(), &matrix, &metric)?.as_ref())
        }
        (_, Form::Landmarks { .. }) => {
            // The same problem in the kernel's eigenvectors, where its matrix is diagonal.
            let values = ColRef::from_slice(&components.values);
            let inverse_roots = values.map(|value| value.powf(-0.5));
            let inverse_roots = inverse_roots.as_diagonal();
            let matrix = inverse_roots * objective(space, &components, &graph, w) * inverse_roots;
            let axes =
                search.axes(values.nrows(), &|y| &matrix * y, &|v| values.as_diagonal() * v)?;
            Ok(&components.weights * (values.as_diagonal() * (inverse_roots * axes)))
        }
    }
}

struct Search {
    count: usize,
    least_objective: f64,
    ridge: f64,
}

impl Search {
    /// The coefficients of orthonormal directions, given I − wL and the kernel matrix.
    ///
    /// Once no direction has more variance than roughness, the rest are those of most variance.
    fn axes(&self, size: usize, matrix: Operator<'_>, metric: Operator<'_>) -> Result<Mat<f64>> {
        let floor = 10.0 * self.ridge;
        let problem = Problem { size, matrix, metric };
        let found = problem.leading(self.count, self.least_objective.max(floor))?.vectors;
        if found.ncols() == self.count {
            return Ok(found);
        }
        let scores = metric(found.as_ref());
        let deflate = |y: MatRef<'_, f64>| {
            let rest = y - &scores * (found.transpose() * y);
            &rest - &found * (scores.transpose() * &rest)
        };
        let widest =
            Problem { matrix: &deflate, ..problem }.leading(self.count - found.ncols(), floor)?;
        Ok(side_by_side(found.as_ref(), widest.vectors.as_ref()))
    }
}

/// Makes the axes orthonormal under the kernel matrix itself, dropping any that owe their length to
/// the ridge.
fn without_ridge(gram: &Gram, axes: MatRef<'_, f64>) -> Result<Mat<f64>> {
    let products = axes.transpose() * gram.times(axes);
    let kept: Vec<usize> = (0..axes.ncols()).filter(|&j| products[(j, j)] > 0.9).collect();
    let products = Mat::from_fn(kept.len(), kept.len(), |i, j| products[(kept[i], kept[j])]);
    let mut rows = select_rows(axes.transpose(), &kept);
    let root = products.llt(Side::Lower).map_err(|_| Error::Numerical)?;
    root.L().solve_lower_triangular_in_place(&mut rows);
    Ok(centred(rows.transpose()))
}

/// The objective among the components: Λ − w·PᵀLP, where P holds their scores.
fn objective(space: &Space<'_>, components: &Components, graph: &Graph, w: f64) -> Mat<f64> {
    let mut objective = graph.roughness(space.scores(components.weights.as_ref()).as_ref()) * -w;
    components.values.iter().enumerate().for_each(|(i, value)| objective[(i, i)] += value);
    objective
}

/// The published rule αᵢᵀαⱼ = 0, which among the components is βᵢᵀΛ⁻¹βⱼ = 0.
///
/// A trace of a weak component satisfies it, and lets an axis repeat an earlier one. So the weakest
/// components are dropped until the axes differ.
fn orthogonal_coefficients(
    components: &Components,
    objective: MatRef<'_, f64>,
    count: usize,
) -> Result<Mat<f64>> {
    let mut kept = components.values.len();
    loop {
        let values = &components.values[..kept];
        let metric = Mat::from_fn(kept, kept, |i, j| if i == j { values[i].recip() } else { 0.0 });
        let axes = successive_maxima(objective.get(..kept, ..kept), metric.as_ref(), count)?;
        let covariance = axes.transpose() * ColRef::from_slice(values).as_diagonal() * &axes;
        let spread = Col::from_fn(axes.ncols(), |i| covariance[(i, i)].sqrt());
        let distinct = (0..axes.ncols()).all(|i| {
            (0..i).all(|j| covariance[(i, j)].abs() <= MOST_CORRELATION * spread[i] * spread[j])
        });
        if distinct {
            return Ok(components.weights.get(.., ..kept) * axes);
        }
        if kept <= count {
            return Ok(components.weights.get(.., ..kept).to_owned());
        }
        kept = count.max(kept * 3 / 4);
    }
}
