//! The symmetric neighbour graph with heat weights, and its Laplacian.

use faer::{Mat, MatRef};

use crate::Settings;
use crate::distance::blocks;
use crate::neighbours::Neighbours;

struct Edge {
    ends: [usize; 2],
    weight: f64,
}

pub struct Graph {
    edges: Vec<Edge>,
    /// The sum of the weights at each row.
    pub degrees: Vec<f64>,
}

impl Graph {
    /// Joins two rows if either is a neighbour of the other, with weight exp(−d²/t), where t is the
    /// mean d² over the edges. `metric` turns a squared distance between rows into d².
    pub fn new(x: MatRef<'_, f64>, settings: &Settings, metric: impl Fn(f64) -> f64) -> Self {
        let neighbours = Neighbours::search(x, settings);
        let mut edges = Vec::new();
        for row in 0..x.nrows() {
            for other in neighbours.of(row) {
                if row < other.row || neighbours.of(other.row).iter().all(|back| back.row != row) {
                    let weight = metric(other.squared_distance);
                    edges.push(Edge { ends: [row, other.row], weight });
                }
            }
        }
        let mean = edges.iter().map(|edge| edge.weight).sum::<f64>() / edges.len() as f64;
        let mut degrees = vec![0.0; x.nrows()];
        for edge in &mut edges {
            edge.weight = (-edge.weight / mean.max(f64::MIN_POSITIVE)).exp();
            edge.ends.iter().for_each(|&end| degrees[end] += edge.weight);
        }
        Self { edges, degrees }
    }

    /// L·y.
    pub fn laplacian(&self, y: MatRef<'_, f64>) -> Mat<f64> {
        let mut product = Mat::zeros(y.nrows(), y.ncols());
        for (j, y) in y.col_iter().enumerate() {
            let out = product.col_as_slice_mut(j);
            for &Edge { ends: [a, b], weight } in &self.edges {
                let flow = weight * (y[a] - y[b]);
                out[a] += flow;
                out[b] -= flow;
            }
        }
        product
    }

    /// yᵀ·L·y, without a second matrix the size of y.
    pub fn roughness(&self, y: MatRef<'_, f64>) -> Mat<f64> {
        let mut form = Mat::zeros(y.ncols(), y.ncols());
        for columns in blocks(y.ncols(), 16) {
            let product = y.transpose() * self.laplacian(y.get(.., columns.clone()));
            form.get_mut(.., columns).copy_from(product);
        }
        form
    }
}
