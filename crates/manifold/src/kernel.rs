//! The centred space of a Gaussian kernel: exact, or spanned by landmarks.

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Col, Mat, MatRef, Par, Side};

use crate::dense::{Eigen, RANK_TOLERANCE, centred, select_rows, shift};
use crate::distance::{Points, blocks};
use crate::gram::Gram;
use crate::graph::Graph;
use crate::linear::Quotient;
use crate::{Error, Result, Settings, krylov, seeded_rng};

/// The median distance is that among at most this many rows.
const MEDIAN_ROWS: usize = 1000;
/// Added to the landmarks' kernel matrix, which duplicates make singular.
const JITTER: f64 = 1e-6;
/// KLPP keeps at most this many kernel components, and one for every four rows...
const KLPP_COMPONENTS: usize = 32;
/// ...and none with less than this share of the first one's variance.
const KLPP_CUT: f64 = 1e-3;

pub struct Space<'a> {
    pub x: MatRef<'a, f64>,
    pub gamma: f64,
    /// The rows at which the kernel is evaluated: all of them, or the landmarks.
    pub centres: Mat<f64>,
    /// The mean kernel value of the training rows at each centre.
    mean: Col<f64>,
    pub form: Form,
}

pub enum Form {
    Exact(Gram),
    /// Kernel values times root⁻ᵀ are orthonormal coordinates, and `scatter` is their scatter.
    Landmarks {
        root: Mat<f64>,
        scatter: Mat<f64>,
    },
}

/// Principal components in kernel space.
pub struct Components {
    /// The sum of the squared training scores along each.
    pub values: Vec<f64>,
    /// Turns centred kernel values into scores.
    pub weights: Mat<f64>,
}

impl<'a> Space<'a> {
    /// `x` is the input divided by `scale`.
    pub fn new(x: MatRef<'a, f64>, scale: f64, settings: &Settings) -> Result<Self> {
        let gamma = settings.gamma_scale
            * settings.gamma.map_or_else(|| median_distance(x).recip(), |g| g * scale * scale);
        if !gamma.is_normal() {
            return Err(Error::Numerical);
        }
        if x.nrows() <= settings.exact_rows {
            let gram = Gram::new(x, gamma);
            let uniform = Mat::full(x.nrows(), 1, (x.nrows() as f64).recip());
            let mean = gram.uncentred(uniform.as_ref()).col(0).to_owned();
            return Ok(Self { x, gamma, centres: x.to_owned(), mean, form: Form::Exact(gram) });
        }
        let centres = sample_rows(x, settings.landmarks);
        let (points, count) = (Points::new(centres.as_ref()), centres.nrows());
        let mut among = points.kernel(centres.as_ref(), count, gamma);
        // Summing about a guess at the mean avoids cancellation, in a single pass over the rows.
        let guess = &among * Col::<f64>::full(count, (count as f64).recip());
        let (mut sum, mut scatter) = (Col::<f64>::zeros(count), Mat::zeros(count, count));
        for rows in blocks(x.nrows(), 256) {
            let mut values = points.kernel(x.get(rows, ..), count, gamma);
            for mut column in values.col_iter_mut() {
                column -= &guess;
                sum += &column;
            }
            let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
            let across = values.transpose();
            triangular::matmul(
                &mut scatter,
                lower,
                Accum::Add,
                &values,
                full,
                across,
                full,
                1.0,
                Par::Seq,
            );
        }
        let error = &sum / x.nrows() as f64;
        let scatter =
            Mat::from_fn(count, count, |i, j| scatter[(i.max(j), i.min(j))] - sum[i] * error[j]);
        (0..count).for_each(|i| among[(i, i)] += JITTER);
        let root = among.llt(Side::Lower).map_err(|_| Error::Numerical)?.L().to_owned();
        Ok(Self { x, gamma, centres, mean: guess + error, form: Form::Landmarks { root, scatter } })
    }

    /// Eigenvalues below this are rounding error in kernel values that are near 1.
    pub fn noise(&self) -> f64 {
        RANK_TOLERANCE * self.x.nrows() as f64
    }

