use std::sync::Arc;

use tokio::net::TcpListener;

use crate::http::{self, Clients};
use crate::judging::Judge;
use crate::stop_signal;

/// Judges the runs that servers have queued in a database. [`Config::worker`](crate::Config::worker)
/// makes one.
pub struct Worker {
    pub(crate) judge: Arc<Judge>,
    pub(crate) clients: Clients,
}

impl Worker {
    /// Works until Ctrl-C or SIGTERM, and then hands its runs back. With a `listener` it answers
    /// `/healthz` and `/metrics`.
    pub fn run(self, listener: Option<TcpListener>) -> impl Future<Output = ()> {
        self.run_until(listener, stop_signal())
    }

    /// Like [`run`](Self::run), until `stop` completes.
    pub async fn run_until(self, listener: Option<TcpListener>, stop: impl Future<Output = ()>) {
        let Self { judge, clients } = &self;
        judge.start();
        tracing::info!(
            verifiers = judge.verifiers.slots,
            version = env!("CARGO_PKG_VERSION"),
            "waiting for runs"
        );
        match listener {
            Some(listener) => {
                http::serve(clients, &judge.metrics, http::monitoring(judge), listener, stop).await
            }
            None => stop.await,
        }
        judge.stop().await;
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.judge.begin_stopping();
    }
}
