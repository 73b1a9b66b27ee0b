//! Any bytes are a replay or a refusal, and a replay reads back as it was written.
#![no_main]

use sameluck::{Limits, Reason, Replay, ReplayFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Comparing two replays walks every step.
    let mut limits = Limits::default();
    limits.steps = 10_000;
    limits.bytes = 3_000;
    limits.values = 100;
    let lines = ReplayFile::new(bytes, &limits).into_iter().flatten().map_while(Result::ok);
    for result in lines.map(|line| line.parse(&limits)).chain([Replay::from_bytes(bytes, &limits)])
    {
        match result {
            Ok(replay) => {
                assert_eq!(Replay::parse_within(&replay.to_string(), &Limits::WIDEST), Ok(replay));
            }
            Err(error) => assert!(matches!(error.reason, Reason::Malformed | Reason::OverLimit)),
        }
    }
});
