//! The fast code against the definitions written out plainly, with and without tied samples.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use dsp::stats;
use entropy::{Dispersion, Fuzzy, Permutation, Sample};

use crate::{assert_close, noise};

/// Signals, each with an order and a delay.
fn cases() -> impl Iterator<Item = (Vec<f64>, usize, usize)> {
    let signals = [41, 64, 203]
        .into_iter()
        .flat_map(|len| [noise(len), noise(len).iter().map(|x| x.round()).collect()]);
    signals.flat_map(|x| {
        [(1, 1), (2, 1), (3, 3), (4, 2)].map(|(order, delay)| (x.clone(), order, delay))
    })
}

fn templates(signal: &[f64], len: usize, delay: usize) -> Vec<Vec<f64>> {
    signal
        .windows((len - 1) * delay + 1)
        .map(|w| w.iter().copied().step_by(delay).collect())
        .collect()
}

fn pattern_entropy(templates: &[Vec<f64>], pattern: impl Fn(&[f64]) -> Vec<usize>) -> f64 {
    let mut shares = BTreeMap::new();
    for template in templates {
        *shares.entry(pattern(template)).or_insert(0.0) += 1.0 / templates.len() as f64;
    }
    shares.values().map(|p| -p * p.ln()).sum()
}

fn likeness_ratio(
    x: &[f64],
    order: usize,
    delay: usize,
    centre: bool,
    likeness: impl Fn(f64) -> f64,
) -> f64 {
    let [shorter, longer] = [order, order + 1].map(|len| {
        let templates = &templates(x, len, delay)[..x.len() - order * delay];
        let mut total = 0.0;
        for (i, a) in templates.iter().enumerate() {
            for b in &templates[..i] {
                let shift = if centre { stats::mean(a) - stats::mean(b) } else { 0.0 };
                total += likeness(
                    a.iter().zip(b).map(|(a, b)| (a - b - shift).abs()).fold(0.0, f64::max),
                );
            }
        }
        total
    });
    (shorter / longer).ln()
}

#[test]
fn permutation_entropy_counts_stable_sort_orders() {
    for (x, order, delay) in cases() {
        for order in [order + 1, 3 * order] {
            let expected = pattern_entropy(&templates(&x, order, delay), |template| {
                let mut positions: Vec<usize> = (0..order).collect();
                positions.sort_by(|&a, &b| template[a].partial_cmp(&template[b]).unwrap());
                positions
            });
            let settings = Permutation { order, delay, normalise: false };
            assert_close(settings.of(&x).unwrap(), expected, settings);
        }
    }
}

#[test]
fn dispersion_entropy_counts_classes_of_the_normal_distribution() {
    for (x, order, delay) in cases() {
        for classes in [2, 7, 255] {
            let class = |z: &f64| (0.5 * libm::erfc(-z / SQRT_2) * classes as f64) as usize;
            let templates = templates(&stats::standardised(&x), order, delay);
            let expected =
                pattern_entropy(&templates, |template| template.iter().map(class).collect());
            let settings = Dispersion { order, delay, classes, normalise: false };
            assert_close(settings.of(&x).unwrap(), expected, settings);
        }
    }
}

#[test]
fn sample_entropy_counts_matching_pairs() {
    for (x, order, delay) in cases() {
        let tolerance = 0.6 * stats::sd(&x);
        let expected = likeness_ratio(&x, order, delay, false, |d| f64::from(d <= tolerance));
        let settings = Sample { order, delay, tolerance: 0.6 };
        match settings.of(&x).unwrap().value() {
            Some(value) => assert_close(value, expected, settings),
            None => assert!(!expected.is_finite()),
        }
    }
}

#[test]
fn fuzzy_entropy_sums_likenesses() {
    for (x, order, delay) in cases() {
        for power in [1.0, 2.0, 3.5] {
            let likeness = |d: f64| (-d.powf(power) / 0.2).exp();
            let expected = likeness_ratio(&stats::standardised(&x), order, delay, true, likeness);
            let settings = Fuzzy { order, delay, tolerance: 0.2, power };
            assert_close(settings.of(&x).unwrap().value().unwrap(), expected, settings);
        }
    }
}
