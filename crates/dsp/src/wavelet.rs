//! The wavelet packet transform (Coifman and Wickerhauser 1992), with mirrored ends.

use std::str::FromStr;
use std::sync::Arc;

use osclet::{BorderMode, DwtExecutor, Osclet};

use crate::error::{check_setting, check_size};
use crate::{Error, check_finite};

const MOST_LEVELS: usize = 10;
const FITS: &str = "the buffers fit the wavelet";

/// An orthogonal wavelet, parsed from its name in PyWavelets and MATLAB, such as `db4`.
#[derive(Clone)]
pub struct Wavelet(Arc<dyn DwtExecutor<f64> + Send + Sync>);

impl FromStr for Wavelet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        use osclet::{CoifletFamily::*, DaubechiesFamily::*, SymletFamily::*};
        const DAUBECHIES: [osclet::DaubechiesFamily; 20] = [
            Db1, Db2, Db3, Db4, Db5, Db6, Db7, Db8, Db9, Db10, Db11, Db12, Db13, Db14, Db15, Db16,
            Db17, Db18, Db19, Db20,
        ];
        let (lower, ends) = (name.to_lowercase(), BorderMode::Reflect);
        let place = |family, first: usize| {
            lower.strip_prefix(family)?.parse::<usize>().ok()?.checked_sub(first)
        };
        let daubechies =
            || DAUBECHIES.get(place("db", 1).or((lower == "haar").then_some(0))?).copied();
        let symlet = || {
            [Sym2, Sym3, Sym4, Sym5, Sym6, Sym7, Sym8, Sym9, Sym10].get(place("sym", 2)?).copied()
        };
        let coiflet = || [Coif1, Coif2, Coif3, Coif4, Coif5].get(place("coif", 1)?).copied();
        let filters = (daubechies().map(|one| Osclet::make_daubechies_f64(one, ends)))
            .or_else(|| symlet().map(|one| Osclet::make_symlet_f64(one, ends)))
            .or_else(|| coiflet().map(|one| Osclet::make_coiflet_f64(one, ends)));
        filters.map(Self).ok_or_else(|| Error::UnknownWavelet(name.into()))
    }
}

/// A signal in bands of equal width.
pub struct WaveletPackets {
    wavelet: Wavelet,
    /// The length of the signal, and then of a packet at each level.
    lengths: Vec<usize>,
    /// Packet after packet in the order of the tree, where a detail's two halves change places.
    coefficients: Vec<f64>,
}

impl Wavelet {
    /// Halves the signal's range `level` times.
    pub fn packets(&self, signal: &[f64], level: usize) -> Result<WaveletPackets, Error> {
        check_setting(
            "the level",
            level as f64,
            (1..=MOST_LEVELS).contains(&level),
            "from 1 to 10",
        )?;
        // With less, every coefficient would be one of the mirrored ends.
        check_finite(signal, (self.0.filter_length() - 1) << level)?;
        let (mut lengths, mut coefficients) = (vec![signal.len()], Vec::new());
        let mut scratch = vec![0.0; self.0.required_scratch_size(signal.len())];
        for depth in 0..level {
            let (len, parents) = (lengths[depth], if depth == 0 { signal } else { &coefficients });
            let half = self.0.dwt_size(len).approx_length;
            let mut children = vec![0.0; half << (depth + 1)];
            for (parent, pair) in parents.chunks_exact(len).zip(children.chunks_exact_mut(2 * half))
            {
                let (approximation, detail) = pair.split_at_mut(half);
                self.0
                    .execute_forward_with_scratch(parent, approximation, detail, &mut scratch)
                    .expect(FITS);
            }
            lengths.push(half);
            coefficients = children;
        }
        check_finite(&coefficients, 0).map_err(|_| Error::Overflow)?;
        Ok(WaveletPackets { wavelet: self.clone(), lengths, coefficients })
    }
}

impl WaveletPackets {
    /// The coefficients of each band, the highest first.
    pub fn coefficients(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.nodes().map(|node| self.packet(node))
    }

    /// What each band holds of the signal, the highest first. They sum to it.
    pub fn bands(&self) -> Result<impl Iterator<Item = Vec<f64>>, Error> {
        check_size(self.lengths[0] * self.nodes().len())?;
        let (filters, zeros) = (&self.wavelet.0, vec![0.0; self.lengths[1]]);
        Ok(self.nodes().map(move |node| {
            let mut band = self.packet(node).to_vec();
            for (height, &len) in self.lengths.iter().rev().skip(1).enumerate() {
                let mut pair = [&band[..], &zeros[..band.len()]];
                pair.rotate_left(node >> height & 1);
                let mut parent = vec![0.0; filters.idwt_size(osclet::DwtSize::new(band.len()))];
                filters.execute_inverse(pair[0], pair[1], &mut parent).expect(FITS);
                parent.truncate(len);
                band = parent;
            }
            band
        }))
    }

    /// A band's place in the tree is the Gray code of its place in frequency.
    fn nodes(&self) -> impl ExactSizeIterator<Item = usize> + use<> {
        (0..1usize << (self.lengths.len() - 1)).rev().map(|band| band ^ band >> 1)
    }

    fn packet(&self, node: usize) -> &[f64] {
        let len = self.lengths[self.lengths.len() - 1];
        &self.coefficients[node * len..][..len]
    }
}
