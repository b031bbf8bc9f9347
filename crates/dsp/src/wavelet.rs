//! The wavelet packet transform (Coifman and Wickerhauser 1992), with mirrored ends.

use std::str::FromStr;

use osclet::WaveletFilterProvider;

use crate::correlation::add_correlation;
use crate::error::{check_setting, check_size};
use crate::{Error, check_finite};

const MOST_LEVELS: usize = 10;

/// An orthogonal wavelet, parsed from its name in PyWavelets and MATLAB, such as `db4`.
// Only the filters are osclet's: its vector code wraps the ends around where it is asked to mirror them.
#[derive(Clone, Debug, PartialEq)]
pub struct Wavelet {
    /// The even and the odd taps of the low-pass, and then of the high-pass.
    phases: [[Vec<f64>; 2]; 2],
}

impl FromStr for Wavelet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        use osclet::{CoifletFamily::*, DaubechiesFamily::*, SymletFamily::*};
        const DAUBECHIES: [osclet::DaubechiesFamily; 20] = [
            Db1, Db2, Db3, Db4, Db5, Db6, Db7, Db8, Db9, Db10, Db11, Db12, Db13, Db14, Db15, Db16,
            Db17, Db18, Db19, Db20,
        ];
        let lower = name.to_lowercase();
        let place = |family, first: usize| {
            lower.strip_prefix(family)?.parse::<usize>().ok()?.checked_sub(first)
        };
        let daubechies =
            || DAUBECHIES.get(place("db", 1).or((lower == "haar").then_some(0))?).copied();
        let symlet = || {
            [Sym2, Sym3, Sym4, Sym5, Sym6, Sym7, Sym8, Sym9, Sym10].get(place("sym", 2)?).copied()
        };
        let coiflet = || [Coif1, Coif2, Coif3, Coif4, Coif5].get(place("coif", 1)?).copied();
        let low: Vec<f64> = (daubechies().map(|one| one.get_wavelet().into_owned()))
            .or_else(|| symlet().map(|one| one.get_wavelet().into_owned()))
            .or_else(|| coiflet().map(|one| one.get_wavelet().into_owned()))
            .ok_or_else(|| Error::UnknownWavelet(name.into()))?;
        let high = low
            .iter()
            .rev()
            .zip([1.0, -1.0].iter().cycle())
            .map(|(tap, sign)| tap * sign)
            .collect();
        let split =
            |taps: Vec<f64>| [0, 1].map(|phase| taps[phase..].iter().step_by(2).copied().collect());
        Ok(Self { phases: [low, high].map(split) })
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
        check_finite(signal, (self.taps() - 1) << level)?;
        let (mut lengths, mut coefficients, mut phase) =
            (vec![signal.len()], Vec::new(), Vec::new());
        let mut children = Vec::new();
        for depth in 0..level {
            let (len, parents) = (lengths[depth], if depth == 0 { signal } else { &coefficients });
            let half = (len + self.taps() - 1) / 2;
            children.clear();
            children.resize(half << (depth + 1), 0.0);
            for (parent, pair) in parents.chunks_exact(len).zip(children.chunks_exact_mut(2 * half))
            {
                self.split(parent, &mut phase, pair);
            }
            lengths.push(half);
            std::mem::swap(&mut coefficients, &mut children);
        }
        check_finite(&coefficients, 0).map_err(|_| Error::Overflow)?;
        Ok(WaveletPackets { wavelet: self.clone(), lengths, coefficients })
    }

    fn taps(&self) -> usize {
        2 * self.phases[0][0].len()
    }

    /// Adds a packet's approximation and detail to the halves of `pair`.
    fn split(&self, parent: &[f64], samples: &mut Vec<f64>, pair: &mut [f64]) {
        let half = pair.len() / 2;
        for phase in 0..2 {
            samples.clear();
            samples.extend(parent[..self.taps() - 2].iter().rev().skip(phase).step_by(2));
            let (pairs, odd) = parent[phase..].as_chunks::<2>();
            samples.extend(pairs.iter().map(|pair| pair[0]));
            samples.extend(odd);
            samples.extend(
                parent
                    .iter()
                    .rev()
                    .skip((parent.len() + phase) % 2)
                    .step_by(2)
                    .take(self.taps() / 2),
            );
            for (child, filter) in pair.chunks_exact_mut(half).zip(&self.phases) {
                add_correlation(samples, &filter[phase], child);
            }
        }
    }

    /// What an approximation (side 0) or a detail (side 1) gives to the `len` samples of its parent.
    fn join(&self, child: &[f64], side: usize, len: usize) -> Vec<f64> {
        let [even, odd] = self.phases[side].each_ref().map(|taps| {
            let mut sums = vec![0.0; len.div_ceil(2)];
            add_correlation(child, &Vec::from_iter(taps.iter().rev().copied()), &mut sums);
            sums
        });
        let mut parent =
            Vec::from_iter(even.into_iter().zip(odd).map(<[f64; 2]>::from)).into_flattened();
        parent.truncate(len);
        parent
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
        Ok(self.nodes().map(|node| {
            let parents = self.lengths.iter().rev().skip(1).enumerate();
            parents.fold(self.packet(node).to_vec(), |band, (height, &len)| {
                self.wavelet.join(&band, node >> height & 1, len)
            })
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
