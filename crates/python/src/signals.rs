//! Decompositions, entropies and the Hilbert spectrum.

use emd_core::{Method, Modes, Plan, Scratch, Settings};
use entropy::{Entropy, Measure};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::convert::{Matrix, Rows, Samples, Vector, from_json, invalid, matrix};
use crate::work::{BRIEF_SAMPLES, each_row, here_if, interruptibly};

/// The IMFs, the residue, how many of the IMFs are real, and any centres.
type Decomposed<'py> = (Matrix<'py>, Vector<'py>, usize, Vec<f64>);

/// Of each signal.
#[pyfunction]
pub fn decompose<'py>(
    py: Python<'py>,
    signals: Rows,
    settings: &str,
) -> PyResult<Vec<Decomposed<'py>>> {
    let settings: Settings = from_json(settings)?;
    let each = if signals.count == 1 {
        let is_quick = matches!(settings.method, Method::Emd | Method::WaveletPackets);
        vec![here_if(is_quick && signals.width <= BRIEF_SAMPLES, py, move |caller| {
            emd_core::decompose_watched(&signals.values, &settings, |_| caller.waits())
                .map_err(invalid)
        })?]
    } else {
        let plan = py.detach(|| Plan::new(&settings, signals.width)).map_err(invalid)?;
        each_row(false, py, signals, move |signal| {
            let mut modes = Modes::default();
            plan.decompose_into(signal, &mut Scratch::default(), &mut modes).map(|()| modes)
        })?
    };
    let parts = |modes: Modes| {
        let (real, centres) = (modes.real_imfs(), modes.centres().to_vec());
        let (imfs, residue) = modes.into_parts();
        Ok((matrix(py, imfs, residue.len())?, residue.into_pyarray(py), real, centres))
    };
    each.into_iter().map(parts).collect()
}

/// A row for each band of each signal.
#[pyfunction]
pub fn wavelet_packets<'py>(
    py: Python<'py>,
    signals: Rows,
    wavelet: &str,
    level: usize,
) -> PyResult<Matrix<'py>> {
    let wavelet: dsp::Wavelet = wavelet.parse().map_err(invalid)?;
    let each =
        each_row(signals.count == 1, py, signals, move |signal| wavelet.packets(signal, level))?;
    let bands = Vec::from_iter(each.iter().flat_map(dsp::WaveletPackets::coefficients));
    matrix(py, bands.concat(), bands.first().map_or(0, |band| band.len()))
}

/// A row for each signal and a column for each scale. Undefined values are NaN unless `bounded`.
#[pyfunction]
pub fn entropies<'py>(
    py: Python<'py>,
    signals: Rows,
    measure: &str,
    scales: usize,
    composite: bool,
    bounded: bool,
) -> PyResult<Matrix<'py>> {
    let measure: Measure = from_json(measure)?;
    let number = move |entropy: Entropy| match bounded {
        true => entropy.or_upper_bound(),
        false => entropy.value().unwrap_or(f64::NAN),
    };
    let at_scales = if composite { Measure::refined_composite } else { Measure::multiscale };
    let brief = signals.values.len() <= BRIEF_SAMPLES;
    let curves = each_row(brief, py, signals, move |signal| at_scales(&measure, signal, scales))?;
    matrix(py, curves.into_iter().flatten().map(number).collect(), scales)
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
    signal: Samples,
    imfs: Rows,
) -> PyResult<(Vector<'py>, Vector<'py>)> {
    let found = py.detach(|| entropy::imf_relevance(&signal.0, imfs.iter())).map_err(invalid)?;
    let (correlation, energy): (Vec<_>, Vec<_>) =
        found.iter().map(|imf| (imf.correlation, imf.energy_index)).unzip();
    Ok((correlation.into_pyarray(py), energy.into_pyarray(py)))
}

/// The amplitude and the frequency, with a row for each mode.
#[pyfunction]
pub fn instantaneous(py: Python<'_>, modes: Rows, rate: f64) -> PyResult<(Matrix<'_>, Matrix<'_>)> {
    let (width, brief) = (modes.width, modes.values.len() <= BRIEF_SAMPLES);
    let each = each_row(brief, py, modes, move |mode| dsp::instantaneous(mode, rate))?;
    let (amplitude, frequency): (Vec<_>, Vec<_>) =
        each.into_iter().map(|one| (one.amplitude, one.frequency)).unzip();
    let (amplitude, frequency) = (amplitude.concat(), frequency.concat());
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
