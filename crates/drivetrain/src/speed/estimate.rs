//! A speed that lines of a spectrum bear out, and how each line narrows it.

use dsp::envelope::OrderSpectrum;

/// A peak this many times its floor is a line: noise gets there once in 20,000 values.
pub(crate) const LINE: f64 = 10.0;

/// A speed, in the orders of a spectrum.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Estimate {
    pub order: f64,
    /// How far `order` may be off.
    pub error: f64,
}

impl Estimate {
    /// What the line at `multiple` times this speed says of it, and the line's ratio to the floor.
    pub fn line(self, spectrum: &OrderSpectrum, multiple: f64) -> Option<(Self, f64)> {
        let (peak, ratio) = spectrum.peak(multiple * self.order, multiple * self.error)?;
        // Three standard errors of a peak's position, and the pull of its neighbours.
        let error = spectrum.step * (4.0 / ratio.sqrt() + 0.15) / multiple;
        let order = peak / multiple;
        let fits = ratio >= LINE && (order - self.order).abs() <= self.error.hypot(error);
        fits.then_some((Self { order, error }, ratio))
    }

    /// The mean of two estimates, in which the surer counts more.
    pub fn merged(self, other: Self) -> Self {
        let gain = (self.error / self.error.hypot(other.error)).powi(2);
        Self {
            order: self.order + gain * (other.order - self.order),
            error: other.error * gain.sqrt(),
        }
    }
}
