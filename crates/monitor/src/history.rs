//! A machine's past in bounded memory, for summaries and figures.

use manifold::faer::Mat;
use manifold::{Method, Settings};

use crate::record::Record;
use crate::state::State;

/// With more records than this, every second one is dropped. It is more than a figure can show.
const MAX_RECORDS: u64 = 4000;
/// An embedding is fitted to no more than this many, since its cost grows with their cube.
const MAX_FITTED: usize = 400;
/// A kernel wider than the default, since a life is one long path and no set of clusters.
const GAMMA_SCALE: f64 = 0.1;

/// Of `count` records, those are kept whose sequence number is a multiple of this.
pub(crate) fn stride(count: u64) -> u64 {
    (count / (MAX_RECORDS + 1) + 1).next_power_of_two()
}

/// An evenly thinned run of records, and those that matter most.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The [`stride`] by which `thinned` was chosen.
    stride: u64,
    thinned: Vec<Record>,
    /// The last record of the baseline so far.
    pub last_learnt: Option<Record>,
    /// The first record with a warning or an alarm. It has the evidence.
    pub first_warning: Option<Record>,
    /// The first record with an alarm.
    pub first_alarm: Option<Record>,
    /// The latest record that was not skipped.
    pub last_judged: Option<Record>,
    /// The latest record.
    pub last: Option<Record>,
}

impl History {
    /// Adds the next record.
    pub fn push(&mut self, record: &Record) {
        let keep = |slot: &mut Option<Record>, wanted: bool| {
            if wanted {
                *slot = Some(record.clone());
            }
        };
        let (warned, alarmed) = (self.first_warning.is_some(), self.first_alarm.is_some());
        keep(&mut self.last_learnt, record.learnt);
        keep(&mut self.first_warning, !warned && record.state >= State::Warning);
        keep(&mut self.first_alarm, !alarmed && record.state == State::Alarm);
        keep(&mut self.last_judged, record.state != State::Skipped);
        keep(&mut self.last, true);
        let stride = stride(record.sequence);
        if std::mem::replace(&mut self.stride, stride) != stride {
            self.thinned.retain(|kept| kept.sequence.is_multiple_of(stride));
        }
        if record.sequence.is_multiple_of(stride) {
            self.thinned.push(record.clone());
        }
    }

    /// Every record that is held, in order.
    pub fn records(&self) -> Vec<&Record> {
        let Self { last_learnt, first_warning, first_alarm, last_judged, last, .. } = self;
        let marked = [last_learnt, first_warning, first_alarm, last_judged, last];
        let mut records: Vec<_> = self.thinned.iter().chain(marked.into_iter().flatten()).collect();
        records.sort_by_key(|record| record.sequence);
        records.dedup_by_key(|record| record.sequence);
        records
    }

    /// The records that were not skipped, each with its place in a plane that LGPE fits to their
    /// features. It is fitted to the whole history, so it illustrates verdicts and decides none.
    pub fn path(&self) -> Result<Vec<(&Record, [f64; 2])>, manifold::Error> {
        let (records, points): (Vec<_>, Vec<_>) = (self.records().into_iter())
            .filter_map(|record| Some((record, record.features.first()?.point())))
            .unzip();
        let columns = points.first().map_or(0, Vec::len);
        // Every feature is in dB, so none needs scaling.
        let matrix = |stride: usize| {
            Mat::from_fn(points.len().div_ceil(stride), columns, |i, j| points[i * stride][j])
        };
        let settings =
            Settings { dimensions: 2, gamma_scale: GAMMA_SCALE, ..Settings::new(Method::Lgpe) };
        let fitted = matrix(points.len().div_ceil(MAX_FITTED).max(1));
        let plane = settings.fit(fitted.as_ref(), None)?.transform(matrix(1).as_ref())?;
        let place = |(i, record)| (record, [plane[(i, 0)], plane[(i, 1)]]);
        Ok(records.into_iter().enumerate().map(place).collect())
    }
}
