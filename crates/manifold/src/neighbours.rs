//! Nearest neighbours: exhaustive for small inputs, by a forest of random splits for large ones.

use faer::MatRef;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use rand::RngExt;

use crate::dense::{column_major, select_rows};
use crate::distance::{LANES, Points};
use crate::{Settings, seeded_rng};

const TREES: usize = 12;
const LEAF_ROWS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub squared_distance: f64,
    pub row: usize,
}

/// Each row's nearest other rows, nearest first.
pub struct Neighbours {
    lists: Vec<Neighbour>,
    count: usize,
}

impl Neighbours {
    /// Needs at least two rows.
    pub fn search(x: MatRef<'_, f64>, settings: &Settings) -> Self {
        let count = settings.neighbours.min(x.nrows() - 1);
        let unset = Neighbour { squared_distance: f64::INFINITY, row: usize::MAX };
        let mut found = Self { lists: vec![unset; x.nrows() * count], count };
        let mut rows: Vec<usize> = (0..x.nrows()).collect();
        if x.nrows() <= 4 * settings.exact_rows {
            found.compare_all(x, &rows);
        } else {
            // Splits gather whole rows, so keep each row together in memory.
            let by_row = column_major(x.transpose());
            let mut rng = seeded_rng();
            for _ in 0..TREES {
                found.split(by_row.transpose(), &mut rows, &mut rng);
            }
        }
        found
    }

    pub fn of(&self, row: usize) -> &[Neighbour] {
        &self.lists[row * self.count..][..self.count]
    }

    /// Halves `rows` along the line through two of them, down to leaves that are searched in full.
    fn split(&mut self, x: MatRef<'_, f64>, rows: &mut [usize], rng: &mut impl RngExt) {
        if rows.len() <= LEAF_ROWS.max(4 * self.count) {
            return self.compare_all(select_rows(x, rows).as_ref(), rows);
        }
        let mut draw = || x.row(rows[rng.random_range(0..rows.len())]);
        let direction = (draw() - draw()).transpose().to_owned();
        let mut along: Vec<(f64, usize)> =
            rows.iter().map(|&row| (x.row(row) * &direction, row)).collect();
        let half = rows.len() / 2;
        along.select_nth_unstable_by(half, |a, b| a.0.total_cmp(&b.0));
        rows.iter_mut().zip(along).for_each(|(row, (_, moved))| *row = moved);
        let (low, high) = rows.split_at_mut(half);
        self.split(x, low, rng);
        self.split(x, high, rng);
    }

    /// Offers each of `points`, whose row numbers are `rows`, to all the others.
    fn compare_all(&mut self, points: MatRef<'_, f64>, rows: &[usize]) {
        let (count, level) = (self.count, Level::new());
        let mut minima = vec![[0.0; LANES]; (3 * count).div_ceil(LANES)];
        Points::new(points).for_each(points, rows.len(), |query, distances| {
            distances.as_flattened_mut()[query] = f64::INFINITY;
            let list = &mut self.lists[rows[query] * count..][..count];
            dispatch!(level, simd => offer(simd, distances, rows, list, &mut minima));
        });
    }
}

/// Puts into `list` those of `rows` that are nearer than its members.
#[inline(always)]
fn offer<S: Simd>(
    simd: S,
    distances: &[[f64; LANES]],
    rows: &[usize],
    list: &mut [Neighbour],
    minima: &mut [[f64; LANES]],
) {
    let last = list.len() - 1;
    let mut bound = list[last].squared_distance;
    if bound.is_infinite() {
        // The kth smallest among the minima of disjoint sets bounds the kth distance closely, which
        // spares most insertions.
        minima.fill([f64::INFINITY; LANES]);
        for groups in distances.chunks(minima.len()) {
            for (least, group) in minima.iter_mut().zip(groups) {
                f64x8::from_slice(simd, least)
                    .min(f64x8::from_slice(simd, group))
                    .store_slice(least);
            }
        }
        bound =
            minima.as_flattened_mut().select_nth_unstable_by_key(last, |d| d.to_bits()).1.next_up();
    }
    // Eight groups fill one word of flags.
    for (groups, rows) in distances.chunks(8).zip(rows.chunks(8 * LANES)) {
        let mut near = 0;
        for (g, group) in groups.iter().enumerate() {
            near |= f64x8::from_slice(simd, group).simd_lt(bound).to_bitmask() << (g * LANES);
        }
        while near != 0 {
            let i = near.trailing_zeros() as usize;
            near &= near - 1;
            insert(list, Neighbour { squared_distance: groups.as_flattened()[i], row: rows[i] });
        }
        bound = bound.min(list[last].squared_distance);
    }
}

/// Among equal distances, the first to come stays.
#[inline(always)]
fn insert(list: &mut [Neighbour], new: Neighbour) {
    let mut place = list.len() - 1;
    let known = list.iter().fold(false, |known, other| known | (other.row == new.row));
    if known || new.squared_distance >= list[place].squared_distance {
        return;
    }
    while place > 0 && new.squared_distance < list[place - 1].squared_distance {
        list[place] = list[place - 1];
        place -= 1;
    }
    list[place] = new;
}

#[cfg(test)]
mod tests {
    use faer::Mat;

    use super::*;

    fn cloud(rows: usize, features: usize) -> Mat<f64> {
        let mut rng = seeded_rng();
        Mat::from_fn(rows, features, |_, _| rng.random_range(-1.0..1.0))
    }

    #[test]
    fn the_exhaustive_search_agrees_with_sorting_even_among_ties() {
        for (rows, neighbours) in [(2, 10), (11, 10), (37, 1), (203, 10), (203, 150)] {
            let x = cloud(rows, 3).map(|value| (4.0 * value).round());
            let found =
                Neighbours::search(x.as_ref(), &Settings { neighbours, ..Settings::default() });
            for row in 0..rows {
                let mut others: Vec<usize> = (0..rows).filter(|&other| other != row).collect();
                others
                    .sort_by_key(|&other| (x.row(row) - x.row(other)).map(|d| d * d).sum() as u64);
                others.truncate(neighbours);
                assert_eq!(found.of(row).iter().map(|n| n.row).collect::<Vec<_>>(), others);
            }
        }
    }

    #[test]
    fn the_forest_finds_nearly_every_neighbour() {
        let x = cloud(6000, 12);
        let exact = Neighbours::search(x.as_ref(), &Settings::default());
        let forest =
            Neighbours::search(x.as_ref(), &Settings { exact_rows: 0, ..Settings::default() });
        let hits = |row| {
            exact.of(row).iter().filter(|n| forest.of(row).iter().any(|m| m.row == n.row)).count()
        };
        assert!((0..6000).map(hits).sum::<usize>() > 59_400);
    }
}
