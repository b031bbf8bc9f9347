//! What was wrong with a recording, as it is remembered.

use measurement::Problem;
use serde::Serialize;

/// A [`Problem`] in the words that a state keeps. It serialises as the problem does.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NotedProblem {
    /// See [`Problem::kind`].
    pub problem: String,
    /// Whether the recording was judged without it.
    pub repaired: bool,
    /// What it was, and what was done about it.
    pub reason: String,
}

impl From<Problem> for NotedProblem {
    fn from(problem: Problem) -> Self {
        let (repaired, reason) = (problem.is_repaired(), problem.to_string());
        Self { problem: problem.kind().to_owned(), repaired, reason }
    }
}
