//! How signals are brought to one rate and cut into segments.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::input::same_rate;
use crate::pipeline::SEGMENT_SAMPLES;
use crate::{Dataset, Pipeline, Result, Signal};

/// A rate may fall short by this share. The loss is less than recorders' filters differ by.
const RATE_SHORTFALL: f64 = 0.025;

/// The rate, band and length of every segment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Framing {
    /// Samples a second.
    pub rate: f64,
    /// What lies above this share of the Nyquist frequency is removed.
    pub bandwidth: Option<f64>,
    /// Samples in a segment. Segments do not overlap, and a shorter rest is dropped.
    pub segment: usize,
}

impl Framing {
    /// Takes the lowest rate in the data set. `kinematic` says whether features need the speed.
    pub(super) fn new(pipeline: &Pipeline, dataset: &Dataset, kinematic: bool) -> Result<Self> {
        let signals = || dataset.members().iter().map(|member| member.facts());
        if let Some(bad) = signals().find(|signal| !is_rate(signal.rate)) {
            return Err(
                bad.error(format_args!("the sample rate must be above 0, not {}", bad.rate))
            );
        }
        let rate = signals().map(|signal| signal.rate).reduce(f64::min);
        let rate = rate.ok_or_else(|| dataset.error("holds no recordings; add some"))?;
        // Resampling dulls the top of the band. Unless every signal loses it, that could give
        // away the label.
        let bandwidth = match signals().all(|signal| same_rate(signal.rate, rate)) {
            true => pipeline.bandwidth,
            false => Some(pipeline.bandwidth.unwrap_or(1.0).min(dsp::TRANSPARENT_FRACTION)),
        };
        let mut framing = Self { rate, bandwidth, segment: pipeline.segment };
        if let Some(revolutions) = pipeline.revolutions.filter(|_| kinematic) {
            let slowest = signals().filter_map(|signal| signal.rpm).fold(f64::INFINITY, f64::min);
            let lengths =
                dataset.members().iter().map(|m| framing.length(m.samples, m.facts().rate));
            let longest = lengths.fold(*SEGMENT_SAMPLES.end(), usize::min);
            let wanted = ((revolutions * 60.0 * rate / slowest) as usize).min(longest);
            framing.segment *= (wanted / pipeline.segment).max(1);
        }
        Ok(framing)
    }

    pub(crate) fn is_sound(&self) -> bool {
        is_rate(self.rate)
            && SEGMENT_SAMPLES.contains(&self.segment)
            && self.bandwidth.is_none_or(|share| (0.01..=1.0).contains(&share))
    }

    fn length(&self, samples: usize, rate: f64) -> usize {
        match same_rate(rate, self.rate) {
            true => samples,
            false => (samples as f64 * self.rate / rate).round() as usize,
        }
    }

    /// How many segments a signal of this length and rate gives.
    pub fn count(&self, samples: usize, rate: f64) -> usize {
        self.length(samples, rate) / self.segment
    }

    /// A signal's segments, as the features see them.
    pub fn segments(&self, signal: &Signal) -> Result<Vec<Vec<f64>>> {
        let samples = self.resampled(signal)?;
        let filtered = samples.chunks_exact(self.segment).map(|x| Ok(self.filtered(x)?.into()));
        filtered.collect::<Result<_, dsp::Error>>().map_err(|error| signal.error(error))
    }

    /// Checks that a signal of this length can give a segment.
    pub(super) fn admit(&self, signal: &Signal, samples: usize) -> Result<()> {
        let (rate, wanted) = (signal.rate, self.rate);
        if !is_rate(rate) || rate < wanted * (1.0 - RATE_SHORTFALL) {
            return Err(signal.error(format_args!(
                "a sample rate of {rate} Hz is too low for a model trained at {wanted} Hz; \
                 record at that rate or above, or train on recordings at this rate"
            )));
        }
        if self.count(samples, rate) == 0 {
            let needed = (self.segment as f64 * rate / wanted).ceil();
            return Err(signal.error(format_args!(
                "is too short: it has {samples} samples, and one segment needs {needed}; \
                 record for longer, or train with a shorter segment (--segment)"
            )));
        }
        Ok(())
    }

    /// The samples at this framing's rate.
    pub(super) fn resampled<'a>(&self, signal: &'a Signal) -> Result<Cow<'a, [f64]>> {
        let samples = match same_rate(signal.rate, self.rate) {
            true => dsp::check_finite(&signal.samples, 0).map(|()| signal.samples[..].into()),
            false => dsp::resample(&signal.samples, signal.rate, self.rate).map(Cow::Owned),
        };
        samples.map_err(|error| signal.error(error))
    }

    /// A segment within the bandwidth. It is filtered alone, so that it borrows nothing from its
    /// neighbours across a split.
    pub(super) fn filtered<'a>(&self, segment: &'a [f64]) -> Result<Cow<'a, [f64]>, dsp::Error> {
        match self.bandwidth {
            None => Ok(segment.into()),
            Some(share) => dsp::low_pass(segment, 2.0, share).map(Cow::Owned),
        }
    }
}

fn is_rate(rate: f64) -> bool {
    rate.is_normal() && rate > 0.0
}
