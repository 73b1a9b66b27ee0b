//! The replays that the JavaScript reader is tested on too. Their verdicts follow from the format,
//! and their digests come from a separate implementation.

use sameluck::{Replay, Verdict, verify, verify_strictly};
use serde_json::Value;

#[test]
fn each_awkward_replay_gets_its_verdict() {
    let catalog = sameluck_games::catalog();
    for line in include_str!("../../../../testdata/awkward-replays.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let verify = if case["strict"] == true { verify_strictly } else { verify };
        let result = Replay::parse(case["text"].as_str().unwrap()).and_then(|replay| {
            verify(catalog.find(&replay.game, replay.version)?.as_ref(), &replay)
        });
        let mut verdict = serde_json::to_value(Verdict::new(result).unwrap()).unwrap();
        if case["verdict"].get("message").is_none() {
            verdict.as_object_mut().unwrap().remove("message");
        }
        assert_eq!(verdict, case["verdict"], "{}", case["name"]);
    }
}
