//! Entropies of a segment's leading IMFs.

use emd_core::{Method, Modes, Plan, Stop, Vmd};
use entropy::Measure;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::entropies::{append_terms, check_terms};
use super::{Failure, Term};

/// The most IMFs that the automatic choice considers. A segment of 1024 samples has about nine.
const MOST_CHOSEN: usize = 8;
/// The defaults of [`emd_core::Settings::sifts`], as a count and as a cap, which a model must store.
const DEFAULT_SIFTS: (usize, usize) = (10, 100);

/// How many IMFs to keep: a number, or `"auto"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub enum ImfCount {
    /// Chosen from their correlation and energy index in the training data.
    Auto,
    /// This many.
    Fixed(usize),
}

impl TryFrom<toml::Value> for ImfCount {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match (value.as_str(), value.as_integer().map(usize::try_from)) {
            (Some("auto"), _) => Ok(Self::Auto),
            (_, Some(Ok(count))) => Ok(Self::Fixed(count)),
            _ => Err(format!("`imfs` must be a count or \"auto\", not {value}")),
        }
    }
}

impl From<ImfCount> for toml::Value {
    fn from(count: ImfCount) -> Self {
        match count {
            ImfCount::Auto => "auto".into(),
            ImfCount::Fixed(count) => (count as i64).into(),
        }
    }
}

/// A decomposition, and the entropies to take from each IMF. The defaults are the first paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImfEntropies {
    /// The decomposition.
    pub method: Method,
    /// How many IMFs.
    pub imfs: ImfCount,
    /// See [`emd_core::Settings::sifts`].
    pub sifts: Option<usize>,
    /// See [`emd_core::Settings::stop`].
    pub stop: Stop,
    /// See [`emd_core::Settings::trials`].
    pub trials: usize,
    /// See [`emd_core::Settings::noise`].
    pub noise: f64,
    /// See [`emd_core::Settings::vmd`].
    pub vmd: Vmd,
    /// See [`emd_core::Settings::wavelet`].
    pub wavelet: String,
    /// Which entropies.
    pub entropies: Vec<Term>,
    /// Each but the energy term is taken at the scales from 1 to this.
    pub scales: usize,
    /// Whether the scales are [refined composite](Measure::refined_composite) ones.
    pub composite: bool,
}

impl Default for ImfEntropies {
    fn default() -> Self {
        let emd_core::Settings { method, sifts, stop, trials, noise, vmd, wavelet, .. } =
            Default::default();
        let permutation = Measure::Permutation(Default::default());
        let entropies = vec![Term::Of(Measure::Envelope {}), Term::Energy, Term::Of(permutation)];
        Self {
            method,
            imfs: ImfCount::Fixed(4),
            sifts,
            stop,
            trials,
            noise,
            vmd,
            wavelet,
            entropies,
            scales: 1,
            composite: false,
        }
    }
}

impl ImfEntropies {
    pub(crate) fn count(&self) -> usize {
        match self.imfs {
            ImfCount::Auto => MOST_CHOSEN,
            ImfCount::Fixed(count) => count,
        }
    }

    pub(crate) fn most_sifts(&self) -> usize {
        let (count, cap) = DEFAULT_SIFTS;
        self.sifts.unwrap_or(if self.stop == Stop::Count { count } else { cap })
    }

    /// The settings of its decomposition.
    pub fn decomposition(&self, seed: u64) -> emd_core::Settings {
        let Self { method, stop, trials, noise, vmd, .. } = *self;
        let (imfs, sifts) = (Some(self.count()), Some(self.most_sifts()));
        emd_core::Settings {
            method,
            imfs,
            sifts,
            stop,
            trials,
            noise,
            seed,
            vmd,
            wavelet: self.wavelet.clone(),
        }
    }

    pub(super) fn validate(&self, segment: usize) -> Result<(), Failure> {
        if self.imfs == ImfCount::Auto && !self.method.sifts() {
            return Err(
                "every mode of this method changes with their number, so `imfs` must be a count"
                    .into(),
            );
        }
        self.decomposition(0).validate()?;
        check_terms(&self.entropies, (self.scales, self.composite), segment)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let terms: Vec<_> =
            self.entropies.iter().flat_map(|term| term.names(self.scales)).collect();
        let of_imf = |imf| terms.iter().map(move |term| format!("imf{imf}_{term}"));
        (1..=self.count()).flat_map(of_imf).collect()
    }

    /// Fixes the count by looking at some training segments, all of one length.
    pub(super) fn choose_count(&mut self, segments: &[Vec<f64>], seed: u64) -> Result<(), Failure> {
        let plan = Plan::new(&self.decomposition(seed), segments.first().map_or(0, Vec::len))?;
        let relevance = |segment: &Vec<f64>| {
            let mut modes = Modes::default();
            plan.decompose_into(segment, &mut Default::default(), &mut modes)?;
            Ok(entropy::imf_relevance(segment, modes.imfs())?)
        };
        let relevance: Result<Vec<_>, Failure> = segments.par_iter().map(relevance).collect();
        self.imfs = ImfCount::Fixed(entropy::choose_imf_count(&relevance?));
        Ok(())
    }

    pub(super) fn append(&self, modes: &Modes, row: &mut Vec<f64>) -> Result<(), Failure> {
        let energies = entropy::energy_entropy_terms(modes.imfs())?;
        let mut imfs = modes.imfs().zip(energies);
        imfs.try_for_each(|imf| {
            append_terms(&self.entropies, (self.scales, self.composite), imf, row)
        })
    }
}
