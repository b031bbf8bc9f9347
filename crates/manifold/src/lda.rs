//! Linear discriminant analysis with a shrunken within-class covariance.

use std::collections::BTreeMap;

use faer::{Col, ColRef, Mat, MatRef};

use crate::dense::{Eigen, RANK_TOLERANCE, centre, select_rows, side_by_side};
use crate::{Result, Settings};

/// Keeps the covariance invertible whatever is asked or estimated.
const LEAST_SHRINKAGE: f64 = 1e-6;
/// A feature that is constant within every class counts as having this share of its overall spread.
const LEAST_SPREAD: f64 = 1e-3;

/// Directions along which the centred rows `x` have unit (shrunken) variance within a class.
pub fn lda(x: MatRef<'_, f64>, labels: &[usize], settings: &Settings) -> Result<Mat<f64>> {
    let (between, within) = split_scatter(x, labels);
    let root_rows = (x.nrows() as f64).sqrt();
    let standardise = Col::from_fn(x.ncols(), |j| {
        let spread = within.col(j).norm_l2().max(LEAST_SPREAD * x.col(j).norm_l2());
        if spread.is_normal() { root_rows / spread } else { 0.0 }
    });
    let standardise = standardise.as_diagonal();
    let within = within * standardise / root_rows;
    let correlation = Eigen::of_scatter(within.as_ref())?;
    let shrinkage = (settings.shrinkage)
        .unwrap_or_else(|| ledoit_wolf(within.as_ref(), &correlation.values))
        .max(LEAST_SHRINKAGE);

    // The inverse root of (1 − s)·correlation + s·I, without a matrix of features × features.
    let outside = shrinkage.powf(-0.5);
    let inside: Vec<f64> = (correlation.values.iter())
        .map(|value| ((1.0 - shrinkage) * value + shrinkage).powf(-0.5) - outside)
        .collect();
    let change = &correlation.vectors * ColRef::from_slice(&inside).as_diagonal();
    let whiten =
        |rows: MatRef<'_, f64>| rows * outside + rows * &change * correlation.vectors.transpose();

    let means = whiten((&between * standardise / root_rows).as_ref());
    let count = settings.dimensions.min(between.nrows() - 1);
    let mut axes = Eigen::of_scatter(means.as_ref())?.above(RANK_TOLERANCE).first(count).vectors;
    let missing = settings.dimensions.min(2).saturating_sub(axes.ncols());
    if missing > 0 {
        // Two classes give one discriminant. A picture needs a second axis: the widest one left.
        let rows = whiten(within.as_ref());
        let rest = &rows - &rows * &axes * axes.transpose();
        let widest = Eigen::of_scatter(rest.as_ref())?.above(RANK_TOLERANCE).first(missing);
        axes = side_by_side(axes.as_ref(), widest.vectors.as_ref());
    }
    Ok(standardise * whiten(axes.transpose()).transpose())
}

/// Each class's mean times the root of its size, and each row less its class's mean.
fn split_scatter(x: MatRef<'_, f64>, labels: &[usize]) -> (Mat<f64>, Mat<f64>) {
    let mut classes = BTreeMap::<usize, Vec<usize>>::new();
    for (row, &label) in labels.iter().enumerate() {
        classes.entry(label).or_default().push(row);
    }
    let mut between = Mat::zeros(classes.len(), x.ncols());
    let mut within = x.to_owned();
    for (class, rows) in classes.values().enumerate() {
        for (j, mean) in centre(&mut select_rows(x, rows)).into_iter().enumerate() {
            between[(class, j)] = mean * (rows.len() as f64).sqrt();
            rows.iter().for_each(|&row| within[(row, j)] -= mean);
        }
    }
    (between, within)
}

/// Ledoit and Wolf's shrinkage of rowsᵀ·rows, which has these eigenvalues, towards the identity:
/// its sampling variance over its squared distance from the target.
fn ledoit_wolf(rows: MatRef<'_, f64>, eigenvalues: &[f64]) -> f64 {
    let squares: f64 = eigenvalues.iter().map(|value| value * value).sum();
    let fourth_powers: f64 = rows.row_iter().map(|row| row.squared_norm_l2().powi(2)).sum();
    let noise = fourth_powers - squares / rows.nrows() as f64;
    // The target has a 1 for each feature that varies, and their number is the trace.
    let distance = squares - eigenvalues.iter().sum::<f64>();
    // With two rows the noise cannot be estimated, and comes out as nothing.
    if distance > noise && noise > RANK_TOLERANCE { noise / distance } else { 1.0 }
}
