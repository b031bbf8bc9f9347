use dsp::stats::{
    correlation, crest_factor, kurtosis, mean, median, peak, quantile, rms, sd, skewness,
};

use crate::{assert_close, mapped, noise};

#[test]
fn a_bernoulli_signal_has_its_known_moments_at_any_amplitude() {
    for unit in [1e-300, 1e-150, 1.0, 1e150, 1e300] {
        let x = [unit, 0.0, 0.0, 0.0, 0.0].repeat(7);
        let sizes = [mean(&x), sd(&x), rms(&x), peak(&x)].map(|size| size / unit);
        assert_close(&sizes, &[0.2, 0.4, 0.2f64.sqrt(), 1.0], 1e-14);
        assert_close(
            &[skewness(&x), kurtosis(&x), crest_factor(&x)],
            &[1.5, 3.25, 5f64.sqrt()],
            1e-13,
        );
        assert_close(&[correlation(&x, &[0.0, 1.0, 0.0, 0.0, 0.0].repeat(7))], &[-0.25], 1e-14);
    }
}

#[test]
fn constant_and_empty_signals_give_zeros() {
    for x in [&[0.1; 1001][..], &[0.0; 3], &[]] {
        assert_eq!([sd(x), skewness(x), kurtosis(x), correlation(x, &noise(1001))], [0.0; 4]);
    }
    assert_eq!([mean(&[]), rms(&[]), median(&[]), crest_factor(&[0.0])], [0.0; 4]);
}

#[test]
fn a_large_offset_leaves_the_shape_alone() {
    let shape = |x: &[f64]| [sd(x), skewness(x), kurtosis(x)];
    assert_close(&shape(&mapped(&noise(999), |x| x + 1e8)), &shape(&noise(999)), 1e-6);
}

#[test]
fn quantiles_interpolate() {
    let x = [8.0, 1.0, 4.0, 2.0];
    assert_eq!([0.0, 0.25, 0.5, 1.0].map(|q| quantile(&x, q)), [1.0, 1.75, 3.0, 8.0]);
    assert_eq!(median(&x[..3]), 4.0);
}
