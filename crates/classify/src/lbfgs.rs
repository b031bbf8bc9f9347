//! Limited-memory BFGS for smooth convex functions.

use std::collections::VecDeque;

use crate::samples::dot;

const MEMORY: usize = 20;
const MAX_ITERATIONS: usize = 1000;
const MAX_HALVINGS: usize = 60;
/// The share of the decrease promised by the slope that a step must deliver.
const SUFFICIENT_DECREASE: f64 = 1e-4;

/// A step, the change of gradient over it, and their inner product.
struct Secant {
    step: Vec<f64>,
    change: Vec<f64>,
    curvature: f64,
}

/// Descends from `point` until no partial derivative exceeds `tolerance`, or rounding stops all
/// progress. `objective` gives the value and the gradient.
pub(crate) fn minimise(
    mut point: Vec<f64>,
    tolerance: f64,
    mut objective: impl FnMut(&[f64]) -> (f64, Vec<f64>),
) -> Vec<f64> {
    let (mut value, mut gradient) = objective(&point);
    let mut history = VecDeque::new();
    for _ in 0..MAX_ITERATIONS {
        if gradient.iter().all(|slope| slope.abs() <= tolerance) {
            break;
        }
        let ascent = newton_step(&history, &gradient);
        let promised = SUFFICIENT_DECREASE * dot(&ascent, &gradient);
        let mut lengths = std::iter::successors(Some(1.0), |l| Some(l / 2.0)).take(MAX_HALVINGS);
        let Some((next, next_value, next_gradient)) = lengths.find_map(|length| {
            let next = plus(point.clone(), -length, &ascent);
            let (next_value, next_gradient) = objective(&next);
            (next_value < value - length * promised).then_some((next, next_value, next_gradient))
        }) else {
            break;
        };
        let step = plus(next.clone(), -1.0, &point);
        let change = plus(next_gradient.clone(), -1.0, &gradient);
        let curvature = dot(&step, &change);
        if curvature > 0.0 {
            history.push_front(Secant { step, change, curvature });
            history.truncate(MEMORY);
        }
        (point, value, gradient) = (next, next_value, next_gradient);
    }
    point
}

/// The gradient times the inverse Hessian that `history`, newest first, implies.
fn newton_step(history: &VecDeque<Secant>, gradient: &[f64]) -> Vec<f64> {
    let mut direction = gradient.to_vec();
    let mut shares = Vec::with_capacity(history.len());
    for secant in history {
        let share = dot(&secant.step, &direction) / secant.curvature;
        direction = plus(direction, -share, &secant.change);
        shares.push(share);
    }
    let scale = match history.front() {
        Some(newest) => newest.curvature / dot(&newest.change, &newest.change),
        None => dot(gradient, gradient).sqrt().recip(),
    };
    direction.iter_mut().for_each(|value| *value *= scale);
    for (secant, share) in history.iter().zip(shares).rev() {
        let correction = share - dot(&secant.change, &direction) / secant.curvature;
        direction = plus(direction, correction, &secant.step);
    }
    direction
}

fn plus(mut sum: Vec<f64>, factor: f64, terms: &[f64]) -> Vec<f64> {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
    sum
}
