//! Runs work without the GIL, while the calling thread listens for Ctrl-C.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::convert::{Rows, invalid};

/// Up to this many samples, even fuzzy entropy ends too soon to need interrupting.
pub const BRIEF_SAMPLES: usize = 16_384;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);

/// Tells work whether its caller still waits for it.
#[derive(Default)]
pub struct Caller {
    gone: AtomicBool,
}

impl Caller {
    pub fn waits(&self) -> bool {
        !self.gone.load(Ordering::Relaxed)
    }
}

impl pipelines::Progress for Caller {
    fn advance(&self, _: usize) -> bool {
        self.waits()
    }
}

/// Runs `work` on the pool. If a signal handler raises, this returns at once and `work` is left to
/// notice, so it must own its input.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Caller) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    crate::warnings::collect();
    let caller = Arc::new(Caller::default());
    let (sender, mut receiver) = mpsc::channel();
    let watched = Arc::clone(&caller);
    spawn(py, move || drop(sender.send(work(&watched))))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(BETWEEN_SIGNAL_CHECKS)) {
            Ok(result) => return crate::warnings::issue(py).and(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("vibdx failed internally; please report this"));
            }
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                caller.gone.store(true, Ordering::Relaxed);
                // Later calls must not queue behind work that cannot stop early.
                pool(py).take();
            })?,
        }
    }
}

/// Like [`interruptibly`], but `brief` work stays on this thread, because a hand-over would cost
/// more than it does. Such work must not use rayon.
pub fn here_if<T: Send + 'static>(
    brief: bool,
    py: Python<'_>,
    work: impl FnOnce(&Caller) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if brief { py.detach(|| work(&Caller::default())) } else { interruptibly(py, work) }
}

/// Runs `work` on each row: on all threads, unless they are `brief` together. An error names its row.
pub fn each_row<T: Send + 'static, E: Display>(
    brief: bool,
    py: Python<'_>,
    rows: Rows,
    work: impl Fn(&[f64]) -> Result<T, E> + Send + Sync + 'static,
) -> PyResult<Vec<T>> {
    here_if(brief, py, move |caller| {
        let signals = Vec::from_iter(rows.iter());
        let one = |(row, signal): (usize, &&[f64])| {
            work(signal).map_err(|error| match rows.count {
                1 => invalid(error),
                _ => invalid(format_args!("signal {row}: {error}")),
            })
        };
        if brief {
            return signals.iter().enumerate().map(one).collect();
        }
        // Gathered before they are checked, so that the error is that of the first bad row.
        let each = signals.par_iter().enumerate().take_any_while(|_| caller.waits()).map(one);
        each.collect::<Vec<_>>().into_iter().collect()
    })
}

/// Rayon's global pool would hang in a child of `multiprocessing`, since threads don't survive a
/// fork. This one is replaced there.
struct Pool {
    process: u32,
    threads: ThreadPool,
}

/// Takes the GIL's token because `os.fork` needs the GIL too, and so never copies a held lock.
fn pool(_: Python<'_>) -> MutexGuard<'static, Option<Pool>> {
    static POOL: Mutex<Option<Pool>> = Mutex::new(None);
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    // Dropping an inherited pool would signal threads that don't exist.
    std::mem::forget(pool.take_if(|pool| pool.process != std::process::id()));
    pool
}

fn spawn(py: Python<'_>, job: impl FnOnce() + Send + 'static) -> PyResult<()> {
    let mut slot = pool(py);
    let pool = match slot.take() {
        Some(pool) => pool,
        None => {
            // Without a handler a panic would abort the interpreter.
            let threads = ThreadPoolBuilder::new().panic_handler(drop).build();
            let threads = threads.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
            Pool { process: std::process::id(), threads }
        }
    };
    slot.insert(pool).threads.spawn(job);
    Ok(())
}
