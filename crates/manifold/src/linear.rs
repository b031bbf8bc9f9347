//! The unsupervised linear methods. Each takes centred rows and returns a column per direction.

use std::convert::identity;

use faer::linalg::matmul::matmul;
use faer::{Accum, ColRef, Mat, MatRef, Par};

use crate::dense::{Eigen, centre, successive_maxima};
use crate::graph::Graph;
use crate::neighbours::Neighbours;
use crate::{Result, Settings};

pub fn pca(x: MatRef<'_, f64>, count: usize) -> Result<Mat<f64>> {
    Ok(Eigen::of_scatter(x)?.first(count).vectors)
}

pub fn lpp(x: MatRef<'_, f64>, settings: &Settings) -> Result<Mat<f64>> {
    let count = settings.dimensions;
    Quotient::locality(x, &Graph::new(x, settings, identity), count)?.minima(count)
}

pub fn olpp(x: MatRef<'_, f64>, settings: &Settings) -> Result<Mat<f64>> {
    let count = settings.dimensions;
    let Quotient { basis, gain } =
        Quotient::locality(x, &Graph::new(x, settings, identity), count)?;
    let metric = basis.transpose() * &basis;
    let mut directions = &basis * successive_maxima(gain.as_ref(), metric.as_ref(), count)?;
    for mut direction in directions.col_iter_mut() {
        direction /= direction.norm_l2();
    }
    Ok(directions)
}

pub fn lltsa(x: MatRef<'_, f64>, settings: &Settings) -> Result<Mat<f64>> {
    let count = settings.dimensions;
    let neighbours = Neighbours::search(x, settings);
    let rows = x.nrows() as f64;
    let misalignment = |basis: MatRef<'_, f64>| {
        Ok(off_tangent_scatter(x, (x * basis).as_ref(), &neighbours, count)? / rows)
    };
    Quotient::new((x / rows.sqrt()).as_ref(), count, misalignment)?.minima(count)
}

/// The scatter of the part of `targets` that each neighbourhood's `count` tangent coordinates in `x`
/// leave unexplained.
fn off_tangent_scatter(
    x: MatRef<'_, f64>,
    targets: MatRef<'_, f64>,
    neighbours: &Neighbours,
    count: usize,
) -> Result<Mat<f64>> {
    // A column per sample, since neighbourhoods gather whole samples.
    let mut both = Mat::zeros(x.ncols() + targets.ncols(), x.nrows());
    both.get_mut(..x.ncols(), ..).copy_from(x.transpose());
    both.get_mut(x.ncols().., ..).copy_from(targets.transpose());
    let mut scatter = Mat::zeros(targets.ncols(), targets.ncols());
    for row in 0..x.nrows() {
        let near = neighbours.of(row);
        let mut local = Mat::from_fn(near.len(), both.nrows(), |i, j| both[(j, near[i].row)]);
        centre(&mut local);
        let (points, targets) = local.split_at_col(x.ncols());
        let tangent = Eigen::of_scatter(points.transpose())?.first(count).vectors;
        let left = targets - &tangent * (tangent.transpose() * targets);
        matmul(&mut scatter, Accum::Add, left.transpose(), &left, 1.0, Par::Seq);
    }
    Ok(scatter)
}

/// A ratio of cost to variance, in a basis of unit variance, where it is a plain eigenproblem.
pub struct Quotient {
    basis: Mat<f64>,
    /// The cost, negated.
    gain: Mat<f64>,
}

impl Quotient {
    /// The variance is the scatter of `weighted`; `cost` gives the cost's matrix in a basis.
    fn new(
        weighted: MatRef<'_, f64>,
        count: usize,
        cost: impl FnOnce(MatRef<'_, f64>) -> Result<Mat<f64>>,
    ) -> Result<Self> {
        // With as many directions as rows, the training rows could be put anywhere at all.
        let spread = Eigen::of_scatter(weighted)?.first(count.max(weighted.nrows() / 2));
        let basis = spread.scaled(-0.5);
        let mut gain = -cost(basis.as_ref())?;
        // Where costs tie, as among separate parts of a graph, variance decides and not rounding.
        for (i, value) in spread.values.iter().enumerate() {
            gain[(i, i)] += 1e-8 * value / spread.largest();
        }
        Ok(Self { basis, gain })
    }

    /// LPP's yᵀLy / yᵀDy, with y measured from its degree-weighted mean.
    pub fn locality(x: MatRef<'_, f64>, graph: &Graph, count: usize) -> Result<Self> {
        let total: f64 = graph.degrees.iter().sum();
        let mean = ColRef::from_slice(&graph.degrees).transpose() * x / total;
        let roots: Vec<f64> = graph.degrees.iter().map(|degree| (degree / total).sqrt()).collect();
        let weighted = Mat::from_fn(x.nrows(), x.ncols(), |i, j| (x[(i, j)] - mean[j]) * roots[i]);
        Self::new(weighted.as_ref(), count, |basis| {
            Ok(graph.roughness((x * basis).as_ref()) / total)
        })
    }

    pub fn minima(&self, count: usize) -> Result<Mat<f64>> {
        Ok(&self.basis * Eigen::of(self.gain.as_ref())?.first(count).vectors)
    }
}
