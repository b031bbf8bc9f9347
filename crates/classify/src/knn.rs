//! k nearest neighbours, found exactly with a k-d tree.

use std::{cmp::Ordering, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{in_range, intact, is_table},
    samples::{Labels, Samples, argmax, normalise, squared_distance},
};

/// Ranges of up to this many points are scanned. Stored trees depend on it.
const LEAF: usize = 24;

/// The fraction of a vote that settles a tie.
const CASTING_VOTE: f64 = 1e-9;

/// Settings of the nearest-neighbour vote.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Knn {
    /// How many neighbours vote, or all samples if there are fewer. Default 5.
    #[serde(alias = "k", alias = "neighbors")]
    pub neighbours: usize,
    /// Whether to give each column unit variance first. Default false: an embedding's distances
    /// are kept.
    #[serde(alias = "standardize")]
    pub standardise: bool,
}

impl Default for Knn {
    fn default() -> Self {
        Self { neighbours: 5, standardise: false }
    }
}

impl Knn {
    pub(crate) fn validate(&self) -> Result<()> {
        in_range("neighbours", self.neighbours, 1..=10_000)
    }

    pub(crate) fn fit(&self, x: &Samples, labels: &Labels) -> Neighbours {
        // Only the first k copies of a point can ever vote, and the rest would defeat the pruning.
        let mut rows: Vec<usize> = (0..x.len()).collect();
        rows.sort_by(|&a, &b| x.row(a).partial_cmp(x.row(b)).unwrap_or(Ordering::Equal));
        let copies = rows.chunk_by(|&a, &b| x.row(a) == x.row(b));
        let mut rows: Vec<_> =
            copies.flat_map(|c| c.iter().take(self.neighbours)).copied().collect();
        let mut axes = vec![0; rows.len()];
        arrange(x, &mut rows, &mut axes);
        Neighbours {
            voters: self.neighbours.min(rows.len()),
            points: x.select(&rows).values,
            classes: rows.iter().map(|&row| labels.of_sample[row]).collect(),
            rows,
            axes,
        }
    }
}

/// Orders `rows` as a tree: the middle of each range splits it along its widest axis.
fn arrange(x: &Samples, rows: &mut [usize], axes: &mut [usize]) {
    if rows.len() <= LEAF {
        return;
    }
    let extent = |axis: usize| {
        let values = rows.iter().map(|&row| x.row(row)[axis]);
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    let axis = argmax(&(0..x.width).map(extent).collect::<Vec<_>>());
    let middle = rows.len() / 2;
    rows.select_nth_unstable_by(middle, |&a, &b| x.row(a)[axis].total_cmp(&x.row(b)[axis]));
    axes[middle] = axis;
    arrange(x, &mut rows[..middle], &mut axes[..middle]);
    arrange(x, &mut rows[middle + 1..], &mut axes[middle + 1..]);
}

/// The training points in the tree's order, with each one's class, training row and splitting axis.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Neighbours {
    voters: usize,
    points: Vec<f64>,
    classes: Vec<usize>,
    rows: Vec<usize>,
    axes: Vec<usize>,
}

impl Neighbours {
    pub fn probabilities(&self, x: &Samples, classes: usize) -> Samples {
        let mut values = vec![0.0; x.len() * classes];
        let mut search = Search { tree: self, query: &[], corner: Vec::new(), nearest: Vec::new() };
        for (query, votes) in x.rows().zip(values.chunks_exact_mut(classes)) {
            let voters = search.nearest_to(query).iter().map(|found| found.class);
            voters.clone().for_each(|class| votes[class] += 1.0);
            let most = votes[argmax(votes)];
            let mut leaders = voters.filter(|&class| votes[class] == most);
            if let Some(nearest) = leaders.next()
                && leaders.any(|class| class != nearest)
            {
                votes[nearest] += CASTING_VOTE;
            }
            normalise(votes);
        }
        Samples { values, width: classes }
    }

    pub fn validate(&self, width: usize, classes: usize) -> Result<()> {
        let count = self.rows.len();
        let all_below = |list: &[usize], end| list.len() == count && list.iter().all(|&v| v < end);
        intact(
            "neighbours",
            (1..=count).contains(&self.voters)
                && is_table(&self.points, count, width)
                && all_below(&self.classes, classes)
                && all_below(&self.axes, width),
        )
    }
}

/// Ordered by distance, then by training row.
#[derive(PartialEq, PartialOrd)]
struct Found {
    squared_distance: f64,
    row: usize,
    class: usize,
}

struct Search<'a> {
    tree: &'a Neighbours,
    query: &'a [f64],
    /// The point of the current cell that is nearest the query.
    corner: Vec<f64>,
    nearest: Vec<Found>,
}

impl<'a> Search<'a> {
    fn nearest_to(&mut self, query: &'a [f64]) -> &[Found] {
        self.query = query;
        query.clone_into(&mut self.corner);
        self.nearest.clear();
        self.descend(0..self.tree.rows.len());
        &self.nearest
    }

    fn descend(&mut self, range: Range<usize>) {
        if range.len() <= LEAF {
            return range.for_each(|position| self.consider(position));
        }
        let middle = range.start + range.len() / 2;
        let axis = self.tree.axes[middle];
        let split = self.point(middle)[axis];
        let (below, above) = (range.start..middle, middle + 1..range.end);
        let (near, far) = if self.query[axis] < split { (below, above) } else { (above, below) };
        self.descend(near);
        let before = std::mem::replace(&mut self.corner[axis], split);
        if squared_distance(self.query, &self.corner) <= self.reach() {
            self.consider(middle);
            self.descend(far);
        }
        self.corner[axis] = before;
    }

    fn point(&self, position: usize) -> &[f64] {
        &self.tree.points[position * self.query.len()..][..self.query.len()]
    }

    /// The squared distance beyond which no point can vote.
    fn reach(&self) -> f64 {
        self.nearest.get(self.tree.voters - 1).map_or(f64::INFINITY, |last| last.squared_distance)
    }

    #[inline(always)]
    fn consider(&mut self, position: usize) {
        let squared_distance = squared_distance(self.query, self.point(position));
        if squared_distance <= self.reach() {
            let (row, class) = (self.tree.rows[position], self.tree.classes[position]);
            let found = Found { squared_distance, row, class };
            self.nearest.insert(self.nearest.partition_point(|other| *other < found), found);
            self.nearest.truncate(self.tree.voters);
        }
    }
}
