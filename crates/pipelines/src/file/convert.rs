//! Between a model and its schema. Every field is named, so that a new setting cannot be left out.

use emd_core::{Method, Stop, Vmd};
use entropy::{Approximate, Dispersion, Fuzzy, Measure, Permutation, Sample, Spectral};
use machine::Orders;

use super::schema::{self, Decomposition, Entropy};
use crate::familiarity::{Familiarity, Spectrum};
use crate::features::{
    BandEnergies, Block, Entropies, FaultOrders, ImfCount, ImfEntropies, Kinematic,
    SpectralProfile, Term,
};
use crate::judge::Record;
use crate::learner::Column;
use crate::map::Map;
use crate::{Extractor, Framing, Judge, Learner, Model, Pipeline, Search, Trials};

pub fn store(model: &Model) -> schema::Model {
    let Model { orders, extractor, judge, map } = model;
    let Judge { labels, learner, familiarity, records } = judge.clone();
    let record = |Record { trials: Trials { given, right }, diagnosed }| schema::Record {
        given,
        right,
        diagnosed,
    };
    let Framing { unit, rate, bandwidth, segment } = *extractor.framing();
    let Learner { pipeline, columns, embedding, classifier } = learner;
    let Familiarity { clean, noisy, limit } = familiarity;
    let Map { view, points } = map.clone();
    let column = |Column { index: _, mean, factor }| schema::Column { mean, factor };
    let point = |(class, place)| schema::Point { class, place };
    let bearing =
        |Orders { outer, inner, ball, cage }| schema::Bearing { outer, inner, ball, cage };
    schema::Model {
        labels,
        unit: unit.map(|unit| unit.symbol().to_owned()),
        bearing: orders.map(bearing),
        rate,
        segment,
        bandwidth,
        seed: pipeline.seed,
        features: each(pipeline.features),
        columns: columns.into_iter().map(column).collect(),
        embedding,
        classifier,
        familiarity: schema::Familiarity { clean: each(clean), noisy: each(noisy), limit },
        records: Some(records.into_iter().map(record).collect()),
        map: schema::Map { view, points: points.into_iter().map(point).collect() },
        training: schema::Training {
            revolutions: pipeline.revolutions,
            bandwidth: pipeline.bandwidth,
            noise: pipeline.training_noise,
            embedding: pipeline.embedding,
            classifier: pipeline.classifier,
        },
    }
}

/// `None` if a setting is out of range. The fitted parts are not checked.
pub fn restore(stored: schema::Model) -> Option<Model> {
    let schema::Model { labels, rate, segment, bandwidth, seed, training, .. } = stored;
    let schema::Model { embedding, classifier, .. } = stored;
    let schema::Familiarity { clean, noisy, limit } = stored.familiarity;
    let schema::Map { view, points } = stored.map;
    let pipeline = Pipeline {
        segment,
        revolutions: training.revolutions,
        bandwidth: training.bandwidth,
        training_noise: training.noise,
        seed,
        features: each(stored.features),
        embedding: training.embedding,
        classifier: training.classifier,
        search: Search::default(),
    };
    pipeline.validate().ok()?;
    let column = |(index, schema::Column { mean, factor })| Column { index, mean, factor };
    let columns = stored.columns.into_iter().enumerate().map(column).collect();
    let point = |schema::Point { class, place }| (class, place);
    let orders = |schema::Bearing { outer, inner, ball, cage }| Orders { outer, inner, ball, cage };
    let unit = stored.unit.map(|symbol| symbol.parse()).transpose().ok()?;
    let record = |schema::Record { given, right, diagnosed }| Record {
        trials: Trials { given, right },
        diagnosed,
    };
    let records = match stored.records {
        Some(records) => records.into_iter().map(record).collect(),
        None => vec![Record::default(); labels.len()],
    };
    Some(Model {
        orders: stored.bearing.map(orders),
        extractor: Extractor::with(Framing { unit, rate, bandwidth, segment }, pipeline.clone())
            .ok()?,
        judge: Judge {
            labels,
            records,
            learner: Learner { pipeline, columns, embedding, classifier },
            familiarity: Familiarity { clean: each(clean), noisy: each(noisy), limit },
        },
        map: Map { view, points: points.into_iter().map(point).collect() },
    })
}

fn each<A: Into<B>, B>(values: Vec<A>) -> Vec<B> {
    values.into_iter().map(Into::into).collect()
}

