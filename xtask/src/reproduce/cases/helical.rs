//! The first paper's gear experiment, on three builds of the PHM 2009 gearbox.

use std::ops::Range;

use anyhow::Result;
use measurement::Channel;

use super::take::Take;
use super::{Case, Data, Experiment, Loader, Scoring};

const BUILDS: [(&str, &str); 3] =
    [("good", "helical1"), ("chipped", "helical2"), ("broken", "helical3")];
const RUNS: [&str; 2] = ["30hz_High_1", "45hz_Low_1"];
/// The sensor on the output side, next to the damaged gear.
const CHANNEL: &str = "2";
/// A recording then holds the paper's 50 segments, and a segment most of a turn of the damaged gear.
const DECIMATION: usize = 5;
const SEGMENTS: usize = 50;

pub const AS_THE_PAPER: Case = Case {
    name: "phm2009-gears",
    title: "Good, chipped or broken tooth",
    protocol: "The PHM 2009 helical gearbox at 30 Hz, output side, at 13.3 kHz. 50 segments of 1024 samples \
        from one recording of each class; the first half trains and the second tests. Each class is one build \
        of the box, so a method may tell the builds apart and not the teeth. The broken one also has bad \
        bearings and a bent shaft.",
    spread: "3 seeds",
    data_set: Some("phm2009"),
    experiment: Some(Experiment::Gears),
    scoring: Scoring::Accuracy,
    segment: 1024,
    load: as_the_paper,
};

pub const CROSS_SPEED: Case = Case {
    name: "phm2009-cross-speed",
    title: "The same gears at another speed",
    protocol: "The builds of phm2009-gears. Training is at 30 Hz and high load or at 45 Hz and low load, and \
        testing at the other, on 50 segments of each class. Each class is still one build.",
    spread: "the 2 directions",
    experiment: None,
    load: cross_speed,
    ..AS_THE_PAPER
};

fn as_the_paper(loader: &mut Loader) -> Result<Data> {
    let mut data = Data::default();
    let train = add(&mut data, loader, RUNS[0], 0..SEGMENTS / 2)?;
    let test = add(&mut data, loader, RUNS[0], SEGMENTS / 2..SEGMENTS)?;
    data.repeated_split(&train, &test);
    Ok(data)
}

fn cross_speed(loader: &mut Loader) -> Result<Data> {
    let mut data = Data::default();
    let speeds = RUNS
        .iter()
        .map(|run| add(&mut data, loader, run, 0..SEGMENTS))
        .collect::<Result<Vec<_>>>()?;
    data.across(&speeds);
    Ok(data)
}

/// Adds some segments of each build, which are resampled without the rest.
fn add(
    data: &mut Data,
    loader: &mut Loader,
    run: &str,
    segments: Range<usize>,
) -> Result<Vec<usize>> {
    let one = |(label, build): (&str, &str)| {
        let file =
            &loader.files("phm2009", |file| file.path.contains(&format!("{build}_{run}")))[0];
        let span = DECIMATION * AS_THE_PAPER.segment;
        let take = loader.read(file, CHANNEL)?.cut(segments.start * span..segments.end * span);
        let samples = dsp::resample(&take.channel().samples, DECIMATION as f64, 1.0)?;
        let channel = Channel::new(samples, take.channel().rate / DECIMATION as f64);
        Ok(data.add(label, Take::from(take.measurement.with_channel(channel))))
    };
    BUILDS.into_iter().map(one).collect()
}
