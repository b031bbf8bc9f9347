//! A signal's IMFs.

use dsp::stats;
use emd_core::Modes;
use rayon::prelude::*;
use recordings::Channel;
use serde::Serialize;

pub use super::charts::named;
use super::charts::{Axes, MODE_SAMPLES, head};
use crate::{Cell, Figure, LinePlot, Page, Series, Table};

/// The marginal spectrum is drawn from this many samples, at this many frequencies.
const SAMPLES_DRAWN: usize = 1 << 17;
const BINS: usize = 257;

/// The figures of one mode.
#[derive(Serialize)]
pub struct Mode {
    name: String,
    rms: f64,
    /// About its mean, so that a sensor's offset has none.
    energy_share: f64,
    /// Its centre, or for a sifted mode from the crossings of its mean: in Hz, or without a rate in cycles a sample.
    frequency: f64,
    kurtosis: f64,
}

/// Describes each mode of a signal with this sample rate.
pub fn summarise(modes: &Modes, rate: f64) -> Vec<Mode> {
    let describe = |(name, values): (String, &[f64])| {
        let mean = stats::mean(values);
        let crossings = values.windows(2).filter(|pair| (pair[0] > mean) != (pair[1] > mean));
        let frequency = rate * crossings.count() as f64 / (2 * values.len()) as f64;
        let (rms, kurtosis) = (stats::rms(values), stats::kurtosis(values));
        (Mode { name, rms, energy_share: 0.0, frequency, kurtosis }, stats::sd(values))
    };
    let (mut summary, deviations): (Vec<Mode>, Vec<f64>) =
        named(modes).collect::<Vec<_>>().into_par_iter().map(describe).unzip();
    let total = deviations.iter().copied().fold(0.0, f64::hypot);
    for (mode, deviation) in summary.iter_mut().zip(deviations) {
        mode.energy_share = stats::ratio(deviation, total).powi(2);
    }
    summary
        .iter_mut()
        .zip(modes.centres())
        .for_each(|(mode, centre)| mode.frequency = centre * rate);
    summary
}

/// A row for each mode of a channel.
pub fn table(summary: &[Mode], channel: &Channel) -> Table {
    let row = |mode: &Mode| {
        [
            (&mode.name).into(),
            Cell::measure(mode.frequency),
            Cell::measure(mode.rms),
            Cell::percent(mode.energy_share),
            Cell::number(mode.kurtosis, 2),
        ]
    };
    let header = ["Mode", Axes::of(channel).frequency(), "RMS", "Energy (%)", "Kurtosis"];
    Table::of("The modes, which sum to the signal.", header, summary.iter().map(row))
}

/// The modes of a channel, and their marginal Hilbert spectrum.
pub fn page(title: &str, channel: &Channel, modes: &Modes, summary: &[Mode]) -> Page {
    let (axes, samples) = (Axes::of(channel), channel.samples.len());
    let shown = samples.min(MODE_SAMPLES);
    let caption = format!("The first {shown} of {samples} samples, and their modes.");
    let mut page = Page::new("Decomposition");
    page.subtitle(&format!("{title}, channel {}", channel.name))
        .table(table(summary, channel))
        .figure(Figure::single(&caption, axes.modes(&channel.samples, modes)));
    marginal(modes, axes).into_iter().fold(&mut page, Page::figure);
    page
}

/// The marginal Hilbert spectrum, if the signal is long enough to have one.
fn marginal(modes: &Modes, axes: Axes) -> Option<Figure> {
    let starts = modes.imfs().map(|imf| head(imf, SAMPLES_DRAWN));
    let marginal = dsp::hilbert_spectrum(starts, axes.per_unit(), 1, BINS).ok()?.marginal;
    let series = Series::sampled("", marginal.resolution, &marginal.values);
    let caption = format!(
        "The marginal Hilbert spectrum: the IMFs' mean amplitude at each instantaneous frequency, \
         over the first {} samples.",
        modes.residue().len().min(SAMPLES_DRAWN)
    );
    let plot = LinePlot::new(axes.frequency(), &axes.amplitude()).series(series).wide();
    Some(Figure::single(&caption, plot.svg()))
}
