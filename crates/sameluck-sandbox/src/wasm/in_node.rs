//! A module in a Node worker, which compiles it to machine code.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use sameluck::host::{Reply, Request};
use sameluck::{Error, Reason};
use serde_json::json;

use super::running::{Running, damaged};
use crate::budget::{Budget, Stopwatch};
use crate::node::{Fault, Lease, Payload, Stopped};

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
        Ok(Self { lease: Lease::take(module, budget)?, steps: 0 })
    }
}

impl Running for InNode {
    fn exchange(&mut self, request: &Request, stopwatch: &Stopwatch) -> Result<Reply, Error> {
        let text = serde_json::to_string(request).expect("a request is always JSON");
        let call = json!({ "method": request.call, "texts": [text] });
        let answer = self.lease.ask(&call, stopwatch, &|_| ());
        self.steps = answer.steps;
        match answer.result {
            Ok(reply) => serde_json::from_str(&reply).map_err(|_| damaged()),
            Err(Stopped::Worker(error)) => Err(error),
            Err(Stopped::Rules(Fault::Threw { message, .. })) => {
                Err(Reason::RulesFailed.because(message))
            }
            Err(Stopped::Rules(_)) => Err(damaged()),
        }
    }

    fn steps(&mut self) -> u64 {
        self.steps
    }
}
