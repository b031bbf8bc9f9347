//! Each method against the steps of its paper, member by member.

use crate::plain::{assert_close, emd, first_imf, has_imf, plus, white_noise};
use crate::{Method, Settings, decompose};

const SAMPLES: usize = 300;
const IMFS: usize = 5;

fn deviation(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / SAMPLES as f64;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / SAMPLES as f64).sqrt()
}

/// The mean of `member` over the noises.
fn mean_over(noises: &[Vec<f64>], member: impl Fn(&[f64]) -> Vec<f64>) -> Vec<f64> {
    let weight = 1.0 / noises.len() as f64;
    noises.iter().fold(vec![0.0; SAMPLES], |mean, noise| plus(&mean, weight, &member(noise)))
}

/// `paper` gets the signal, the noises and the settings, and returns the IMFs.
fn check(method: Method, paper: impl Fn(&[f64], &[Vec<f64>], &Settings) -> Vec<Vec<f64>>) {
    let settings = Settings {
        method,
        imfs: Some(IMFS),
        trials: 6,
        noise: 0.3,
        seed: 9,
        ..Settings::default()
    };
    let tone: Vec<f64> = (0..SAMPLES).map(|t| 7.0 + 3.0 * (t as f64 / 9.0).sin()).collect();
    let signal = plus(&tone, 2.0, &white_noise(1, 0, SAMPLES));
    let noises: Vec<Vec<f64>> = (1..=3)
        .map(|jumps| white_noise(settings.seed, jumps, SAMPLES))
        .flat_map(|noise| [noise.iter().map(|value| -value).collect(), noise])
        .collect();

    let (modes, expected) =
        (decompose(&signal, &settings).unwrap(), paper(&signal, &noises, &settings));
    assert_eq!((modes.real_imfs(), expected.len()), (IMFS, IMFS));
    for (index, (found, expected)) in modes.imfs().zip(&expected).enumerate() {
        assert_close(found, expected, 1e-10, &format!("IMF {index}"));
    }
}

#[test]
fn eemd_follows_wu_and_huang() {
    check(Method::Eemd, |x, noises, settings| {
        let member = |w: &[f64]| emd(&plus(x, settings.noise * deviation(x), w), settings);
        (0..IMFS).map(|k| mean_over(noises, |w| member(w).remove(k))).collect()
    });
}

#[test]
fn ceemdan_follows_torres() {
    check(Method::Ceemdan, |x, noises, settings| {
        let epsilon = settings.noise * deviation(x);
        let mut imfs = vec![mean_over(noises, |w| first_imf(&plus(x, epsilon, w), settings))];
        let mut residue = plus(x, -1.0, &imfs[0]);
        while imfs.len() < IMFS && has_imf(&residue) {
            let imf = mean_over(noises, |w| {
                let noise_mode = &emd(w, settings)[imfs.len() - 1];
                let epsilon = settings.noise * deviation(&residue) / deviation(noise_mode);
                first_imf(&plus(&residue, epsilon, noise_mode), settings)
            });
            residue = plus(&residue, -1.0, &imf);
            imfs.push(imf);
        }
        imfs
    });
}

#[test]
fn iceemdan_follows_colominas() {
    check(Method::Iceemdan, |x, noises, settings| {
        let local_mean = |signal: &[f64]| plus(signal, -1.0, &first_imf(signal, settings));
        let (mut imfs, mut residue) = (Vec::new(), x.to_vec());
        while imfs.len() < IMFS && has_imf(&residue) {
            let next_residue = mean_over(noises, |w| {
                let noise_mode = &emd(w, settings)[imfs.len()];
                let unit = if imfs.is_empty() { deviation(noise_mode) } else { 1.0 };
                local_mean(&plus(&residue, settings.noise * deviation(&residue) / unit, noise_mode))
            });
            imfs.push(plus(&residue, -1.0, &next_residue));
            residue = next_residue;
        }
        imfs
    });
}
