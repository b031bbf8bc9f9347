//! The unsupervised linear methods. Each takes centred rows and returns a column per direction.

use std::convert::identity;

use faer::{ColRef, Mat, MatRef};

use crate::dense::{Eigen, centred, select_rows, successive_maxima};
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
    let neighbours = Neighbours::search(x, settings);
    let weighted = x * (x.nrows() as f64).sqrt().recip();
    let misalignment = |basis: MatRef<'_, f64>| {
        let mut scatter = Mat::zeros(basis.ncols(), basis.ncols());
        for row in 0..x.nrows() {
            let rows: Vec<usize> = neighbours.of(row).iter().map(|other| other.row).collect();
            let local = centred(select_rows(x, &rows).as_ref());
            let gram = &local * local.transpose();
            let tangent = Eigen::of(gram.as_ref())?.first(settings.dimensions).vectors;
            let off_plane = (&local - &tangent * (tangent.transpose() * &local)) * basis;
            scatter += off_plane.transpose() * &off_plane;
        }
        Ok(scatter / x.nrows() as f64)
    };
    Quotient::new(weighted.as_ref(), settings.dimensions, misalignment)?.minima(settings.dimensions)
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
