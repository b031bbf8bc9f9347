//! Empirical mode decomposition and its ensemble forms.
