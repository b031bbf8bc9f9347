use crate::{Error, Result};

/// Hears how long work is going, and may stop it. `()` does neither.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins.
    fn start(&self, _stage: &str, _steps: usize) {}

    /// Called from any thread as steps get done. Returning `false` ends the work with
    /// [`Error::Cancelled`].
    fn advance(&self, _steps: usize) -> bool {
        true
    }
}

impl Progress for () {}

pub(crate) fn advance(progress: &dyn Progress, steps: usize) -> Result<()> {
    if progress.advance(steps) { Ok(()) } else { Err(Error::Cancelled) }
}
