//! Uploads that stall take no memory from others.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::body::{Body, Bytes};
use hyper::body::Frame;
use serde_json::json;
use tokio::sync::oneshot;
use tokio::task::JoinSet;

use crate::limits::gzip;
use crate::queue::{replay, scores_of};
use crate::storage::claim;
use crate::support::{Site, post_from};

/// It gives its bytes, says when they have been taken, and never ends.
struct Stalling {
    bytes: Option<Bytes>,
    taken: Option<oneshot::Sender<()>>,
}

impl hyper::body::Body for Stalling {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if let Some(bytes) = self.bytes.take() {
            return Poll::Ready(Some(Ok(Frame::data(bytes))));
        }
        if let Some(taken) = self.taken.take() {
            let _ = taken.send(());
        }
        Poll::Pending
    }
}

/// Gives whether the server holds the upload, which it does until `uploads` is dropped.
async fn stall(site: &Site, uploads: &mut JoinSet<u16>, encoding: &str, bytes: Vec<u8>) -> bool {
    let (taken, is_taken) = oneshot::channel();
    let body = Body::new(Stalling { bytes: Some(bytes.into()), taken: Some(taken) });
    let request = post_from(1, &scores_of("claim"), "none").header("content-encoding", encoding);
    let request = request.body(body).unwrap();
    let site = site.clone();
    uploads.spawn(async move { site.send(request).await.0 });
    is_taken.await.is_ok()
}

async fn send_large_run(site: &Site, client: u8) -> u16 {
    let run = replay("claim", json!([1])) + &" ".repeat(1 << 20);
    let request = post_from(client, &scores_of("claim"), &site.player("honest").await);
    site.send(request.body(run.into()).unwrap()).await.0
}

#[tokio::test]
async fn a_gzipped_upload_that_stalls_holds_only_what_was_sent() {
    let site = Site::open(claim).await;
    let mut packed = gzip(&vec![b' '; (16 << 20) - 1000]);
    packed.truncate(packed.len() - 8);
    let mut uploads = JoinSet::new();
    for _ in 0..5 {
        assert!(stall(&site, &mut uploads, "gzip", packed.clone()).await);
    }
    assert_eq!(send_large_run(&site, 1).await, 201);
}

#[tokio::test]
async fn a_client_that_fills_its_share_leaves_room_for_others() {
    let site = Site::open(claim).await;
    let mut uploads = JoinSet::new();
    let mut held = 0;
    while stall(&site, &mut uploads, "identity", vec![b' '; 16 << 20]).await {
        held += 1;
        assert!(held <= 4);
    }
    assert_eq!([send_large_run(&site, 1).await, send_large_run(&site, 2).await], [503, 201]);
    uploads.shutdown().await;
    assert_eq!(send_large_run(&site, 1).await, 201);
}

#[tokio::test]
async fn a_large_gzipped_run_is_unpacked_no_further_than_it_says() {
    let site = Site::open(|config| claim(config).verifiers(0)).await;
    let token = site.player("a").await;
    let _judging = site.restart(claim).await.unwrap();
    let packed = gzip((replay("claim", json!([1])) + &" ".repeat(1 << 20)).as_bytes());
    let stating = |size: u32| [&packed[..], &size.to_le_bytes()].concat();
    for (body, status) in [(stating(300_000), 422), (stating(u32::MAX), 413), (packed.clone(), 201)]
    {
        let request = post_from(1, &scores_of("claim"), &token).header("content-encoding", "gzip");
        let (answer, problem) = site.send(request.body(body.into()).unwrap()).await;
        assert_eq!(answer, status, "{problem}");
    }
}
