//! The bot `search`: Monte Carlo tree search, for any game.
//!
//! Each playout starts from a copy of the state in which `redeal` has drawn anew all that the seat has
//! not seen, and goes on with the bot's own luck. So the bot learns no secret and no coming draw. All
//! playouts share one tree of actions, which differ in what is legal; a node therefore counts how
//! often it could have been chosen (Cowling, Powley and Whitehouse, 2012).

use std::cell::Cell;

use crate::host::{Chance, GameInfo, Host};
use crate::{Error, Events, HostedSession, Json, Ranking, Reason};

const NAME: &str = "search";
const USUAL_PLAYOUTS: u32 = 2000;
const MOST_PLAYOUTS: u32 = 1_000_000;
/// A playout that has not ended by then counts as a middling one.
const PLAYOUT_STEPS: u64 = 500;
/// How much an action's uncertainty weighs against its mean reward, which lies from 0 to 1.
const EXPLORATION: f64 = 0.8;

impl GameInfo {
    /// Refuses a name that is neither a bot's of this game, nor `search` or `search:PLAYOUTS`.
    ///
    /// **Unstable.** It is for sameluck's own crates, and any release may change it.
    pub fn require_any_bot(&self, name: &str) -> Result<(), Error> {
        self.playouts_of(name).map(drop)
    }

    /// `None` for one of the game's own bots.
    pub(crate) fn playouts_of(&self, name: &str) -> Result<Option<u32>, Error> {
        let Err(unknown) = self.require_bot(name) else { return Ok(None) };
        let playouts = match name.split_once(':') {
            None if name == NAME => return Ok(Some(USUAL_PLAYOUTS)),
            Some((NAME, playouts)) => {
                playouts.parse().ok().filter(|playouts| (1..=MOST_PLAYOUTS).contains(playouts))
            }
            _ => return Err(unknown),
        };
        playouts.map(Some).ok_or_else(|| {
            Reason::BadOptions
                .because(format!("search takes 1 to {MOST_PLAYOUTS} playouts, as in search:200"))
        })
    }
}

#[derive(Default)]
struct Node {
    /// Each action, the seat that takes it, and the index of its node.
    children: Vec<(Json, usize, usize)>,
    visits: u32,
    chances: u32,
    /// For the seat that leads here.
    reward: f64,
}

struct Tree {
    nodes: Vec<Node>,
    /// The lowest and the highest reward so far. Scores have no scale of their own.
    range: Option<(f64, f64)>,
}

impl<H: Host + ?Sized> HostedSession<H> {
    pub(crate) fn search(&mut self, playouts: u32) -> Result<Json, Error> {
        let seat = self.turn()?;
        let actions = self.host.actions()?;
        if let [only] = &actions[..] {
            return Ok(only.clone());
        }
        let state = self.host.snapshot()?;
        let mut tree = Tree { nodes: vec![Node::default()], range: None };
        let searched = (0..playouts).try_for_each(|number| {
            let seed = format!("{}\0search\0{}\0{number}", self.record.seed, self.steps);
            self.return_to(state.as_ref())?;
            self.play_out(&mut tree, seat, &seed)
        });
        self.return_to(state.as_ref()).inspect_err(|fault| self.failure = Some(fault.clone()))?;
        searched?;
        let tried =
            tree.nodes[0].children.iter().rev().filter(|(action, ..)| actions.contains(action));
        let best = tried.max_by_key(|&&(_, _, node)| tree.nodes[node].visits);
        best.map(|(action, ..)| action.clone())
            .ok_or_else(|| Reason::RulesFailed.because("the game runs, and lists no action"))
    }

