//! A survey of a host that is called for each branch, such as one of Rust rules.

use std::sync::Arc;

use dashu_ratio::RBig;
use sameluck::host::{Chance, Host};
use sameluck::{Events, Json};

use super::answer::{Arrival, BEFORE_SETUP, LiveState};
use super::branches::{Branches, Walked};
use super::builder::{OnWork, Probability, SurveyBuilder, with_location};
use super::obstacle::Obstacle;
use crate::copies::require_no_lost_value;
use crate::fraction::{add_to, ratio};
use crate::graph::{IndexMap, IndexSet};
use crate::plan::{Extent, MAX_RUNS_IN_BATCH, Plan, Views};
use crate::policy::legal_bot_action;
use crate::{Policy, Refusal};

/// An action, or `None` for `setup`, and the probability that the policy takes it. That is 1 for all
/// that best play weighs.
type Move = (Option<Json>, RBig);

pub(super) fn survey(
    host: &mut dyn Host,
    chance: &mut Chance,
    builder: &mut SurveyBuilder,
    states: &[Arc<str>],
    on_work: OnWork,
) -> Result<(), Refusal> {
    let plan = builder.plan;
    let mut branches = Branches::new(plan, chance, on_work);
    for state in states {
        if plan.extent == Extent::Batch && branches.runs > MAX_RUNS_IN_BATCH {
            break;
        }
        if visit(host, &mut branches, builder, state)? == Walked::TooWideForOne {
            builder.stop_at_wide_state();
            break;
        }
    }
    builder.survey.runs = branches.runs;
    builder.survey.shortcuts = branches.shortcuts;
    builder.survey.widest_draws = branches.rarest.1;
    Ok(())
}

fn visit(
    host: &mut dyn Host,
    branches: &mut Branches,
    builder: &mut SurveyBuilder,
    state: &str,
) -> Result<Walked, Refusal> {
    let plan = builder.plan;
    let mut moves = begin_visit(host, branches, builder, state)
        .map_err(|refusal| with_location(refusal, state, None))?;
    if plan.extent == Extent::Sample && moves.len() > 1 {
        let share = ratio(1, moves.len() as u64);
        moves = vec![(moves.swap_remove(branches.random_index(moves.len())).0, share)];
    }
    for (action, share) in moves {
        builder.begin_move(share);
        let play = |host: &mut dyn Host, chance: &mut Chance| {
            let mut events =
                if plan.wants_observations { Events::listening() } else { Events::default() };
            match &action {
                None => host.setup(&plan.options, chance, &mut events)?,
                Some(action) => {
                    host.load(state)?;
                    host.step(action, chance, &mut events)?;
                }
            }
            Ok(events)
        };
        let walked = branches.walk(host, plan.extent, play, |host, events, probability| {
            let index = builder.arrive(arrival(host, builder, events)?)?;
            // What JSON loses of a Rust state becomes `null`.
            let running = builder.survey.arrivals[index].running.as_ref();
            if running.is_some_and(|it| it.text.contains("null")) {
                require_no_lost_value(host)?;
            }
            builder.add(index, Probability::Other(probability));
            Ok(())
        });
        let walked = walked.map_err(|refusal| with_location(refusal, state, action.as_ref()))?;
        if walked == Walked::TooWideForOne {
            return Ok(walked);
        }
    }
    Ok(Walked::All)
}

fn begin_visit(
    host: &mut dyn Host,
    branches: &mut Branches,
    builder: &mut SurveyBuilder,
    state: &str,
) -> Result<Vec<Move>, Refusal> {
    if state == BEFORE_SETUP {
        builder.visit(0, Vec::new(), None, None);
        return Ok(vec![(None, RBig::ONE)]);
    }
    let plan = builder.plan;
    host.load(state)?;
    let seat = if plan.conditions.seats > 1 { plan.conditions.turn(host)? } else { 0 };
    let points = points_apart(host, plan)?;
    let mut choice = None;
    let mut view = None;
    let moves = match &plan.policy {
        Policy::Best => {
            let actions = IndexSet::from_iter(host.actions()?);
            if actions.len() > 1 {
                choice = Some(actions.iter().cloned().collect());
                view = (plan.views != Views::None).then(|| host.view(seat)).transpose()?;
            }
            actions.into_iter().map(|action| (Some(action), RBig::ONE)).collect()
        }
        Policy::Random => {
            let actions = host.actions()?;
            let share = ratio(1, actions.len().max(1) as u64);
            actions.into_iter().map(|action| (Some(action), share.clone())).collect()
        }
        Policy::Bot(name) => bot_moves(host, branches, plan, name, state)?,
    };
    builder.visit(seat, points, choice, view);
    Ok(moves)
}

fn bot_moves(
    host: &mut dyn Host,
    branches: &mut Branches,
    plan: &Plan,
    name: &str,
    state: &str,
) -> Result<Vec<Move>, Refusal> {
    let ask = |host: &mut dyn Host, chance: &mut Chance| {
        host.load(state)?;
        let action = legal_bot_action(host, name, chance)?;
        if host.bots_remember()? { Err(Obstacle::Remembers.explain(plan)) } else { Ok(action) }
    };
    let extent = if plan.extent == Extent::Sample { Extent::Sample } else { Extent::Whole };
    let mut shares = IndexMap::<Option<Json>, RBig>::default();
    branches.walk(host, extent, ask, |_, action, probability| {
        add_to(shares.entry(Some(action)).or_default(), probability);
        Ok(())
    })?;
    Ok(shares.into_iter().collect())
}

fn arrival(
    host: &dyn Host,
    builder: &SurveyBuilder,
    mut events: Events,
) -> Result<Arrival, Refusal> {
    let plan = builder.plan;
    if let Some(scores) = plan.conditions.scores(host)? {
        return Ok(Arrival { points: scores, running: None });
    }
    let text = Arc::<str>::from(host.state()?);
    let key = if plan.merges_by_key { host.merge_key()?.into() } else { text.clone() };
    let mut observation = None;
    if plan.wants_observations {
        let heard = events.take().into_iter().filter(|event| event.seat.is_none_or(|to| to == 0));
        let heard = Vec::from_iter(heard.map(|event| event.event));
        let all = serde_json::json!({ "actions": host.actions()?, "events": heard, "view": host.view(0)? });
        observation = Json::of(&all).ok();
    }
    Ok(Arrival {
        points: points_apart(host, plan)?,
        running: Some(LiveState { key, text, observation, is_apart: builder.keeps_states_apart() }),
    })
}

/// The points so far, if a `mergeKey` may leave them out. Otherwise the state already holds them.
fn points_apart(host: &dyn Host, plan: &Plan) -> Result<Vec<i64>, Refusal> {
    if !(host.info().points && plan.merges_by_key) {
        return Ok(Vec::new());
    }
    Ok(plan.conditions.for_each_seat("points", host.points()?)?)
}
