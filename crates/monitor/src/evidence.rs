//! Why a recording raised a warning.

use std::fmt;

use machine::Element;

use crate::features::{self, ENVELOPES, band_hz, envelope_hz};
use crate::index::{Indicator, Reading};
use crate::lane::Admitted;

/// An envelope spectrum is kept at no more than this many values: about a figure's width in pixels.
const SPECTRUM_VALUES: usize = 1000;
/// It reaches this multiple of the highest fault frequency, which shows three harmonics.
const SHOWN_HARMONICS: f64 = 3.5;
/// The indicators that are kept: as many as a short table holds.
const RISES: usize = 8;

/// What a recording showed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Evidence {
    /// The indicators with the highest indices, the highest first.
    pub rises: Vec<Rise>,
    /// For each band, its centre in Hz and the rise of its noise floor in dB.
    pub floor_rises: Vec<[f64; 2]>,
    /// The edges in Hz of the band whose envelope line rose most.
    pub envelope_band: [f64; 2],
    /// That band's envelope spectrum: Hz, and dB over the floor.
    pub envelope: Vec<[f64; 2]>,
    /// The fault frequencies in Hz, if speed and geometry are known.
    pub fault_frequencies: Vec<(Element, f64)>,
}

/// One indicator beside its limit.
#[derive(Debug, Clone, PartialEq)]
pub struct Rise {
    /// What was measured.
    pub indicator: String,
    /// Its rise over the baseline, in dB.
    pub rise: f64,
    /// The rise in dB from which it counts.
    pub limit: f64,
    /// The health index that it gives.
    pub index: f64,
}

impl Rise {
    pub(crate) fn new(reading: &Reading, rate: f64) -> Self {
        let hz = |[low, high]: [f64; 2]| format!("{low:.0}-{high:.0} Hz");
        let indicator = match reading.indicator {
            Indicator::Level => "overall level".to_owned(),
            Indicator::ChangedLevel => "overall level, with a change of character".to_owned(),
            Indicator::Band(i) => format!("level at {}, beyond other bands", hz(band_hz(i, rate))),
            Indicator::Line(i) => format!("regular modulation at {}", hz(envelope_hz(i, rate))),
            Indicator::Impacts(i) => format!("impulsiveness at {}", hz(envelope_hz(i, rate))),
            Indicator::Order(element, i) => {
                format!("modulation at the {element} order, {}", hz(envelope_hz(i, rate)))
            }
        };
        Self { indicator, rise: reading.rise, limit: reading.limit, index: reading.index }
    }
}

impl fmt::Display for Rise {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:+.1} dB (limit {:.1})", self.indicator, self.rise, self.limit)
    }
}

impl Evidence {
    pub(crate) fn new(channel: &Admitted) -> Option<Self> {
        let Admitted { signal, features: now, readings, floors, .. } = channel;
        let rate = now.rate;
        let band = readings.iter().find_map(|reading| match reading.indicator {
            Indicator::Line(band) | Indicator::Order(_, band) => Some(band),
            _ => None,
        });
        let band = band.unwrap_or(ENVELOPES / 2);
        let fault_frequencies: Vec<_> = (signal.orders.zip(now.rpm).into_iter())
            .flat_map(|(orders, rpm)| orders.known().map(move |(e, order)| (e, order * rpm / 60.0)))
            .collect();
        let (mut heights, step) = features::envelope_spectrum(signal, band);
        if let Some(highest) = fault_frequencies.iter().map(|&(_, hz)| hz).reduce(f64::max) {
            heights.truncate((SHOWN_HARMONICS * highest / step) as usize);
        }
        let group = heights.len().div_ceil(SPECTRUM_VALUES).max(1);
        let tallest = |(i, heights): (usize, &[f64])| {
            [((i * group) as f64 + (group - 1) as f64 / 2.0) * step, dsp::stats::peak(heights)]
        };
        let floor_rise = |(i, usual): (usize, f64)| {
            [band_hz(i, rate).iter().sum::<f64>() / 2.0, now.floors[i] - usual]
        };
        Some(Self {
            rises: readings.iter().take(RISES).map(|reading| Rise::new(reading, rate)).collect(),
            floor_rises: (*floors)?.into_iter().enumerate().map(floor_rise).collect(),
            envelope_band: envelope_hz(band, rate),
            envelope: heights.chunks(group).enumerate().map(tallest).collect(),
            fault_frequencies,
        })
    }
}
