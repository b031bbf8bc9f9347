use crate::ensemble::{Ensemble, Scratch};
use crate::error::Watch;
use crate::noise::{Noise, deviation};
use crate::{Error, Method, Modes, Settings};

/// The most values (4 GiB) that one decomposition may hold.
const MOST_VALUES: usize = 1 << 29;

/// Checked settings for signals of one length, with the noise that they all share.
///
/// ```
/// use emd_core::{Modes, Plan, Scratch, Settings};
///
/// let recording: Vec<f64> = (0..2048).map(|t| f64::from(t * t % 97)).collect();
/// let plan = Plan::new(&Settings { imfs: Some(4), ..Settings::default() }, 512)?;
/// let (mut scratch, mut modes) = (Scratch::default(), Modes::default());
/// for segment in recording.chunks_exact(512) {
///     plan.decompose_into(segment, &mut scratch, &mut modes)?;
///     assert_eq!(modes.real_imfs(), 4);
/// }
/// # Ok::<(), emd_core::Error>(())
/// ```
pub struct Plan {
    settings: Settings,
    samples: usize,
    noise: Noise,
}

impl Plan {
    /// Prepares to decompose many signals of `samples` samples.
    pub fn new(settings: &Settings, samples: usize) -> Result<Self, Error> {
        let mut plan = Self::for_one_signal(settings, samples)?;
        plan.noise.store(settings, samples);
        Ok(plan)
    }

    pub(crate) fn for_one_signal(settings: &Settings, samples: usize) -> Result<Self, Error> {
        settings.validate()?;
        let limit = MOST_VALUES / (shared_rows(settings, samples) + Scratch::ROWS);
        match samples {
            0 => Err(Error::Empty),
            _ if samples > limit => Err(Error::TooLong { samples, limit }),
            _ => Ok(Self { settings: settings.clone(), samples, noise: Noise::new(settings) }),
        }
    }

    /// Decomposes `signal` on the calling thread, reusing the memory of `scratch` and `modes`.
    pub fn decompose_into(
        &self,
        signal: &[f64],
        scratch: &mut Scratch,
        modes: &mut Modes,
    ) -> Result<(), Error> {
        self.run(signal, std::slice::from_mut(scratch), &|_| true, modes)
    }

    pub(crate) fn decompose_in_parallel(
        &self,
        signal: &[f64],
        watch: Watch,
    ) -> Result<Modes, Error> {
        // Threads meet once per IMF in the staged methods, which pays only on longer signals.
        let shortest = if self.settings.method == Method::Eemd { 256 } else { 2048 };
        let threads = match self.settings.pairs() {
            pairs if pairs > 1 && self.samples >= shortest => {
                rayon::current_num_threads().min(pairs)
            }
            _ => 1,
        };
        let spare_rows = MOST_VALUES / self.samples - shared_rows(&self.settings, self.samples);
        let threads = threads.min(spare_rows / Scratch::ROWS);
        let mut scratches: Vec<_> = (0..threads).map(|_| Scratch::default()).collect();
        let mut modes = Modes::default();
        self.run(signal, &mut scratches, watch, &mut modes)?;
        Ok(modes)
    }

    fn run(
        &self,
        signal: &[f64],
        scratches: &mut [Scratch],
        watch: Watch,
        modes: &mut Modes,
    ) -> Result<(), Error> {
        let samples = self.samples;
        if signal.len() != samples {
            return Err(Error::WrongLength { expected: samples, found: signal.len() });
        }
        let unit = unit_of(signal)?;
        let Modes { imfs, residue, real, centres } = modes;
        centres.clear();
        imfs.clear();
        imfs.resize(self.settings.most_imfs(samples) * samples, 0.0);
        residue.clear();
        residue.extend(signal.iter().map(|value| value * unit.recip()));

        let mut ensemble = Ensemble::new(&self.settings, &self.noise, scratches, watch, samples);
        *real = match self.settings.method {
            Method::Vmd => self.settings.vmd.split(residue, imfs, centres, watch),
            Method::WaveletPackets => self.wavelet_bands(residue, imfs, centres),
            _ if self.settings.pairs() == 0 || deviation(residue) == 0.0 => {
                ensemble.emd(residue, imfs)
            }
            Method::Eemd => ensemble.eemd(residue, imfs),
            _ => ensemble.staged(residue, imfs),
        }?;
        if self.settings.imfs.is_none() {
            imfs.truncate(*real * samples);
        }

        residue.copy_from_slice(signal);
        for imf in imfs.chunks_exact_mut(samples) {
            for (value, rest) in imf.iter_mut().zip(residue.iter_mut()) {
                *value *= unit;
                *rest -= *value;
            }
        }
        if residue.iter().all(|rest| rest.is_finite()) { Ok(()) } else { Err(Error::Overflow) }
    }

    fn wavelet_bands(
        &self,
        signal: &[f64],
        imfs: &mut [f64],
        centres: &mut Vec<f64>,
    ) -> Result<usize, Error> {
        let (wavelet, count) =
            (self.settings.wavelet.parse::<dsp::Wavelet>()?, imfs.len() / signal.len());
        let packets = wavelet.packets(signal, count.ilog2() as usize)?;
        for (imf, band) in imfs.chunks_exact_mut(signal.len()).zip(packets.bands()?) {
            imf.copy_from_slice(&band);
        }
        centres.extend((0..count).rev().map(|band| (band as f64 + 0.5) / (2 * count) as f64));
        Ok(count)
    }
}

/// The memory that all threads share, in signal lengths: the modes, and any noise yet to be sifted.
fn shared_rows(settings: &Settings, samples: usize) -> usize {
    let noise_rows = if settings.method == Method::Eemd { 0 } else { settings.pairs() };
    settings.most_imfs(samples) + 1 + noise_rows
}

/// The power of two just below the peak. Dividing by it is exact, and keeps squares in range.
fn unit_of(signal: &[f64]) -> Result<f64, Error> {
    if let Some(index) = signal.iter().position(|value| !value.is_finite()) {
        return Err(Error::NotFinite { index, value: signal[index] });
    }
    let exponent =
        signal.iter().map(|value| (value.abs().to_bits() >> 52) as i16).fold(1, i16::max);
    Ok(f64::from_bits((exponent as u64) << 52))
}
