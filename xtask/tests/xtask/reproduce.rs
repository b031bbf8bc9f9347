//! `cargo xtask reproduce`, as it is run.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use drivetrain::rig::gear_conditions;
use serde::Deserialize;
use tempfile::TempDir;

#[derive(Deserialize)]
struct Row {
    case: String,
    pipeline: String,
    metric: String,
    mean: f64,
    sd: f64,
}

struct Run {
    folder: TempDir,
    code: Option<i32>,
    messages: String,
}

impl Run {
    fn new(mirror: impl AsRef<Path>, arguments: &str) -> Self {
        Self::on_threads(2, mirror, arguments)
    }

    fn on_threads(threads: usize, mirror: impl AsRef<Path>, arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .current_dir(&folder)
            .env("RAYON_NUM_THREADS", threads.to_string())
            .args(["reproduce", "--out", "out", "--downloads", "downloads", "--mirror"])
            .arg(mirror.as_ref())
            .args(arguments.split_whitespace())
            .output()
            .unwrap();
        Self {
            folder,
            code: output.status.code(),
            messages: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.messages);
        self
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join("out").join(name)).expect(name)
    }

    fn rows(&self) -> Vec<Row> {
        serde_json::from_str(&self.file("results.json")).unwrap()
    }

    /// The headline metric, which comes first.
    fn score(&self, case: &str, pipeline: &str) -> f64 {
        let row = self.rows().into_iter().find(|row| row.case == case && row.pipeline == pipeline);
        row.unwrap_or_else(|| panic!("no {pipeline} on {case}: {}", self.messages)).mean
    }

    #[track_caller]
    fn reaches(&self, case: &str, pipeline: &str, least: f64) {
        let score = self.score(case, pipeline);
        assert!(score >= least, "{pipeline} scores {score} on {case}");
    }
}

#[test]
fn a_papers_case_gives_the_whole_cross_and_the_same_bytes_on_any_number_of_threads() {
    let runs = [1, 3].map(|n| Run::on_threads(n, ".", "--offline --only simulated-gear").exits(0));
    assert!(runs[0].file("results.json") == runs[1].file("results.json"));
    let [run, _] = runs;

    let rows = run.rows();
    assert!(rows.iter().all(|row| (-1.0..=1.0).contains(&row.mean) && row.sd >= 0.0));
    let crossed = rows.iter().filter(|row| row.metric == "accuracy" && row.pipeline.contains('+'));
    // One cell of the cross is named for its preset, and VMD and wavelet packets add a row each.
    assert_eq!(crossed.count(), 2 * 8 * 4 - 1 + 2);
    run.reaches("simulated-gear", "eemd-lgpe", 0.9);
    assert!((run.score("simulated-gear", "shuffled-labels") - 1.0 / 3.0).abs() < 0.1);

    let report = run.file("report.html");
    assert!(report.contains("No real recordings were evaluated"));
    assert!(
        !report.contains("<script") && !report.contains("src=") && !report.contains("href=\"http")
    );
    assert_eq!(run.file("tables/simulated-gear-cross.csv").lines().count(), 1 + 2 * 8);
    assert!(run.file("tables/summary.tex").contains(r"\toprule"));
    assert!(run.file("figures/simulated-gear-embedding-lgpe.svg").contains("<svg"));
}

/// A mirror with files laid out as the QPZZ-II rig's are. Only column 5 tells the gears apart.
fn qpzz_mirror(samples: usize) -> TempDir {
    let mirror = TempDir::new().unwrap();
    fs::create_dir(mirror.path().join("qpzz")).unwrap();
    for (condition, name) in gear_conditions().iter().zip(["normal", "mosun", "duanchi"]) {
        let vibration = condition.rig.record(samples, 1).unwrap().vibration;
        let line = |(i, x): (usize, &f64)| {
            let (pulse, other) = (u8::from(i % 349 == 0), format!("{}\t", i % 7).repeat(3));
            format!("{pulse}\t{other}{x:.5}\t{other}0.5\t\r\n")
        };
        let lines: String = vibration.iter().enumerate().map(line).collect();
        fs::write(mirror.path().join(format!("qpzz/{name}880-1.txt")), format!("\r\n{lines}"))
            .unwrap();
    }
    mirror
}

#[test]
fn qpzz_runs_on_supplied_files_and_fails_on_short_ones() {
    let arguments = "--only qpzz --pipeline eemd-lgpe";
    Run::new(qpzz_mirror(53_248), arguments).exits(0).reaches("qpzz", "eemd-lgpe", 0.9);
    let run = Run::new(qpzz_mirror(2000), arguments).exits(1);
    assert!(run.messages.contains("normal880-1.txt has 2000 samples"), "{}", run.messages);
    let run = Run::new(".", arguments).exits(0);
    assert!(run.file("tables/not-run.csv").contains("qpzz/normal880-1.txt"));
}

