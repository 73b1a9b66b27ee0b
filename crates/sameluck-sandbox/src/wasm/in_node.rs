//! A module in a Node worker, which compiles it to machine code.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sameluck::host::{Reply, Request};
use sameluck::{Error, Reason};
use serde_json::json;

use super::exchange::{ModuleInstance, damaged};
use crate::Budget;
use crate::node::{Call, Fault, Lease, Payload, Stopped};
use crate::stopwatch::Stopwatch;

/// A module's steps cannot be counted while it runs in Node, so time is added after each batch.
pub(super) const BATCH_STEPS: u64 = 400;

pub(super) fn payload(module: &[u8]) -> Payload {
    Payload::new(&json!({ "module": BASE64_STANDARD.encode(module) }))
}

pub(super) struct InNode {
    lease: Lease,
    steps: u64,
}

impl InNode {
    pub fn new(module: &Payload, budget: &Budget) -> Result<Self, Error> {
        let lease = Lease::open(module, 0, &Stopwatch::new(budget), &|_| ()).map_err(explain)?;
        Ok(Self { lease, steps: 0 })
    }
}

impl ModuleInstance for InNode {
    fn exchange(&mut self, request: &Request, stopwatch: &Stopwatch) -> Result<Reply, Error> {
        let text = serde_json::to_string(request).expect("a request is always JSON");
        let call = Call { method: &request.call, texts: vec![&text], ..Call::default() };
        let answer = self.lease.ask(&[call], stopwatch, &|_| ());
        self.steps = answer.steps;
        serde_json::from_str(&answer.result.map_err(explain)?).map_err(|_| damaged())
    }

    fn steps(&mut self) -> u64 {
        self.steps
    }
}

fn explain(stopped: Stopped) -> Error {
    match stopped {
        Stopped::Worker(error) => error,
        Stopped::Rules(Fault::Threw { message, .. }) => Reason::RulesFailed.because(message),
        Stopped::Rules(_) => damaged(),
    }
}
