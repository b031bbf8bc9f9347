//! A pipeline's features, made concrete for one data set and computed on all threads.

use std::ops::Range;

use emd_core::{Modes, Plan, Scratch};
use machine::Machine;
use measurement::Measurement;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::block::Segment;
use super::kinematic::Rotation;
use super::layout::lay_out;
use super::{Block, Failure, Features, Framing, ImfCount, bands::outline};
use crate::folds::RUN;
use crate::input::{Facts, Input, checked, only_channel};
use crate::progress::advance;
use crate::{Dataset, Error, Member, Part, Pipeline, Progress, Result};

/// The most feature values that a data set may have: 2 GiB, which training copies once.
pub(super) const MOST_VALUES: usize = 1 << 28;
/// Noisy copies are made at every level up to about this many; beyond it, each segment gets fewer,
/// so that the time of training grows no faster than the data.
const MOST_COPIES: usize = 100_000;
/// Recordings are read in batches of about this many samples, which bounds their memory to 64 MiB.
const BATCH_SAMPLES: usize = 1 << 23;
/// The choice of the IMF count looks at this many training segments, so that it costs little beside
/// the features.
const SURVEYED: usize = 64;

/// Computes features. Those of a segment depend on nothing but its samples, its speed and this.
pub struct Extractor {
    /// With only the blocks that apply.
    pipeline: Pipeline,
    framing: Framing,
    plan: Option<Plan>,
    /// Samples from one segment's start to the next's. Only a table's overlap, since a split must part them.
    pub(super) step: usize,
}

/// The noisy copies to make of one recording's segments.
#[derive(Clone, Copy, Default)]
struct Noise {
    copies: usize,
    member: usize,
}

impl Extractor {
    /// Fits the framing, the optional blocks and an automatic IMF count to a whole data set.
    pub fn new(pipeline: &Pipeline, dataset: &Dataset) -> Result<Self> {
        let extractor = Self::unfitted(pipeline, dataset)?;
        Ok(extractor.fitted(dataset, &dataset.parts(&extractor.framing))?.unwrap_or(extractor))
    }

    /// Like [`new`](Self::new), but looks at no samples, and so leaves an automatic count open.
    pub(crate) fn unfitted(pipeline: &Pipeline, dataset: &Dataset) -> Result<Self> {
        pipeline.validate()?;
        let (framing, pipeline) = lay_out(pipeline, dataset)?;
        let extractor = Self::with(framing, pipeline)?;
        dataset.members().iter().try_for_each(|member| extractor.admit(&member.facts))?;
        Ok(extractor)
    }

    /// With its IMF count chosen from `parts`, or `None` if there is nothing to choose.
    pub(crate) fn fitted(&self, dataset: &Dataset, parts: &[Part]) -> Result<Option<Self>> {
        let mut pipeline = self.pipeline.clone();
        let open = pipeline.features.iter_mut().find_map(|block| match block {
            Block::ImfEntropies(block) if block.imfs == ImfCount::Auto => Some(block),
            _ => None,
        });
        let Some(block) = open else { return Ok(None) };
        let all = parts.iter().flat_map(|part| part.segments.clone().map(|at| (part.member, at)));
        let step = all.clone().count().div_ceil(SURVEYED).max(1);
        let mut segments = Vec::new();
        for places in all.step_by(step).collect::<Vec<_>>().chunk_by(|a, b| a.0 == b.0) {
            let member = &dataset.members()[places[0].0];
            let measurement = member.measurement()?;
            let channel = self.framing.conformed(only_channel(&measurement)?);
            let (channel, length) =
                (channel.map_err(|error| member.facts.error(error))?, self.framing.segment);
            for (_, at) in places {
                let segment = self.framing.filtered(&channel.samples[at * length..][..length]);
                segments.push(segment.map_err(|error| member.facts.error(error))?.into_owned());
            }
        }
        block.choose_count(&segments, self.pipeline.seed).map_err(|error| dataset.error(error))?;
        Self::with(self.framing, pipeline).map(Some)
    }

    pub(crate) fn with(framing: Framing, mut pipeline: Pipeline) -> Result<Self> {
        pipeline.segment = framing.segment;
        let plan = pipeline.features.iter_mut().find_map(|block| match block {
            Block::ImfEntropies(block) => {
                block.sifts = Some(block.most_sifts());
                Some(Plan::new(&block.decomposition(pipeline.seed), framing.segment))
            }
            _ => None,
        });
        Ok(Self {
            plan: plan.transpose().map_err(Error::pipeline)?,
            pipeline,
            step: framing.segment,
            framing,
        })
    }

    /// How it cuts recordings.
    pub fn framing(&self) -> &Framing {
        &self.framing
    }

    /// The blocks that it computes.
    pub fn blocks(&self) -> &[Block] {
        &self.pipeline.features
    }

    /// The names of the columns.
    pub fn names(&self) -> Vec<String> {
        self.blocks().iter().flat_map(Block::names).collect()
    }

    /// The features of a measurement's one channel, once it is repaired.
    pub fn features(
        &self,
        measurement: &Measurement,
        machine: &Machine,
        progress: &dyn Progress,
    ) -> Result<Features> {
        self.features_of(&Input::new(&*checked(measurement)?, machine)?, progress)
    }

    pub(crate) fn features_of(&self, input: &Input, progress: &dyn Progress) -> Result<Features> {
        self.admit(&input.facts)?;
        self.compute(input, Noise::default(), progress)
    }

