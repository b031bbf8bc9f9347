use std::collections::BTreeMap;

use entropy::Measure;
use serde::Deserialize;

use crate::assert_close;

#[derive(Deserialize)]
struct Fixture {
    samples: Vec<f64>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    measure: Measure,
    by_scale: Vec<f64>,
}

#[test]
fn every_measure_agrees_with_its_peer_at_every_scale() {
    let fixtures: BTreeMap<String, Fixture> =
        toml::from_str(include_str!("../fixtures/peers.toml")).unwrap();
    for (name, Fixture { samples, cases }) in &fixtures {
        assert!(
            Measure::all().iter().all(|measure| cases.iter().any(|case| case.measure == *measure))
        );
        for Case { measure, by_scale } in cases {
            let ours = measure.multiscale(samples, by_scale.len()).unwrap();
            assert_eq!(ours.len(), by_scale.len());
            for (ours, &theirs) in ours.iter().zip(by_scale) {
                assert_eq!(ours.value().is_some(), theirs.is_finite(), "{name} {measure:?}");
                if let Some(ours) = ours.value() {
                    assert_close(ours, theirs, (name, measure));
                }
            }
        }
    }
}
