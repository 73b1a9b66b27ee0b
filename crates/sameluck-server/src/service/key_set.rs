//! A sign-in's public keys, which it may replace at any time.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header};
use serde_json::{Value, json};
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
    keys: RwLock<Vec<(Jwk, DecodingKey)>>,
    /// When the last reading began, and whether it succeeded.
    last: tokio::sync::Mutex<(Instant, bool)>,
}

impl KeySet {
    /// It fails if a file cannot be read. A URL may be down for the moment, so that only warns.
    pub async fn open(location: &str) -> Result<Arc<Self>, Error> {
        let set = Arc::new(Self {
            location: location.to_owned(),
            keys: RwLock::default(),
            last: (Instant::now(), true).into(),
        });
        match set.read().await {
            Err(error) if !is_url(location) => return Err(Error::Refused(error)),
            Err(error) => tracing::warn!("{error}"),
            Ok(()) => {}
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
        let fitting = || {
            let keys = self.keys.read().unwrap_or_else(PoisonError::into_inner);
            let fits = |(Jwk { common, .. }, key): &&(Jwk, DecodingKey)| {
                key.family() == header.alg.family()
                    && common.key_algorithm.is_none_or(|own| json!(own) == json!(header.alg))
                    && (header.kid.is_none() || header.kid == common.key_id)
            };
            Vec::from_iter(keys.iter().filter(fits).map(|(_, key)| key.clone()))
        };
        if fitting().is_empty() && !self.refresh().await {
            return Err(
                Refusal::Unavailable.because("the sign-in's keys cannot be read; try again")
            );
        }
        Ok(fitting())
    }

    /// Those who ask before a reading begins share it. Gives whether it succeeded.
    async fn refresh(&self) -> bool {
        let asked = Instant::now();
        let mut last = self.last.lock().await;
        if last.0 <= asked {
            sleep_until(last.0 + LEAST_PAUSE).await;
            *last = (Instant::now(), false);
            last.1 = self.read().await.inspect_err(|error| tracing::warn!("{error}")).is_ok();
        }
        last.1
    }

    /// If it fails, the keys stay as they were.
    async fn read(&self) -> Result<(), String> {
        let location = self.location.clone();
        let reading =
            timeout(2 * READING_TIME, tokio::task::spawn_blocking(move || keys_at(&location)))
                .await;
        let keys =
            reading.ok().and_then(Result::ok).unwrap_or_else(|| Err("it gives no answer".into()));
        *self.keys.write().unwrap_or_else(PoisonError::into_inner) =
            keys.map_err(|cause| format!("cannot read the key set: {cause}"))?;
        Ok(())
    }
}

fn is_url(location: &str) -> bool {
    location.starts_with("https://") || location.starts_with("http://")
}

fn keys_at(
    location: &str,
) -> Result<Vec<(Jwk, DecodingKey)>, Box<dyn std::error::Error + Send + Sync>> {
    let text = if is_url(location) { fetch(location)? } else { std::fs::read_to_string(location)? };
    let set: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    // A set may also hold keys of other kinds and uses. A secret has no place in it, since it is public.
    let usable = |entry: &Value| {
        let jwk: Jwk = serde_json::from_value(entry.clone()).ok()?;
        let key =
            DecodingKey::from_jwk(&jwk).ok().filter(|key| key.family() != AlgorithmFamily::Hmac)?;
        (jwk.common.public_key_use != Some(PublicKeyUse::Encryption)).then_some((jwk, key))
    };
    Ok(set["keys"]
        .as_array()
        .ok_or("it has no list of `keys`")?
        .iter()
        .filter_map(usable)
        .collect())
}

fn fetch(url: &str) -> Result<String, ureq::Error> {
    let own = rustls_native_certs::load_native_certs().certs;
    let roots = match own.is_empty() {
        true => RootCerts::WebPki,
        false => RootCerts::new_with_certs(&Vec::from_iter(
            own.iter().map(|der| Certificate::from_der(der).to_owned()),
        )),
    };
    #[allow(deprecated, reason = "the other provider needs CMake or an assembler on some systems")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls =
        TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider).build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .https_only(url.starts_with("https:"))
        .timeout_global(Some(READING_TIME));
    config
        .build()
        .new_agent()
        .get(url)
        .call()?
        .body_mut()
        .with_config()
        .limit(MOST_BYTES)
        .read_to_string()
}
