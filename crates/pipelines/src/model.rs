//! A trained pipeline.

use drivetrain::Diagnosis;
use faer::Mat;
use machine::{Machine, Orders};
use measurement::{Measurement, Unit};

use crate::input::{Input, checked};
use crate::map::Map;
use crate::opinion::Opinion;
use crate::progress::advance;
use crate::{
    Dataset, Extractor, Framing, Judge, Learner, Pipeline, Progress, Result, Training, Trials,
    Verdict,
};

/// Names the condition of a recording.
pub struct Model {
    /// The bearing, if all training data had the same.
    pub(crate) orders: Option<Orders>,
    pub(crate) extractor: Extractor,
    pub(crate) judge: Judge,
    pub(crate) map: Map,
}

impl Model {
    /// Fits a pipeline to all of a data set.
    pub fn train(pipeline: &Pipeline, dataset: &Dataset, progress: &dyn Progress) -> Result<Self> {
        let extractor = Extractor::new(pipeline, dataset)?;
        dataset.check_teaches()?;
        let features = &extractor.extract(dataset, |_| true, progress)?;
        let framing = *extractor.framing();
        let training =
            Training { blocks: extractor.blocks(), features, parts: &dataset.parts(&framing) };
        progress.start("Training", 1);
        let learner =
            Learner::fit(&Pipeline { segment: framing.segment, ..pipeline.clone() }, training)?;
        let judge = Judge::new(learner, dataset, training)?;
        let mut bearings = dataset.members().iter().map(|member| member.facts.orders);
        let model = Self {
            orders: bearings.next().flatten().filter(|&first| bearings.all(|b| b == Some(first))),
            extractor: Extractor::with(framing, judge.learner.pipeline().clone())?,
            map: Map::new(&judge.learner, training)?,
            judge: Judge { learner: judge.learner.narrowed(), ..judge },
        };
        advance(progress, 1).map(|()| model)
    }

    /// Whether one that was read from a file is safe to use.
    pub(crate) fn is_valid(&self) -> bool {
        self.framing().is_valid() && self.judge.is_valid() && self.map.is_valid(self.labels().len())
    }

    /// The labels that it knows.
    pub fn labels(&self) -> &[String] {
        &self.judge.labels
    }

    /// How each label did on groups that were left out of training.
    pub fn trials(&self) -> Vec<Trials> {
        self.judge.records.iter().map(|record| record.trials).collect()
    }

    /// The pipeline, with the settings that training chose.
    pub fn pipeline(&self) -> &Pipeline {
        self.judge.learner.pipeline()
    }

    /// The unit, the rate and the segment length that it works at.
    pub fn framing(&self) -> &Framing {
        self.extractor.framing()
    }

    /// Some training segments: the index of each one's label, and its place on the first two axes
    /// of the embedding (or of a PCA, if the pipeline has none).
    pub fn training_points(&self) -> &[(usize, [f64; 2])] {
        &self.map.points
    }

    /// Pools the verdicts on the segments of a measurement's one channel, after repairing it and
    /// bringing it to the model's unit and rate. A shaft with no bearing described has that of the
    /// training data. With a bearing and a speed, the untrained diagnosis bears on the confidence.
    pub fn diagnose(
        &self,
        measurement: &Measurement,
        machine: &Machine,
        progress: &dyn Progress,
    ) -> Result<Verdict> {
        let verdict = self.decide(measurement, machine, progress)?;
        Ok(self.weigh(verdict, measurement, machine, None))
    }

    /// The probability of each label, with a row for each segment of each member of a data set.
    pub fn probabilities(&self, dataset: &Dataset, progress: &dyn Progress) -> Result<Mat<f64>> {
        let features = &self.extractor.extract(dataset, |_| false, progress)?;
        let all = Training {
            blocks: self.extractor.blocks(),
            features,
            parts: &dataset.parts(self.framing()),
        };
        self.judge.learner.probabilities(all.rows(&all.columns(all.blocks), false).0.as_ref())
    }

    /// The names of the features that it reads.
    pub fn feature_names(&self) -> Vec<String> {
        self.extractor.names()
    }

    /// The verdict, still to be [weighed](Self::weigh).
    pub(crate) fn decide(
        &self,
        measurement: &Measurement,
        machine: &Machine,
        progress: &dyn Progress,
    ) -> Result<Verdict> {
        let repaired = checked(measurement)?;
        let (framing, channel) = (self.framing(), &repaired.channels[0]);
        let filled = framing.filled(channel).map(|filled| repaired.with_channel(filled));
        let mut input = Input::new(filled.as_ref().unwrap_or(&repaired), machine)?;
        if machine.nearest_shaft(&channel.position).bearings.is_empty() {
            input.facts.orders = self.orders;
        }
        if let Some(other) = channel.other_quantity
            && framing.unit.is_some_and(Unit::is_vibration)
        {
            let reason = format!("The channel holds {other}, and the model knows only vibration.");
            return Ok(self.judge.abstain(reason, &channel.problems));
        }
        let was_cut = channel.samples.len() < measurement.channels[0].samples.len();
        if was_cut && framing.count(input.facts.samples, channel.rate) == 0 {
            let reason = "Less than a segment of the recording is usable.";
            return Ok(self.judge.abstain(reason.into(), &channel.problems));
        }
        let features = self.extractor.features_of(&input, progress)?;
        let decide = || -> Result<Verdict> {
            let points = self.map.places(self.judge.learner.embed(features.matrix())?.as_ref())?;
            let verdict =
                self.judge.decide(&features, 0..features.segments(), &channel.problems)?;
            Ok(Verdict { points, ..verdict })
        };
        let verdict = decide().map_err(|error| input.facts.error(error))?;
        Ok(match input.facts.samples - channel.samples.len() {
            0 => verdict,
            missing => verdict.noting(&format!(
                "The recording is {:.1}% short of a segment, and its end was mirrored to fill it.",
                100.0 * missing as f64 / input.facts.samples as f64
            )),
        })
    }

    /// Gives a verdict its confidence. The untrained diagnosis is made here unless it is at hand.
    pub(crate) fn weigh(
        &self,
        verdict: Verdict,
        measurement: &Measurement,
        machine: &Machine,
        untrained: Option<&Diagnosis>,
    ) -> Verdict {
        let assumed = self.orders.filter(|_| !machine.has_bearings_or_gears()).map(Machine::from);
        let opinion = match untrained {
            Some(diagnosis) => Opinion::of(diagnosis),
            None => Opinion::on(measurement, assumed.as_ref().unwrap_or(machine)),
        };
        self.judge.weigh(verdict, opinion)
    }
}
