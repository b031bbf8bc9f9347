//! Arrays, settings and errors across the border.

use std::fmt::Display;
use std::path::Path;

use manifold::faer::MatRef;
use numpy::ndarray::Array2;
use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type Vector<'py> = Bound<'py, PyArray1<f64>>;
pub type Matrix<'py> = Bound<'py, PyArray2<f64>>;

/// A copy of a 1-D array, which Python cannot change or free while the GIL is released.
pub struct Samples(pub Vec<f64>);

impl FromPyObject<'_, '_> for Samples {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(object.extract::<PyReadonlyArray1<'_, f64>>()?.as_slice()?.to_vec()))
    }
}

/// The same of a 2-D array.
pub struct Rows {
    pub values: Vec<f64>,
    pub count: usize,
    pub width: usize,
}

impl FromPyObject<'_, '_> for Rows {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArray2<'_, f64> = object.extract()?;
        if !array.is_c_contiguous() {
            return Err(invalid("the array must be in C order"));
        }
        let (count, width) = array.as_array().dim();
        Ok(Self { values: array.as_slice()?.to_vec(), count, width })
    }
}

impl Rows {
    pub fn iter(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.count).map(|row| &self.values[row * self.width..][..self.width])
    }

    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.count, self.width)
    }
}

/// Hands `values`, row after row, to NumPy without a copy.
pub fn matrix(py: Python<'_>, values: Vec<f64>, width: usize) -> PyResult<Matrix<'_>> {
    let shape = (values.len().checked_div(width).unwrap_or(0), width);
    Ok(Array2::from_shape_vec(shape, values).map_err(invalid)?.into_pyarray(py))
}

pub fn from_faer<'py>(py: Python<'py>, x: MatRef<'_, f64>) -> Matrix<'py> {
    Array2::from_shape_fn(x.shape(), |cell| x[cell]).into_pyarray(py)
}

/// Errors name the key, and no position in a text that the user never saw.
pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let value: serde_json::Value = serde_json::from_str(json).map_err(invalid)?;
    serde_path_to_error::deserialize(value).map_err(invalid)
}

pub fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(invalid)
}

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// An error's message, with the argument that would mend it if a library names a setting.
fn explained(error: &impl Display, setting: Option<&str>) -> String {
    match setting {
        Some(setting) => format!("{error} (`{}`)", setting.replace('-', "_")),
        None => error.to_string(),
    }
}

pub fn file_error(error: &recordings::Error) -> PyErr {
    match (error.kind, error.path.try_exists()) {
        (recordings::ErrorKind::Io, Ok(false)) => PyFileNotFoundError::new_err(error.to_string()),
        (recordings::ErrorKind::Io, _) => PyOSError::new_err(error.to_string()),
        _ => invalid(explained(error, error.setting)),
    }
}

pub fn monitor_error(error: monitor::Error) -> PyErr {
    match &error {
        monitor::Error::File(error) => file_error(error),
        _ => invalid(explained(&error, error.setting())),
    }
}

/// Writes a page, if there is one. Do it once the work is over, so that no write goes on behind the back
/// of a caller who has interrupted.
pub fn save_page(path: Option<impl AsRef<Path>>, html: Option<String>) -> PyResult<()> {
    let Some((path, html)) = path.zip(html) else { return Ok(()) };
    let written = recordings::write_atomically(path, |file| file.write_all(html.as_bytes()));
    written.map_err(|error| file_error(&error))
}

pub fn pipeline_error(error: pipelines::Error) -> PyErr {
    match &error {
        pipelines::Error::File(error) => file_error(error),
        _ => invalid(explained(&error, error.setting())),
    }
}
