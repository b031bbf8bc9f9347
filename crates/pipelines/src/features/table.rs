//! A data set's features, for use elsewhere.

use std::path::Path;

use faer::Mat;
use rayon::prelude::*;

use super::extractor::MOST_VALUES;
use super::{Extractor, Framing};
use crate::error::in_range;
use crate::progress::advance;
use crate::{Dataset, Member, Pipeline, Progress, Result};

/// The features of a whole data set, a row for each segment.
#[derive(Clone, Debug)]
pub struct FeatureTable {
    /// The names of the columns of `values`.
    pub names: Vec<String>,
    /// The recording that each row comes from.
    pub files: Vec<String>,
    /// Each row's label.
    pub labels: Vec<String>,
    /// Each row's group, or else its recording. A split must keep a group on one side.
    pub groups: Vec<String>,
    /// Each row's place in its recording, from 0.
    pub segments: Vec<usize>,
    /// The rate and the length of the segments.
    pub framing: Framing,
    /// Samples from the start of one segment to that of the next.
    pub step: usize,
    /// The features, not standardised.
    pub values: Mat<f64>,
}

impl FeatureTable {
    /// Computes a pipeline's features.
    pub fn new(pipeline: &Pipeline, dataset: &Dataset, progress: &dyn Progress) -> Result<Self> {
        Self::overlapping(pipeline, 0.0, dataset, progress)
    }

    /// The same for segments that have the share `overlap` in common with the next.
    pub fn overlapping(
        pipeline: &Pipeline,
        overlap: f64,
        dataset: &Dataset,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut extractor = Extractor::new(pipeline, dataset)?;
        let (framing, names) = (*extractor.framing(), extractor.names());
        extractor.step = step(&framing, overlap)?;
        let features = extractor.extract(dataset, |_| false, progress)?;
        let rows =
            Vec::from_iter(features.iter().map(|one| Vec::from_iter(one.rows(0..one.segments()))));
        Ok(Self::of(dataset, framing, extractor.step, names, &rows))
    }

    /// The segments themselves, as a pipeline's features see them, under no names.
    pub fn of_samples(
        pipeline: &Pipeline,
        overlap: f64,
        dataset: &Dataset,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let framing = *Extractor::unfitted(pipeline, dataset)?.framing();
        let (step, members) = (step(&framing, overlap)?, dataset.members());
        let count: usize = members.iter().map(|member| framing.count_by(step, &member.facts)).sum();
        if count * framing.segment > MOST_VALUES {
            return Err(dataset.error(format_args!(
                "its {count} segments pass the limit of {MOST_VALUES} samples; use fewer recordings or less overlap"
            )));
        }
        progress.start("Segments", members.len());
        let cut = |member: &Member| {
            advance(progress, 1).and(framing.segments_by(step, &*member.measurement()?))
        };
        let rows: Vec<_> = members.par_iter().map(cut).collect::<Result<_>>()?;
        Ok(Self::of(dataset, framing, step, Vec::new(), &rows))
    }

    /// `rows` has those of each member.
    fn of(
        dataset: &Dataset,
        framing: Framing,
        step: usize,
        names: Vec<String>,
        rows: &[Vec<impl AsRef<[f64]>>],
    ) -> Self {
        let places =
            rows.iter().enumerate().flat_map(|(m, own)| (0..own.len()).map(move |s| (m, s)));
        let (members, segments): (Vec<usize>, Vec<usize>) = places.unzip();
        let rows = Vec::from_iter(rows.iter().flatten().map(AsRef::as_ref));
        let each =
            |text: &dyn Fn(usize) -> String| members.iter().map(|&member| text(member)).collect();
        Self {
            files: each(&|member| dataset.members()[member].name().into()),
            labels: each(&|member| dataset.label(dataset.members()[member].class).into()),
            groups: each(&|member| dataset.group_of(member).into()),
            values: Mat::from_fn(rows.len(), rows.first().map_or(0, |row| row.len()), |i, j| {
                rows[i][j]
            }),
            names,
            segments,
            framing,
            step,
        }
    }

    /// Whether any group is more than its recording.
    pub fn has_groups(&self) -> bool {
        self.groups != self.files
    }

    /// Writes `.npy`, with the features alone, or `.csv`, with the file, the label, the segment and any group first.
    pub fn write(&self, path: &Path) -> Result<()> {
        let segments: Vec<String> = self.segments.iter().map(usize::to_string).collect();
        let mut text =
            vec![("file", &self.files[..]), ("label", &self.labels), ("segment", &segments)];
        text.extend(self.has_groups().then_some(("group", &self.groups[..])));
        let columns = self.names.iter().enumerate();
        let numbers =
            columns.map(|(j, name)| (name.as_str(), self.values.col_as_slice(j))).collect();
        Ok(recordings::write_table(path, &recordings::Table { text, numbers })?)
    }
}

fn step(framing: &Framing, overlap: f64) -> Result<usize> {
    in_range("overlap", overlap, 0.0..=0.99)?;
    Ok((framing.segment as f64 * (1.0 - overlap)).round() as usize)
}
