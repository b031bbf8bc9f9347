//! Downloads at a pace that the host accepts, goes on where an answer broke off, and stops asking a host
//! that keeps failing.

use std::collections::HashMap;
use std::io::Read;
use std::net::IpAddr;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::Agent;
use ureq::http::{HeaderMap, Uri};

/// Attempts that bring no more of a file.
const ATTEMPTS: u32 = 4;
/// How often a host may ask us to wait for one file.
const WAITS: u32 = 8;
/// A host that answers, but fails this many files in a row, is not asked again.
const FAILED_FILES_PER_HOST: u32 = 3;
/// A download that is slower than this, in bytes a second, has stalled.
const SLOWEST_SPEED: f64 = 20_000.0;
/// Each request to wait doubles the gap between requests, up to this many times the first.
const WIDEST_GAP: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For each step up to the start of the answer.
    pub timeout: Duration,
    /// Before the second attempt. It grows with each further one.
    pub pause: Duration,
    /// From the start of one request to a host to that of the next, at first.
    pub gap: Duration,
    /// A host that wants a longer wait is left to the next run.
    pub longest_wait: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        let [timeout, pause, gap, longest_wait] =
            [20_000, 500, 100, 600_000].map(Duration::from_millis);
        Self { timeout, pause, gap, longest_wait }
    }
}

enum Failure {
    /// The host doesn't answer.
    Unreachable,
    /// The answer was an error or was damaged, and another attempt may do better.
    Passing,
    /// The host asks us to wait, perhaps for a time that it names.
    Throttled(Option<Duration>),
    /// The host works, but won't give this file.
    Refused,
}

#[derive(Default)]
struct Host {
    failed_files: u32,
    gap: Duration,
    last_request: Option<Instant>,
}

pub struct Client {
    agent: Agent,
    patience: Patience,
    hosts: HashMap<String, Host>,
}

impl Client {
    pub fn new(patience: Patience) -> Self {
        // An error only means that it is already installed.
        #[allow(deprecated, reason = "public files need no post-quantum secrecy")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let timeout = Some(patience.timeout);
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_send_request(timeout)
            .timeout_recv_response(timeout);
        Self { agent: config.build().into(), patience, hosts: HashMap::new() }
    }

    /// The body at `url`, which should have `size` bytes and must pass `verify`.
    pub fn download(
        &mut self,
        url: &str,
        size: u64,
        verify: impl Fn(&[u8]) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let uri: Uri = url.parse().with_context(|| format!("{url} is not a URL"))?;
        let (name, patience) = (uri.host().unwrap_or_default(), self.patience);
        let gap = if is_loopback(name) { Duration::ZERO } else { patience.gap };
        let host = self.hosts.entry(name.into()).or_insert(Host { gap, ..Host::default() });
        if host.failed_files >= FAILED_FILES_PER_HOST {
            bail!("not tried, since {name} failed on earlier files");
        }
        let (mut bytes, mut attempts, mut waits, mut most) = (Vec::new(), 0, 0, 0);
        let (failed_files, error) = loop {
            sleep(
                host.last_request
                    .map_or(Duration::ZERO, |last| host.gap.saturating_sub(last.elapsed())),
            );
            host.last_request = Some(Instant::now());
            let got = fetch_rest(&self.agent, &uri, size, patience.timeout, &mut bytes);
            let checked =
                got.and_then(|()| verify(&bytes).map_err(|error| (Failure::Passing, error)));
            let Err((failure, error)) = checked else {
                host.failed_files = 0;
                return Ok(bytes);
            };
            if bytes.len() as u64 >= size {
                bytes.clear();
            }
            attempts = if bytes.len() > most { 0 } else { attempts };
            most = most.max(bytes.len());
            match failure {
                Failure::Refused => break (0, error),
                Failure::Throttled(asked) => {
                    let wait = asked.unwrap_or(patience.pause * (4 << waits));
                    if waits == WAITS || wait > patience.longest_wait {
                        let advice =
                            format!("{name} wants a pause; run again in {} s", wait.as_secs());
                        break (FAILED_FILES_PER_HOST, error.context(advice));
                    }
                    eprintln!("{name} asks for a pause: waiting {} s", wait.as_secs());
                    (host.gap, waits) =
                        ((2 * host.gap).clamp(patience.gap, WIDEST_GAP * patience.gap), waits + 1);
                    sleep(wait);
                }
                _ if attempts + 1 < ATTEMPTS => {
                    attempts += 1;
                    sleep(patience.pause * attempts * attempts);
                }
                Failure::Unreachable => break (FAILED_FILES_PER_HOST, error),
                Failure::Passing => break (host.failed_files + 1, error),
            }
        };
        host.failed_files = failed_files;
        Err(error.context(format!("cannot download {url}")))
    }
}

/// Adds to `bytes` what the host gives of the rest of a file.
fn fetch_rest(
    agent: &Agent,
    uri: &Uri,
    size: u64,
    timeout: Duration,
    bytes: &mut Vec<u8>,
) -> Result<(), (Failure, anyhow::Error)> {
    let mut request = agent.get(uri);
    if !bytes.is_empty() {
        request = request.header("Range", format!("bytes={}-", bytes.len()));
    }
    let body_time = timeout + Duration::from_secs_f64(size as f64 / SLOWEST_SPEED);
    let mut request = request.config().timeout_recv_body(Some(body_time));
    if uri.host().is_some_and(is_loopback) {
        request = request.proxy(None);
    }
    let response =
        request.build().call().map_err(|error| (Failure::Unreachable, anyhow!(error)))?;
    let (status, asked) = (response.status(), retry_after(response.headers()));
    if status == 200 || status == 416 {
        bytes.clear();
    }
    let failure = match status.as_u16() {
        200 | 206 => {
            let read = response.into_body().into_reader().take(size + 1).read_to_end(bytes);
            return read.map(drop).map_err(|error| (Failure::Passing, error.into()));
        }
        404 | 410 => Failure::Refused,
        code if code == 429 || asked.is_some() => Failure::Throttled(asked),
        _ => Failure::Passing,
    };
    Err((failure, anyhow!("the answer was {status}")))
}

/// The header holds a number of seconds, or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("Retry-After")?.to_str().ok()?.trim();
    let until =
        || Some(DateTimeParser::new().parse_timestamp(text).ok()?.duration_since(Timestamp::now()));
    text.parse()
        .map(Duration::from_secs)
        .ok()
        .or_else(|| Some(until()?.try_into().unwrap_or_default()))
}

/// A proxy cannot reach a mirror on this machine.
fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}