#[test]
fn a_failed_download_fails_after_the_report_and_offline_asks_for_nothing() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    let arguments = "--only gear --only simulated --pipeline rms-only";

    let offline = Run::new(&url, &format!("--offline {arguments}")).exits(0);
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err(), "a connection was opened");
    server.set_nonblocking(false).unwrap();

    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n").unwrap();
        }
    });
    let online = Run::new(&url, arguments).exits(1);
    for (run, reason) in [(offline, "--offline forbids"), (online, "404")] {
        assert!(run.file("report.html").contains(reason), "{}", run.messages);
        let mut cases: Vec<String> = run.rows().into_iter().map(|row| row.case).collect();
        cases.dedup();
        assert_eq!(cases, ["simulated", "simulated-gear", "simulated-wear"]);
    }
}

#[test]
fn a_pipeline_file_gets_a_row_unless_it_would_see_test_data() {
    let folder = TempDir::new().unwrap();
    let with = |imfs| {
        let path = folder.path().join("mine.toml");
        let features = format!("[{{ kind = 'imf-entropies', method = 'emd', imfs = {imfs} }}]");
        fs::write(&path, format!("features = {features}\nclassifier.method = 'svm'")).unwrap();
        Run::new(&folder, &format!("--only simulated-gear --pipeline {}", path.display()))
    };
    with("3").exits(0).reaches("simulated-gear", "mine.toml", 0.6);
    assert!(with("'auto'").exits(1).messages.contains("would see test data"));
}

#[test]
fn the_trial_lists_the_rigs_whose_data_is_absent() {
    let run = Run::new(".", "--offline --only trial").exits(0);
    assert!(run.file("tables/not-run.csv").contains("xjtu/Bearing1_1/3.csv"), "{}", run.messages);
    assert!(run.rows().is_empty());
}

#[test]
fn unknown_names_are_wrong_usage() {
    assert!(Run::new(".", "--only cwru").exits(2).messages.contains("cwru-paper"));
    assert!(Run::new(".", "--pipeline lgpe").exits(2).messages.contains("eemd-lgpe"));
}

fn on_real_data(arguments: &str) -> Run {
    let mirror = PathBuf::from(std::env::var_os("VIBDX_DATA").unwrap());
    Run::new(mirror, &format!("--offline {arguments}")).exits(0)
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn the_papers_presets_reach_their_targets() {
    let cases = "--only cwru-paper --only cwru-paper-raw --only gear --only cwru-cross-load";
    let run = on_real_data(&format!("{cases} --pipeline eemd-lgpe"));
    for case in ["cwru-paper", "cwru-paper-raw", "gear"] {
        run.reaches(case, "eemd-lgpe", 0.99);
    }
    run.reaches("cwru-cross-load", "eemd-lgpe", 0.55);
    let run = on_real_data("--only life-stages --pipeline emd-lpp-bpnn-svm");
    run.reaches("life-stages", "emd-lpp-bpnn-svm", 0.85);
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn the_default_preset_reaches_its_targets() {
    let targets = [
        ("cwru-unseen-bearing", 0.93),
        ("cwru-cross-load", 0.985),
        ("cwru-noise", 0.97),
        ("life-stages", 0.97),
        ("uestc-cross-speed", 0.99),
    ];
    let cases = targets.map(|(case, _)| format!("--only {case}")).join(" ");
    let run = on_real_data(&format!("{cases} --pipeline robust"));
    targets.into_iter().for_each(|(case, least)| run.reaches(case, "robust", least));
}

#[test]
#[ignore = "needs VIBDX_DATA"]
fn every_life_ends_in_a_warning_and_most_forecasts_hold() {
    let rows = on_real_data("--only monitoring").rows();
    let each = |rule: &str, metric: &str| {
        let is_wanted = |row: &&Row| row.pipeline == rule && row.metric.starts_with(metric);
        Vec::from_iter(rows.iter().filter(is_wanted).map(|row| row.mean))
    };
    assert_eq!(each("monitor", "false_warnings"), [0.0; 13]);
    assert_eq!(each("monitor", "warns_at_the_end"), [1.0; 13]);
    assert!(each("monitor", "forecasts_held")[0] >= 0.7);
    let firsts = each("rms-3sd", "first_warning").into_iter().zip(each("monitor", "first_warning"));
    let leads = Vec::from_iter(firsts.map(|(rule, own)| rule - own));
    // XJTU-SY's recordings are 3.3% of its life apart, and the warning comes one after the rule's.
    assert!(leads.iter().filter(|&&lead| lead < -0.02).count() <= 1, "{leads:?}");
    assert!(leads.iter().all(|&lead| lead > -0.04), "{leads:?}");
}
