//! One type for every entropy of a single signal, and their multiscale forms.

use std::str::FromStr;

use dsp::{check_finite, stats};
use serde::{Deserialize, Serialize};

use crate::error::check_count;
use crate::templates::Matches;
use crate::{
    Approximate, Dispersion, Entropy, Error, Fuzzy, Permutation, Sample, Spectral, distributions,
    envelope_entropy,
};

/// An entropy with its settings. In TOML it reads `{ kind = "sample", tolerance = 0.15 }`; the
/// `kind` key needs a self-describing format, so bincode cannot hold it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Measure {
    /// See [`envelope_entropy`]. The braces make serde refuse unknown keys.
    Envelope {},
    /// See [`Permutation`].
    Permutation(Permutation),
    /// See [`Sample`].
    Sample(Sample),
    /// See [`Fuzzy`].
    Fuzzy(Fuzzy),
    /// See [`Dispersion`].
    Dispersion(Dispersion),
    /// See [`Spectral`].
    Spectral(Spectral),
    /// See [`Approximate`].
    Approximate(Approximate),
}

impl Measure {
    /// Every measure, with its default settings.
    pub fn all() -> [Self; 7] {
        [
            Self::Envelope {},
            Self::Permutation(Permutation::default()),
            Self::Sample(Sample::default()),
            Self::Fuzzy(Fuzzy::default()),
            Self::Dispersion(Dispersion::default()),
            Self::Spectral(Spectral::default()),
            Self::Approximate(Approximate::default()),
        ]
    }

    /// The measure's `kind`, which `parse` also takes.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Envelope {} => "envelope",
            Self::Permutation(_) => "permutation",
            Self::Sample(_) => "sample",
            Self::Fuzzy(_) => "fuzzy",
            Self::Dispersion(_) => "dispersion",
            Self::Spectral(_) => "spectral",
            Self::Approximate(_) => "approximate",
        }
    }

    /// Checks the settings and gives the fewest samples that they need at each scale.
    pub fn min_len(&self) -> Result<usize, Error> {
        match self {
            Self::Envelope {} | Self::Spectral(_) => Ok(distributions::MIN_LEN),
            Self::Permutation(settings) => settings.min_len(),
            Self::Sample(settings) => settings.min_len(),
            Self::Fuzzy(settings) => settings.min_len(),
            Self::Approximate(settings) => settings.min_len(),
            Self::Dispersion(settings) => settings.min_len(),
        }
    }

    /// The entropy of a signal.
    pub fn of(&self, signal: &[f64]) -> Result<Entropy, Error> {
        match self {
            Self::Envelope {} => envelope_entropy(signal).map(Entropy::Defined),
            Self::Permutation(settings) => settings.of(signal).map(Entropy::Defined),
            Self::Sample(settings) => settings.of(signal),
            Self::Fuzzy(settings) => settings.of(signal),
            Self::Approximate(settings) => settings.of(signal).map(Entropy::Defined),
            Self::Dispersion(settings) => settings.of(signal).map(Entropy::Defined),
            Self::Spectral(settings) => settings.of(signal).map(Entropy::Defined),
        }
    }

    /// The entropy at scales 1 to `scales`. At scale s the signal is the means of its consecutive
    /// runs of s samples. A tolerance stays that of scale 1 throughout.
    pub fn multiscale(&self, signal: &[f64], scales: usize) -> Result<Vec<Entropy>, Error> {
        self.at_scales(signal, scales, false)
    }

    /// The refined composite multiscale entropy (Wu et al. 2014). At scale s the runs start at each of s
    /// samples in turn, and their matches or patterns are counted together. That steadies short signals.
    pub fn refined_composite(&self, signal: &[f64], scales: usize) -> Result<Vec<Entropy>, Error> {
        self.at_scales(signal, scales, true)
    }

    /// Checks that it has the multiscale form, and gives the fewest samples for so many scales.
    pub fn min_len_at(&self, scales: usize, is_composite: bool) -> Result<usize, Error> {
        check_count("scales", scales, 1..=1000)?;
        if is_composite
            && matches!(self, Self::Envelope {} | Self::Spectral(_) | Self::Approximate(_))
        {
            return Err(Error::NoComposite(self.name()));
        }
        Ok(self
            .min_len()?
            .saturating_mul(scales)
            .saturating_add(usize::from(is_composite) * (scales - 1)))
    }

    fn at_scales(
        &self,
        signal: &[f64],
        scales: usize,
        is_composite: bool,
    ) -> Result<Vec<Entropy>, Error> {
        check_finite(signal, self.min_len_at(scales, is_composite)?)?;
        let mut entropies = vec![self.of(signal)?];
        if scales == 1 {
            return Ok(entropies);
        }
        let signal = stats::unit_scaled(signal);
        let sd = stats::sd(&signal);
        for scale in 2..=scales {
            let starts = if is_composite { scale } else { 1 };
            let coarse = |start: usize| {
                let runs = signal[start..][..signal.len() + 1 - starts].chunks_exact(scale);
                Vec::from_iter(runs.map(|run| run.iter().sum::<f64>() / scale as f64))
            };
            let each = Vec::from_iter((0..starts).map(coarse));
            let pooled = |matches: &dyn Fn(&[f64]) -> Matches| {
                each.iter().fold(Matches::default(), |sum, one| sum.plus(matches(one))).entropy()
            };
            entropies.push(match self {
                Self::Sample(settings) => pooled(&|one| settings.matches(one, sd)),
                Self::Fuzzy(settings) => pooled(&|one| settings.matches(one, sd)),
                Self::Permutation(settings) => Entropy::Defined(settings.pooled(&each)?),
                Self::Dispersion(settings) => Entropy::Defined(settings.pooled(&each)?),
                Self::Approximate(settings) => Entropy::Defined(settings.with_sd(&each[0], sd)),
                Self::Envelope {} | Self::Spectral(_) => self.of(&each[0])?,
            });
        }
        Ok(entropies)
    }
}

impl FromStr for Measure {
    type Err = Error;

    /// The measure of this name, with its default settings.
    fn from_str(name: &str) -> Result<Self, Error> {
        let found =
            Self::all().into_iter().find(|measure| measure.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownMeasure(name.to_owned()))
    }
}
