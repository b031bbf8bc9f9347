//! A signal as its complex spectrum, in few bytes.
//!
//! The bins come in blocks. Each has a step that follows its own noise, so a weak band keeps its
//! detail beside a strong one, and a tone keeps all its digits. The phases are kept, so every
//! spectrum that a diagnosis takes, the envelope's too, can be had again.

use std::io::{Read, Write};

use dsp::{Complex64, fft, stats};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

/// Bins in a block: few enough to follow a resonance, and enough for a median.
const BLOCK: usize = 32;
/// Steps in a block's standard deviation, at the finest and the coarsest. They leave the rounding 29
/// and 17 dB below the noise, which takes about 5.4 and 3.4 bits a sample.
const STEPS: [f64; 2] = [8.0, 2.0];
/// The bits that a sample takes at one step to the standard deviation.
const LEAST_BITS: f64 = 2.4;
/// A step is a whole power of 2 to this root.
const PER_OCTAVE: f64 = 4.0;
/// No step is below this share of the tallest bin: a recorder spans 24 bits.
const FINEST: f64 = 1e-9;
/// No signal that fits in a store's bytes is longer.
const MOST_SAMPLES: usize = 1 << 20;

/// As much of a finite signal's start as fits in `most` bytes: how many samples, and their bytes.
pub(crate) fn pack(signal: &[f64], most: usize) -> (usize, Vec<u8>) {
    let mut len = signal
        .len()
        .min(MOST_SAMPLES)
        .min((8.0 * most as f64 / (LEAST_BITS + STEPS[1].log2())) as usize);
    loop {
        if len < signal.len() {
            len = (2..=len).rev().find(|&len| fft::is_quick(len)).unwrap_or(0);
        }
        let steps = (8.0 * most as f64 / len as f64 - LEAST_BITS).exp2().clamp(STEPS[1], STEPS[0]);
        let bytes = packed(&signal[..len], steps);
        if bytes.len() <= most || len == 0 {
            return (len, bytes);
        }
        len = (len - 1).min(len * most / bytes.len());
    }
}

fn packed(signal: &[f64], steps: f64) -> Vec<u8> {
    let bins = fft::forward(signal);
    let parts: Vec<f64> = bins.iter().flat_map(|bin| [bin.re, bin.im]).collect();
    let least = (FINEST * stats::peak(&parts)).max(f64::MIN_POSITIVE);
    let mut numbers: Vec<i64> = Vec::with_capacity(parts.len() + parts.len() / BLOCK);
    let mut previous = 0;
    for block in parts.chunks(2 * BLOCK) {
        let sizes: Vec<f64> = block.iter().map(|part| part.abs()).collect();
        let step = (stats::median(&sizes) / stats::MEDIAN_MAGNITUDE / steps).max(least);
        let exponent = (PER_OCTAVE * step.log2()).round() as i64;
        numbers.push(exponent - std::mem::replace(&mut previous, exponent));
        let step = (exponent as f64 / PER_OCTAVE).exp2();
        numbers.extend(block.iter().map(|part| (part / step).round() as i64));
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let plain = rmp_serde::to_vec(&numbers).expect("whole numbers serialise");
    encoder.write_all(&plain).and_then(|()| encoder.finish()).expect("memory takes every byte")
}

/// The `len` samples that were packed, unless the bytes are damaged.
pub(crate) fn unpack(bytes: &[u8], len: usize) -> Option<Vec<f64>> {
    let mut plain = Vec::new();
    ZlibDecoder::new(bytes).take(16 * MOST_SAMPLES as u64).read_to_end(&mut plain).ok()?;
    let numbers: Vec<i64> = rmp_serde::from_slice(&plain).ok()?;
    let (mut bins, mut exponent) = (Vec::new(), 0.0);
    for block in numbers.chunks(2 * BLOCK + 1) {
        exponent += block[0] as f64;
        let step = (exponent / PER_OCTAVE).exp2() / len as f64;
        bins.extend(
            block[1..]
                .as_chunks()
                .0
                .iter()
                .map(|&[re, im]| Complex64::new(re as f64, im as f64) * step),
        );
    }
    let signal = (bins.len() == len / 2 + 1).then(|| fft::inverse(bins, len))?;
    dsp::check_finite(&signal, 0).ok().map(|()| signal)
}

#[cfg(test)]
mod tests {
    use drivetrain::rig::Rig;

    use super::*;

    #[test]
    fn the_rounding_stays_below_the_noise_however_tall_the_tones() {
        for (samples, gain, kept, below) in
            [(12_001, 1.0, 12_001, 25.0), (900_000, 1e-120, 150_000, 14.0)]
        {
            let rig = Rig { shaft_level: 5.0, ..Rig::default() };
            let signal = Vec::from_iter(
                rig.record(samples, 1).unwrap().vibration.iter().map(|x| gain * (x + 7.0)),
            );
            let (len, bytes) = pack(&signal, 90_000);
            assert!(len >= kept && bytes.len() <= 90_000, "{len} in {}", bytes.len());
            let errors = Vec::from_iter(
                unpack(&bytes, len).unwrap().iter().zip(&signal).map(|(a, b)| (a - b) / gain),
            );
            // The shaft's lines leak into the bins around them, whose steps are then coarser.
            let high =
                dsp::welch(&errors, rig.rate, 512).unwrap().values[100..].iter().sum::<f64>()
                    * rig.rate
                    / 512.0;
            assert!(10.0 * (rig.noise.powi(2) / high).log10() > below, "{high}");
        }
    }

    #[test]
    fn damaged_bytes_give_nothing() {
        let (len, bytes) = pack(&[0.0, 1.0, -2.0, 0.5], 1000);
        assert!(unpack(&bytes, len).is_some());
        assert_eq!((unpack(&bytes, len + 2), unpack(&bytes[..bytes.len() / 2], len)), (None, None));
    }
}
