//! The largest eigenpairs of a large symmetric problem, by block Lanczos iteration.

use faer::{Mat, MatRef};
use rand::RngExt;

use crate::dense::Eigen;
use crate::{Result, seeded_rng};

/// A block of this many vectors finds an eigenvalue that is repeated as many times.
const WIDEST_BLOCK: usize = 4;
/// A pair has converged when its residual is this share of the largest eigenvalue.
const TOLERANCE: f64 = 1e-8;
/// Fewer basis vectors than this may not yet have met a small eigenvalue above the floor.
const EXPLORED: usize = 64;
/// The basis holds at most this many vectors, and four more for each pair wanted.
const MOST_VECTORS: usize = 400;

/// Orthogonalisation takes two passes, and more only once the useful directions have run out.
const MOST_PASSES: usize = 8;

/// Multiplies a symmetric matrix by some columns.
pub type Operator<'a> = &'a dyn Fn(MatRef<'_, f64>) -> Mat<f64>;

/// The eigenproblem A·M·v = λ·v with vᵀ·M·v = 1, for symmetric A and positive definite M.
pub struct Problem<'a> {
    pub size: usize,
    /// A.
    pub matrix: Operator<'a>,
    /// M.
    pub metric: Operator<'a>,
}

/// The `count` largest eigenpairs of a symmetric matrix, without those at or below `floor`.
pub fn leading(size: usize, matrix: Operator<'_>, count: usize, floor: f64) -> Result<Eigen> {
    Problem { size, matrix, metric: &|v| v.to_owned() }.leading(count, floor)
}

impl Problem<'_> {
    /// The `count` largest eigenpairs, without those at or below `floor`.
    ///
    /// If eigenvalues crowd too closely to be told apart within the limit on the basis, the result
    /// is the best in that basis, and is still orthonormal.
    pub fn leading(&self, count: usize, floor: f64) -> Result<Eigen> {
        let limit = self.size.min(MOST_VECTORS + 4 * count);
        let width = count.min(WIDEST_BLOCK);
        let mut rng = seeded_rng();
        let mut basis = Basis::with_capacity(self.size, limit);
        let mut projected = Mat::with_capacity(limit, limit);
        let mut block = Mat::from_fn(self.size, width, |_, _| rng.random_range(-1.0..1.0));
        let mut next_check = 2 * count + 6 * width;
        loop {
            let old = basis.vectors.ncols();
            let added = width.min(limit - old);
            basis.extend(block.subcols(0, added), self.metric, &mut rng);
            let all = old + added;
            block = (self.matrix)(basis.images.subcols(old, added));
            projected.resize_with(all, all, |_, _| 0.0);
            projected.subrows_mut(old, added).copy_from(block.transpose() * &basis.images);

            if all == limit || old >= next_check {
                next_check = old + old / 5;
                let used = if all == limit { all } else { old };
                let ritz = Eigen::of(projected.get(..used, ..used))?.first(count);
                let residuals = projected.get(used.., ..used) * &ritz.vectors;
                let settled = ritz.values.iter().zip(residuals.col_iter()).all(|(value, r)| {
                    r.norm_l2() <= TOLERANCE * ritz.largest()
                        || (used >= EXPLORED && value + r.norm_l2() <= floor)
                });
                if settled || all == limit {
                    let Eigen { values, vectors } = ritz.above(floor);
                    return Ok(Eigen { values, vectors: basis.vectors.get(.., ..used) * vectors });
                }
            }
        }
    }
}

/// Vectors that are orthonormal in a metric, and their products with it.
struct Basis {
    vectors: Mat<f64>,
    images: Mat<f64>,
}

impl Basis {
    fn with_capacity(size: usize, capacity: usize) -> Self {
        let empty = || {
            let mut columns = Mat::with_capacity(size, capacity);
            columns.resize_with(size, 0, |_, _| 0.0);
            columns
        };
        Self { vectors: empty(), images: empty() }
    }

    fn extend(&mut self, block: MatRef<'_, f64>, metric: Operator<'_>, rng: &mut impl RngExt) {
        let mut block = block.to_owned();
        // A pass may leave little but rounding error, so repeat until one changes next to nothing.
        for pass in 0..MOST_PASSES {
            let known = &self.vectors * (self.images.transpose() * &block);
            block -= &known;
            if pass > 0 && known.norm_max() < 1e-6 {
                break;
            }
            // When the basis spans an invariant subspace, only this noise is left to go on with.
            for j in 0..block.ncols() {
                let level = 1e-12 * known.col(j).norm_max().max(1e-100);
                block
                    .col_as_slice_mut(j)
                    .iter_mut()
                    .for_each(|v| *v += level * (rng.random::<f64>() - 0.5));
            }
            block = block.qr().compute_thin_Q();
        }
        let images = metric(block.as_ref());
        let old = self.vectors.ncols();
        for (vector, image) in block.col_iter().zip(images.col_iter()) {
            let (vectors, images) = (self.vectors.get(.., old..), self.images.get(.., old..));
            let overlap = images.transpose() * vector;
            let (vector, image) = (vector - vectors * &overlap, image - images * &overlap);
            let norm = (vector.transpose() * &image).sqrt();
            self.vectors.push_col((vector / norm).as_ref());
            self.images.push_col((image / norm).as_ref());
        }
    }
}
