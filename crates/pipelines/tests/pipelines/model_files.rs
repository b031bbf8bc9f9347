use std::collections::BTreeSet;
use std::sync::LazyLock;

use machine::Machine;
use pipelines::{Model, Pipeline};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::fixtures::fixture;
use crate::{assert_mentions, bearings, diagnose, knn_on, message, white_noise};

const HEADER: usize = 44;

/// Every kind of features and of entropy, with no setting at its default.
const UNUSUAL: &str = "
segment = 4096
revolutions = 9
bandwidth = 0.95
training-noise = [12]
seed = 3
classifier = { method = 'logistic', c = 0.1 }
[[features]]
kind = 'imf-entropies'
method = 'ceemdan'
imfs = 2
sifts = 3
stop = { relative-change = 0.05 }
trials = 2
noise = 0.1
entropies = ['energy', 'envelope', { kind = 'permutation', order = 3, delay = 2, normalise = true }]
scales = 2
[[features]]
kind = 'entropies'
entropies = [
    { kind = 'sample', order = 1, delay = 2, tolerance = 0.3 },
    { kind = 'fuzzy', order = 1, delay = 3, tolerance = 0.4, power = 3 },
    { kind = 'dispersion', order = 3, delay = 2, classes = 4, normalise = true },
    { kind = 'spectral', normalise = true },
]
scales = 2
[[features]]
kind = 'band-energies'
bands = 3
top = 0.7
[[features]]
kind = 'spectral-profile'
bands = 5
top = 0.75
kurtosis-bands = 2
[[features]]
kind = 'rms'
[[features]]
kind = 'fault-orders'
optional = true
order-tracking = false
slip = 0.015
speed-tolerance = 0.05
bands = [[0.1, 0.5], [0.4, 0.8]]
[[features]]
kind = 'envelope-peaks'
optional = true
order-tracking = false
";

static UNUSUAL_MODEL: LazyLock<Model> = LazyLock::new(|| {
    Model::train(&UNUSUAL.parse().unwrap(), &crate::described_bearings(8192), &()).unwrap()
});

/// Small models that hold every kind of fitted part between them.
static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let stages = [
        ("lgpe", "knn"),
        ("lpp", "bpnn-svm"),
        ("lda", "logistic"),
        ("", "svm"),
        ("pca", "bpnn"),
        ("", "prototypes"),
    ];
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

/// Those, and files of version 1.
static FILES_OF_ALL_VERSIONS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let old = ["model-1-emd-lpp-bpnn-svm.vibdx", "model-1-others.vibdx"];
    [&FILES[..], &old.map(|name| std::fs::read(fixture(name)).unwrap())].concat()
});

fn content(file: &[u8]) -> Value {
    rmp_serde::from_slice(&file[HEADER..]).unwrap()
}

fn file_of(version: u32, body: &[u8]) -> Vec<u8> {
    [&b"VIBDXMDL"[..], &version.to_le_bytes(), &Sha256::digest(body), body].concat()
}

fn load(content: &Value) -> pipelines::Result<Model> {
    Model::from_bytes(&file_of(2, &rmp_serde::to_vec(content).unwrap()), "pump.vibdx")
}

