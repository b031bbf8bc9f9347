//! Long runs of values in few bytes.

use std::io::Write;

use base64::prelude::*;
use dsp::stats;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// A spectrum's amplitudes are kept to 0.3%.
const DECIBEL_STEP: f64 = 0.05;
/// The steps of a waveform from 0 to its peak: more than a screen has pixels.
const WAVEFORM_STEPS: f64 = 2000.0;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Packed {
    step: f64,
    scale: f64,
    per_bin: u8,
    data: String,
}

impl Packed {
    pub fn waveform(step: f64, samples: &[f64]) -> Self {
        let scale = stats::peak(samples).max(f64::MIN_POSITIVE) / WAVEFORM_STEPS;
        Self { step, scale, per_bin: 0, data: planes(samples.iter().map(|x| x / scale)) }
    }

    /// Amplitudes that are `step` Hz apart, with so many of them in a bin.
    pub fn spectrum(step: f64, per_bin: u8, amplitudes: impl Iterator<Item = f64>) -> Self {
        let steps = amplitudes.map(|amplitude| 20.0 * amplitude.log10() / DECIBEL_STEP);
        Self { step, scale: DECIBEL_STEP, per_bin, data: planes(steps) }
    }

    pub fn bytes(&self) -> usize {
        self.data.len()
    }
}

/// The high bytes hardly vary, so they shrink best apart from the low ones.
fn planes(values: impl Iterator<Item = f64>) -> String {
    let (high, low): (Vec<u8>, Vec<u8>) =
        values.map(|value| (value.round() as i16).to_be_bytes().into()).unzip();
    gzipped(&[high, low].concat())
}

/// As base64, which a browser unpacks by itself.
pub(crate) fn gzipped(bytes: &[u8]) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(packed.expect("memory takes every byte"))
}
