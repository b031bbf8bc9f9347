use dsp::{Error, TRANSPARENT_FRACTION, low_pass, resample};

use crate::{assert_close, mapped, noise, tone};

/// 110 dB below the tones.
const RIPPLE: f64 = 3e-6;

const RATES: [(f64, f64); 8] = [
    (48_000.0, 12_000.0),
    (12_000.0, 48_000.0),
    (25_600.0, 20_480.0),
    (44_100.0, 48_000.0),
    (97_656.0, 12_000.0),
    (12_001.0, 12_000.0),
    (10_000.0, 3_456.7),
    (50_000.0, 1_000.0),
];

/// Without the ends, where the mirror image differs from a tone's continuation.
fn middle(signal: &[f64]) -> &[f64] {
    &signal[signal.len() / 8..signal.len() * 7 / 8]
}

#[test]
fn tones_in_the_passband_keep_their_amplitude_and_phase() {
    for (from, to) in RATES {
        for fraction in [0.01, 0.5, TRANSPARENT_FRACTION] {
            let frequency = fraction * from.min(to) / 2.0;
            let output = resample(&tone(frequency, from, 40_000), from, to).unwrap();
            assert_close(middle(&output), middle(&tone(frequency, to, output.len())), RIPPLE);
        }
    }
}

#[test]
fn aliases_are_110_db_down() {
    for (from, to) in RATES.into_iter().filter(|(from, to)| from > to) {
        for frequency in [to / 2.0, (to + from) / 4.0, from / 2.0] {
            let output = resample(&tone(frequency, from, 40_000), from, to).unwrap();
            assert!(
                dsp::stats::peak(middle(&output)) < RIPPLE,
                "{frequency} Hz from {from} to {to}"
            );
        }
    }
}

#[test]
fn an_offset_passes_to_the_very_ends_at_any_length() {
    for (from, to) in RATES.into_iter().chain([(1.0, 1000.0), (1000.0, 1.0), (1.0, 1.000_000_1)]) {
        for len in [0, 1, 2, 7, 1001] {
            let expected = vec![5.0; (len as f64 * to / from).round() as usize];
            assert_close(&resample(&vec![5.0; len], from, to).unwrap(), &expected, 1e-10);
        }
    }
}

#[test]
fn the_low_pass_hides_whether_a_recording_was_resampled() {
    let native = noise(12_000);
    let resampled = resample(&resample(&native, 12e3, 48e3).unwrap(), 48e3, 12e3).unwrap();
    assert!(dsp::stats::correlation(&native, &resampled) < 0.99);
    let filtered =
        [native, resampled].map(|x| low_pass(&x, 12e3, TRANSPARENT_FRACTION * 6e3).unwrap());
    assert_close(middle(&filtered[0]), middle(&filtered[1]), 1e-5);
}

#[test]
fn the_low_pass_has_one_response_at_every_rate() {
    for rate in [2_000.0, 12_000.0, 51_200.0] {
        for (frequency, gain) in [(900.0, 1.0), (950.0, 0.5), (1000.0, 0.0)] {
            let input = tone(frequency, rate, 30_000);
            let output = low_pass(&input, rate, 1000.0).unwrap();
            assert_close(middle(&output), &mapped(middle(&input), |x| x * gain), RIPPLE);
        }
    }
}

#[test]
fn equal_rates_change_nothing_and_bad_ones_are_refused() {
    assert_eq!(resample(&noise(50), 7.0, 7.0), Ok(noise(50)));
    assert_eq!(resample(&noise(50), 12.0, 48e3), Err(Error::AbsurdRatio { from: 12.0, to: 48e3 }));
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(resample(&noise(50), bad, 1.0).is_err() && resample(&noise(50), 1.0, bad).is_err());
        assert!(low_pass(&noise(50), 1.0, bad).is_err() && low_pass(&noise(50), bad, 0.1).is_err());
    }
    assert!(low_pass(&noise(50), 100.0, 51.0).is_err());
}

#[test]
fn a_ratio_that_is_no_fraction_drifts_by_less_than_a_sample() {
    for to in [1000.0 * std::f64::consts::PI, 12_000.013, 12_000.13] {
        let output = resample(&tone(50.0, 12e3, 40_000), 12e3, to).unwrap();
        let one_sample = std::f64::consts::TAU * 50.0 / to;
        assert_close(middle(&output), middle(&tone(50.0, to, output.len())), one_sample);
    }
}
