//! The client behind a proxy that speaks TLS, as a deployed server has.

use std::process::Command;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use sameluck_client::{Client, Error, Profile};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use crate::outbox::verdict;
use crate::profile::finish;
use crate::site::Site;
use crate::walk::Walk;

/// A certificate for 127.0.0.1 and its key, as one PEM text.
fn new_certificate() -> Vec<u8> {
    let mut openssl = Command::new("openssl");
    openssl.args(["req", "-x509", "-nodes", "-keyout", "-", "-subj", "/CN=scores"]);
    openssl.args(["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]);
    openssl.args([
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-addext",
        "basicConstraints=CA:FALSE",
    ]);
    let made = openssl.output().expect("this test needs openssl on PATH");
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    made.stdout
}

/// The port of a proxy in front of `site`.
fn start_proxy(site: &Site, pem: &[u8]) -> u16 {
    #[allow(deprecated, reason = "the client has this provider")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let versions =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = versions.unwrap().with_no_client_auth().with_single_cert(
        vec![CertificateDer::from_pem_slice(pem).unwrap()],
        PrivateKeyDer::from_pem_slice(pem).unwrap(),
    );
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    let listener = site.runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = site.address;
    site.runtime.spawn(async move {
        while let Ok((connection, _)) = listener.accept().await {
            let handshake = acceptor.accept(connection);
            tokio::spawn(async move {
                let mut server = TcpStream::connect(server).await?;
                tokio::io::copy_bidirectional(&mut handshake.await?, &mut server).await
            });
        }
    });
    port
}

#[test]
fn a_run_is_ranked_over_https_and_no_other_certificate_is_trusted() {
    let site = Site::start();
    let pem = new_certificate();
    let port = start_proxy(&site, &pem);
    let at = |host: &str| Client::new(&format!("https://{host}:{port}")).unwrap();

    let client = at("127.0.0.1").trust_only(&pem).unwrap();
    let profile = Profile::open(client, site.folder.path()).unwrap();
    profile.sign_in("Grace").unwrap();
    finish(profile.start_run::<Walk>("issued").unwrap(), 4);
    assert_eq!(verdict(profile.outbox()), Ok(12));

    let trusting_another = at("127.0.0.1").trust_only(new_certificate()).unwrap();
    let by_another_name = at("localhost").trust_only(&pem).unwrap();
    for client in [at("127.0.0.1"), trusting_another, by_another_name] {
        let error = client.me(&site.token).unwrap_err();
        assert!(matches!(&error, Error::Unreachable(it) if it.contains("certificate")), "{error}");
    }
    assert!(matches!(at("127.0.0.1").trust_only("no PEM"), Err(Error::Invalid(_))));
}
