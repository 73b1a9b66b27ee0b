use std::any::Any;

use serde::de::DeserializeOwned;

use crate::host::native::fail;
use crate::{Game, Luck};

pub(crate) type Memory = Option<Box<dyn Any + Send + Sync>>;

type Choose<G> =
    dyn Fn(&G, &[<G as Game>::Action], &mut Luck, &mut Memory) -> <G as Game>::Action + Send + Sync;

/// A player for tests and demos.
pub struct Bot<G: Game> {
    pub(crate) name: &'static str,
    pub(crate) choose: Box<Choose<G>>,
}

impl<G: Game> Bot<G> {
    /// A bot that calls `choose(view, actions, luck, memory)` on its turn.
    ///
    /// `View` is any type that the JSON of [`Game::view`] reads into; in a game that is not
    /// [hidden](Game::HIDDEN) it may be the state itself, which costs nothing. The luck is the
    /// bot's own. `Mind` is kept for one game; use `()` if there is nothing to remember.
    pub fn new<View, Mind, F>(name: &'static str, choose: F) -> Self
    where
        F: Fn(&View, &[G::Action], &mut Luck, &mut Mind) -> G::Action + Send + Sync + 'static,
        View: DeserializeOwned + 'static,
        Mind: Default + Send + Sync + 'static,
    {
        let choose =
            move |state: &G, actions: &[G::Action], luck: &mut Luck, memory: &mut Memory| {
                let mind = memory.get_or_insert_with(|| Box::new(Mind::default()));
                let mind = mind.downcast_mut().expect("each bot has its own memory");
                match (state as &dyn Any).downcast_ref() {
                    Some(whole_state) if !G::HIDDEN => choose(whole_state, actions, luck, mind),
                    _ => choose(&read_view(state), actions, luck, mind),
                }
            };
        Self { name, choose: Box::new(choose) }
    }
}

fn read_view<G: Game, View: DeserializeOwned>(state: &G) -> View {
    serde_json::to_string(&state.view(state.turn()))
        .and_then(|json| crate::json::read(&json))
        .unwrap_or_else(|error| fail(format!("the view does not fit the bot's type: {error}")))
}
