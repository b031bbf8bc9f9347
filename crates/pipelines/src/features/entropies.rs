//! Entropies as features.

use entropy::Measure;
use serde::{Deserialize, Serialize};

use super::Failure;
use crate::error::in_range;

const ENERGY: &str = "energy";
/// The kinds of [`Measure`], and the energy term.
const KINDS: usize = 8;

/// An entropy. In TOML it is a name, or a table with its settings: `{ kind = "sample", order = 3 }`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub enum Term {
    /// An IMF's term of the energy entropy.
    Energy,
    /// An entropy of one signal.
    Of(Measure),
}

impl TryFrom<toml::Value> for Term {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value.as_str() {
            Some(name) if name.eq_ignore_ascii_case(ENERGY) => Ok(Self::Energy),
            Some(name) => name.parse().map(Self::Of).map_err(|error| format!("{error}, or energy")),
            None => value.try_into().map(Self::Of).map_err(|error| error.to_string()),
        }
    }
}

impl From<Term> for toml::Value {
    fn from(term: Term) -> Self {
        match term {
            Term::Energy => ENERGY.into(),
            Term::Of(measure) => Self::try_from(measure).expect("a measure is a flat table"),
        }
    }
}

impl Term {
    fn name(&self) -> &'static str {
        match self {
            Self::Energy => ENERGY,
            Self::Of(measure) => measure.name(),
        }
    }

    /// The names of its columns: one for each scale.
    pub(super) fn names(&self, scales: usize) -> Vec<String> {
        match self {
            Self::Of(_) if scales > 1 => {
                (1..=scales).map(|scale| format!("{}_scale{scale}", self.name())).collect()
            }
            _ => vec![self.name().to_owned()],
        }
    }
}

/// Entropies of the segment itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entropies {
    /// Which ones. Default: envelope, permutation and spectral.
    pub entropies: Vec<Term>,
    /// Each is taken at the scales from 1 to this. Default: 1.
    pub scales: usize,
    /// Whether the scales are [refined composite](Measure::refined_composite) ones. Default: no.
    pub composite: bool,
}

impl Default for Entropies {
    fn default() -> Self {
        let measures = [
            Measure::Envelope {},
            Measure::Permutation(Default::default()),
            Measure::Spectral(Default::default()),
        ];
        Self { entropies: measures.map(Term::Of).to_vec(), scales: 1, composite: false }
    }
}

impl Entropies {
    pub(super) fn validate(&self, segment: usize) -> Result<(), Failure> {
        if self.entropies.contains(&Term::Energy) {
            return Err("`energy` needs IMFs; list it under kind = \"imf-entropies\"".into());
        }
        check_terms(&self.entropies, (self.scales, self.composite), segment)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let names = self.entropies.iter().flat_map(|term| term.names(self.scales));
        names.map(|name| format!("entropy_{name}")).collect()
    }
}

pub(super) fn check_terms(
    terms: &[Term],
    (scales, composite): (usize, bool),
    segment: usize,
) -> Result<(), Failure> {
    in_range("the length of entropies", terms.len(), 1..=KINDS)?;
    in_range("scales", scales, 1..=100)?;
    for (index, term) in terms.iter().enumerate() {
        let name = term.name();
        if terms[..index].iter().any(|other| other.name() == name) {
            return Err(format!("`{name}` is listed twice; keep one").into());
        }
        let Term::Of(measure) = term else { continue };
        let least = measure.min_len_at(scales, composite)?;
        if segment < least {
            return Err(format!("`{name}` needs a `segment` of at least {least}").into());
        }
    }
    Ok(())
}

/// Appends the terms of one signal, whose term of the energy entropy is `energy`.
pub(super) fn append_terms(
    terms: &[Term],
    (scales, composite): (usize, bool),
    (signal, energy): (&[f64], f64),
    row: &mut Vec<f64>,
) -> Result<(), Failure> {
    for term in terms {
        match term {
            Term::Energy => row.push(energy),
            Term::Of(measure) => {
                let at_scales =
                    if composite { Measure::refined_composite } else { Measure::multiscale };
                row.extend(at_scales(measure, signal, scales)?.iter().map(|e| e.or_upper_bound()));
            }
        }
    }
    Ok(())
}
