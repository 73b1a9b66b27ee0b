//! Derives seeds, deals and signatures from a secret.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

/// A secret for one purpose, which gives away neither `key` nor any other purpose's.
pub(crate) fn derive(key: &str, purpose: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("HMAC takes any key");
    hex::encode(mac.chain_update(purpose).finalize().into_bytes())
}
