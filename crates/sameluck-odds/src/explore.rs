//! Runs the rules from every state that a policy can reach, and writes down the [`Graph`].

use dashu_ratio::RBig;
use sameluck::host::{Chance, Host, Table};
use sameluck::{Events, Json, Options};

use crate::branches::Branches;
use crate::budget::Budget;
use crate::copies::require_no_lost_value;
use crate::fraction::{add_to, bytes_of, product, ratio};
use crate::graph::{Edge, Graph, IndexMap, IndexSet, START, State, StateId, Target};
use crate::refusal::brief;
use crate::{Cause, Policy, Refusal};

/// What a hash table and the allocator add to each entry, roughly.
const ENTRY_BYTES: usize = 64;

/// Each seat and view in which best play has a choice, with its one state and its actions.
pub(crate) type Views = IndexMap<(usize, Json), (StateId, Vec<Json>)>;

type Outcomes = IndexMap<Target, RBig>;

struct Explorer<'a> {
    host: &'a mut dyn Host,
    table: &'a Table,
    policy: &'a Policy,
    budget: &'a Budget<'a>,
    graph: Graph,
    views: Views,
    /// Depth first, so that a counter which grows without end soon passes the limit on steps.
    unexplored: Vec<(StateId, u32)>,
    depth: u32,
    /// Those of the choice that is being explored.
    outcomes: Outcomes,
}

pub(crate) fn explore(
    host: &mut dyn Host,
    options: &Options,
    table: &Table,
    policy: &Policy,
    budget: &Budget,
) -> Result<(Graph, Views), Refusal> {
    let mut branches = Branches::new(budget, Chance::new("odds", &table.generator)?);
    let (graph, views, unexplored, depth, outcomes) = Default::default();
    let mut explorer =
        Explorer { host, table, policy, budget, graph, views, unexplored, depth, outcomes };
    explorer.set_up(&mut branches, options).map_err(|refusal| refusal.within("setup"))?;
    while let Some((state, depth)) = explorer.unexplored.pop() {
        let found = explorer.graph.states.len();
        budget.reach("exploring", found - explorer.unexplored.len(), found);
        explorer.depth = depth;
        explorer.expand(&mut branches, state)?;
    }
    Ok((explorer.graph, explorer.views))
}

