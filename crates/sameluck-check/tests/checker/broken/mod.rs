//! Each game has one mistake if `BROKEN` is true, and its repair otherwise.

/// The parts of a game that have nothing to do with its mistake.
macro_rules! usual {
    ($($part:ident),*) => {
        const ID: &str = "fixture";
        const VERSION: u32 = 1;
        type Action = u32;
        $(usual!(@ $part);)*
    };
    (@ setup) => {
        fn setup(_: &mut Luck, _: &Options, _: &mut Events) -> Self {
            Self::default()
        }
    };
    (@ actions) => {
        fn actions(&self, legal: &mut Actions<u32>) {
            legal.extend(0..3);
        }
    };
    (@ step) => {
        fn step(&mut self, _: &u32, _: &mut Luck, _: &mut Events) {
            self.steps += 1;
        }
    };
    (@ scores) => {
        fn scores(&self) -> Option<Vec<i64>> {
            (self.steps >= 12).then(|| vec![0])
        }
    };
}

/// A test that `$game<true>` is caught at the place given, and that `$game<false>` passes.
macro_rules! caught {
    ($test:ident: $game:ident, $check:literal, $step:expr, $path:expr, $says:literal) => {
        #[test]
        fn $test() {
            let place = Place { check: $check, step: $step, path: $path, says: $says };
            assert_caught(checker::<$game<true>>(), checker::<$game<false>>(), place);
        }
    };
}

pub(crate) use usual;

mod desyncs;
mod exploits;
mod leaks;
mod platforms;
mod rules;
mod saves;

pub(crate) mod prelude {
    pub(crate) use sameluck::{Actions, Events, Game, Luck, Options};
    pub(crate) use serde::{Deserialize, Serialize};

    pub(crate) use crate::{Place, assert_caught, assert_passes, checker};
}
