//! Checked input in the layout that the methods work on, and small sums over its rows.

use faer::MatRef;

use crate::{Error, MAX_CLASSES, Result};

/// Sums of squares of values up to this stay finite.
const LARGEST_VALUE: f64 = 1e100;

/// A table stored row after row, at least one column wide.
pub(crate) struct Samples<T = f64> {
    pub values: Vec<T>,
    pub width: usize,
}

impl Samples {
    pub fn new(x: MatRef<'_, f64>) -> Result<Self> {
        let width = x.ncols();
        if width == 0 {
            return Err(Error::Empty);
        }
        let mut values = Vec::with_capacity(x.nrows() * width);
        for (row, sample) in x.row_iter().enumerate() {
            for (column, &value) in sample.iter().enumerate() {
                if !(-LARGEST_VALUE..=LARGEST_VALUE).contains(&value) {
                    return Err(Error::Value { row, column, value });
                }
                values.push(value);
            }
        }
        Ok(Self { values, width })
    }

    /// For the methods that work in single precision. Clamping keeps their squares finite.
    pub fn single(&self) -> Samples<f32> {
        let values = self.values.iter().map(|value| value.clamp(-1e15, 1e15) as f32).collect();
        Samples { values, width: self.width }
    }
}

impl<T: Copy> Samples<T> {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, index: usize) -> &[T] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.width)
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let values = rows.iter().flat_map(|&row| self.row(row)).copied().collect();
        Self { values, width: self.width }
    }
}

/// A label for each sample, renumbered so that each of at least two classes has a sample.
pub(crate) struct Labels {
    pub of_sample: Vec<usize>,
    /// The caller's label for each class, ascending.
    pub original: Vec<usize>,
}

impl Labels {
    pub fn new(labels: &[usize], samples: usize) -> Result<Self> {
        check_labels(labels, samples, MAX_CLASSES)?;
        let mut original = labels.to_vec();
        original.sort_unstable();
        original.dedup();
        original.shrink_to_fit();
        if original.len() < 2 {
            return Err(Error::OneClass);
        }
        let of_sample = labels.iter().map(|l| original.partition_point(|o| o < l)).collect();
        Ok(Self { of_sample, original })
    }

    pub fn classes(&self) -> usize {
        self.original.len()
    }

    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.classes()];
        self.of_sample.iter().for_each(|&class| counts[class] += 1);
        counts
    }
}

/// Checks that there are samples, and that each has a label below `classes`.
pub(crate) fn check_labels(labels: &[usize], samples: usize, classes: usize) -> Result<()> {
    if labels.len() != samples {
        return Err(Error::Lengths { samples, labels: labels.len() });
    }
    match labels.iter().max() {
        None => Err(Error::Empty),
        Some(&label) if label >= classes => Err(Error::Label { label, classes }),
        Some(_) => Ok(()),
    }
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    // Four separate sums let the compiler use vector instructions.
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let add = |sums: [f64; 4], (a, b): (&[f64; 4], &[f64; 4])| {
        std::array::from_fn(|i| sums[i] + (a[i] - b[i]) * (a[i] - b[i]))
    };
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| (a - b) * (a - b));
    a.iter().zip(b).fold([0.0; 4], add).into_iter().chain(rest).sum()
}

/// The position of the largest value; the first of several.
pub(crate) fn argmax<T: PartialOrd>(values: &[T]) -> usize {
    (1..values.len()).fold(0, |best, i| if values[i] > values[best] { i } else { best })
}

/// Scales `values` to sum to one, and returns their former sum.
pub(crate) fn normalise(values: &mut [f64]) -> f64 {
    let sum = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
    sum
}