impl Explorer<'_> {
    fn set_up(&mut self, branches: &mut Branches, options: &Options) -> Result<(), Refusal> {
        self.graph.texts.insert("".into());
        self.graph.states.push(State::default());
        branches.walk(
            self,
            |this, chance| Ok(this.host.setup(options, chance, &mut Events::default())?),
            |this, (), probability| this.arrive(probability),
        )?;
        self.add_choice(START)
    }

    fn expand(&mut self, branches: &mut Branches, state: StateId) -> Result<(), Refusal> {
        let text = self.graph.texts[state as usize].clone();
        self.host.load(&text)?;
        let in_state = |what: String, refusal: Refusal| {
            refusal.within(format_args!("{what} in the state {}", brief(&text)))
        };
        let actions = self.actions_to_try(branches, &text);
        for (action, share) in actions.map_err(|refusal| in_state("choosing".into(), refusal))? {
            let played = branches.walk(
                self,
                |this, chance| {
                    this.host.load(&text)?;
                    Ok(this.host.step(&action, chance, &mut Events::default())?)
                },
                |this, (), probability| this.arrive(product(&probability, &share)),
            );
            played.map_err(|refusal| in_state(format!("the step {}", action.brief()), refusal))?;
            if *self.policy == Policy::Best {
                self.add_choice(state)?;
            }
        }
        if *self.policy == Policy::Best { Ok(()) } else { self.add_choice(state) }
    }

    /// Each action with the probability that the policy takes it; 1 for all that best play weighs.
    fn actions_to_try(
        &mut self,
        branches: &mut Branches,
        text: &str,
    ) -> Result<Vec<(Json, RBig)>, Refusal> {
        let shares: Vec<_> = match self.policy {
            Policy::Best => {
                let actions: IndexSet<Json> = self.host.actions()?.into_iter().collect();
                actions.into_iter().map(|action| (action, RBig::ONE)).collect()
            }
            Policy::Random => {
                let actions = self.host.actions()?;
                let share = ratio(1, actions.len().max(1) as u64);
                actions.into_iter().map(|action| (action, share.clone())).collect()
            }
            Policy::Bot(name) => {
                let mut shares = IndexMap::<Json, RBig>::default();
                branches.walk(
                    self,
                    |this, chance| this.ask_bot(name, text, chance),
                    |_, action, probability| {
                        add_to(shares.entry(action).or_default(), probability);
                        Ok(())
                    },
                )?;
                shares.into_iter().collect()
            }
        };
        if shares.is_empty() {
            return Err(Cause::RulesFailed.because("the game runs, and lists no action"));
        }
        Ok(shares)
    }

    fn ask_bot(&mut self, name: &str, text: &str, chance: &mut Chance) -> Result<Json, Refusal> {
        self.host.load(text)?;
        let action = legal_bot_action(self.host, name, chance)?;
        if self.host.bots_remember()? {
            return Err(Cause::BotRemembers.or_simulate(
                format_args!(
                    "the bot {name} keeps a memory, so the state alone does not say what it does"
                ),
                "Let it choose from the view alone",
            ));
        }
        Ok(action)
    }

    /// Adds the state that the host now holds to the outcomes.
    fn arrive(&mut self, probability: RBig) -> Result<(), Refusal> {
        let target = match self.table.scores(self.host)? {
            Some(scores) => {
                let bytes = size_of_val(&scores[..]) + 3 * ENTRY_BYTES;
                let (index, is_new) = self.graph.endings.insert_full(scores);
                self.budget.take(if is_new { bytes } else { 0 })?;
                Target::Ending(index as u32)
            }
            None => {
                let text = self.host.state()?;
                let known = self.graph.texts.get_index_of(text.as_str());
                // What JSON loses becomes one of these, and may then pass for a state that is known.
                if known.is_none() || text.contains("null") || text.contains("{}") {
                    require_no_lost_value(self.host)?;
                }
                match known {
                    Some(known) => Target::State(known as StateId),
                    None => Target::State(self.discover(&text)?),
                }
            }
        };
        add_to(self.outcomes.entry(target).or_default(), probability);
        Ok(())
    }

    fn discover(&mut self, text: &str) -> Result<StateId, Refusal> {
        let limits = self.budget.limits;
        if self.graph.states.len() > limits.states as usize {
            return Err(Cause::TooLarge.or_simulate(
                format_args!(
                    "too large for exact odds: the game has more than {} states",
                    limits.states
                ),
                "Keep totals in the state and history in events, raise --max-states",
            ));
        }
        if self.depth >= limits.steps {
            return Err(Cause::NeverEnds.or_simulate(
                format_args!("the game may never end: it can go on for more than {} steps without repeating a state", limits.steps),
                "Bound any counter in the state, raise --max-steps",
            ));
        }
        self.budget.take(text.len() + size_of::<State>() + ENTRY_BYTES)?;
        let state = self.graph.texts.insert_full(text.into()).0 as StateId;
        let seat = if self.table.seats > 1 { self.table.turn(self.host)? } else { 0 };
        self.graph.states.push(State { seat, choices: 0..0 });
        self.unexplored.push((state, self.depth + 1));
        if *self.policy == Policy::Best {
            self.note_view(state, seat)?;
        }
        Ok(state)
    }

    /// Best play chooses by state. That is fair only if the view tells the states apart.
    fn note_view(&mut self, state: StateId, seat: usize) -> Result<(), Refusal> {
        let actions: IndexSet<Json> = self.host.actions()?.into_iter().collect();
        if actions.len() < 2 {
            return Ok(());
        }
        let key = (seat, self.host.view(seat)?);
        let Some(&(other, _)) = self.views.get(&key) else {
            let texts = actions.iter().chain([&key.1]);
            self.budget.take(texts.map(|json| json.as_str().len() + ENTRY_BYTES).sum())?;
            self.views.insert(key, (state, actions.into_iter().collect()));
            return Ok(());
        };
        let [one, other] = [state, other].map(|state| &self.graph.texts[state as usize]);
        // Two paths may have added the same keys in different orders.
        let value = |text| serde_json::from_str::<serde_json::Value>(text).ok();
        if value(one).is_some_and(|one| Some(one) == value(other)) {
            return Ok(());
        }
        Err(Cause::Clairvoyant.because(format!(
            "best play would be clairvoyant: seat {seat} has a choice in two states that share the \
             view {}, namely {} and {}. Draw what is hidden only when it is revealed, or name a \
             player with --policy random or --policy BOT",
            key.1.brief(),
            brief(other),
            brief(one),
        )))
    }

    fn add_choice(&mut self, state: StateId) -> Result<(), Refusal> {
        let Graph { states, choices, edges, probabilities, .. } = &mut self.graph;
        self.budget.take(self.outcomes.len() * size_of::<Edge>() + 2 * size_of::<usize>())?;
        let first_edge = edges.len();
        let mut index = 0;
        for (target, probability) in self.outcomes.drain(..) {
            // Neighbours are often equally likely.
            if probabilities.get_index(index) != Some(&probability) {
                let is_new;
                (index, is_new) = probabilities.insert_full(probability);
                if is_new {
                    self.budget.take(bytes_of(&probabilities[index]) + ENTRY_BYTES)?;
                }
            }
            edges.push(Edge { target, probability: index as u32 });
        }
        choices.push(first_edge..edges.len());
        let own = &mut states[state as usize].choices;
        *own = choices.len() - 1 - own.len()..choices.len();
        Ok(())
    }
}

pub(crate) fn legal_bot_action(
    host: &mut dyn Host,
    name: &str,
    chance: &mut Chance,
) -> Result<Json, Refusal> {
    let action = host.bot(name, chance).map_err(|error| error.within(format!("the bot {name}")))?;
    if host.allows(&action)? {
        return Ok(action);
    }
    let action = action.brief();
    Err(Cause::RulesFailed.because(format!("the bot {name} chose {action}, which is not legal")))
}
