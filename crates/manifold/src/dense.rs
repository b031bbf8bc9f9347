//! Small dense problems that the methods share.

use faer::{ColRef, Mat, MatRef, Side};

use crate::{Error, Result};

/// An eigenvalue below this share of the largest is rounding error.
pub const RANK_TOLERANCE: f64 = 1e-12;

/// Eigenvalues, largest first, and their vectors as columns.
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Mat<f64>,
}

impl Eigen {
    /// Decomposes a symmetric matrix, of which only the lower half is read.
    pub fn of(matrix: MatRef<'_, f64>) -> Result<Self> {
        let eigen = matrix.self_adjoint_eigen(Side::Lower).map_err(|_| Error::Numerical)?;
        let values = eigen.S().column_vector().iter().rev().copied().collect();
        Ok(Self { values, vectors: eigen.U().reverse_cols().to_owned() })
    }

    /// The part of xᵀx that is not rounding error.
    pub fn of_scatter(x: MatRef<'_, f64>) -> Result<Self> {
        let eigen = if x.ncols() <= x.nrows() {
            Self::of((x.transpose() * x).as_ref())?
        } else {
            let svd = x.thin_svd().map_err(|_| Error::Numerical)?;
            let values = svd.S().column_vector().iter().map(|s| s * s).collect();
            Self { values, vectors: svd.V().to_owned() }
        };
        let floor = RANK_TOLERANCE * eigen.largest();
        Ok(eigen.above(floor))
    }

    pub fn largest(&self) -> f64 {
        self.values.first().copied().unwrap_or(0.0)
    }

    pub fn first(mut self, count: usize) -> Self {
        self.values.truncate(count);
        self.vectors.truncate(self.vectors.nrows(), self.values.len());
        self
    }

    pub fn above(self, floor: f64) -> Self {
        let count = self.values.partition_point(|&value| value > floor);
        self.first(count)
    }

    /// Each vector times its eigenvalue to the given power.
    pub fn scaled(&self, power: f64) -> Mat<f64> {
        let factors: Vec<f64> = self.values.iter().map(|value| value.powf(power)).collect();
        &self.vectors * ColRef::from_slice(&factors).as_diagonal()
    }
}

/// Unit vectors, each of which maximises bᵀ·objective·b subject to aᵀ·metric·b = 0 for every
/// earlier one a.
pub fn successive_maxima(
    objective: MatRef<'_, f64>,
    metric: MatRef<'_, f64>,
    count: usize,
) -> Result<Mat<f64>> {
    let size = objective.nrows();
    let mut found = Mat::zeros(size, count.min(size));
    for k in 0..found.ncols() {
        let q = (metric * found.subcols(0, k)).qr().compute_Q();
        let allowed = q.subcols(k, size - k);
        let best = Eigen::of((allowed.transpose() * objective * allowed).as_ref())?;
        found.col_mut(k).copy_from(allowed * best.vectors.col(0));
    }
    Ok(found)
}

/// Subtracts each column's mean, and returns the means. A constant column becomes exactly zero.
pub fn centre(x: &mut Mat<f64>) -> Vec<f64> {
    let mean = |c: ColRef<'_, f64>| {
        if c.iter().all(|&value| value == c[0]) { c[0] } else { c.sum() / c.nrows() as f64 }
    };
    let means: Vec<f64> = x.col_iter().map(mean).collect();
    shift(x, &means, 1.0);
    means
}

/// Replaces each x by (x − its column's offset) · factor.
pub fn shift(x: &mut Mat<f64>, offsets: &[f64], factor: f64) {
    for (j, offset) in offsets.iter().enumerate() {
        x.col_as_slice_mut(j).iter_mut().for_each(|value| *value = (*value - offset) * factor);
    }
}

pub fn centred(x: MatRef<'_, f64>) -> Mat<f64> {
    let mut x = column_major(x);
    centre(&mut x);
    x
}

/// Like `to_owned`, which goes element by element, but with a bulk copy.
pub fn column_major(x: MatRef<'_, f64>) -> Mat<f64> {
    let mut copy = Mat::zeros(x.nrows(), x.ncols());
    copy.copy_from(x);
    copy
}

pub fn select_rows(x: MatRef<'_, f64>, rows: &[usize]) -> Mat<f64> {
    Mat::from_fn(rows.len(), x.ncols(), |i, j| x[(rows[i], j)])
}

pub fn side_by_side(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Mat<f64> {
    faer::concat![[left, right]]
}

pub fn to_row_major(x: MatRef<'_, f64>) -> Vec<f64> {
    x.row_iter().flat_map(|row| row.iter().copied()).collect()
}
