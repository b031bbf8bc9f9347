use crate::{Error, Vmd};
use serde::{Deserialize, Serialize};

/// The kind of decomposition.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Plain EMD (Huang et al. 1998).
    Emd,
    /// The mean over EMDs of the signal plus white noise (Wu and Huang 2009).
    #[default]
    Eemd,
    /// One ensemble per IMF, with the noise's own modes added (Torres et al. 2011).
    Ceemdan,
    /// CEEMDAN without its early spurious modes (Colominas et al. 2014).
    Iceemdan,
    /// Narrow bands around centres that move until they cover the signal best (Dragomiretskiy and
    /// Zosso 2014). It must be told the number of IMFs.
    Vmd,
    /// Bands of equal width, whose number must be a power of two: 8 by default.
    WaveletPackets,
}

impl Method {
    /// Every method, with its name.
    pub const ALL: [(&str, Self); 6] = [
        ("emd", Self::Emd),
        ("eemd", Self::Eemd),
        ("ceemdan", Self::Ceemdan),
        ("iceemdan", Self::Iceemdan),
        ("vmd", Self::Vmd),
        ("wavelet-packets", Self::WaveletPackets),
    ];

    /// Whether it takes one IMF after another, so that asking for more leaves the first as they are.
    pub fn sifts(self) -> bool {
        !matches!(self, Self::Vmd | Self::WaveletPackets)
    }
}

/// When the sifting of one IMF ends. No rule depends on the signal's amplitude.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    /// After [`Settings::sifts`] sifts.
    #[default]
    Count,
    /// Once the numbers of extrema and zero crossings have differed by at most one, and stayed
    /// the same, for this many sifts in a row.
    SNumber(usize),
    /// Once a sift's squared change, over the energy before it, is below this.
    RelativeChange(f64),
}

/// How to decompose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    /// EEMD by default.
    pub method: Method,
    /// The number of IMFs. Without one, as many as the signal has, up to ⌊log₂ length⌋ − 1.
    pub imfs: Option<usize>,
    /// Sifts per IMF: 10 by default. For the other stopping rules it is the cap: 100 by default.
    pub sifts: Option<usize>,
    /// The stopping rule.
    pub stop: Stop,
    /// Members of the ensemble. They come in pairs of opposite noise, so an odd number is rounded up.
    pub trials: usize,
    /// The noise's standard deviation, as a share of the signal's.
    pub noise: f64,
    /// Seed of the noise.
    pub seed: u64,
    /// The settings of VMD.
    pub vmd: Vmd,
    /// The wavelet of the packets, by [its name](dsp::Wavelet): `db4` by default.
    pub wavelet: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            imfs: None,
            sifts: None,
            stop: Stop::default(),
            trials: 100,
            noise: 0.2,
            seed: 0,
            vmd: Vmd::default(),
            wavelet: "db4".into(),
        }
    }
}

impl Settings {
    /// Checks that every setting is finite and in range.
    pub fn validate(&self) -> Result<(), Error> {
        let check = |name, value: f64, min, max| match (min..=max).contains(&value) {
            true => Ok(()),
            false => Err(Error::Setting { name, value, min, max }),
        };
        check("imfs", self.imfs.unwrap_or(1) as f64, 1.0, 64.0)?;
        check("sifts", self.most_sifts() as f64, 1.0, 10_000.0)?;
        check("trials", self.trials as f64, 1.0, 100_000.0)?;
        check("noise", self.noise, 0.0, 100.0)?;
        let Vmd { alpha, tau, tolerance, iterations } = self.vmd;
        check("alpha", alpha, 0.0, 1e12)?;
        check("tau", tau, 0.0, 2.0)?;
        check("tolerance", tolerance, 0.0, 1.0)?;
        check("iterations", iterations as f64, 1.0, 100_000.0)?;
        match (self.method, self.imfs) {
            (Method::Vmd, None) => return Err(Error::NoCount),
            (Method::WaveletPackets, Some(count)) if count < 2 || !count.is_power_of_two() => {
                return Err(Error::UnevenBands(count));
            }
            (Method::WaveletPackets, _) => drop(self.wavelet.parse::<dsp::Wavelet>()?),
            _ => {}
        }
        match self.stop {
            Stop::Count => Ok(()),
            Stop::SNumber(streak) => check("s-number", streak as f64, 1.0, 1000.0),
            Stop::RelativeChange(share) => check("relative-change", share, 0.0, 1.0),
        }
    }

    pub(crate) fn most_sifts(&self) -> usize {
        self.sifts.unwrap_or(if self.stop == Stop::Count { 10 } else { 100 })
    }

    pub(crate) fn most_imfs(&self, samples: usize) -> usize {
        let usual = if self.method.sifts() { samples.max(4).ilog2() as usize - 1 } else { 8 };
        self.imfs.unwrap_or(usual)
    }

    /// Pairs of members; none if there is no noise to average over.
    pub(crate) fn pairs(&self) -> usize {
        let is_ensemble = self.method != Method::Emd && self.method.sifts() && self.noise > 0.0;
        if is_ensemble { self.trials.div_ceil(2) } else { 0 }
    }
}