/// The JSON pointer of every field within `value`.
fn fields(value: &Value, at: &str) -> Vec<String> {
    let field = |(key, inner)| {
        let at = format!("{at}/{key}");
        [fields(inner, &at), vec![at]].concat()
    };
    let item = |(index, inner)| fields(inner, &format!("{at}/{index}"));
    match value {
        Value::Object(object) => object.iter().flat_map(field).collect(),
        Value::Array(items) => items.iter().enumerate().flat_map(item).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn a_saved_model_gives_the_same_verdicts() {
    let (folder, dataset) = (tempfile::tempdir().unwrap(), bearings(8192));
    let path = folder.path().join("model.vibdx");
    for (name, _) in pipelines::PRESETS {
        let model = Model::train(&Pipeline::load(name).unwrap(), &dataset, &()).unwrap();
        model.save(&path).unwrap();
        let (again, measurement) =
            (Model::load(&path).unwrap(), dataset.members()[1].measurement().unwrap());
        assert_eq!(diagnose(&again, &measurement), diagnose(&model, &measurement));
        assert_eq!(again.pipeline(), model.pipeline());
    }
}

#[test]
fn every_setting_is_stored() {
    let again = Model::from_bytes(&UNUSUAL_MODEL.to_bytes().unwrap(), "m").unwrap();
    assert_eq!(again.pipeline(), &UNUSUAL.parse().unwrap());
    assert_eq!(again.framing(), UNUSUAL_MODEL.framing());
}

/// If a setting could be absent, its default would decide what a stored model means.
#[test]
fn no_setting_of_a_feature_is_left_to_a_default() {
    let whole = content(&UNUSUAL_MODEL.to_bytes().unwrap());
    load(&whole).unwrap();
    let framing = ["/rate", "/segment", "/seed"].map(String::from);
    for field in fields(&whole["features"], "/features").into_iter().chain(framing) {
        let ((parent, key), mut without) = (field.rsplit_once('/').unwrap(), whole.clone());
        without.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key);
        // Files from before that choice existed lack it, and it is off in them.
        assert_eq!(load(&without).is_err(), key != "composite", "{field}");
    }
    let defaults = knn_on("kind = 'imf-entropies'\nmethod = 'emd'\nstop = { s-number = 2 }");
    let stored =
        content(&Model::train(&defaults, &bearings(4096), &()).unwrap().to_bytes().unwrap());
    assert_eq!(stored["features"][0]["sifts"], 100);
    assert_eq!(stored["features"][0]["entropies"][2]["order"], 5);
}

/// A name may be added here, but none may change or go: files in use hold it.
#[test]
fn format_2_keeps_its_names() {
    let mut names = BTreeSet::new();
    for file in FILES.iter().chain([&UNUSUAL_MODEL.to_bytes().unwrap()]) {
        assert_eq!(file[8..12], 2u32.to_le_bytes());
        for field in fields(&content(file), "") {
            let keys = field.split('/').skip(1).filter(|key| key.parse::<usize>().is_err());
            names.insert(keys.collect::<Vec<_>>().join("."));
        }
    }
    insta::assert_snapshot!("names", Vec::from_iter(names).join("\n"));
}

#[test]
fn a_later_release_may_add_a_field_but_not_to_a_feature_unnoticed() {
    let mut later = content(&FILES[0]);
    later["trained_on"] = json!("2031-01-01");
    assert_eq!(load(&later).unwrap().to_bytes().unwrap(), FILES[0]);
    later["features"][0]["overlap"] = json!(0.5);
    assert_mentions(&message(load(&later)), &["pump.vibdx", "overlap", "upgrade vibdx"]);
}

#[test]
fn other_newer_and_damaged_files_are_told_apart() {
    let refusal = |bytes: &[u8]| message(Model::from_bytes(bytes, "pump.vibdx"));
    assert_mentions(&refusal(b"time,g\n0,1\n"), &["pump.vibdx", "not a vibdx model"]);
    assert_mentions(&refusal(&FILES[0][..200]), &["pump.vibdx", "damaged", "train again"]);
    let as_version = |version| refusal(&file_of(version, &FILES[0][HEADER..]));
    assert_mentions(&as_version(200), &["pump.vibdx", "version 200", "upgrade vibdx"]);
    assert_mentions(&as_version(0), &["damaged", "version 0"]);
    assert_mentions(&as_version(1), &["damaged", "not that of format version 1"]);
    assert_mentions(&message(Model::load("absent.vibdx".as_ref())), &["absent.vibdx", "path"]);
}

#[test]
fn a_file_over_the_limit_is_refused_from_its_length() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &FILES[0]).unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    assert_mentions(&message(Model::load(file.path())), &["1073741825 bytes", "limit of 1 GiB"]);
}

#[test]
fn huge_counts_and_endless_nesting_are_refused() {
    let field = |name: &str, value: &[u8]| {
        [&[0x81, 0xa0 + name.len() as u8], name.as_bytes(), value].concat()
    };
    let most = [0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
    for (version, body) in [
        (1, most.to_vec()),
        (1, [&[1], &most[..]].concat()),
        (2, field("labels", &[0xdd, 0xff, 0xff, 0xff, 0xff])),
        (2, field("labels", &[0x91, 0xdb, 0xff, 0xff, 0xff, 0xff])),
        (2, field("nested", &[0x91; 100_000])),
    ] {
        assert!(Model::from_bytes(&file_of(version, &body), "m").is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_cut_or_flip_is_refused(file: Index, at: Index, flip in 1..=255u8) {
        let mut bytes = file.get(&FILES_OF_ALL_VERSIONS).clone();
        let at = at.index(bytes.len());
        prop_assert!(Model::from_bytes(&bytes[..at], "cut").is_err());
        bytes[at] ^= flip;
        prop_assert!(Model::from_bytes(&bytes, "flipped").is_err());
    }

    #[test]
    fn damage_under_a_matching_checksum_never_panics(file: Index, at: Index, flip in 1..=255u8) {
        let file = file.get(&FILES_OF_ALL_VERSIONS);
        let mut body = file[HEADER..].to_vec();
        *at.get_mut(&mut body) ^= flip;
        let model = Model::from_bytes(&file_of(file[8].into(), &body), "m");
        let noise = white_noise(2048, 1.0, 0);
        if let Ok(verdict) = model.and_then(|model| model.diagnose(&noise, &Machine::default(), &())) {
            prop_assert!((0.0..=1.0).contains(&verdict.confidence));
        }
    }
}

#[test]
fn the_rivals_of_emd_keep_their_settings_in_a_file() {
    for method in [
        "method = 'vmd', vmd = { alpha = 700, tau = 0.1, iterations = 20 }",
        "method = 'wavelet-packets', wavelet = 'sym5'",
    ] {
        let text = format!(
            "classifier.method = 'knn'\nfeatures = [\
             {{ kind = 'imf-entropies', {method}, entropies = ['energy', 'permutation'], scales = 2, composite = true }},\
             {{ kind = 'entropies', entropies = [{{ kind = 'approximate', order = 1 }}] }}]"
        );
        let model = Model::train(&text.parse().unwrap(), &bearings(8192), &()).unwrap();
        let read = Model::from_bytes(&model.to_bytes().unwrap(), "it").unwrap();
        assert_eq!(read.pipeline(), model.pipeline());
        let auto = text.replace(method, &format!("{method}, imfs = 'auto'"));
        assert_mentions(&message(auto.parse::<Pipeline>()), &["`imfs` must be a count"]);
    }
}