    fn play_out(&mut self, tree: &mut Tree, seat: usize, seed: &str) -> Result<(), Error> {
        let host = &mut *self.host;
        let conditions = &self.conditions;
        let mut chance = Chance::new(seed, &conditions.generator)?;
        let mut events = Events::default();
        if !host.redeal(seat, &mut chance)? && host.info().hidden {
            return Err(Reason::RulesFailed
                .because("in a hidden game it needs `redeal`, or it would see the secrets"));
        }
        let mut path = Vec::new();
        let mut at = 0;
        let steps = Cell::new(0);
        let mut is_in_tree = true;
        let scores = loop {
            let scores = conditions.scores(host)?;
            let before = steps.get();
            if scores.is_some() || before >= PLAYOUT_STEPS {
                break scores;
            }
            let mut luck = Chance::for_bot(seed, before);
            let action = if is_in_tree {
                let mover = conditions.turn(host)?;
                let Some((action, child)) = tree.choose(at, mover, host.actions()?, &mut luck)
                else {
                    break None;
                };
                (at, is_in_tree) = (child, tree.nodes[child].visits > 0);
                path.push((child, mover));
                action
            } else {
                host.play_randomly(seed, &mut chance, &steps, PLAYOUT_STEPS)?;
                if steps.get() > before {
                    continue;
                }
                host.bot("random", &mut luck)?
            };
            if !host.allows(&action)? {
                break None;
            }
            host.step(&action, &mut chance, &mut events)?;
            steps.set(before + 1);
        };
        tree.learn(&path, scores.map(|scores| rewards(&scores, host.info().ranking)));
        Ok(())
    }
}

impl Tree {
    /// An action that is new here, or else the most promising, with its node.
    fn choose(
        &mut self,
        at: usize,
        mover: usize,
        mut actions: Vec<Json>,
        luck: &mut Chance,
    ) -> Option<(Json, usize)> {
        let mut known = Vec::new();
        actions.retain(|action| {
            let child = self.nodes[at]
                .children
                .iter()
                .position(|child| child.1 == mover && child.0 == *action);
            known.extend(child);
            child.is_none()
        });
        for &index in &known {
            let node = self.nodes[at].children[index].2;
            self.nodes[node].chances += 1;
        }
        if let Ok(index) = luck.draws().below("pick", actions.len() as i64) {
            let action = actions.swap_remove(index as usize);
            let node = self.nodes.len();
            self.nodes.push(Node { chances: 1, ..Node::default() });
            self.nodes[at].children.push((action.clone(), mover, node));
            return Some((action, node));
        }
        let children = known.into_iter().map(|index| &self.nodes[at].children[index]);
        let (action, _, node) =
            children.max_by(|one, other| self.promise(one.2).total_cmp(&self.promise(other.2)))?;
        Some((action.clone(), *node))
    }

    /// The upper confidence bound. A fourth root stands in for the root of a logarithm, whose last
    /// bit differs between platforms.
    fn promise(&self, node: usize) -> f64 {
        let Node { visits, chances, reward, .. } = &self.nodes[node];
        let (low, high) = self.range.unwrap_or_default();
        let mean =
            if high > low { (reward / f64::from(*visits) - low) / (high - low) } else { 0.5 };
        mean + EXPLORATION * (f64::from(*chances).sqrt().sqrt() / f64::from(*visits)).sqrt()
    }

    fn learn(&mut self, path: &[(usize, usize)], rewards: Option<Vec<f64>>) {
        for &reward in rewards.iter().flatten() {
            self.range = Some(
                self.range
                    .map_or((reward, reward), |(low, high)| (low.min(reward), high.max(reward))),
            );
        }
        let middling = self.range.map_or(0.0, |(low, high)| low.midpoint(high));
        for &(node, mover) in path {
            self.nodes[node].visits += 1;
            self.nodes[node].reward += rewards.as_ref().map_or(middling, |rewards| rewards[mover]);
        }
    }
}

/// A lone seat wants its best score, and one of several wants to win.
fn rewards(scores: &[i64], ranking: Ranking) -> Vec<f64> {
    match (scores, ranking) {
        (&[score], Ranking::Highest) => vec![score as f64],
        (&[score], Ranking::Lowest) => vec![-score as f64],
        _ => ranking.wins(scores),
    }
}
