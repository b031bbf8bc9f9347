//! Envelope analysis: from a signal to the squared envelope spectra of its bands (Randall and
//! Antoni, "Rolling element bearing diagnostics: a tutorial", 2011).
//!
//! [`Demodulation`] takes one band, in Hz. Elsewhere frequencies are in orders: cycles in a revolution of
//! a shaft. Where no shaft is known, any other period serves as the revolution.

mod band;
mod demodulator;
mod spectra;
mod spectrum;
mod whiten;

pub use band::Demodulation;
pub use demodulator::Demodulator;
pub use spectra::{Band, Envelopes, Filter, filter_bank};
pub use spectrum::{Level, OrderSpectrum};
pub use whiten::Lines;
