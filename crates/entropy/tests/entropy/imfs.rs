use std::f64::consts::TAU;

use entropy::{Relevance, choose_imf_count, energy_entropy_terms, imf_relevance};

use crate::{assert_close, noise, times};

#[test]
fn energy_terms_follow_the_shares_at_any_amplitude() {
    for factor in [1e-200, 1.0, 1e200] {
        let imfs = [3.0, 4.0, 0.0].map(|amplitude| times(&noise(50), amplitude * factor));
        let terms = energy_entropy_terms(&imfs).unwrap();
        assert_close(terms[0], -0.36 * 0.36f64.ln(), factor);
        assert_close(terms[1], -0.64 * 0.64f64.ln(), factor);
        assert_eq!(terms[2], 0.0);
    }
    assert_eq!(energy_entropy_terms([[0.0; 8]; 2]), Ok(vec![0.0; 2]));
    assert!(energy_entropy_terms([[f64::NAN; 8]]).is_err());
}

#[test]
fn orthogonal_tones_have_their_amplitude_share_whatever_the_offset() {
    let tone = |cycles: f64| {
        (0..200).map(|i| (TAU * cycles * f64::from(i) / 200.0).sin()).collect::<Vec<_>>()
    };
    let imfs = [times(&tone(31.0), 4.0), times(&tone(5.0), 3.0), vec![0.0; 200]];
    let signal: Vec<f64> = imfs[0].iter().zip(&imfs[1]).map(|(a, b)| a + b + 100.0).collect();
    for (relevance, share) in imf_relevance(&signal, &imfs).unwrap().iter().zip([0.8, 0.6, 0.0]) {
        assert_close(relevance.correlation, share, relevance);
        assert_close(relevance.energy_index, share, relevance);
    }
    assert!(imf_relevance(&signal[1..], &imfs).is_err());
}

fn count(pairs: &[(f64, f64)]) -> usize {
    let segment = |spread: f64| -> Vec<Relevance> {
        let with_tail = pairs.iter().chain(&[(0.15, 0.11), (0.08, 0.06), (0.02, 0.03)]);
        with_tail
            .map(|&(rho, e)| Relevance { correlation: rho * spread, energy_index: e * spread })
            .collect()
    };
    choose_imf_count(&[segment(0.5), segment(1.5)])
}

#[test]
fn the_count_matches_the_first_papers_choices() {
    // Its Tables 1 (bearings) and 2 (gears), averaged over the classes.
    assert_eq!(count(&[(0.72, 0.63), (0.62, 0.47), (0.36, 0.23), (0.29, 0.22)]), 4);
    assert_eq!(count(&[(0.79, 0.75), (0.61, 0.49), (0.25, 0.20)]), 3);
}

#[test]
fn the_count_spans_weak_leading_imfs_and_is_never_zero() {
    assert_eq!(count(&[(0.05, 0.04), (0.1, 0.05), (0.9, 0.9), (0.3, 0.05)]), 3);
    assert_eq!(count(&[]), 1);
}
