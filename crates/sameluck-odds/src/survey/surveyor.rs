//! One host that answers surveys.

use std::sync::Arc;

use sameluck::host::{Chance, Conditions, Host, Rules};

use super::answer::Survey;
use super::builder::{OnWork, SurveyBuilder, with_location};
use super::{local, remote};
use crate::plan::Plan;
use crate::{Cause, Refusal};

pub(super) struct Surveyor {
    pub host: Box<dyn Host>,
    /// Whether the host has turned out to follow branches by itself, which is far quicker.
    pub is_remote: bool,
    /// It answers the draws beyond a tape.
    chance: Chance,
    /// How many branches to ask a remote host for at a time.
    runs_per_reply: u64,
}

impl Surveyor {
    pub fn new(rules: &dyn Rules, conditions: &Conditions) -> Result<Self, Refusal> {
        Ok(Self {
            host: rules.open()?,
            is_remote: false,
            chance: Chance::new("odds", &conditions.generator)?,
            runs_per_reply: 256,
        })
    }

    pub fn survey(
        &mut self,
        plan: &Plan,
        states: &[Arc<str>],
        on_work: OnWork,
    ) -> Result<Survey, Refusal> {
        let mut builder = SurveyBuilder::new(plan);
        let Self { host, is_remote, chance, runs_per_reply } = self;
        *is_remote =
            remote::survey(&mut **host, chance, runs_per_reply, &mut builder, states, on_work)?;
        if !*is_remote {
            local::survey(&mut **host, chance, &mut builder, states, on_work)?;
        }
        let survey = builder.finish();
        let Some(index) = survey.visits.iter().position(|visit| visit.choices.is_empty()) else {
            return Ok(survey);
        };
        let refusal = Cause::RulesFailed.because("the game runs, and lists no action");
        Err(with_location(refusal, &states[index], None))
    }
}
