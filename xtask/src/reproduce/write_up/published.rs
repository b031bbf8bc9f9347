//! Figures that others have published, to set beside ours.

/// The first paper's Table 1: ρ and E of each IMF, by class.
pub const RELEVANCE: [(&str, [[f64; 2]; 4]); 4] = [
    ("outer", [[0.8224, 0.8094], [0.4980, 0.4287], [0.3009, 0.2190], [0.1983, 0.1502]]),
    ("ball", [[0.7125, 0.6538], [0.5783, 0.4735], [0.4225, 0.2260], [0.3084, 0.2440]]),
    ("inner", [[0.7209, 0.5833], [0.7549, 0.5519], [0.4213, 0.3071], [0.1838, 0.1126]]),
    ("normal", [[0.6161, 0.4591], [0.6359, 0.4370], [0.2940, 0.1719], [0.4515, 0.3830]]),
];

/// The second paper's Table 2: per cent recognised of each stage, by classifier.
pub const RECOGNITION_RATES: [(&str, [f64; 5]); 3] = [
    ("bpnn", [90.0, 96.0, 94.0, 93.0, 90.0]),
    ("svm", [94.0, 93.0, 91.0, 96.0, 91.0]),
    ("bpnn-svm", [100.0; 5]),
];

/// What other methods are reported to reach on a case.
pub fn elsewhere(case: &str) -> Option<&'static str> {
    Some(match case {
        "cwru-cross-load" => {
            "For comparison, a ResNet is reported at 95.0% on a similar split (Hendriks et al. 2022; quoted second-hand)."
        }
        "cwru-noise" => {
            "For comparison, WDCNN trained without noise is reported at 67% at −4 dB, on ten classes (Zhang et al. 2017)."
        }
        "cwru-unseen-bearing" => {
            "For comparison, a random forest is reported at 0.851 and WDCNN at 0.745 (Vieira et al., arXiv 2509.22267; quoted second-hand)."
        }
        _ => return None,
    })
}