impl From<Block> for schema::Block {
    fn from(block: Block) -> Self {
        match block {
            Block::ImfEntropies(block) => {
                let (imfs, sifts) = (block.count(), block.most_sifts());
                let ImfEntropies {
                    method,
                    imfs: _,
                    sifts: _,
                    stop,
                    trials,
                    noise,
                    vmd,
                    wavelet,
                    entropies,
                    scales,
                    composite,
                } = block;
                let Vmd { alpha, tau, tolerance, iterations } = vmd;
                let method = match method {
                    Method::Emd => Decomposition::Emd,
                    Method::Eemd => Decomposition::Eemd,
                    Method::Ceemdan => Decomposition::Ceemdan,
                    Method::Iceemdan => Decomposition::Iceemdan,
                    Method::Vmd => Decomposition::Vmd { alpha, tau, tolerance, iterations },
                    Method::WaveletPackets => Decomposition::WaveletPackets { wavelet },
                };
                let (stop, entropies) = (stop.into(), each(entropies));
                Self::ImfEntropies {
                    method,
                    imfs,
                    sifts,
                    stop,
                    trials,
                    noise,
                    entropies,
                    scales,
                    composite,
                }
            }
            Block::Entropies(Entropies { entropies, scales, composite }) => {
                Self::Entropies { entropies: each(entropies), scales, composite }
            }
            Block::BandEnergies(BandEnergies { bands, top }) => Self::BandEnergies { bands, top },
            Block::SpectralProfile(SpectralProfile { bands, top, kurtosis_bands }) => {
                Self::SpectralProfile { bands, top, kurtosis_bands }
            }
            Block::Rms {} => Self::Rms {},
            Block::FaultOrders(block) => {
                let FaultOrders { optional, order_tracking, slip, speed_tolerance, bands } = block;
                Self::FaultOrders { optional, order_tracking, slip, speed_tolerance, bands }
            }
            Block::EnvelopePeaks(Kinematic { optional, order_tracking }) => {
                Self::EnvelopePeaks { optional, order_tracking }
            }
        }
    }
}

impl From<schema::Block> for Block {
    fn from(block: schema::Block) -> Self {
        use schema::Block as Stored;
        match block {
            Stored::ImfEntropies {
                method,
                imfs,
                sifts,
                stop,
                trials,
                noise,
                entropies,
                scales,
                composite,
            } => {
                // What the method does not use keeps its default.
                let ImfEntropies { mut vmd, mut wavelet, .. } = Default::default();
                let method = match method {
                    Decomposition::Emd => Method::Emd,
                    Decomposition::Eemd => Method::Eemd,
                    Decomposition::Ceemdan => Method::Ceemdan,
                    Decomposition::Iceemdan => Method::Iceemdan,
                    Decomposition::Vmd { alpha, tau, tolerance, iterations } => {
                        vmd = Vmd { alpha, tau, tolerance, iterations };
                        Method::Vmd
                    }
                    Decomposition::WaveletPackets { wavelet: name } => {
                        wavelet = name;
                        Method::WaveletPackets
                    }
                };
                let (imfs, sifts, stop, entropies) =
                    (ImfCount::Fixed(imfs), Some(sifts), stop.into(), each(entropies));
                Self::ImfEntropies(ImfEntropies {
                    method,
                    imfs,
                    sifts,
                    stop,
                    trials,
                    noise,
                    vmd,
                    wavelet,
                    entropies,
                    scales,
                    composite,
                })
            }
            Stored::Entropies { entropies, scales, composite } => {
                Self::Entropies(Entropies { entropies: each(entropies), scales, composite })
            }
            Stored::BandEnergies { bands, top } => Self::BandEnergies(BandEnergies { bands, top }),
            Stored::SpectralProfile { bands, top, kurtosis_bands } => {
                Self::SpectralProfile(SpectralProfile { bands, top, kurtosis_bands })
            }
            Stored::Rms {} => Self::Rms {},
            Stored::FaultOrders { optional, order_tracking, slip, speed_tolerance, bands } => {
                let block = FaultOrders { optional, order_tracking, slip, speed_tolerance, bands };
                Self::FaultOrders(block)
            }
            Stored::EnvelopePeaks { optional, order_tracking } => {
                Self::EnvelopePeaks(Kinematic { optional, order_tracking })
            }
        }
    }
}

/// Converts both ways between two types whose values pair off.
macro_rules! paired {
    ($working:ty, $stored:ty; $([$($one:tt)+] = [$($other:tt)+];)+) => {
        impl From<$working> for $stored {
            fn from(value: $working) -> Self {
                match value { $($($one)+ => $($other)+,)+ }
            }
        }

        impl From<$stored> for $working {
            fn from(value: $stored) -> Self {
                match value { $($($other)+ => $($one)+,)+ }
            }
        }
    };
}

paired! { Stop, schema::Stop;
    [Stop::Count] = [schema::Stop::Count];
    [Stop::SNumber(streak)] = [schema::Stop::SNumber(streak)];
    [Stop::RelativeChange(share)] = [schema::Stop::RelativeChange(share)];
}

paired! { Term, Entropy;
    [Term::Energy] = [Entropy::Energy {}];
    [Term::Of(Measure::Envelope {})] = [Entropy::Envelope {}];
    [Term::Of(Measure::Permutation(Permutation { order, delay, normalise }))]
        = [Entropy::Permutation { order, delay, normalise }];
    [Term::Of(Measure::Sample(Sample { order, delay, tolerance }))]
        = [Entropy::Sample { order, delay, tolerance }];
    [Term::Of(Measure::Fuzzy(Fuzzy { order, delay, tolerance, power }))]
        = [Entropy::Fuzzy { order, delay, tolerance, power }];
    [Term::Of(Measure::Dispersion(Dispersion { order, delay, classes, normalise }))]
        = [Entropy::Dispersion { order, delay, classes, normalise }];
    [Term::Of(Measure::Spectral(Spectral { normalise }))] = [Entropy::Spectral { normalise }];
    [Term::Of(Measure::Approximate(Approximate { order, delay, tolerance }))]
        = [Entropy::Approximate { order, delay, tolerance }];
}

paired! { Spectrum, schema::Spectrum;
    [Spectrum { shape, peaks, level, error }] = [schema::Spectrum { shape, peaks, level, error }];
}
