use std::path::Path;
use std::sync::LazyLock;

use drivetrain::rig::{Condition, Rig, bearing_conditions};
use pipelines::{Dataset, Model, Pipeline, Signal};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use sha2::{Digest, Sha256};

use crate::{assert_mentions, bearings, knn_on, message, white_noise};

const HEADER: usize = 44;

/// Small models that hold every kind of fitted part between them.
static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let stages =
        [("lgpe", "knn"), ("lpp", "bpnn-svm"), ("lda", "logistic"), ("", "svm"), ("pca", "bpnn")];
    let file = |(embedding, classifier)| {
        let pipeline = Pipeline {
            embedding: toml::from_str(&format!("method = '{embedding}'")).ok(),
            classifier: toml::from_str(&format!("method = '{classifier}'")).unwrap(),
            ..knn_on("kind = 'band-energies'\nbands = 3")
        };
        Model::train(&pipeline, &bearings(4096), &()).unwrap().to_bytes().unwrap()
    };
    stages.map(file).into()
});

#[test]
fn a_saved_model_gives_the_same_verdicts() {
    let (folder, dataset) = (tempfile::tempdir().unwrap(), bearings(8192));
    let path = folder.path().join("model.vibdx");
    for (name, _) in pipelines::PRESETS {
        let model = Model::train(&Pipeline::load(name).unwrap(), &dataset, &()).unwrap();
        model.save(&path).unwrap();
        let signal = dataset.members()[1].signal().unwrap();
        let again = Model::load(&path).unwrap().diagnose(&signal, &()).unwrap();
        assert_eq!(again, model.diagnose(&signal, &()).unwrap());
    }
}

/// What version 1 stored must open for good. `VIBDX_WRITE_FIXTURES=1` writes those that are missing.
#[test]
fn stored_models_of_version_1_name_new_recordings() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let others = "revolutions = 30
        features = [{ kind = 'fault-orders' }, { kind = 'band-energies' }, { kind = 'entropies' }]
        embedding.method = 'lda'
        classifier.method = 'logistic'";
    for (name, pipeline) in pipelines::PRESETS.into_iter().chain([("others", others)]) {
        let path = folder.join(format!("model-1-{name}.vibdx"));
        let record = |rig: &Rig, seed| Signal {
            rpm: Some(rig.rpm),
            orders: Some(rig.orders).filter(|_| pipeline == others),
            ..crate::record(rig, 24_576, seed)
        };
        if std::env::var_os("VIBDX_WRITE_FIXTURES").is_some() && !path.exists() {
            let mut dataset = Dataset::default();
            for Condition { label, rig } in bearing_conditions() {
                (0..2).for_each(|seed| _ = dataset.push(record(&rig, seed), label, None));
            }
            Model::train(&pipeline.parse().unwrap(), &dataset, &()).unwrap().save(&path).unwrap();
        }
        let model = Model::load(&path).unwrap();
        for Condition { label, rig } in bearing_conditions() {
            assert_eq!(model.diagnose(&record(&rig, 9), &()).unwrap().verdict, label, "{name}");
        }
    }
}

#[test]
fn other_newer_and_damaged_files_are_told_apart() {
    let refusal = |bytes: &[u8]| message(Model::from_bytes(bytes, "pump.vibdx"));
    assert_mentions(&refusal(b"time,g\n0,1\n"), &["pump.vibdx", "not a vibdx model"]);
    assert_mentions(&refusal(&FILES[0][..200]), &["pump.vibdx", "damaged", "train again"]);
    let mut newer = FILES[0].clone();
    newer[8] = 200;
    assert_mentions(&refusal(&newer), &["pump.vibdx", "version 200", "upgrade"]);
    assert_mentions(&message(Model::load("absent.vibdx".as_ref())), &["absent.vibdx", "path"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_cut_or_flip_is_refused(file: Index, at: Index, flip in 1..=255u8) {
        let mut bytes = file.get(&FILES).clone();
        let at = at.index(bytes.len());
        prop_assert!(Model::from_bytes(&bytes[..at], "cut").is_err());
        bytes[at] ^= flip;
        prop_assert!(Model::from_bytes(&bytes, "flipped").is_err());
    }

    #[test]
    fn damage_under_a_matching_checksum_never_panics(file: Index, at: Index, flip in 1..=255u8) {
        let mut bytes = file.get(&FILES).clone();
        let at = HEADER + at.index(bytes.len() - HEADER);
        bytes[at] ^= flip;
        let checksum = Sha256::digest(&bytes[HEADER..]);
        bytes[12..HEADER].copy_from_slice(&checksum);
        let signal = white_noise(1024, 1.0, 0);
        if let Ok(verdict) = Model::from_bytes(&bytes, "m").and_then(|model| model.diagnose(&signal, &())) {
            prop_assert!((0.0..=1.0).contains(&verdict.confidence));
        }
    }
}
