//! Times one stage through the Rust crates, with the settings of `bench/contenders.py` and `bench/baselines.py`.

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use classify::faer::Mat;
use serde::de::DeserializeOwned;

const IMFS: usize = 9;
const GAMMA: f64 = 0.05;
const RATE: f64 = 48_000.0;
const LEVELS: usize = 5;

/// Print the seconds that a stage takes on an input. `bench` runs this.
#[derive(Debug, clap::Args)]
pub struct TimeLibrary {
    stage: String,
    input: PathBuf,
}

impl TimeLibrary {
    pub fn run(self) -> Result<()> {
        let signal = || recordings::read_channel(&self.input, None).map(|channel| channel.samples);
        let seconds = match self.stage.as_str() {
            "csv" | "mat" | "zipped-mat" | "tdms" | "hdf5" | "parquet" => {
                least(|| recordings::read_channel(&self.input, Some("b")))
            }
            "wav" => least(signal),
            "resample" => least_on(signal()?, |x| dsp::resample(x, 4.0, 1.0)),
            "emd" | "eemd" | "ceemdan" | "iceemdan" => {
                let settings = emd_core::Settings { imfs: Some(IMFS), ..self.method()? };
                least_on(signal()?, |x| emd_core::decompose(x, &settings))
            }
            "vmd" => {
                let vmd = emd_core::Vmd { tolerance: 0.0, iterations: 499, ..Default::default() };
                let settings = emd_core::Settings { imfs: Some(5), vmd, ..self.method()? };
                least_on(signal()?, |x| emd_core::decompose(x, &settings))
            }
            "wavelet-packets" => {
                least_on(signal()?, |x| "db4".parse::<dsp::Wavelet>()?.packets(x, LEVELS))
            }
            "envelope-spectrum" => {
                least_on(signal()?, |x| dsp::envelope::Demodulation::default().spectrum(x, RATE))
            }
            "kurtogram" => least_on(signal()?, |x| dsp::kurtogram(x, RATE, Some(LEVELS))),
            "coherence" => least_on(signal()?, |x| dsp::spectral_coherence(x, RATE, 500.0, 128)),
            "med" => {
                let med = dsp::Med { taps: 30, iterations: 30, tolerance: 0.0 };
                least_on(signal()?, |x| med.of(x, || true))
            }
            "momeda" => {
                let periods = Vec::from_iter((880..900).map(|halves| f64::from(halves) / 2.0));
                least_on(signal()?, |x| dsp::Momeda::default().of(x, &periods, || true))
            }
            "order-tracking" => least_on(signal()?, |x| {
                let rise = 600.0 / x.len() as f64;
                let rpm = Vec::from_iter((0..x.len()).map(|i| 1500.0 + rise * i as f64));
                dsp::ShaftAngle::from_rpm(&rpm, RATE)?.resample(x, 0..x.len(), 2000.0)
            }),
            "refined-composite" => {
                let measure: entropy::Measure = "sample".parse()?;
                least_on(signal()?, |x| measure.refined_composite(x, 5))
            }
            "pca" | "kpca" | "lpp" | "lltsa" | "lgpe" => {
                let settings = manifold::Settings { gamma: Some(GAMMA), ..self.method()? };
                least_on(self.table()?, |(x, _)| {
                    settings.fit(x.as_ref(), None)?.transform(x.as_ref())
                })
            }
            "svm" | "knn" | "bpnn" | "logistic" => {
                let settings: classify::Settings = self.method()?;
                least_on(self.table()?, |(x, y)| {
                    settings.fit(x.as_ref(), y, 0)?.predict(x.as_ref())
                })
            }
            kind => {
                let measure: entropy::Measure = kind.parse()?;
                least_on(signal()?, |x| measure.of(x))
            }
        };
        println!("{}", seconds?);
        Ok(())
    }

    /// The default settings of the method that the stage names.
    fn method<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(toml::from_str(&format!("method = '{}'", self.stage))?)
    }

    /// Features, and the classes in the last column.
    fn table(&self) -> Result<(Mat<f64>, Vec<usize>)> {
        let mut columns = recordings::read(&self.input)?.channels;
        let classes = columns.pop().unwrap_or_default().samples;
        let x = Mat::from_fn(classes.len(), columns.len(), |i, j| columns[j].samples[i]);
        Ok((x, classes.into_iter().map(|class| class as usize).collect()))
    }
}

fn least_on<I, T, E: Into<anyhow::Error>>(
    input: I,
    call: impl Fn(&I) -> Result<T, E>,
) -> Result<f64> {
    least(|| call(black_box(&input)))
}

/// The best of a second's calls, and of three unless they are slow.
fn least<T, E: Into<anyhow::Error>>(call: impl Fn() -> Result<T, E>) -> Result<f64> {
    let (mut least, mut total, mut calls) = (f64::INFINITY, 0.0, 0);
    while total < 1.0 || calls < 3 && total < 10.0 {
        let start = Instant::now();
        black_box(call().map_err(Into::into)?);
        let seconds = start.elapsed().as_secs_f64();
        (least, total, calls) = (least.min(seconds), total + seconds, calls + 1);
    }
    Ok(least)
}
