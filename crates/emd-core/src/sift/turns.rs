//! Where a mode turns from rising to falling or back, as one bit per sample.

use super::lanes::{BLOCK, Table, is_wide};
use fearless_simd::{f32x8, f64x4, f64x8, mask32x8, mask64x8, prelude::*, u32x8};

/// The samples whose bits fill a `u64`.
pub(super) const WORD: usize = 64;

/// Up to this many turns in a word are listed one by one.
const FEW: usize = 4;

/// Which half of an `f64` holds its sign and exponent.
const TOP: usize = cfg!(target_endian = "little") as usize;

/// For the turn bits of one block: the places of its extrema, in order.
static PLACES_IN_BLOCK: Table<[[u32; BLOCK]; 256]> = {
    let mut table = [[0; BLOCK]; 256];
    let mut cell = 0;
    while cell < 256 * BLOCK {
        let (turns, lane) = (cell / BLOCK, cell % BLOCK);
        if turns >> lane & 1 == 1 {
            table[turns][(turns & ((1 << lane) - 1)).count_ones() as usize] = 2 * lane as u32;
        }
        cell += 1;
    }
    Table(table)
};

/// The samples of a word, and room for their bits.
type Word<'a> = (&'a [f64; WORD], &'a mut [u8; WORD / BLOCK]);

#[derive(Default)]
pub(super) struct Turns {
    /// A byte per block, with a bit set on the first sample after each extremum. While the next
    /// turns are being found, the first `scanned` words hold falls in their place.
    pub(super) bits: Vec<u8>,
    scanned: usize,
    /// How many there were the last time, which only chooses the quicker way to list them.
    listed: usize,
    /// Whether the scan has met two equal neighbours, which makes its falls useless.
    pub(super) tied: bool,
}

impl Turns {
    pub(super) fn new(samples: usize) -> Self {
        Self { bits: vec![0; samples.next_multiple_of(WORD) / BLOCK], ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn restart(&mut self) {
        (self.scanned, self.tied) = (0, false);
    }

    /// Goes on marking the samples that are below the one before, to the last whole word of `mode`.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(&mut self, simd: S, mode: &[f64]) {
        let (done, rest) = mode.split_at(self.scanned * WORD);
        let before = done.last().copied().unwrap_or(f64::NAN);
        let words = &mut self.bits.as_chunks_mut::<{ WORD / BLOCK }>().0[self.scanned..];
        let words = rest.as_chunks::<WORD>().0.iter().zip(words);
        self.tied |= match is_wide::<S>() {
            true => scan_blocks(simd, before, words),
            false => scan_halves(simd, before, words),
        };
        self.scanned = mode.len() / WORD;
    }

    /// Makes turns of a finished scan's falls, writes their places, and returns their number.
    /// It may write a word and a block more than that.
    #[inline(always)]
    pub(super) fn list<S: Simd>(&mut self, simd: S, samples: usize, places: &mut [u32]) -> usize {
        let (mut found, mut last_falls) = (0, 0);
        // Where words have about `FEW` turns, the choice between the two ways would be a toss-up.
        let sparse = 2 * WORD * self.listed < FEW * samples;
        // The end samples are not extrema.
        let mut interior = !0b11;
        for (index, word) in self.bits.as_chunks_mut().0.iter_mut().enumerate() {
            let mut falls = u64::from_le_bytes(*word);
            if !is_wide::<S>() {
                let swapped = (falls ^ falls >> 2) & u64::from_le_bytes([0b1100; 8]);
                falls ^= swapped ^ swapped << 2;
            }
            interior &= u64::MAX >> (WORD * (index + 1)).saturating_sub(samples);
            let turns = (falls ^ (falls << 1 | last_falls >> (WORD - 1))) & interior;
            (*word, last_falls, interior) = (turns.to_le_bytes(), falls, u64::MAX);
            let (start, count) = ((2 * WORD * index) as u32, turns.count_ones() as usize);
            let (places, mut listed) = (&mut places[found..][..WORD + BLOCK], 0);
            found += count;
            if sparse && count <= FEW {
                let mut rest = turns;
                for place in &mut places[..FEW] {
                    *place = start + 2 * rest.trailing_zeros();
                    rest &= rest.wrapping_sub(1);
                }
                continue;
            }
            let mut start = u32x8::splat(simd, start);
            for bits in turns.to_le_bytes() {
                let in_block = u32x8::load_array(simd, PLACES_IN_BLOCK.0[usize::from(bits)]);
                (start + in_block).store_slice(&mut places[listed..][..BLOCK]);
                listed += bits.count_ones() as usize;
                start += 2 * BLOCK as u32;
            }
        }
        self.listed = found;
        found
    }
}

/// Marks the falls of whole words, and says whether it met a tie.
#[inline(always)]
fn scan_blocks<'a, S: Simd>(simd: S, before: f64, words: impl Iterator<Item = Word<'a>>) -> bool {
    let (mut last, mut ties) = (f64x8::splat(simd, before), mask64x8::splat(simd, false));
    for (samples, word) in words {
        for (block, falls) in samples.as_chunks().0.iter().zip(word) {
            let block = f64x8::load_array(simd, *block);
            let previous = last.slide::<7>(block);
            *falls = block.simd_lt(previous).to_bitmask() as u8;
            ties |= block.simd_eq(previous);
            last = block;
        }
    }
    ties.any_true()
}

/// The same for narrower registers, with the bits of each block in another order.
#[inline(always)]
fn scan_halves<'a, S: Simd>(simd: S, before: f64, words: impl Iterator<Item = Word<'a>>) -> bool {
    let (mut last, mut ties) = (f64x4::splat(simd, before), mask32x8::splat(simd, false));
    for (samples, word) in words {
        for (block, falls) in samples.as_chunks::<BLOCK>().0.iter().zip(word) {
            let first = f64x4::from_slice(simd, &block[..4]);
            let low: f32x8<S> = (first - last.slide::<3>(first)).bitcast();
            last = f64x4::from_slice(simd, &block[4..]);
            let high: f32x8<S> = (last - f64x4::from_slice(simd, &block[3..7])).bitcast();
            // A step's top half has its sign, and is zero if the step is. In this order one
            // shuffle packs all eight; `list` puts the bits back in theirs.
            let [a, b, c, d] = [TOP, TOP + 2, TOP + 4, TOP + 6];
            let tops = [low[a], low[b], high[a], high[b], low[c], low[d], high[c], high[d]];
            let tops = f32x8::load_array(simd, tops);
            ties |= tops.simd_eq(0.0);
            *falls = tops.is_sign_negative().to_bitmask() as u8;
        }
    }
    ties.any_true()
}
