use std::path::PathBuf;

use pipelines::{Dataset, Hints, Model, PRESETS, Pipeline, Signal, UNKNOWN};

use crate::{RATE, white_noise};

const FAULTS: [(&str, u32); 6] = [
    ("inner 7", 105),
    ("ball 7", 118),
    ("outer 7", 130),
    ("inner 21", 209),
    ("ball 21", 222),
    ("outer 21", 234),
];

fn read(path: &str, channel: &str, rate: f64) -> Signal {
    let folder = PathBuf::from(std::env::var_os("VIBDX_DATA").unwrap());
    let hints = Hints { channel: Some(channel.into()), rate: Some(rate), ..Hints::default() };
    let mut signal = hints.read(&folder.join(path)).unwrap();
    signal.samples.truncate(5 * rate as usize);
    signal
}

fn cwru(record: u32) -> Signal {
    read(&format!("cwru/{record}.mat"), "DE", RATE)
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn models_know_their_own_rig_at_a_neighbouring_load_and_no_other() {
    let mut dataset = Dataset::default();
    dataset.push(read("cwru/97.mat", "DE", 48_000.0), "normal", None);
    FAULTS.iter().for_each(|&(label, first)| _ = dataset.push(cwru(first + 1), label, None));
    let strangers = [
        white_noise(60_000, 0.1, 0),
        white_noise(2048, 0.5, 0),
        read("uestc/N_1000_1.mat", "Data", 20_000.0),
        read("mfpt/InnerRaceFault_vload_1.mat", "gs", 48_828.0),
        read("ims/2004.02.12.10.32.39", "1", 20_480.0),
        read("gearbox/Healthy/h30hz0.csv", "a1", RATE),
    ];
    for (name, _) in PRESETS {
        let model = Model::train(&Pipeline::load(name).unwrap(), &dataset, &()).unwrap();
        let verdict = |signal: &Signal| model.diagnose(signal, &()).unwrap().verdict;
        for signal in &strangers {
            assert_eq!(verdict(signal), UNKNOWN, "{name} on {}", signal.name);
        }
        for (label, record) in FAULTS.iter().flat_map(|&(l, first)| [(l, first), (l, first + 2)]) {
            let verdict = verdict(&cwru(record));
            assert_ne!(verdict, UNKNOWN, "{name} on {record}");
            assert!(name != "robust" || verdict == label, "{record}: {verdict}");
        }
    }
}
