//! Exploits and leaks that only a cheat finds, each beside its repair, and sound games that look like them.

use serde_json::Value;

use super::Project;

fn check(games: u32) -> String {
    format!("sameluck check game.ts --one-platform --games {games}")
}

/// The game's first finding is `kind` and has `says` in its message, and its mended twin has none.
fn assert_caught(file: &str, name: &str, games: u32, kind: &str, says: &str) {
    let project = Project::new(file, name, true);
    let (status, report) = project.report(&check(games));
    let finding = &report["findings"][0];
    assert!(status == 1 && finding["check"] == kind, "{report:#}");
    assert!(finding["message"].as_str().unwrap().contains(says), "{report:#}");

    project.choose(file, name, false);
    let (status, output) = project.shell(&check(games));
    assert_eq!(status, 0, "{output}");
}

macro_rules! caught {
    ($($file:ident { $($name:ident: $games:literal $kind:literal $says:literal)* })*) => {$(
        #[allow(non_snake_case, reason = "a test has its game's name")]
        mod $file {
            $(#[test]
            fn $name() {
                super::assert_caught(stringify!($file), stringify!($name), $games, $kind, $says);
            })*
        }
    )*};
}

caught! {
    exploits {
        buysANegativeAmountDeepDown: 1 "exploit" "action.order.lines[0].count is negative"
        stakesASmallNegativeSum: 1 "exploit" "action is negative"
        strikesAsHardAsItLikes: 1 "exploit" "action is huge, but is allowed, and the game then scores 1."
        roundsThePriceDown: 1 "exploit" "action is a fraction"
        opensAChestByFractions: 1 "exploit" "scores 105. The best that ordinary values reached in 1200 games is 50"
        opensAChestAgain: 1 "exploit" "was used up earlier, but is allowed, and the game then scores 105."
        playsOneCardThrice: 1 "exploit" "action.cards repeats a value"
        paysItself: 1 "exploit" "action repeats a value"
        takesARoadBeyondTheMap: 1 "exploit" "out of range, but is allowed, and the game then scores 50."
        playsTheCardAfterTheLast: 1 "exploit" "step 0 (5): this action is not listed, but is allowed, and then step failed"
        buysAConstructor: 1 "exploit" "state.gold is NaN"
        getsAnUnknownItemFree: 1 "exploit" "action is a name that no list has"
        ordersByInheritedKeys: 1 "exploit" "\"constructor\":1"
        addsText: 1 "exploit" "action is text in place of a number"
        dividesByAStandstill: 1 "exploit" "state.x is NaN"
        waitsForEver: 1 "exploit" "busy"
    }
    secrets {
        hintsAtAGhost: 150 "leak" "only when state.kind is \"ghost\""
        promptsOnlyWithAShield: 300 "leak" "view(0).isAsked is true only when 17 is among state.hand[]"
        waitsOnlyForAShield: 300 "leak" "turn is 1 only when 17 is among state.hand[]"
        growlsInOneRoom: 200 "leak" "is \"golem\""
        refusesTheTrap: 2 "leak" "allows("
        refusesTheMine: 4 "leak" "allows({\"at\":"
        refusesTheWord: 4 "leak" "allows({\"guess\":"
        hidesTheSameSecretEveryDay: 1 "seed" "the seed changes nothing"
    }
}

#[test]
fn an_exploit_comes_with_a_replay_that_a_server_would_rank() {
    let project = Project::new("exploits", "sendsANegativeArmy", true);
    let (_, report) = project.report(&check(1));
    let finding = &report["findings"][0];
    let verify = format!("sameluck verify {} --game game.ts", finding["file"]);
    let (status, verdict) = project.report(&verify);
    // An honest player has at most 60 soldiers, and gains 3 a day.
    assert!(status == 0 && verdict["scores"][0].as_i64() >= Some(1_000_000_000), "{verdict}");

    let reproduce = finding["command"].as_str().unwrap();
    let (status, again) = project.report(reproduce);
    assert_eq!((status, &again["findings"][0]["check"]), (1, &Value::from("exploit")), "{again:#}");

    project.choose("exploits", "sendsANegativeArmy", false);
    assert_eq!(project.shell(reproduce).0, 0);
    assert_eq!(project.shell(&check(1)).0, 0);
}

#[test]
fn a_game_that_allows_more_than_it_lists_is_sound() {
    let games = include_str!("../../broken/sound.ts").lines();
    for name in games.filter_map(|line| line.strip_prefix("export const ")?.split(' ').next()) {
        let project = Project::new("exploits", "short", false);
        project.add("sound");
        project.choose("sound", name, false);
        let (status, output) = project.shell(&check(1));
        assert!(status == 0 && !output.contains("accepted 0"), "{name}: {output}");
    }
}

#[test]
fn what_redeal_keeps_or_merely_reorders_is_no_leak() {
    for name in ["unmasksAGhost", "sortsOnlyTheRealHand"] {
        let (status, output) = Project::new("secrets", name, false).shell(&check(200));
        assert_eq!(status, 0, "{name}: {output}");
    }
}
