use std::fmt::Write;

use manifold::{Method, Orthogonality, Settings};
use pipelines::{Extractor, Learner, Pipeline, Search, Training};

use crate::bearings;

/// Each class's mean on each axis, in units of the axis's RMS, to two decimals.
#[test]
fn embeddings_of_the_simulated_bearings_stay_as_they_are() {
    let dataset = bearings(16 * 1024);
    let preset = Pipeline { search: Search::default(), ..Pipeline::load("eemd-lgpe").unwrap() };
    let extractor = Extractor::new(&preset, &dataset).unwrap();
    let features = &extractor.extract(&dataset, |_| true, &()).unwrap();
    let parts = &dataset.parts(extractor.framing());
    let published = Settings { orthogonality: Orthogonality::Coefficients, ..Settings::default() };
    let all = Method::ALL.map(|method| (format!("{method:?}"), Settings::new(method)));
    for (name, settings) in all.into_iter().chain([("Lgpe-coefficients".into(), published)]) {
        let pipeline = Pipeline { embedding: Some(settings), ..preset.clone() };
        let training = Training { blocks: extractor.blocks(), features, parts };
        let learner = Learner::fit(&pipeline, training).unwrap();
        let points: Vec<_> = features.iter().map(|f| learner.embed(f.matrix()).unwrap()).collect();
        let mut table = String::new();
        for (label, class) in dataset.labels().iter().zip(&points) {
            let [x, y] = [0, 1].map(|axis| {
                let all: Vec<f64> =
                    points.iter().flat_map(|p| p.col_as_slice(axis)).copied().collect();
                dsp::stats::mean(class.col_as_slice(axis)) / dsp::stats::rms(&all)
            });
            writeln!(table, "{label:6} {x:+.2} {y:+.2}").unwrap();
        }
        insta::assert_snapshot!(name.to_lowercase(), table);
    }
}
