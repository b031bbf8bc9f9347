//! Envelope and cyclostationary analysis, deconvolution and resampling.

use dsp::envelope::Demodulation;
use dsp::{Deconvolved, Med, Momeda, Spectrum};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::convert::{Matrix, Rows, Samples, Vector, invalid, matrix};
use crate::work::{each_row, interruptibly};

/// A row for each spectrum, and the Hz from one line to the next.
fn spectra(py: Python<'_>, each: Vec<Spectrum>) -> PyResult<(Matrix<'_>, f64)> {
    let (width, resolution) =
        each.first().map_or((0, 0.0), |one| (one.values.len(), one.resolution));
    let values = Vec::from_iter(each.into_iter().map(|one| one.values));
    Ok((matrix(py, values.concat(), width)?, resolution))
}

#[pyfunction]
pub fn envelope_spectrum(
    py: Python<'_>,
    signals: Rows,
    rate: f64,
    band: Option<[f64; 2]>,
    squared: bool,
    whiten: bool,
) -> PyResult<(Matrix<'_>, f64)> {
    let demodulation = Demodulation { band, squared, whiten };
    spectra(
        py,
        each_row(signals.count == 1, py, signals, move |signal| {
            demodulation.spectrum(signal, rate)
        })?,
    )
}

/// Each row's kurtosis, and the edges and the kurtosis of the best band.
type Kurtogram<'py> = (Vec<Vector<'py>>, ([f64; 2], f64));

#[pyfunction]
pub fn kurtogram(
    py: Python<'_>,
    signal: Samples,
    rate: f64,
    levels: Option<usize>,
) -> PyResult<Kurtogram<'_>> {
    let found = py.detach(|| dsp::kurtogram(&signal.0, rate, levels)).map_err(invalid)?;
    let best = found.best();
    Ok((found.rows.into_iter().map(|row| row.kurtosis.into_pyarray(py)).collect(), best))
}

/// The carriers' spectra, the Hz from one carrier to the next, and the enhanced envelope spectrum.
type Coherence<'py> = ((Matrix<'py>, f64), f64, Vector<'py>);

#[pyfunction]
pub fn spectral_coherence(
    py: Python<'_>,
    signal: Samples,
    rate: f64,
    highest: f64,
    window: usize,
    band: Option<[f64; 2]>,
) -> PyResult<Coherence<'_>> {
    let (found, envelope) = interruptibly(py, move |_| {
        let found = dsp::spectral_coherence(&signal.0, rate, highest, window).map_err(invalid)?;
        found.enhanced_envelope(band).map(|envelope| (found, envelope)).map_err(invalid)
    })?;
    Ok((spectra(py, found.carriers)?, found.resolution, envelope.values.into_pyarray(py)))
}

/// The output, the taps and the output's kurtosis.
type Filtered<'py> = (Vector<'py>, Vector<'py>, f64);

fn filtered(py: Python<'_>, Deconvolved { taps, output }: Deconvolved) -> Filtered<'_> {
    let kurtosis = dsp::stats::kurtosis(&output);
    (output.into_pyarray(py), taps.into_pyarray(py), kurtosis)
}

#[pyfunction]
pub fn med(
    py: Python<'_>,
    signal: Samples,
    taps: usize,
    iterations: usize,
    tolerance: f64,
) -> PyResult<Filtered<'_>> {
    let med = Med { taps, iterations, tolerance };
    let found =
        interruptibly(py, move |caller| med.of(&signal.0, || caller.waits()).map_err(invalid))?;
    Ok(filtered(py, found))
}

/// With the multipoint kurtosis at each period.
#[pyfunction]
pub fn momeda(
    py: Python<'_>,
    signal: Samples,
    periods: Samples,
    taps: Option<usize>,
    width: usize,
) -> PyResult<(Filtered<'_>, Vector<'_>)> {
    let (each, found) = interruptibly(py, move |caller| {
        Momeda { taps, width }.of(&signal.0, &periods.0, || caller.waits()).map_err(invalid)
    })?;
    Ok((filtered(py, found), each.into_pyarray(py)))
}

#[pyfunction]
pub fn resample(py: Python<'_>, signals: Rows, rate: f64, new_rate: f64) -> PyResult<Matrix<'_>> {
    let each = each_row(signals.count == 1, py, signals, move |signal| {
        dsp::resample(signal, rate, new_rate)
    })?;
    matrix(py, each.concat(), each.first().map_or(0, Vec::len))
}
