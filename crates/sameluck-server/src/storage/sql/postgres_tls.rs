//! What libpq's `ssl…` parameters ask of a connection.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use super::postgres_url::Parameters;

/// Takes the certificates' parameters out, and leaves an `sslmode` that only says whether TLS is a must.
pub(super) fn take_settings(parameters: &mut Parameters) -> Result<ClientConfig, String> {
    let in_home = |name: &str| {
        let file = std::env::home_dir()?.join(".postgresql").join(name);
        file.exists().then(|| file.to_string_lossy().into_owned())
    };
    let mut take = |key: &str, default| parameters.remove(key).or_else(|| in_home(default));
    let root = take("sslrootcert", "root.crt");
    let identity = (take("sslcert", "postgresql.crt"), take("sslkey", "postgresql.key"));
    let is_system = root.as_deref() == Some("system");
    let default_mode = if is_system { "verify-full" } else { "prefer" };
    let mode = parameters.remove("sslmode").map_or(default_mode.to_owned(), |it| it.to_lowercase());
    let need = match mode.as_str() {
        _ if is_system && mode != default_mode => {
            return Err("sslrootcert=system needs sslmode=verify-full".to_owned());
        }
        "disable" => "disable",
        "allow" | "prefer" => "prefer",
        "require" | "verify-ca" | "verify-full" => "require",
        _ => return Err(format!("there is no sslmode {mode:?}")),
    };
    let is_local = parameters["host"].split(',').all(|host| host.starts_with('/'));
    let need = if is_local { "disable" } else { need };
    parameters.insert("sslmode".to_owned(), need.to_owned());

    let trusted = match &root {
        Some(_) if is_system => rustls_native_certs::load_native_certs().certs,
        Some(root) if need != "disable" => certificates("sslrootcert", root)?,
        _ => Vec::new(),
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted.iter().cloned());
    if root.is_none() {
        roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    }
    #[allow(deprecated, reason = "the other provider needs CMake or an assembler on some systems")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Verifier {
        roots: (root.is_some() || mode.starts_with("verify")).then_some(roots),
        trusted,
        checks_name: mode == "verify-full",
        algorithms: provider.signature_verification_algorithms,
    };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder
        .map_err(|error| error.to_string())?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match identity {
        (Some(certificate), Some(key)) => {
            let key = PrivateKeyDer::from_pem_slice(&pem("sslkey", &key)?)
                .map_err(|error| format!("sslkey: {error}"))?;
            let config = builder.with_client_auth_cert(certificates("sslcert", &certificate)?, key);
            config.map_err(|error| format!("sslcert and sslkey: {error}"))?
        }
        (Some(_), None) => return Err("sslcert needs sslkey".to_owned()),
        (None, _) => builder.with_no_client_auth(),
    };
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(config)
}

/// `given` names a file, or is its text.
fn pem(parameter: &str, given: &str) -> Result<Vec<u8>, String> {
    if given.trim_start().starts_with("-----BEGIN") {
        return Ok(given.into());
    }
    std::fs::read(given).map_err(|error| format!("cannot read the {parameter} {given}: {error}"))
}

fn certificates(parameter: &str, given: &str) -> Result<Vec<CertificateDer<'static>>, String> {
    let found: Result<Vec<_>, _> =
        CertificateDer::pem_slice_iter(&pem(parameter, given)?).collect();
    found
        .ok()
        .filter(|found| !found.is_empty())
        .ok_or_else(|| format!("the {parameter} holds no certificate in PEM"))
}

#[derive(Debug)]
struct Verifier {
    /// `None` where any certificate will do.
    roots: Option<RootCertStore>,
    trusted: Vec<CertificateDer<'static>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(own)?;
        // A self-signed certificate may be its own root, which the web's rules would refuse.
        if let Some(roots) = self.roots.as_ref().filter(|_| !self.trusted.contains(own)) {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
