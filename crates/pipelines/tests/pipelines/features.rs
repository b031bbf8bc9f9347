use drivetrain::rig::Rig;
use pipelines::{
    Dataset, Error, Extractor, FeatureTable, Model, PRESETS, Pipeline, Progress, Signal,
};

use crate::{RATE, assert_mentions, bearings, knn_on, message, record, white_noise};

fn table(pipeline: &Pipeline, signal: Signal) -> pipelines::Result<FeatureTable> {
    let mut dataset = Dataset::default();
    dataset.push(signal, "any", None);
    FeatureTable::new(pipeline, &dataset, &())
}

#[test]
fn the_first_papers_features_are_three_entropies_of_each_imf() {
    let signal = record(&Rig::default(), 2500, 1);
    let table = table(&Pipeline::load("eemd-lgpe").unwrap(), signal.clone()).unwrap();
    assert_eq!((table.values.shape(), &table.segments[..]), ((2, 12), &[0, 1][..]));
    assert_eq!(table.names[3..6], ["imf2_envelope", "imf2_energy", "imf2_permutation"]);

    let settings = emd_core::Settings { imfs: Some(4), ..Default::default() };
    let modes = emd_core::decompose(&signal.samples[1024..2048], &settings).unwrap();
    let energies = entropy::energy_entropy_terms(modes.imfs()).unwrap();
    let expected = modes.imfs().zip(energies).flat_map(|(imf, energy)| {
        let permutation = entropy::Permutation::default().of(imf).unwrap();
        [entropy::envelope_entropy(imf).unwrap(), energy, permutation]
    });
    assert!(table.values.row(1).iter().copied().eq(expected));
}

#[test]
fn band_energies_are_power_densities_in_decibels() {
    let table =
        table(&knn_on("kind = 'band-energies'\nbands = 8"), white_noise(100 * 1024, 10.0, 0));
    for band in table.unwrap().values.col_iter() {
        // A variance of 100 over half a cycle a sample.
        assert!((band.sum() / 100.0 - 10.0 * 200f64.log10()).abs() < 0.3, "{band:?}");
    }
}

#[test]
fn a_model_is_the_same_on_any_number_of_threads() {
    let dataset = bearings(8 * 2048);
    for (name, _) in PRESETS {
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let model =
                pool.install(|| Model::train(&Pipeline::load(name).unwrap(), &dataset, &()));
            model.unwrap().to_bytes().unwrap()
        });
        assert!(one == two, "{name}");
    }
}

#[test]
fn the_automatic_count_keeps_the_imfs_that_carry_the_signal() {
    let pipeline =
        knn_on("kind = 'imf-entropies'\nmethod = 'emd'\nimfs = 'auto'\nentropies = ['energy']");
    for tones in [&[0.9][..], &[0.9, 0.15], &[0.9, 0.2, 0.04]] {
        let sample = |t: i32| tones.iter().map(|pace| (pace * f64::from(t)).sin()).sum();
        let signal = Signal::new("tones", (0..4096).map(sample).collect(), RATE);
        assert_eq!(table(&pipeline, signal).unwrap().names.len(), tones.len());
    }
}

#[test]
fn odd_signals_give_finite_features_or_an_error_with_the_place() {
    let kinds = [
        "entropies'\nentropies = ['sample']",
        "band-energies'",
        "rms'",
        "fault-orders'",
        "envelope-peaks'",
    ];
    let blocks = kinds.map(|kind| format!("[[features]]\nkind = '{kind}")).join("\n");
    let pipeline = knn_on(&format!("kind = 'imf-entropies'\ntrials = 2\n{blocks}"));
    let machine =
        Signal { rpm: Some(1800.0), orders: "6205".parse().ok(), ..white_noise(1024, 1.0, 0) };
    let ramp = (0..1024).map(f64::from).collect();
    for samples in [vec![0.0; 1024], vec![3.0; 1024], ramp, white_noise(1024, 1e-200, 0).samples] {
        let table = table(&pipeline, Signal { samples, ..machine.clone() }).unwrap();
        assert!(table.values.is_all_finite());
    }
    let huge = Signal { samples: white_noise(1024, 1e200, 0).samples, ..machine.clone() };
    assert_mentions(&message(table(&pipeline, huge)), &["noise 0", "segment 1", "scale"]);
    let mut gap = machine.clone();
    gap.samples[700] = f64::NAN;
    assert_mentions(&message(table(&pipeline, gap)), &["noise 0", "701"]);
    assert_mentions(
        &message(table(&pipeline, Signal { rpm: None, ..machine })),
        &["noise 0", "--rpm"],
    );
}

#[test]
fn segments_grow_to_hold_the_revolutions_only_where_fault_orders_apply() {
    let blocks = "kind = 'rms'\n[[features]]\nkind = 'fault-orders'\noptional = true";
    let pipeline = Pipeline { revolutions: Some(30.0), ..knn_on(blocks) };
    let framed = |samples, rpm| {
        let mut dataset = Dataset::default();
        dataset.push(
            Signal { rpm, orders: "6205".parse().ok(), ..white_noise(samples, 1.0, 0) },
            "a",
            None,
        );
        let extractor = Extractor::new(&pipeline, &dataset).unwrap();
        (extractor.framing().segment, extractor.blocks().len())
    };
    assert_eq!(framed(50_000, None), (1024, 1));
    assert_eq!(framed(50_000, Some(1800.0)), (11 * 1024, 2));
    assert_eq!(framed(5000, Some(1800.0)), (4096, 2));
    assert_eq!(framed(2560, Some(1800.0)), (1024, 1), "five turns are too few");
}

#[test]
fn work_stops_when_asked_to() {
    struct Impatient;
    impl Progress for Impatient {
        fn advance(&self, _: usize) -> bool {
            false
        }
    }
    let trained = Model::train(&knn_on("kind = 'rms'"), &bearings(4096), &Impatient);
    assert!(matches!(trained, Err(Error::Cancelled)));
}
