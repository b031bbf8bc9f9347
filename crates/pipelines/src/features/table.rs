//! Features once they are computed.

use std::ops::Range;
use std::path::Path;

use faer::{Mat, MatRef};

use super::{Extractor, Outline};
use crate::{Dataset, Pipeline, Progress, Result};

/// The features of one signal's segments, and of any noisy copies of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    pub(super) width: usize,
    /// Rows for each segment: the clean one, then the noisy ones.
    pub(crate) versions: usize,
    pub(super) values: Vec<f64>,
    /// One for each row.
    pub(super) outlines: Vec<Outline>,
}

impl Features {
    /// How many segments there are.
    pub fn segments(&self) -> usize {
        self.outlines.len() / self.versions.max(1)
    }

    /// A row for each segment, without added noise.
    pub fn matrix(&self) -> MatRef<'_, f64> {
        let stride = self.versions * self.width;
        MatRef::from_row_major_slice_with_stride(&self.values, self.segments(), self.width, stride)
    }

    /// The rows of some segments: `versions` of each, the clean one first.
    pub(crate) fn rows(&self, segments: Range<usize>) -> impl Iterator<Item = &[f64]> {
        let row = self.versions * self.width;
        self.values[segments.start * row..segments.end * row].chunks_exact(self.width)
    }

    /// The outlines of one version of some segments.
    pub(crate) fn outlines(&self, segments: Range<usize>, version: usize) -> Vec<Outline> {
        segments.map(|segment| self.outlines[segment * self.versions + version]).collect()
    }
}

/// The features of a whole data set, a row for each segment.
#[derive(Clone, Debug)]
pub struct FeatureTable {
    /// The names of the columns of `values`.
    pub names: Vec<String>,
    /// The signal that each row comes from.
    pub files: Vec<String>,
    /// Each row's label.
    pub labels: Vec<String>,
    /// Each row's place in its signal, from 0.
    pub segments: Vec<usize>,
    /// The features, not standardised.
    pub values: Mat<f64>,
}

impl FeatureTable {
    /// Computes a pipeline's features.
    pub fn new(pipeline: &Pipeline, dataset: &Dataset, progress: &dyn Progress) -> Result<Self> {
        let extractor = Extractor::new(pipeline, dataset)?;
        let features = extractor.extract(dataset, |_| false, progress)?;
        let members = features.iter().map(Features::segments).enumerate();
        let rows: Vec<_> = members.flat_map(|(m, count)| (0..count).map(move |s| (m, s))).collect();
        let (names, labels, members) = (extractor.names(), dataset.labels(), dataset.members());
        Ok(Self {
            files: rows.iter().map(|&(m, _)| members[m].name().to_owned()).collect(),
            labels: rows.iter().map(|&(m, _)| labels[members[m].class].clone()).collect(),
            segments: rows.iter().map(|&(_, segment)| segment).collect(),
            values: Mat::from_fn(rows.len(), names.len(), |row, column| {
                let (member, segment) = rows[row];
                features[member].matrix()[(segment, column)]
            }),
            names,
        })
    }

    /// Writes `.csv`, with the file, label and segment first, or `.npy`, with the features alone.
    pub fn write(&self, path: &Path) -> Result<()> {
        let segments: Vec<String> = self.segments.iter().map(usize::to_string).collect();
        let columns = self.names.iter().enumerate();
        let table = recordings::Table {
            text: vec![("file", &self.files), ("label", &self.labels), ("segment", &segments)],
            numbers: columns
                .map(|(j, name)| (name.as_str(), self.values.col_as_slice(j)))
                .collect(),
        };
        Ok(recordings::write_table(path, &table)?)
    }
}
