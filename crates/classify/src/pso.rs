//! Particle swarm optimisation.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Result, error::in_range, samples::squared_distance};

/// Settings of a particle swarm.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Swarm {
    /// The size of the swarm. Default 20.
    pub particles: usize,
    /// The most moves that it makes. Default 100.
    pub iterations: usize,
    /// The share of its velocity that a particle keeps. Default 0.5.
    pub inertia: f64,
    /// The pull towards a particle's own best position. Default 1.
    pub c1: f64,
    /// The pull towards the swarm's best position. Default 1.
    pub c2: f64,
    /// It stops at a value this low. Default 1e-4.
    pub goal: f64,
    /// It stops after this many moves without a lower value. Default 10.
    pub patience: usize,
}

impl Default for Swarm {
    fn default() -> Self {
        Self {
            particles: 20,
            iterations: 100,
            inertia: 0.5,
            c1: 1.0,
            c2: 1.0,
            goal: 1e-4,
            patience: 10,
        }
    }
}

/// The best point that a swarm found.
#[derive(Debug, Clone, PartialEq)]
pub struct Minimum {
    /// Where it is.
    pub position: Vec<f64>,
    /// The function's value there.
    pub value: f64,
    /// The moves that the swarm made in all.
    pub iterations: usize,
}

/// A place in the box, measured from -1 to 1 on each axis, and the value there.
#[derive(Clone)]
struct Visit {
    place: Vec<f64>,
    value: f64,
}

impl Visit {
    fn improve(&mut self, other: &Self) {
        let centre = vec![0.0; self.place.len()];
        let rank = |visit: &Self| (visit.value, squared_distance(&visit.place, &centre));
        if rank(other) < rank(self) {
            self.clone_from(other);
        }
    }
}

struct Particle {
    place: Vec<f64>,
    velocity: Vec<f64>,
    best: Visit,
}

impl Swarm {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("particles", self.particles, 1..=10_000)?;
        in_range("iterations", self.iterations, 0..=100_000)?;
        in_range("inertia", self.inertia, 0.0..=1.0)?;
        in_range("c1", self.c1, 0.0..=4.0)?;
        in_range("c2", self.c2, 0.0..=4.0)?;
        in_range("goal", self.goal, -1e100..=1e100)?;
        in_range("patience", self.patience, 1..=100_000)
    }

    /// Minimises `function` over a box, given as the lowest and highest value on each axis.
    ///
    /// The centre of the box is tried first and equal values go to the point nearer to it, so put
    /// the centre on a sensible default. NaN counts as infinity.
    pub fn minimise(
        &self,
        bounds: &[(f64, f64)],
        seed: u64,
        function: impl Fn(&[f64]) -> f64 + Sync,
    ) -> Result<Minimum> {
        self.validate()?;
        for &(low, high) in bounds {
            in_range("bounds", low, -1e100..=1e100)?;
            in_range("bounds", high, low..=1e100)?;
        }
        let position = |place: &[f64]| -> Vec<f64> {
            let axes = place.iter().zip(bounds);
            axes.map(|(p, &(low, high))| (low + (high - low) * (p + 1.0) / 2.0).min(high)).collect()
        };
        let visit = |place: &[f64]| Visit {
            place: place.to_vec(),
            value: function(&position(place)).min(f64::INFINITY),
        };

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut best = visit(&vec![0.0; bounds.len()]);
        let mut draw = || bounds.iter().map(|_| rng.random_range(-1.0..1.0)).collect::<Vec<f64>>();
        let mut particles: Vec<Particle> = (0..self.particles)
            .map(|index| {
                let place = if index == 0 { best.place.clone() } else { draw() };
                let best = Visit { place: place.clone(), value: f64::INFINITY };
                Particle { place, velocity: draw(), best }
            })
            .collect();

        let (mut iterations, mut last_gain) = (0, 0);
        while best.value > self.goal {
            particles.par_iter_mut().for_each(|p| p.best.improve(&visit(&p.place)));
            let before = best.value;
            particles.iter().for_each(|particle| best.improve(&particle.best));
            if best.value < before {
                last_gain = iterations;
            }
            let stalled = iterations - last_gain >= self.patience;
            if best.value <= self.goal || stalled || iterations == self.iterations {
                break;
            }
            particles.iter_mut().for_each(|particle| self.advance(particle, &best.place, &mut rng));
            iterations += 1;
        }
        Ok(Minimum { position: position(&best.place), value: best.value, iterations })
    }

    fn advance(&self, particle: &mut Particle, leader: &[f64], rng: &mut Xoshiro256PlusPlus) {
        for (axis, place) in particle.place.iter_mut().enumerate() {
            let own = self.c1 * rng.random::<f64>() * (particle.best.place[axis] - *place);
            let social = self.c2 * rng.random::<f64>() * (leader[axis] - *place);
            let velocity = self.inertia * particle.velocity[axis] + own + social;
            let next = (*place + velocity).clamp(-1.0, 1.0);
            particle.velocity[axis] = next - *place;
            *place = next;
        }
    }
}
