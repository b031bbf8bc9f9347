//! The store against a scripted server on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::*;

const GOOD: &str = "200 OK\r\nContent-Length: 6\r\n\r\nsignal";
const CUT_SHORT: &str = "200 OK\r\nContent-Length: 6\r\n\r\nsig";
const ALTERED: &str = "200 OK\r\nContent-Length: 6\r\n\r\nsignaL";
const TOO_LONG: &str = "200 OK\r\nContent-Length: 7\r\n\r\nsignals";
const BUSY: &str = "503 Busy\r\nContent-Length: 0\r\n\r\n";
const NOT_FOUND: &str = "404 Not Found\r\nContent-Length: 0\r\n\r\n";
const THE_REST: &str = "206 Partial\r\nContent-Length: 3\r\n\r\nnal";
const SLOW_DOWN: &str = "429 Too Many\r\nContent-Length: 0\r\n\r\n";
const IN_A_SECOND: &str = "429 Too Many\r\nRetry-After: 1\r\nContent-Length: 0\r\n\r\n";
const SINCE_1999: &str =
    "403 No\r\nRetry-After: Fri, 31 Dec 1999 23:59:59 GMT\r\nContent-Length: 0\r\n\r\n";
const IN_2999: &str =
    "503 No\r\nRetry-After: Tue, 31 Dec 2999 23:59:59 GMT\r\nContent-Length: 0\r\n\r\n";
/// These two keep the connection open and send nothing more.
const SILENT: &str = "";
const STALLED: &str = "200 Stalled\r\nContent-Length: 6\r\n\r\nsig";

struct Fixture {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
    downloads: TempDir,
}

impl Fixture {
    /// Serves the replies in turn, and the last one from then on.
    fn serving(replies: &'static [&'static str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            let mut held = Vec::new();
            for (i, stream) in listener.incoming().enumerate() {
                let mut stream = stream.unwrap();
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let range = head.iter().find(|line| line.to_lowercase().starts_with("range"));
                log.lock().unwrap().extend(range.or(head.first()).cloned());
                let reply = replies[i.min(replies.len() - 1)];
                if reply != SILENT {
                    let reply = reply.replacen("\r\n", "\r\nConnection: close\r\n", 1);
                    write!(stream, "HTTP/1.1 {reply}").unwrap();
                }
                if [SILENT, STALLED].contains(&reply) {
                    held.push(stream);
                }
            }
        });
        Self { url, requests, downloads: TempDir::new().unwrap() }
    }

    fn store(&self, mirror: Option<String>, offline: bool) -> Store {
        let downloads = Some(self.downloads.path().to_owned());
        let mut store = Store::open(Source { mirror, offline, downloads }).unwrap();
        let (timeout, pause, gap) =
            (Duration::from_millis(500), Duration::ZERO, Duration::from_millis(2));
        let patience = Patience { timeout, pause, gap, ..Patience::default() };
        store.client = store.client.map(|_| Client::new(patience));
        store
    }

    fn entry(&self, name: &str) -> Entry {
        let sha256 = hex::encode(Sha256::digest("signal"));
        let url = format!("{}/public/{name}", self.url);
        Entry { path: format!("set/{name}"), bytes: 6, sha256, url, ..Entry::default() }
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    fn kept_nothing(&self) -> bool {
        fs::read_dir(self.downloads.path()).unwrap().next().is_none()
    }
}

#[test]
fn downloads_once_and_again_only_if_the_copy_is_damaged() {
    let fixture = Fixture::serving(&[GOOD]);
    let get = || fixture.store(None, false).get(&fixture.entry("a")).unwrap();
    let path = get();
    assert_eq!(get(), path);
    assert_eq!(fixture.requests(), ["GET /public/a HTTP/1.1"]);
    fs::write(&path, "signaL").unwrap();
    assert_eq!(fs::read(get()).unwrap(), b"signal");
}

#[test]
fn a_mirror_server_replaces_the_public_urls() {
    let fixture = Fixture::serving(&[GOOD]);
    fixture
        .store(Some(format!("{}/mirror/", fixture.url)), false)
        .get(&fixture.entry("a"))
        .unwrap();
    assert_eq!(fixture.requests(), ["GET /mirror/set/a HTTP/1.1"]);
}

