//! Reads a column of the usual cells, such as `-0.125`, in vectors and with no branch on their signs,
//! which a vibration makes random.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::cell::Mark;

/// A cell's digits and mark are fewer than this, so the digits make a whole number that is exact.
const WIDTH: usize = 16;

/// By the characters after the sign, and those after the mark or `WIDTH` for no mark: the shuffle that
/// closes the mark's gap and puts the first byte, a zero, before the digits.
static SHUFFLES: [[[u8; WIDTH]; WIDTH + 1]; WIDTH] = {
    let mut table = [[[0; WIDTH]; WIDTH + 1]; WIDTH];
    let mut cell = 0;
    while cell < WIDTH * (WIDTH + 1) * WIDTH {
        let (len, decimals, place) =
            (cell / WIDTH / (WIDTH + 1), cell / WIDTH % (WIDTH + 1), cell % WIDTH);
        let from_end = place + (place >= decimals) as usize;
        if from_end < len {
            table[len][decimals][WIDTH - 1 - place] = (WIDTH - 1 - from_end) as u8;
        }
        cell += 1;
    }
    table
};

/// By the characters after the mark. A cell that ends in its mark is not the usual one.
const DIVISORS: [f64; WIDTH + 1] = [
    f64::NAN,
    1e1,
    1e2,
    1e3,
    1e4,
    1e5,
    1e6,
    1e7,
    1e8,
    1e9,
    1e10,
    1e11,
    1e12,
    1e13,
    1e14,
    1e15,
    1.0,
];

/// The values of `count` cells of a block, with NaN for each that is of another form. The digits and the
/// power of ten are both exact, so that their quotient is rounded correctly.
pub(super) fn read(
    block: &[u8],
    count: usize,
    cells: impl Iterator<Item = Range<usize>>,
    mark: Mark,
) -> Vec<f64> {
    let (mut values, mut digits) = (vec![f64::NAN; count], vec![[0; WIDTH]; count]);
    dispatch!(Level::new(), simd => {
        for ((value, digits), cell) in values.iter_mut().zip(&mut digits).zip(cells) {
            if let Some(parts) = split(simd, block, cell, mark) {
                (*digits, *value) = parts;
            }
        }
        join(&digits, &mut values);
    });
    values
}

/// A cell's digits, and what divides them.
#[inline(always)]
fn split<S: Simd>(
    simd: S,
    block: &[u8],
    cell: Range<usize>,
    mark: Mark,
) -> Option<([u8; WIDTH], f64)> {
    const ALL_BUT_FIRST: [u8; WIDTH] = (u128::MAX << 8).to_le_bytes();
    let is_negative = *block.get(cell.start)? == b'-';
    let len = cell.end.wrapping_sub(cell.start + usize::from(is_negative));
    let (shuffles, text) =
        (SHUFFLES.get(len).filter(|_| len > 0)?, block.get(..cell.end)?.last_chunk()?);
    let text = u8x16::load_array(simd, *text);
    let (digits, within) = (text - b'0', (0xFFFF_0000_u32 >> len) as u16);
    let marks = text.simd_eq(mark as u8).to_bitmask() as u16 & within;
    let others = !digits.simd_le(9).to_bitmask() as u16 & within;
    if others != marks || marks & marks.wrapping_sub(1) != 0 {
        return None;
    }
    let decimals = marks.leading_zeros() as usize;
    let digits = (digits & u8x16::load_array(simd, ALL_BUT_FIRST))
        .swizzle_dyn_within_blocks(u8x16::load_array(simd, shuffles[decimals]));
    Some((
        digits.to_array(),
        f64::from_bits(DIVISORS[decimals].to_bits() | u64::from(is_negative) << 63),
    ))
}

/// Joins neighbouring digits into pairs, fours and eights, in a form that compiles to vectors.
#[inline(always)]
fn join(digits: &[[u8; WIDTH]], values: &mut [f64]) {
    let four = |bytes: &[u8; 4]| {
        let pairs = u32::from_le_bytes(*bytes).wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF;
        (pairs.wrapping_mul(100 << 16 | 1) >> 16) as i32
    };
    let fours = Vec::from_iter(digits.as_flattened().as_chunks().0.iter().map(four));
    for (value, &[a, b, c, d]) in values.iter_mut().zip(fours.as_chunks().0) {
        *value = (f64::from(10_000 * a + b) * 1e8 + f64::from(10_000 * c + d)) / *value;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_short_decimal_is_the_standard_librarys(cell in r"-?[0-9]{0,9}[.,/:é]?[0-9]{0,8}\.?[0-9]?") {
            let block = format!("-1.25;987654.321;{cell}\n");
            let found = read(block.as_bytes(), 1, std::iter::once(17..block.len() - 1), Mark::Point)[0];
            let is_usual = cell.trim_start_matches('-').len() < WIDTH && !cell.ends_with('.');
            let expected = cell.parse().ok().filter(|_| is_usual).map(f64::to_bits);
            prop_assert_eq!((!found.is_nan()).then(|| found.to_bits()), expected);
        }
    }
}