    /// At most `count` leading components, each with more variance than `floor`.
    pub fn components(&self, count: usize, floor: f64) -> Result<Components> {
        let (size, floor) = (self.centres.nrows(), floor.max(self.noise()));
        match &self.form {
            Form::Exact(gram) => {
                let eigen = krylov::leading(size, &|v| gram.times(v), count, floor)?;
                Ok(Components {
                    weights: centred(eigen.scaled(-0.5).as_ref()),
                    values: eigen.values,
                })
            }
            Form::Landmarks { root, scatter } => {
                let to_weights = |v: MatRef<'_, f64>| {
                    let mut weights = v.to_owned();
                    root.transpose().solve_upper_triangular_in_place(&mut weights);
                    weights
                };
                let times = |v: MatRef<'_, f64>| {
                    let mut product = scatter * to_weights(v);
                    root.solve_lower_triangular_in_place(&mut product);
                    product
                };
                // The jitter magnifies the rounding error of the scatter.
                let floor = floor.max(1e-14 * scatter.norm_l2() / JITTER);
                let Eigen { values, vectors } = krylov::leading(size, &times, count, floor)?;
                Ok(Components { values, weights: to_weights(vectors.as_ref()) })
            }
        }
    }

    /// At most `most` components with over `cut` of the first one's variance; but `least` if they exist.
    pub fn strong_components(&self, least: usize, most: usize, cut: f64) -> Result<Components> {
        let first = self.components(least, 0.0)?;
        match first.values[..] {
            [largest, .., last] | [largest @ last] if most > least && last > cut * largest => {
                self.components(most, cut * largest)
            }
            _ => Ok(first),
        }
    }

    /// What centring takes from each coordinate.
    pub fn offsets(&self, weights: MatRef<'_, f64>) -> Vec<f64> {
        (self.mean.transpose() * weights).iter().copied().collect()
    }

    /// The training rows' coordinates for the given weights.
    pub fn scores(&self, weights: MatRef<'_, f64>) -> Mat<f64> {
        let mut scores = match &self.form {
            Form::Exact(gram) => gram.uncentred(weights),
            Form::Landmarks { .. } => {
                Points::new(self.centres.as_ref()).project(self.x, self.gamma, weights)
            }
        };
        shift(&mut scores, &self.offsets(weights), 1.0);
        scores
    }

    /// The neighbour graph, weighted by distances in kernel space: ‖φ(a) − φ(b)‖² = 2 − 2k(a, b).
    pub fn graph(&self, settings: &Settings) -> Graph {
        Graph::new(self.x, settings, |distance| -2.0 * (-self.gamma * distance).exp_m1())
    }

    /// LPP on the leading components. Given them all, it would memorise the training rows.
    pub fn klpp(&self, settings: &Settings) -> Result<Mat<f64>> {
        let count = settings.dimensions;
        let most = KLPP_COMPONENTS.max(2 * count).min(self.x.nrows() / 4);
        let weights = self.strong_components(count, most, KLPP_CUT)?.weights;
        if weights.ncols() == 0 {
            return Ok(weights);
        }
        let scores = self.scores(weights.as_ref());
        Ok(weights
            * Quotient::locality(scores.as_ref(), &self.graph(settings), count)?.minima(count)?)
    }
}

/// At most `count` rows, drawn at random but kept in order.
fn sample_rows(x: MatRef<'_, f64>, count: usize) -> Mat<f64> {
    let mut rows =
        rand::seq::index::sample(&mut seeded_rng(), x.nrows(), count.min(x.nrows())).into_vec();
    rows.sort_unstable();
    select_rows(x, &rows)
}

/// The median squared distance between rows that differ.
fn median_distance(x: MatRef<'_, f64>) -> f64 {
    let sample = sample_rows(x, MEDIAN_ROWS);
    let points = Points::new(sample.as_ref());
    // Positive floats sort as their bits do, and integers compare faster.
    let mut all = Vec::with_capacity(sample.nrows().pow(2) / 2);
    for rows in blocks(sample.nrows(), 32) {
        points.for_each(sample.get(rows.clone(), ..), rows.end, |query, distances| {
            all.extend(distances.as_flattened()[..rows.start + query].iter().map(|d| d.to_bits()));
        });
    }
    all.retain(|&bits| bits != 0);
    let count = all.len();
    if count == 0 {
        // The sample missed the few rows that differ, whose scaled distance is about 1.
        return 1.0;
    }
    let (below, &mut upper, _) = all.select_nth_unstable(count / 2);
    let lower = below.iter().copied().max().filter(|_| count % 2 == 0).unwrap_or(upper);
    f64::from_bits(lower).midpoint(f64::from_bits(upper))
}
