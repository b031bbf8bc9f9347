//! How channels are brought to one unit and rate, and cut into segments.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use measurement::{Channel, Measurement, SAME_RATE, Unit};

use super::Failure;
use crate::input::{Facts, only_channel};
use crate::{Error, Result};

/// From one window of an [`Outline`](super::Outline) to 32 MiB, of which each thread holds several.
pub(crate) const SEGMENT_SAMPLES: RangeInclusive<usize> = 256..=1 << 22;
/// A rate may fall short by this share. The loss is less than recorders' filters differ by.
const RATE_SHORTFALL: f64 = 0.025;

/// A recording may fall short of a segment by this share. Mirroring so little leaves the spectrum
/// as it is, and costs the lines at the fault orders under 1 dB.
const LENGTH_SHORTFALL: f64 = 0.1;

/// The unit, rate, band and length of every segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// Channels whose own unit is known are converted to it.
    pub unit: Option<Unit>,
    /// Samples a second.
    pub rate: f64,
    /// What lies above this share of the Nyquist frequency is removed.
    pub bandwidth: Option<f64>,
    /// Samples in a segment. Segments do not overlap, and a shorter rest is dropped.
    pub segment: usize,
}

impl Framing {
    pub(crate) fn is_valid(&self) -> bool {
        is_rate(self.rate)
            && SEGMENT_SAMPLES.contains(&self.segment)
            && self.bandwidth.is_none_or(|share| (0.01..=1.0).contains(&share))
    }

    pub(super) fn length(&self, samples: usize, rate: f64) -> usize {
        match same_rate(rate, self.rate) {
            true => samples,
            false => (samples as f64 * self.rate / rate).round() as usize,
        }
    }

    /// How many segments a signal of this length and rate gives.
    pub fn count(&self, samples: usize, rate: f64) -> usize {
        self.length(samples, rate) / self.segment
    }

    /// How many segments start `step` samples apart in a channel that gives one.
    pub(super) fn count_by(&self, step: usize, facts: &Facts) -> usize {
        (self.length(facts.samples, facts.rate) - self.segment) / step + 1
    }

    /// The samples at this rate that make one segment.
    fn needed(&self, rate: f64) -> usize {
        match same_rate(rate, self.rate) {
            true => self.segment,
            false => (self.segment as f64 * rate / self.rate).ceil() as usize,
        }
    }

    /// A channel that is a little short of one segment, filled up with its mirrored end.
    pub(crate) fn filled(&self, channel: &Channel) -> Option<Channel> {
        let Channel { samples, rate, .. } = channel;
        let needed = self.needed(*rate);
        let missing = needed.saturating_sub(samples.len());
        let is_short = is_rate(*rate) && self.count(samples.len(), *rate) == 0;
        (is_short && missing as f64 <= LENGTH_SHORTFALL * needed as f64).then(|| {
            let mirrored = samples.iter().rev().skip(1).take(missing);
            channel.with_samples(samples.iter().chain(mirrored).copied().collect())
        })
    }

    /// The segments of a measurement's one channel, as the features see them.
    pub fn segments(&self, measurement: &Measurement) -> Result<Vec<Vec<f64>>> {
        self.segments_by(self.segment, measurement)
    }

    /// The same, starting `step` samples apart.
    pub(super) fn segments_by(
        &self,
        step: usize,
        measurement: &Measurement,
    ) -> Result<Vec<Vec<f64>>> {
        let channel = only_channel(measurement)?;
        let cut = || -> Result<_, Failure> {
            let channel = self.conformed(channel)?;
            let segments = channel.samples.windows(self.segment).step_by(step);
            segments.map(|x| Ok(self.filtered(x)?.into())).collect()
        };
        cut().map_err(|error| Error::input(&measurement.name, error))
    }

    /// Checks that a channel can give a segment.
    pub(super) fn admit(&self, facts: &Facts) -> Result<()> {
        let (samples, rate, wanted) = (facts.samples, facts.rate, self.rate);
        if !is_rate(rate) || rate < wanted * (1.0 - RATE_SHORTFALL) {
            return Err(facts.error(format_args!(
                "a sample rate of {rate} Hz is too low for a model trained at {wanted} Hz; \
                 record at that rate or above, or train on recordings at this rate"
            )));
        }
        if self.count(samples, rate) == 0 {
            let needed = self.needed(rate);
            let message = format!(
                "is too short: it has {samples} samples, and one segment needs {needed}; \
                 record for longer, or train with a shorter segment"
            );
            return Err(facts.error(message).mended_by("segment"));
        }
        Ok(())
    }

    /// A channel in this framing's unit, and at its rate or one that counts as the same.
    pub(super) fn conformed<'a>(&self, channel: &'a Channel) -> Result<Cow<'a, Channel>, Failure> {
        dsp::check_finite(&channel.samples, 0)?;
        let channel =
            self.unit.map_or(Ok(Cow::Borrowed(channel)), |unit| channel.converted(unit))?;
        if same_rate(channel.rate, self.rate) {
            return Ok(channel);
        }
        let samples = dsp::resample(&channel.samples, channel.rate, self.rate)?;
        Ok(Cow::Owned(Channel { rate: self.rate, ..channel.with_samples(samples) }))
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

pub(super) fn same_rate(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() <= SAME_RATE
}

pub(super) fn is_rate(rate: f64) -> bool {
    rate.is_normal() && rate > 0.0
}
