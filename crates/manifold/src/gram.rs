//! The full kernel matrix of the training rows.

use faer::{Mat, MatRef};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use crate::dense::centred;
use crate::distance::{LANES, Points, blocks};

/// Columns of a panel that are multiplied together.
const COLUMNS: usize = 4;

/// Held as panels of columns that end at the diagonal, for half the work and memory. The size is
/// padded to whole vectors with copies of the last row, which products give no weight.
pub struct Gram {
    panels: Vec<Mat<f64>>,
}

impl Gram {
    pub fn new(x: MatRef<'_, f64>, gamma: f64) -> Self {
        let size = x.nrows().next_multiple_of(LANES);
        let x = Mat::from_fn(size, x.ncols(), |i, j| x[(i.min(x.nrows() - 1), j)]);
        let points = Points::new(x.as_ref());
        let panels = blocks(size, 2 * LANES)
            .map(|rows| points.kernel(x.get(rows.clone(), ..), rows.end, gamma));
        Self { panels: panels.collect() }
    }

    /// The centred kernel matrix times `v`.
    pub fn times(&self, v: MatRef<'_, f64>) -> Mat<f64> {
        centred(self.uncentred(centred(v).as_ref()).as_ref())
    }

    /// The kernel matrix times `v`.
    pub fn uncentred(&self, v: MatRef<'_, f64>) -> Mat<f64> {
        let (rows, columns) = v.shape();
        let mut product = Mat::zeros(rows.next_multiple_of(LANES), columns);
        let mut padded = product.clone();
        padded.get_mut(..rows, ..).copy_from(v);
        let level = Level::new();
        for panel in &self.panels {
            for j in 0..columns {
                let (v, out) = (padded.col_as_slice(j), product.col_as_slice_mut(j));
                dispatch!(level, simd => add_product(simd, panel, v, out));
            }
        }
        product.truncate(rows, columns);
        product
    }
}

/// Adds the products of a panel and of its mirror image with `v`, in one pass over the panel.
#[inline(always)]
fn add_product<S: Simd>(simd: S, panel: &Mat<f64>, v: &[f64], out: &mut [f64]) {
    let start = panel.nrows() - panel.ncols();
    let (above, beside) = out.split_at_mut(start);
    let above = above.as_chunks_mut::<LANES>().0;
    let groups = v[..panel.nrows()].as_chunks::<LANES>().0;
    for first in (0..panel.ncols()).step_by(COLUMNS) {
        let columns: [_; COLUMNS] = std::array::from_fn(|c| {
            &panel.col_as_slice(first + c).as_chunks::<LANES>().0[..groups.len()]
        });
        let factors = &v[start + first..][..COLUMNS];
        let mut dots = [f64x8::splat(simd, 0.0); COLUMNS];
        // The square on the diagonal is stored whole, so it has no mirror image to add.
        let mut unused = [0.0; LANES];
        for (g, group) in groups.iter().enumerate() {
            let out = above.get_mut(g).unwrap_or(&mut unused);
            let (group, mut sum) = (f64x8::from_slice(simd, group), f64x8::from_slice(simd, out));
            for c in 0..COLUMNS {
                let values = f64x8::from_slice(simd, &columns[c][g]);
                dots[c] = values.mul_add(group, dots[c]);
                sum = values.mul_add(f64x8::splat(simd, factors[c]), sum);
            }
            sum.store_slice(out);
        }
        for (out, dot) in beside[first..].iter_mut().zip(dots) {
            *out += dot.reduce_sum();
        }
    }
}
