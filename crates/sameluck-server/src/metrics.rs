//! What `/metrics` shows. No label holds a client's text, so their number is bounded.

use prometheus::core::Collector;
use prometheus::{Histogram, HistogramOpts, IntCounterVec, IntGauge, Opts, Registry, TextEncoder};

pub(crate) struct Metrics {
    registry: Registry,
    pub requests: IntCounterVec,
    pub request_seconds: Histogram,
    pub runs: IntCounterVec,
    pub verdicts: IntCounterVec,
    pub queued_jobs: IntGauge,
    pub queue_length: IntGauge,
    pub queue_oldest_seconds: IntGauge,
    pub runs_set_aside: IntGauge,
    pub connections: IntGauge,
}

impl Metrics {
    pub fn new() -> Self {
        let registry =
            Registry::new_custom(Some("sameluck".into()), None).expect("it has a prefix");
        let counter = |name, help, labels| {
            register(&registry, IntCounterVec::new(Opts::new(name, help), labels))
        };
        let gauge = |name, help| register(&registry, IntGauge::new(name, help));
        let durations = HistogramOpts::new("request_duration_seconds", "Time to answer.")
            .buckets(vec![0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0]);
        Self {
            requests: counter(
                "requests_total",
                "Requests answered.",
                &["method", "route", "status"],
            ),
            request_seconds: register(&registry, Histogram::with_opts(durations)),
            runs: counter("runs_total", "New runs stored.", &["game"]),
            verdicts: counter(
                "verdicts_total",
                "Runs of boards that were judged.",
                &["game", "reason"],
            ),
            queue_length: gauge("queue_length", "Accepted runs that wait for their verdict."),
            queue_oldest_seconds: gauge(
                "queue_oldest_seconds",
                "How long the oldest of them has waited.",
            ),
            runs_set_aside: gauge("runs_set_aside", "Runs that got no verdict in all their tries."),
            queued_jobs: gauge("queued_jobs", "Jobs that wait for a verifier."),
            connections: gauge("connections", "Open connections."),
            registry,
        }
    }

    pub fn to_text(&self) -> prometheus::Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }
}

fn register<M: Collector + Clone + 'static>(
    registry: &Registry,
    metric: prometheus::Result<M>,
) -> M {
    let metric = metric.expect("its names are valid");
    registry.register(Box::new(metric.clone())).expect("its name is new");
    metric
}