    /// The features of each member. Those for whose index `trains` is true also get the noisy
    /// copies that the pipeline trains on.
    pub fn extract(
        &self,
        dataset: &Dataset,
        trains: impl Fn(usize) -> bool + Sync,
        progress: &dyn Progress,
    ) -> Result<Vec<Features>> {
        let (members, parts) = (dataset.members(), dataset.parts(&self.framing));
        members.iter().try_for_each(|member| self.admit(&member.facts))?;
        let segments: usize =
            members.iter().map(|member| self.framing.count_by(self.step, &member.facts)).sum();
        let training = parts.iter().filter(|part| trains(part.member));
        let training: usize = training.map(|part| part.segments.len()).sum();
        let copies = self.pipeline.training_noise.len().min((MOST_COPIES / training.max(1)).max(1));
        if (segments + training * copies) * self.names().len() > MOST_VALUES {
            return Err(dataset.error(format_args!(
                "its {segments} segments pass the limit of {MOST_VALUES} feature values; \
                 use longer segments, fewer features or fewer recordings"
            )));
        }
        progress.start("Features", segments);
        let mut features = Vec::with_capacity(members.len());
        for batch in batches(members) {
            let compute = |member| {
                let noise = Noise { copies: if trains(member) { copies } else { 0 }, member };
                let measurement = members[member].measurement()?;
                self.compute(&Input::new(&measurement, members[member].machine())?, noise, progress)
            };
            features.extend(batch.into_par_iter().map(compute).collect::<Result<Vec<_>>>()?);
        }
        Ok(features)
    }

    fn admit(&self, facts: &Facts) -> Result<()> {
        self.framing.admit(facts)?;
        let needing = self.blocks().iter().find(|block| block.kinematic().is_some());
        let Some((block, setting)) = needing.zip(facts.lacking()) else { return Ok(()) };
        let message = format!(
            "the `{}` features need the speed and the bearing; give the {setting}, here or in a manifest",
            block.kind(),
        );
        Err(facts.error(message).mended_by(setting))
    }

    fn compute(&self, input: &Input, noise: Noise, progress: &dyn Progress) -> Result<Features> {
        let Input { channel, speed, facts } = input;
        let channel = self.framing.conformed(channel).map_err(|error| facts.error(error))?;
        let segments =
            channel.samples.par_windows(self.framing.segment).step_by(self.step).enumerate();
        let empty = Features {
            width: self.names().len(),
            versions: 1 + noise.copies,
            ..Features::default()
        };
        let one = |work: &mut (Scratch, Modes), (index, clean): (usize, &[f64])| {
            let rotation = speed.as_ref().zip(facts.orders).map(|(speed, orders)| Rotation {
                speed,
                orders,
                rate: self.framing.rate,
                true_rate: channel.rate,
                start: channel.start + (index * self.step) as f64 / channel.rate,
            });
            let mut rows = empty.clone();
            let copies = (0..noise.copies).map(|copy| self.noisy(clean, noise, index, copy));
            std::iter::once(clean.to_vec())
                .chain(copies)
                .try_for_each(|version| self.append(&version, rotation, work, &mut rows))
                .map_err(|error| facts.error(format_args!("segment {}: {error}", index + 1)))?;
            advance(progress, 1).map(|()| rows)
        };
        let each: Vec<Features> =
            segments.map_init(Default::default, one).collect::<Result<_>>()?;
        let values = each.iter().map(|rows| &rows.values[..]).collect::<Vec<_>>().concat();
        let outlines = each.iter().map(|rows| &rows.outlines[..]).collect::<Vec<_>>().concat();
        Ok(Features { values, outlines, ..empty })
    }

    fn append(
        &self,
        segment: &[f64],
        rotation: Option<Rotation>,
        (scratch, modes): &mut (Scratch, Modes),
        rows: &mut Features,
    ) -> Result<(), Failure> {
        let samples = &self.framing.filtered(segment)?;
        if let Some(plan) = &self.plan {
            plan.decompose_into(samples, scratch, modes)?;
        }
        let segment = Segment { samples, modes, rotation };
        self.blocks().iter().try_for_each(|block| block.append(&segment, &mut rows.values))?;
        let outline = outline(samples)?;
        if !(rows.values.iter().sum::<f64>() + f64::from(outline.iter().sum::<f32>())).is_finite() {
            return Err("the samples are so large that a feature overflows; scale them down".into());
        }
        rows.outlines.push(outline);
        Ok(())
    }

    fn noisy(&self, clean: &[f64], noise: Noise, segment: usize, copy: usize) -> Vec<f64> {
        // Where there are fewer copies than levels, runs of segments take the levels in turn.
        let levels = &self.pipeline.training_noise;
        let ratio_db = levels[(noise.member + segment / RUN + copy) % levels.len()];
        let deviation = dsp::stats::sd(clean) / 10f64.powf(ratio_db / 20.0);
        let place = (noise.member as u64) << 36 | (segment as u64) << 4 | copy as u64;
        let stream: u64 = Xoshiro256PlusPlus::seed_from_u64(self.pipeline.seed).random();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(stream ^ place);
        clean.iter().map(|x| x + deviation * random.sample::<f64, _>(StandardNormal)).collect()
    }
}

/// Runs of members that may be in memory together: enough to keep every thread reading.
fn batches(members: &[Member]) -> Vec<Range<usize>> {
    let (mut batches, mut start, mut samples) = (Vec::new(), 0, 0);
    for (end, member) in (1..).zip(members) {
        samples += member.facts.samples;
        if samples >= BATCH_SAMPLES || end == members.len() {
            batches.push(start..end);
            (start, samples) = (end, 0);
        }
    }
    batches
}
