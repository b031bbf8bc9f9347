//! A crate depends only on crates in lower layers, and the lightest ones stay light.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Crates by folder name, lowest layer first.
const LAYERS: [&[&str]; 8] = [
    &["manifold", "classify", "dsp"],
    &["emd-core", "entropy", "measurement"],
    &["machine"],
    &["recordings", "drivetrain"],
    &["pipelines", "monitor"],
    &["report"],
    &["cli", "xtask"],
    &["python"],
];

fn cargo(arguments: &str) -> String {
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Each crate of the workspace, with those of the workspace that it depends on outside its tests.
fn workspace() -> Vec<(String, Vec<String>)> {
    let metadata = cargo("metadata --format-version=1 --no-deps --offline");
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let name = |folder: &Path| folder.file_name().unwrap().to_str().unwrap().to_owned();
    let member = |package: &Value| {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap());
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let folders =
            dependencies.filter(|d| d["kind"] != "dev").filter_map(|d| d["path"].as_str());
        (name(manifest.parent().unwrap()), folders.map(|folder| name(folder.as_ref())).collect())
    };
    metadata["packages"].as_array().unwrap().iter().map(member).collect()
}

fn violations(workspace: &[(String, Vec<String>)]) -> Vec<String> {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let mut found = Vec::new();
    for (name, dependencies) in workspace {
        if layer(name).is_none() {
            found.push(format!("{name} has no layer"));
            continue;
        }
        let upward = dependencies.iter().filter(|other| layer(other) >= layer(name));
        found.extend(upward.map(|other| format!("{name} depends on {other}")));
    }
    found
}

#[test]
fn dependencies_point_down() {
    let workspace = workspace();
    assert!(
        workspace.iter().any(|(name, below)| name == "entropy" && below.contains(&"dsp".into()))
    );
    assert_eq!(violations(&workspace), [""; 0]);
}

#[test]
fn upward_sideways_and_unplaced_crates_are_caught() {
    let mut workspace = workspace();
    workspace.push(("dsp".into(), vec!["pipelines".into(), "classify".into()]));
    workspace.push(("extra".into(), vec![]));
    let expected = ["dsp depends on pipelines", "dsp depends on classify", "extra has no layer"];
    assert_eq!(violations(&workspace), expected);
}

#[test]
fn emd_core_and_entropy_do_without_faer() {
    let pulls_in_faer = |name: &str| {
        let tree = cargo(&format!("tree --package {name} --edges no-dev --prefix none"));
        tree.lines().any(|line| line.starts_with("faer "))
    };
    assert!(pulls_in_faer("manifold"));
    assert!(!pulls_in_faer("emd-core") && !pulls_in_faer("entropy"));
}
