//! The one pass over the samples that a sift needs: subtract the mean envelope, find the extrema.

use super::knots::Knots;
use super::lanes::{one_before, pick};
use super::spline::Pieces;
use fearless_simd::prelude::*;

/// From this mean distance between extrema on, skipping the shuffles for vectors without one
/// saves more than the mispredicted branches cost.
const SPARSE_SPACING: usize = 32;

/// For the turn bits of one vector: how many turns each lane is past, not counting the first lane's.
const PIECE_OF_LANE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        let (turns, lane) = (cell / 8, cell % 8);
        table[turns][lane] = (turns & ((2 << lane) - 2)).count_ones() as u8;
        cell += 1;
    }
    table
};

/// For the turn bits of one vector: the lanes that turn, in order.
const TURNING_LANES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        let (turns, lane) = (cell / 8, cell % 8);
        if turns >> lane & 1 == 1 {
            table[turns][(turns & ((1 << lane) - 1)).count_ones() as usize] = lane as u8;
        }
        cell += 1;
    }
    table
};

#[inline(always)]
pub(super) fn find_knots<S: Simd>(simd: S, mode: &mut [f64], knots: &mut Knots) {
    sweep::<S, false>(simd, None, mode, knots);
}

/// `pieces` must have been fitted to `knots`, which are replaced by those of the result.
#[inline(always)]
pub(super) fn subtract_mean<S: Simd>(
    simd: S,
    pieces: &Pieces,
    mode: &mut [f64],
    knots: &mut Knots,
) {
    if knots.extrema * SPARSE_SPACING < knots.samples {
        sweep::<S, true>(simd, Some(pieces), mode, knots);
    } else {
        sweep::<S, false>(simd, Some(pieces), mode, knots);
    }
}

#[inline(always)]
fn sweep<S: Simd, const SPARSE: bool>(
    simd: S,
    pieces: Option<&Pieces>,
    mode: &mut [f64],
    knots: &mut Knots,
) {
    let width = S::f64s::LEN;
    let capacity = knots.x.len();
    let (x, y) = (&mut knots.x[..capacity], &mut knots.y[..capacity]);
    let pieces = pieces.map(|Pieces { origin, coefficients: [c0, c1, c2, c3] }| {
        [&origin[..capacity], &c0[..capacity], &c1[..capacity], &c2[..capacity], &c3[..capacity]]
    });
    let mut position = S::f64s::from_fn(simd, |lane| lane as f64);
    let mut previous = S::f64s::splat(simd, f64::NAN);
    let mut ties = S::mask64s::splat(simd, false);
    let (mut piece, mut found, mut last_rising) = (Knots::FIRST - 1, Knots::FIRST, 0);
    let mut held = [previous; 5];
    if let Some(pieces) = pieces {
        for i in 0..5 {
            held[i] = S::f64s::splat(simd, pieces[i][piece]);
        }
    }

    for ((samples, turns), interior) in
        mode.chunks_exact_mut(width).zip(&mut knots.turns).zip(&knots.interior)
    {
        let mut current = S::f64s::from_slice(simd, samples);
        if let Some(pieces) = pieces {
            let mut cubic = held;
            if !SPARSE || *turns != 0 {
                let first = piece + usize::from(*turns & 1);
                piece += turns.count_ones() as usize;
                for i in 0..5 {
                    cubic[i] = pick(
                        simd,
                        &pieces[i][first..first + width],
                        PIECE_OF_LANE[usize::from(*turns)],
                    );
                    if SPARSE {
                        held[i] = S::f64s::splat(simd, pieces[i][piece]);
                    }
                }
            }
            let [origin, c0, c1, c2, c3] = cubic;
            let t = position - origin;
            current = c3.mul_add(t, c2).mul_add(t, c1).mul_add(t, c0).mul_add(-0.5, current);
            current.store_slice(samples);
        }

        let before = one_before::<S>(previous, current);
        ties |= current.simd_eq(before);
        let rising = current.simd_gt(before).to_bitmask() as u32;
        *turns = (rising ^ (rising << 1 | last_rising >> (width - 1))) as u8 & interior;
        if !SPARSE || *turns != 0 {
            let lanes = TURNING_LANES[usize::from(*turns)];
            pick(simd, (position - 1.0).as_slice(), lanes)
                .store_slice(&mut x[found..found + width]);
            pick(simd, before.as_slice(), lanes).store_slice(&mut y[found..found + width]);
            found += turns.count_ones() as usize;
        }
        (previous, last_rising) = (current, rising);
        position += width as f64;
    }

    knots.extrema = found - Knots::FIRST;
    if ties.any_true() {
        knots.find_with_plateaus(mode, width);
    }
}
