//! Subtracts the mean envelope from the samples, without a branch that depends on the knots.

use super::knots::{block_of, place_of};
use super::lanes::{BLOCK, Table, is_wide, load};
use super::spline::Pieces;
use fearless_simd::{f64x2, f64x8, prelude::*, u8x64};

/// Knots with fewer samples than this between them, on average, are close.
const CLOSE: usize = 4;

/// For each place in a block: the cube of how far each sample lies past it.
static CUBES: Table<[[f64; BLOCK]; 2 * BLOCK]> = {
    let mut table = [[0.0; BLOCK]; 2 * BLOCK];
    let mut cell = 0;
    while cell < 2 * BLOCK * BLOCK {
        let (place, lane) = (cell / BLOCK, cell % BLOCK);
        let past = (2 * lane + 2).saturating_sub(place) as f64;
        table[place][lane] = past * past * past;
        cell += 1;
    }
    Table(table)
};

static PICKS_IN_BLOCK: Table<[[u8; 8 * BLOCK]; 256]> = Table(picks(BLOCK));
static PICKS_IN_PAIRS: Table<[[u8; 8 * BLOCK]; 256]> = Table(picks(2));

/// For the turn bits of one block: the byte shuffle that gives each lane its piece, when each
/// `group` of lanes was loaded from the piece of its first lane on.
const fn picks(group: usize) -> [[u8; 8 * BLOCK]; 256] {
    let mut table = [[0; 8 * BLOCK]; 256];
    let mut cell = 0;
    while cell < 256 * 8 * BLOCK {
        let (turns, byte) = (cell / (8 * BLOCK), cell % (8 * BLOCK));
        let lane = byte / 8;
        let passed =
            turns_up_to(turns as u8, lane) - turns_up_to(turns as u8, lane / group * group);
        table[turns][byte] = (8 * passed + byte % 8) as u8;
        cell += 1;
    }
    table
}

#[inline(always)]
const fn turns_up_to(turns: u8, lane: usize) -> usize {
    (turns as u32 & ((2 << lane) - 1)).count_ones() as usize
}

/// Gives each lane of a block the value of its own piece.
struct Picker<S> {
    simd: S,
    /// Whether one instruction shuffles a whole block. If not, pairs of lanes are quickest.
    wide: bool,
    piece: usize,
    turns: u8,
}

impl<S: Simd> Picker<S> {
    #[inline(always)]
    fn pick(&self, column: &[f64]) -> f64x8<S> {
        let Self { simd, wide, piece, turns } = *self;
        if wide {
            let picks = u8x64::load_array(simd, PICKS_IN_BLOCK.0[usize::from(turns)]);
            return load(simd, column, piece + turns_up_to(turns, 0)).swizzle_dyn(picks);
        }
        // Only each pair's second lane matters, and fewer rows of the table stay in the cache.
        let picks = u8x64::load_array(simd, PICKS_IN_PAIRS.0[usize::from(turns & 0b1010_1010)]);
        let low = self.pair(column, 0).combine(self.pair(column, 2));
        low.combine(self.pair(column, 4).combine(self.pair(column, 6)))
            .swizzle_dyn_within_blocks(picks)
    }

    #[inline(always)]
    fn pair(&self, column: &[f64], lane: usize) -> f64x2<S> {
        f64x2::from_slice(self.simd, &column[self.piece + turns_up_to(self.turns, lane)..][..2])
    }
}

/// A run of whole blocks of the mode.
pub(super) struct Stretch<'a> {
    pub(super) blocks: &'a mut [[f64; BLOCK]],
    pub(super) turns: &'a [u8],
    /// The index of its first block in the mode.
    pub(super) start: usize,
    /// The piece that holds just before it.
    pub(super) piece: usize,
}

impl Stretch<'_> {
    /// Returns the last piece. `places` are those of the pieces.
    #[inline(always)]
    pub(super) fn subtract<S: Simd>(self, simd: S, pieces: &Pieces, places: &[u32]) -> usize {
        let samples_spanned = (places[places.len() - 1] - places[0]) as usize / 2;
        if places.len() * CLOSE > samples_spanned {
            self.by_lane(simd, pieces, is_wide::<S>())
        } else {
            self.by_block(simd, pieces, places)
        }
    }

    /// For close knots: each lane picks the coefficients of its own piece.
    #[inline(always)]
    fn by_lane<S: Simd>(self, simd: S, pieces: &Pieces, wide: bool) -> usize {
        let ([origin, c0, c1, c2, c3], mut piece) = (pieces.columns(), self.piece);
        let mut position =
            f64x8::from_fn(simd, |lane| f64::from(place_of(BLOCK * self.start + lane)));
        for (block, &turns) in self.blocks.iter_mut().zip(self.turns) {
            let picker = Picker { simd, wide, piece: piece % Pieces::MOST, turns };
            let t = position - picker.pick(origin);
            let sum = picker.pick(c3).mul_add(t, picker.pick(c2));
            let constant = picker.pick(c0) + f64x8::load_array(simd, *block);
            *block = sum.mul_add(t, picker.pick(c1)).mul_add(t, constant).to_array();
            piece += turns.count_ones() as usize;
            position += (2 * BLOCK) as f64;
        }
        piece
    }

    /// For distant knots: a whole block takes the piece that it starts in. A spline changes only
    /// its cubic term at a knot, so each knot then puts right the rest of its block with one cube.
    #[inline(always)]
    fn by_block<S: Simd>(self, simd: S, pieces: &Pieces, places: &[u32]) -> usize {
        let ([origin, c0, c1, c2, c3], mut piece) = (pieces.columns(), self.piece);
        let mut position =
            f64x8::from_fn(simd, |lane| f64::from(place_of(BLOCK * self.start + lane)));
        for (block, turns) in self.blocks.iter_mut().zip(self.turns) {
            let k = piece % Pieces::MOST;
            let t = position - origin[k];
            let constant = f64x8::load_array(simd, *block) + c0[k];
            *block = t.mul_add(c3[k], c2[k]).mul_add(t, c1[k]).mul_add(t, constant).to_array();
            piece += turns.count_ones() as usize;
            position += (2 * BLOCK) as f64;
        }
        for (&place, cubic) in
            places[self.piece + 1..=piece].iter().zip(c3[self.piece..].windows(2))
        {
            let block = &mut self.blocks[block_of(place) - self.start];
            let cubes = f64x8::load_array(simd, CUBES.0[place as usize % (2 * BLOCK)]);
            *block = cubes.mul_add(cubic[1] - cubic[0], f64x8::load_array(simd, *block)).to_array();
        }
        piece
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    /// Only processors with the widest vectors pick from whole blocks, so sifting may not test it.
    #[test]
    fn both_pickers_give_each_lane_its_piece() {
        let column: Vec<f64> = (0..32).map(f64::from).collect();
        for (turns, wide) in (0..=u8::MAX).flat_map(|turns| [(turns, false), (turns, true)]) {
            let picked = dispatch!(Level::new(), simd => {
                Picker { simd, wide, piece: 3, turns }.pick(&column).to_array()
            });
            let mut piece = 3.0;
            for (lane, value) in picked.into_iter().enumerate() {
                piece += f64::from(turns >> lane & 1);
                assert_eq!(value, piece, "turns {turns:08b}, lane {lane}, wide {wide}");
            }
        }
    }
}