#[test]
fn retries_after_errors_and_stalls() {
    for replies in [&[BUSY, CUT_SHORT, GOOD], &[STALLED, ALTERED, GOOD]] {
        let fixture = Fixture::serving(replies);
        let mut store = fixture.store(None, false);
        assert_eq!(fs::read(store.get(&fixture.entry("a")).unwrap()).unwrap(), b"signal");
        store.finish().unwrap();
    }
}

#[test]
fn goes_on_where_an_answer_broke_off() {
    let fixture = Fixture::serving(&[CUT_SHORT, THE_REST]);
    let path = fixture.store(None, false).get(&fixture.entry("a")).unwrap();
    assert_eq!(fs::read(path).unwrap(), b"signal");
    assert_eq!(fixture.requests()[1].to_lowercase(), "range: bytes=3-");
}

#[test]
fn waits_as_the_host_asks_and_then_keeps_a_wider_gap() {
    let fixture =
        Fixture::serving(&[IN_A_SECOND, SINCE_1999, SLOW_DOWN, SLOW_DOWN, SLOW_DOWN, GOOD]);
    let (mut store, start) = (fixture.store(None, false), Instant::now());
    store.get(&fixture.entry("first")).unwrap();
    let waited = start.elapsed();
    (0..4).for_each(|i| drop(store.get(&fixture.entry(&i.to_string())).unwrap()));
    // Lower bounds, which no load on the machine can break.
    assert!(waited >= Duration::from_secs(1));
    assert!(start.elapsed() - waited >= 3 * Duration::from_millis(32));
}

#[test]
fn a_bad_download_is_a_failure_and_leaves_no_file() {
    for (replies, cause) in
        [(&[ALTERED], "SHA-256"), (&[TOO_LONG], "7 bytes"), (&[CUT_SHORT], "/a")]
    {
        let fixture = Fixture::serving(replies);
        let mut store = fixture.store(None, false);
        let error = format!("{:#}", store.get(&fixture.entry("a")).unwrap_err());
        assert!(error.contains(cause), "{error}");
        assert!(fixture.kept_nothing() && store.finish().is_err());
    }
}

#[test]
fn gives_up_on_a_failing_host_but_not_for_missing_files() {
    for (replies, requests) in
        [(&[SILENT], 4), (&[BUSY], 12), (&[SLOW_DOWN], 9), (&[IN_2999], 1), (&[NOT_FOUND], 20)]
    {
        let fixture = Fixture::serving(replies);
        let mut store = fixture.store(None, false);
        assert!((0..20).all(|i| store.get(&fixture.entry(&i.to_string())).is_err()));
        assert_eq!(fixture.requests().len(), requests);
    }
}

#[test]
fn offline_opens_no_connection_and_is_no_failure() {
    let fixture = Fixture::serving(&[GOOD]);
    for mirror in [None, Some(fixture.url.clone())] {
        let mut store = fixture.store(mirror, true);
        assert!(store.get(&fixture.entry("a")).is_err() && store.finish().is_ok());
    }
    assert!(fixture.requests().is_empty());
}

#[test]
fn a_mirror_folder_is_verified_and_read_in_place() {
    let (fixture, mirror) = (Fixture::serving(&[GOOD]), TempDir::new().unwrap());
    fs::create_dir(mirror.path().join("set")).unwrap();
    fs::write(mirror.path().join("set/a"), "signal").unwrap();
    fs::write(mirror.path().join("set/b"), "signaL").unwrap();
    let mut store = fixture.store(Some(mirror.path().display().to_string()), false);
    assert_eq!(store.get(&fixture.entry("a")).unwrap(), mirror.path().join("set/a"));
    assert!(format!("{:#}", store.get(&fixture.entry("b")).unwrap_err()).contains("SHA-256"));
    assert!(store.get(&fixture.entry("c")).is_err());
    assert!(fixture.requests().is_empty() && fixture.kept_nothing());
}
