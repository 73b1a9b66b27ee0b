//! One request to the server, within a time limit.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use jiff::fmt::rfc2822;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sameluck_wire::Problem;
use serde::de::DeserializeOwned;
use ureq::Agent;
use ureq::http::{HeaderValue, Method, Uri, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use crate::Error;

/// A body of this many bytes travels gzipped.
const PACKED_FROM: usize = 16 << 10;
/// A request has a second more for each of these bytes that it sends.
const SLOWEST_BYTES_A_SECOND: u64 = 8 << 10;
/// Four times the server's default limit on a replay.
const LARGEST_ANSWER: u64 = 256 << 20;
/// Neither a `Retry-After` nor a timeout counts for more.
const LONGEST_WAIT: Duration = Duration::from_hours(1);
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Debug, Clone)]
pub(crate) struct Transport {
    agent: Agent,
    pub server: String,
    pub timeout: Duration,
}

pub(crate) struct Request<'a> {
    transport: &'a Transport,
    method: Method,
    url: String,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    timeout: Duration,
}

/// An answer whose status means success.
pub(crate) struct Answer {
    pub status: u16,
    pub location: Option<String>,
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

impl Transport {
    pub fn new(server: &str, timeout: Duration) -> Result<Self, Error> {
        let server = server.trim().trim_end_matches('/').to_owned();
        let is_url = server.parse::<Uri>().is_ok_and(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && !server.contains(['?', '#'])
        });
        if !is_url {
            return Err(Error::Invalid(format!(
                "{server:?} is not a server's address, such as https://scores.example.com"
            )));
        }
        Ok(Self { agent: agent_trusting(RootCerts::WebPki), server, timeout })
    }

    /// Trusts these root certificates, and no others.
    pub fn trust_only(&mut self, pem: &[u8]) -> Result<(), Error> {
        let mut certificates = Vec::new();
        for item in parse_pem(pem) {
            let unreadable =
                |error| Error::Invalid(format!("cannot read the certificate: {error}"));
            if let PemItem::Certificate(certificate) = item.map_err(unreadable)? {
                certificates.push(certificate);
            }
        }
        if certificates.is_empty() {
            return Err(Error::Invalid("the text holds no certificate in PEM form".to_owned()));
        }
        self.agent = agent_trusting(RootCerts::new_with_certs(&certificates));
        Ok(())
    }

    /// A request for the route that has these segments after `/api`.
    pub fn request(&self, method: Method, segments: &[&str]) -> Request<'_> {
        let path = segments.iter().map(|it| format!("/{}", utf8_percent_encode(it, RESERVED)));
        let url = format!("{}/api{}", self.server, String::from_iter(path));
        let timeout = self.timeout;
        Request { transport: self, method, url, headers: Vec::new(), body: Vec::new(), timeout }
    }
}

fn agent_trusting(roots: RootCerts) -> Agent {
    #[allow(deprecated, reason = "the other provider needs CMake or an assembler on some systems")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        // A redirect would drop the token, and turn a POST into a GET.
        .max_redirects(0);
    config.build().new_agent()
}

impl Request<'_> {
    pub fn query(mut self, name: &str, value: &str) -> Self {
        let separator = if self.url.contains('?') { '&' } else { '?' };
        self.url += &format!("{separator}{name}={}", utf8_percent_encode(value, RESERVED));
        self
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    /// A token that was kept in a file may have gained a line break.
    pub fn token(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {}", token.trim()))
    }

    pub fn json(self, text: String) -> Self {
        Self { body: text.into_bytes(), ..self }.header("content-type", "application/json")
    }

    pub fn packed_if_long(self) -> Self {
        if self.body.len() < PACKED_FROM {
            return self;
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        match encoder.write_all(&self.body).and_then(|()| encoder.finish()) {
            Ok(body) => Self { body, ..self }.header("content-encoding", "gzip"),
            Err(_) => self,
        }
    }

    pub fn timeout_times(self, factor: u32) -> Self {
        Self { timeout: self.timeout.saturating_mul(factor), ..self }
    }

    pub fn send(self) -> Result<Answer, Error> {
        let Self { transport: Transport { agent, .. }, method, url, headers, body, timeout } = self;
        let mut request = ureq::http::Request::builder().method(method).uri(url);
        for (name, value) in headers {
            let value = HeaderValue::from_str(&value).ok().filter(|_| value.is_ascii());
            let unfit = || Error::Invalid(format!("the header {name} takes only printable ASCII"));
            request = request.header(name, value.ok_or_else(unfit)?);
        }
        let sending = Duration::from_secs(body.len() as u64 / SLOWEST_BYTES_A_SECOND);
        let request = request.body(body).map_err(|error| Error::Invalid(error.to_string()))?;
        let limit = Some(timeout.min(LONGEST_WAIT) + sending);
        let request = agent.configure_request(request).timeout_global(limit).build();

        let unreachable = |error: ureq::Error| Error::Unreachable(error.to_string());
        let (head, mut body) = agent.run(request).map_err(unreachable)?.into_parts();
        let body = body.with_config().limit(LARGEST_ANSWER).read_to_vec().map_err(unreachable)?;
        let text_of = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let status = head.status.as_u16();
        let location = text_of(header::LOCATION);
        let retry_after = text_of(header::RETRY_AFTER).and_then(wait_of);
        if head.status.is_success() {
            return Ok(Answer { status, location: location.map(str::to_owned), retry_after, body });
        }
        Err(match serde_json::from_slice(&body) {
            Ok(Problem { status: 422, reason: Some(reason), step, detail, .. }) => {
                Error::Rejected { reason, step, message: detail }
            }
            Ok(problem) => Error::Refused { problem, retry_after },
            Err(_) => {
                let cause = match location {
                    Some(location) => format!("it redirects to {location}"),
                    None => "it gives no reason".to_owned(),
                };
                Error::Unexpected { status, cause, retry_after }
            }
        })
    }

    pub fn ask<T: DeserializeOwned>(self) -> Result<T, Error> {
        self.send()?.read()
    }
}

impl Answer {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_json::from_slice(&self.body).map_err(|error| self.unexpected(error))
    }

    pub fn unexpected(&self, cause: impl ToString) -> Error {
        Error::Unexpected { status: self.status, cause: cause.to_string(), retry_after: None }
    }
}

/// A proxy may give a date in place of seconds.
fn wait_of(retry_after: &str) -> Option<Duration> {
    let until_date = || {
        let date = rfc2822::parse(retry_after).ok()?.timestamp();
        Duration::try_from(date.duration_since(Timestamp::now())).ok()
    };
    let wait = retry_after.parse().ok().map(Duration::from_secs).or_else(until_date)?;
    Some(wait.min(LONGEST_WAIT))
}
