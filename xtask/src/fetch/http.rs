//! Downloads with time-outs and retries, and stops asking a host that keeps failing.

use std::collections::HashMap;
use std::io::Read;
use std::net::IpAddr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ureq::Agent;
use ureq::http::Uri;

const ATTEMPTS: u32 = 3;
/// A host that answers, but fails this many files in a row, is not asked again.
const FAILED_FILES_PER_HOST: u32 = 3;
/// A download that is slower than this, in bytes a second, has stalled.
const SLOWEST_SPEED: f64 = 20_000.0;

#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For each step up to the start of the answer.
    pub timeout: Duration,
    /// Before the second attempt. It grows with each further one.
    pub pause: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10), pause: Duration::from_millis(500) }
    }
}

enum Failure {
    /// The host doesn't answer.
    Unreachable,
    /// The answer was an error or was damaged, and another attempt may do better.
    Passing,
    /// The host works, but won't give this file.
    Refused,
}

pub struct Client {
    agent: Agent,
    patience: Patience,
    failed_files: HashMap<String, u32>,
}

impl Client {
    pub fn new(patience: Patience) -> Self {
        // An error only means that it is already installed.
        #[allow(deprecated, reason = "public files need no post-quantum secrecy")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let timeout = Some(patience.timeout);
        let config = Agent::config_builder()
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_send_request(timeout)
            .timeout_recv_response(timeout);
        Self { agent: config.build().into(), patience, failed_files: HashMap::new() }
    }

    /// The body at `url`, which should have `size` bytes and must pass `verify`.
    pub fn download(
        &mut self,
        url: &str,
        size: u64,
        verify: impl Fn(&[u8]) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let uri: Uri = url.parse().with_context(|| format!("{url} is not a URL"))?;
        let host = uri.host().unwrap_or_default().to_owned();
        let failed_files = self.failed_files.remove(&host).unwrap_or(0);
        if failed_files >= FAILED_FILES_PER_HOST {
            self.failed_files.insert(host.clone(), failed_files);
            bail!("not tried, since {host} failed on earlier files");
        }
        let mut attempt = 1;
        let (failure, error) = loop {
            match self.attempt(&uri, size, &verify) {
                Ok(bytes) => return Ok(bytes),
                Err((Failure::Unreachable | Failure::Passing, _)) if attempt < ATTEMPTS => {
                    std::thread::sleep(self.patience.pause * attempt * attempt);
                    attempt += 1;
                }
                Err(last) => break last,
            }
        };
        let failed_files = match failure {
            Failure::Unreachable => FAILED_FILES_PER_HOST,
            Failure::Passing => failed_files + 1,
            Failure::Refused => 0,
        };
        self.failed_files.insert(host, failed_files);
        Err(error.context(format!("cannot download {url}")))
    }

    fn attempt(
        &self,
        uri: &Uri,
        size: u64,
        verify: impl Fn(&[u8]) -> Result<()>,
    ) -> Result<Vec<u8>, (Failure, anyhow::Error)> {
        let body_time =
            self.patience.timeout + Duration::from_secs_f64(size as f64 / SLOWEST_SPEED);
        let mut request = self.agent.get(uri).config().timeout_recv_body(Some(body_time));
        if uri.host().is_some_and(is_loopback) {
            request = request.proxy(None);
        }
        let response = request.build().call().map_err(|error| match error {
            ureq::Error::StatusCode(404 | 410) => (Failure::Refused, anyhow!(error)),
            ureq::Error::StatusCode(_) => (Failure::Passing, anyhow!(error)),
            _ => (Failure::Unreachable, anyhow!(error)),
        })?;
        let mut bytes = Vec::new();
        let read = response.into_body().into_reader().take(size + 1).read_to_end(&mut bytes);
        match read.map_err(Into::into).and_then(|_| verify(&bytes)) {
            Ok(()) => Ok(bytes),
            Err(error) => Err((Failure::Passing, error)),
        }
    }
}

/// A proxy cannot reach a mirror on this machine.
fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}
