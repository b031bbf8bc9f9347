//! Turns the libraries' logged warnings into Python's.
//!
//! They are held until a call returns, because a worker thread must never wait for the GIL.

use std::ffi::CString;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

/// The frame above the package's own function.
const STACK_LEVEL: i32 = 2;

fn pending() -> MutexGuard<'static, Vec<String>> {
    static PENDING: Mutex<Vec<String>> = Mutex::new(Vec::new());
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Pending;

impl Write for Pending {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        pending().push(String::from_utf8_lossy(line).trim().to_owned());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Not on import, since the command line keeps a log of its own.
pub fn collect() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let bare = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
        let subscriber = bare.with_max_level(tracing::Level::WARN).with_writer(|| Pending).finish();
        tracing::subscriber::set_global_default(subscriber).ok();
    });
}

pub fn issue(py: Python<'_>) -> PyResult<()> {
    let messages = std::mem::take(&mut *pending());
    messages.into_iter().try_for_each(|message| {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, STACK_LEVEL)
    })
}
