//! The methods that look for impacts and modulation, against closed forms.

use dsp::envelope::Demodulation;
use dsp::{Med, Momeda, Wavelet, kurtogram, spectral_coherence, stats};

use crate::{assert_close, mapped, noise, tone};

const RATE: f64 = 12_000.0;

fn modulated(carrier: &[f64], hz: f64, depth: f64) -> Vec<f64> {
    carrier
        .iter()
        .zip(tone(hz, RATE, carrier.len()))
        .map(|(x, swing)| x * (1.0 + depth * swing))
        .collect()
}

/// Impulses that ring at 3 kHz. The filter 1, 0, 0.81 undoes that.
fn ringing(period: usize, len: usize) -> Vec<f64> {
    let mut signal = mapped(&noise(len), |x| 1e-3 * x);
    for i in 2..len {
        signal[i] += f64::from(i % period == 7) - 0.81 * signal[i - 2];
    }
    signal
}

#[test]
fn an_envelope_line_reads_the_swing_of_its_own_band_alone() {
    let wanted = modulated(&mapped(&tone(3000.0, RATE, 12_000), |x| 2.0 * x), 90.0, 0.4);
    let other = modulated(&tone(1000.0, RATE, 12_000), 70.0, 0.9);
    let signal: Vec<f64> = wanted.iter().zip(other).map(|(a, b)| a + b + 50.0).collect();
    for (squared, swing) in [(false, 0.8), (true, 3.2)] {
        let demodulation = Demodulation { band: Some([2500.0, 3500.0]), squared, whiten: false };
        let spectrum = demodulation.spectrum(&signal, RATE).unwrap();
        assert_close(
            &[90.0, 70.0].map(|hz| spectrum.values[spectrum.bin(hz)]),
            &[swing, 0.0],
            1e-9,
        );
    }
}

#[test]
fn the_coherence_of_modulated_noise_follows_from_its_depth() {
    for hz in [31.0, 93.75, 140.0, 610.0] {
        let signal = modulated(&noise(96_000), hz, 0.6);
        let coherence = spectral_coherence(&signal, RATE, 700.0, 128).unwrap();
        let envelope = coherence.enhanced_envelope(Some([1000.0, 5000.0])).unwrap();
        let near = &envelope.values[envelope.bin(hz) - 1..][..3];
        // A line between two bins loses up to 15%.
        assert!((0.84..1.06).contains(&(stats::peak(near) / (0.6 / 1.18))), "{hz}: {near:?}");
        assert!((envelope.values[0] - 1.0).abs() < 0.03);
        assert!(stats::median(&envelope.values) < 0.06);
    }
}

#[test]
fn the_kurtogram_finds_the_band_that_rings_at_any_scale() {
    let gaussian = kurtogram(&noise(1 << 16), RATE, Some(3)).unwrap();
    assert_eq!(
        Vec::from_iter(gaussian.rows.iter().map(|row| row.kurtosis.len())),
        [1, 2, 3, 4, 6, 8]
    );
    // The bands at the ends reach past them, and so are partly real.
    assert!(
        gaussian.rows[2..]
            .iter()
            .all(|row| stats::peak(&row.kurtosis[1..row.kurtosis.len() - 1]) < 0.15)
    );
    let signal: Vec<f64> =
        ringing(400, 1 << 16).iter().zip(noise(1 << 16)).map(|(a, b)| a + 0.2 * b).collect();
    let ([low, high], kurtosis) = kurtogram(&signal, RATE, None).unwrap().best();
    assert!(
        low <= 3000.0 && 3000.0 <= high && high - low < 3000.0 && kurtosis > 1.0,
        "{low} {high}"
    );
    let tiny = kurtogram(&mapped(&signal, |x| 1e-200 * x), RATE, None).unwrap().best();
    assert_close(&[tiny.0[0], tiny.1], &[low, kurtosis], 1e-9);
    assert_eq!(kurtogram(&[3.0; 512], RATE, None).unwrap().best().1, 0.0);
}

#[test]
fn deconvolution_undoes_a_resonance() {
    let signal = ringing(100, 6000);
    let med = Med { taps: 8, ..Med::default() }.of(&signal, || true).unwrap();
    let (each, momeda) = Momeda::default().of(&signal, &[93.0, 100.0, 107.5], || true).unwrap();
    // A train with an impulse in every 100 samples has a kurtosis of 98.
    assert!(stats::kurtosis(&signal) < 25.0);
    assert!([med, momeda].iter().all(|found| stats::kurtosis(&found.output) > 95.0));
    assert!(each[1] > 0.95 && each[0].max(each[2]) < 0.01, "{each:?}");
}

#[test]
fn a_signal_with_empty_bands_still_gives_a_finite_filter() {
    for signal in [tone(1000.0, RATE, 4000), dsp::resample(&noise(500), 1.0, 8.0).unwrap()] {
        let med = Med { taps: 200, ..Med::default() }.of(&signal, || true).unwrap();
        assert!((stats::sum_by(&med.taps, |tap| tap * tap) - 1.0).abs() < 1e-9);
        assert!(dsp::check_finite(&med.output, 3801).is_ok());
    }
}

#[test]
fn wavelet_bands_sum_to_the_signal_and_lie_in_order() {
    let wavelet: Wavelet = "DB12".parse().unwrap();
    for band in 0..8 {
        let signal = tone(RATE / 16.0 * (7.5 - band as f64), RATE, 2001);
        let bands = Vec::from_iter(wavelet.packets(&signal, 3).unwrap().bands().unwrap());
        assert!(stats::rms(&bands[band]) > 0.8 * stats::rms(&signal), "{band}");
        assert_close(
            &Vec::from_iter((0..2001).map(|i| bands.iter().map(|band| band[i]).sum())),
            &signal,
            1e-10,
        );
    }
}
