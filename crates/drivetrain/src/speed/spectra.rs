//! The spectra in which a shaft's lines are sought.

use dsp::envelope::{Envelopes, Filter, Lines, OrderSpectrum};
use measurement::ByAngle;

/// Revolutions that are searched. They place 1× to 0.2%, and more mostly cost time.
const MOST_REVOLUTIONS: f64 = 128.0;
/// The signal is demodulated in this many equal bands, so that one resonance cannot hide another.
const BANDS: u32 = 4;
/// [`Envelopes`] reaches this multiple of the highest order that it is asked for.
const HELD: f64 = 5.5;

/// Of all channels, in the orders of the speed at which they were sampled.
pub(super) struct Spectra {
    pub direct: Vec<OrderSpectrum>,
    pub envelopes: Vec<OrderSpectrum>,
}

impl Spectra {
    /// The spectra up to the order `top`. That of the `slowest` speed sets how much signal is used.
    pub fn new(channels: &[ByAngle], slowest: f64, top: f64) -> Self {
        let mut spectra = Self { direct: Vec::new(), envelopes: Vec::new() };
        for ByAngle { samples, per_revolution, .. } in channels {
            let len = (MOST_REVOLUTIONS * per_revolution / slowest.sqrt()) as usize;
            let (stretch, nyquist) = (&samples[..len.min(samples.len())], per_revolution / 2.0);
            let edges =
                |band: u32| [band, band + 1].map(|i| nyquist * f64::from(i) / f64::from(BANDS));
            let filter = |band| Filter { edges: edges(band), lines: Lines::Removed };
            let filters: Vec<Filter> = (0..BANDS).map(filter).collect();
            let found = Envelopes::new(stretch, *per_revolution, top.min(nyquist) / HELD, &filters);
            spectra.direct.push(found.direct);
            spectra.envelopes.extend(found.bands.into_iter().map(|band| band.spectrum));
        }
        spectra
    }
}
