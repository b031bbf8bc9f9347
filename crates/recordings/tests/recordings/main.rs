//! Tests of the public interface, on files that they write themselves.

mod archives;
mod arrays;
mod binary;
mod choice;
mod damage;
mod datasets;
mod dated;
mod fixtures;
mod intake;
mod loggers;
mod matlab;
mod outputs;
mod rates;
mod real_data;
mod stream;
mod text;

use recordings::{Channel, Error, ErrorKind, Recording, Result};
use tempfile::NamedTempFile;

/// A file with no extension.
fn saved(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Recording> {
    recordings::read(saved(bytes))
}

/// The channels of a file that is wholly readable.
#[track_caller]
fn channels(bytes: impl AsRef<[u8]>) -> Vec<Channel> {
    let recording = read(bytes).unwrap();
    assert!(recording.unreadable.is_empty(), "{:?}", recording.unreadable);
    recording.channels
}

fn channel(bytes: impl AsRef<[u8]>, choice: Option<&str>) -> Result<Channel> {
    recordings::read_channel(saved(bytes), choice)
}

fn names(channels: &[Channel]) -> Vec<&str> {
    channels.iter().map(|channel| channel.name.as_str()).collect()
}

/// When a channel starts, or nothing.
fn start(channel: &Channel) -> String {
    channel.time.map(|time| time.to_string()).unwrap_or_default()
}

/// Checks that there is an error of this kind, which has a file, a remedy and all of `words`.
#[track_caller]
fn refused<T>(outcome: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error: Error = outcome.err().unwrap_or_else(|| panic!("accepted in spite of {words:?}"));
    let shown = error.to_string();
    assert_eq!(error.kind, kind, "{shown}");
    assert!(error.path.file_name().is_some() && error.message.contains("; "), "{shown}");
    assert!(shown.starts_with(&error.path.display().to_string()), "{shown}");
    assert!(words.iter().all(|word| shown.contains(word)), "{shown} lacks one of {words:?}");
}

/// Irregular values of both signs, with at most four decimals.
fn signal(length: usize, seed: usize) -> Vec<f64> {
    (0..length)
        .map(|i| (((i + 3) * (i + 7919) * (2 * seed + 31) % 20_011) as f64 - 1e4) / 1e4)
        .collect()
}

/// `top`, then a line for each sample of `signal(length, 0)`.
fn table(top: &str, length: usize, row: impl Fn(f64, f64) -> String) -> String {
    let rows = signal(length, 0).into_iter().enumerate().map(|(i, x)| row(i as f64, x) + "\n");
    top.to_owned() + &rows.collect::<String>()
}
