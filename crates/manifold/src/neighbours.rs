//! Nearest neighbours: exhaustive for small inputs, by a forest of random splits for large ones.

use faer::MatRef;
use rand::RngExt;

use crate::dense::select_rows;
use crate::distance::{LANES, Points};
use crate::{Settings, seeded_rng};

const TREES: usize = 12;
const LEAF_ROWS: usize = 1024;

/// Ordered by distance, and among equal distances by row.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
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
            let by_row = x.transpose().to_owned();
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
        let count = self.count;
        Points::new(points).for_each(points, rows.len(), |query, distances| {
            distances[query] = f64::INFINITY;
            let list = &mut self.lists[rows[query] * count..][..count];
            for (distances, rows) in distances.chunks(LANES).zip(rows.chunks(LANES)) {
                for (&squared_distance, &row) in distances.iter().zip(rows) {
                    if squared_distance < list[count - 1].squared_distance {
                        insert(list, Neighbour { squared_distance, row });
                    }
                }
            }
        });
    }
}

fn insert(list: &mut [Neighbour], new: Neighbour) {
    if list.iter().any(|known| known.row == new.row) {
        return;
    }
    let mut place = list.len() - 1;
    while place > 0 && new < list[place - 1] {
        list[place] = list[place - 1];
        place -= 1;
    }
    list[place] = new;
}
