//! Decompositions, entropies and the Hilbert spectrum.

use emd_core::{Method, Settings};
use entropy::{Entropy, Measure};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::convert::{Matrix, Rows, Vector, from_json, invalid, matrix};
use crate::work::{here_if, interruptibly};

/// Up to this many samples, even fuzzy entropy ends too soon to need interrupting.
const BRIEF_SAMPLES: usize = 16_384;

/// The IMFs, the residue, and how many of the IMFs are real.
#[pyfunction]
pub fn decompose<'py>(
    py: Python<'py>,
    signal: PyReadonlyArray1<'py, f64>,
    settings: &str,
) -> PyResult<(Matrix<'py>, Vector<'py>, usize)> {
    let (signal, settings): (_, Settings) = (signal.as_slice()?.to_vec(), from_json(settings)?);
    let brief = settings.method == Method::Emd && signal.len() <= BRIEF_SAMPLES;
    let modes = here_if(brief, py, move |caller| {
        emd_core::decompose_watched(&signal, &settings, |_| caller.waits()).map_err(invalid)
    })?;
    let real = modes.real_imfs();
    let (imfs, residue) = modes.into_parts();
    Ok((matrix(py, imfs, residue.len())?, residue.into_pyarray(py), real))
}

/// A row for each signal and a column for each scale. Undefined values are NaN unless `bounded`.
#[pyfunction]
pub fn entropies<'py>(
    py: Python<'py>,
    signals: Rows,
    measure: &str,
    scales: usize,
    bounded: bool,
) -> PyResult<Matrix<'py>> {
    let measure: Measure = from_json(measure)?;
    let number = move |entropy: Entropy| match bounded {
        true => entropy.or_upper_bound(),
        false => entropy.value().unwrap_or(f64::NAN),
    };
    let values = here_if(signals.count * signals.width <= BRIEF_SAMPLES, py, move |caller| {
        let mut values = Vec::new();
        for (row, signal) in signals.iter().enumerate().take_while(|_| caller.waits()) {
            let curve =
                measure.multiscale(signal, scales).map_err(|error| match signals.count {
                    1 => invalid(error),
                    _ => invalid(format_args!("row {row}: {error}")),
                })?;
            values.extend(curve.into_iter().map(number));
        }
        Ok(values)
    })?;
    matrix(py, values, scales)
}

#[pyfunction]
pub fn energy_entropy(py: Python<'_>, imfs: Rows) -> PyResult<Vector<'_>> {
    let terms = py.detach(|| entropy::energy_entropy_terms(imfs.iter())).map_err(invalid)?;
    Ok(terms.into_pyarray(py))
}

/// Each IMF's correlation with the signal, and its energy index.
#[pyfunction]
pub fn imf_relevance<'py>(
    py: Python<'py>,
    signal: PyReadonlyArray1<'py, f64>,
    imfs: Rows,
) -> PyResult<(Vector<'py>, Vector<'py>)> {
    let signal = signal.as_slice()?.to_vec();
    let found = py.detach(|| entropy::imf_relevance(&signal, imfs.iter())).map_err(invalid)?;
    let (correlation, energy): (Vec<_>, Vec<_>) =
        found.iter().map(|imf| (imf.correlation, imf.energy_index)).unzip();
    Ok((correlation.into_pyarray(py), energy.into_pyarray(py)))
}

/// The amplitude and the frequency, with a row for each mode.
#[pyfunction]
pub fn instantaneous(py: Python<'_>, modes: Rows, rate: f64) -> PyResult<(Matrix<'_>, Matrix<'_>)> {
    let width = modes.width;
    let (amplitude, frequency) =
        here_if(modes.count * width <= BRIEF_SAMPLES, py, move |caller| {
            let (mut amplitude, mut frequency) = (Vec::new(), Vec::new());
            for mode in modes.iter().take_while(|_| caller.waits()) {
                let found = dsp::instantaneous(mode, rate).map_err(invalid)?;
                amplitude.extend(found.amplitude);
                frequency.extend(found.frequency);
            }
            Ok((amplitude, frequency))
        })?;
    Ok((matrix(py, amplitude, width)?, matrix(py, frequency, width)?))
}

/// The amplitudes with a row for each frame, their mean, and the steps in time and frequency.
#[pyfunction]
pub fn hilbert_spectrum(
    py: Python<'_>,
    modes: Rows,
    rate: f64,
    frames: usize,
    bins: usize,
) -> PyResult<(Matrix<'_>, Vector<'_>, f64, f64)> {
    let spectrum = interruptibly(py, move |caller| {
        let modes = modes.iter().take_while(|_| caller.waits());
        dsp::hilbert_spectrum(modes, rate, frames, bins).map_err(invalid)
    })?;
    let dsp::HilbertSpectrum { frame_duration, frames, marginal } = spectrum;
    let grid = matrix(py, frames.into_iter().flat_map(|frame| frame.values).collect(), bins)?;
    Ok((grid, marginal.values.into_pyarray(py), frame_duration, marginal.resolution))
}
