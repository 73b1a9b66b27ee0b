//! A sign-in's public keys, which it may replace at any time.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::Error;
use crate::boards::{Fault, Refusal};

/// A key that has been withdrawn is taken for at most this long.
const REFRESH_TIME: Duration = Duration::from_mins(1);
/// Tokens that name unknown keys cause one reading in this time, however many they are.
const LEAST_PAUSE: Duration = Duration::from_secs(1);
const READING_TIME: Duration = Duration::from_secs(5);
const MOST_BYTES: u64 = 1 << 20;

pub(super) struct KeySet {
    location: String,
    keys: RwLock<Vec<Key>>,
    last_reading: tokio::sync::Mutex<Reading>,
}

struct Key {
    jwk: Jwk,
    decoding: DecodingKey,
}

struct Reading {
    began: Instant,
    has_succeeded: bool,
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    /// The sign-in does not answer, which may pass.
    #[error("cannot read the key set for now: {0}")]
    ForNow(String),
    #[error("cannot read the key set: {0}")]
    ForGood(String),
    #[error(
        "the key set has no usable key: it needs a public RSA, ES256, ES384 or EdDSA key for \
         signatures. For a sign-in that signs with a secret, use --jwt-secret"
    )]
    NoUsableKey,
}

impl KeySet {
    /// A sign-in that is down must not keep the server from starting, so that alone only warns.
    pub async fn open(location: &str) -> Result<Arc<Self>, Error> {
        let set = Arc::new(Self {
            location: location.to_owned(),
            keys: RwLock::default(),
            last_reading: Reading { began: Instant::now(), has_succeeded: true }.into(),
        });
        match set.read().await {
            Ok(()) => {}
            Err(error @ Unreadable::ForNow(_)) => tracing::warn!("{error}"),
            Err(error) => return Err(Error::Refused(error.to_string())),
        }
        let weak = Arc::downgrade(&set);
        tokio::spawn(async move {
            loop {
                sleep(REFRESH_TIME).await;
                let Some(set) = weak.upgrade() else { return };
                set.refresh().await;
            }
        });
        Ok(set)
    }

    /// The keys that may have signed a token with this header.
    pub async fn keys_for(&self, header: &Header) -> Result<Vec<DecodingKey>, Fault> {
        let fitting = || -> Vec<DecodingKey> {
            let keys = self.keys.read().unwrap_or_else(PoisonError::into_inner);
            keys.iter().filter(|key| key.fits(header)).map(|key| key.decoding.clone()).collect()
        };
        if fitting().is_empty() && !self.refresh().await {
            return Err(
                Refusal::Unavailable.because("the sign-in's keys cannot be read; try again")
            );
        }
        Ok(fitting())
    }

    /// Gives whether it succeeded. Those who ask before a reading begins share that reading.
    async fn refresh(&self) -> bool {
        let asked = Instant::now();
        let mut last = self.last_reading.lock().await;
        if last.began <= asked {
            sleep_until(last.began + LEAST_PAUSE).await;
            *last = Reading { began: Instant::now(), has_succeeded: false };
            match self.read().await {
                Ok(()) => last.has_succeeded = true,
                Err(error) => tracing::warn!("{error}"),
            }
        }
        last.has_succeeded
    }

    /// The keys stay as they were unless a key set arrives. An empty one withdraws them all.
    async fn read(&self) -> Result<(), Unreadable> {
        let location = self.location.clone();
        let reading = timeout(2 * READING_TIME, spawn_blocking(move || keys_at(&location))).await;
        let Ok(Ok(keys)) = reading else {
            return Err(Unreadable::ForNow("it gives no answer".to_owned()));
        };
        let mut current = self.keys.write().unwrap_or_else(PoisonError::into_inner);
        *current = keys?;
        if current.is_empty() { Err(Unreadable::NoUsableKey) } else { Ok(()) }
    }
}

impl Key {
    /// A set may also hold keys of other kinds and uses. It is public, so a secret in it is no key.
    fn from_entry(entry: &Value) -> Option<Self> {
        let jwk: Jwk = serde_json::from_value(entry.clone()).ok()?;
        let decoding = DecodingKey::from_jwk(&jwk).ok()?;
        let is_usable = decoding.family() != AlgorithmFamily::Hmac
            && jwk.common.public_key_use != Some(PublicKeyUse::Encryption);
        is_usable.then_some(Self { jwk, decoding })
    }

    fn fits(&self, header: &Header) -> bool {
        let common = &self.jwk.common;
        self.decoding.family() == header.alg.family()
            && common.key_algorithm.is_none_or(|own| json!(own) == json!(header.alg))
            && (header.kid.is_none() || header.kid == common.key_id)
    }
}

fn keys_at(location: &str) -> Result<Vec<Key>, Unreadable> {
    let text = if location.starts_with("https://") || location.starts_with("http://") {
        fetch(location).map_err(|error| match error {
            ureq::Error::StatusCode(400 | 401 | 403 | 404 | 410) | ureq::Error::BadUri(_) => {
                Unreadable::ForGood(error.to_string())
            }
            _ => Unreadable::ForNow(error.to_string()),
        })?
    } else {
        std::fs::read_to_string(location).map_err(|error| Unreadable::ForGood(error.to_string()))?
    };
    let set: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Unreadable::ForGood(format!("it is not JSON in UTF-8 ({error})")))?;
    let Some(entries) = set["keys"].as_array() else {
        let why = "it has no list of `keys`, so it is no JSON Web Key Set";
        return Err(Unreadable::ForGood(why.to_owned()));
    };
    Ok(entries.iter().filter_map(Key::from_entry).collect())
}

fn fetch(url: &str) -> Result<String, ureq::Error> {
    let system_roots = rustls_native_certs::load_native_certs().certs;
    let roots = if system_roots.is_empty() {
        RootCerts::WebPki
    } else {
        let certificates = system_roots.iter().map(|der| Certificate::from_der(der).to_owned());
        RootCerts::new_with_certs(&Vec::from_iter(certificates))
    };
    #[allow(deprecated, reason = "the other provider needs CMake or an assembler on some systems")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider).build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .https_only(url.starts_with("https:"))
        .timeout_global(Some(READING_TIME));
    let mut response = config.build().new_agent().get(url).call()?;
    response.body_mut().with_config().limit(MOST_BYTES).read_to_string()
}
