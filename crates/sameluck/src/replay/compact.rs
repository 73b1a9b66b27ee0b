//! A quick reader for replays as sessions write them: no spaces, and the keys in their order.
//!
//! It gives up at anything else, faults included. The general reader then starts again, so that one
//! alone says what the format allows, and words the errors.

use serde_json::value::RawValue;

use super::actions::{FEW_ACTIONS, push_run};
use super::{ActionLog, Checkpoint, Replay, Run};
use crate::Json;
use crate::json::{MOST_DIGITS, is_plain};

/// The table of actions is searched, so it must stay short.
const MOST_ACTIONS: usize = 64;

pub(super) fn read(text: &str) -> Option<Replay> {
    let mut text = Scanner(text);
    let game = text.after(r#"{"sameluck":1,"game":"#)?.string()?;
    let version = text.after(r#","version":"#)?.number()?.try_into().ok()?;
    let mut replay = Replay::new(game, version, text.after(r#","seed":"#)?.string()?);
    if text.skip(r#","options":"#) && !text.skip("{}") {
        replay.options = Json::parse(text.value()?).ok()?.to().ok()?;
    }
    replay.actions = text.after(r#","actions":["#)?.actions()?;
    if text.skip(r#","repeats":["#) {
        let mut runs = replay.actions.runs.iter_mut();
        text.list(|text| {
            runs.next()?.count = text.number()?.try_into().ok().filter(|&count| count > 0)?;
            Some(())
        })?;
        runs.next().is_none().then_some(())?;
    }
    if text.skip(r#","result":{"scores":["#) {
        let scores = replay.claim.insert(None).insert(Vec::new());
        text.list(|text| {
            let sign = if text.skip("-") { -1 } else { 1 };
            text.number().map(|size| scores.push(sign * size as i64))
        })?;
        text.after("}")?;
    }
    if text.skip(r#","checkpoints":["#) {
        replay.checkpoints.reserve(8);
        text.list(|text| text.checkpoint().map(|point| replay.checkpoints.push(point)))?;
    }
    (text.0 == "}" && replay.checkpoints.is_sorted_by_key(|point| point.steps)).then_some(replay)
}

/// The text that is still to be read.
struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    #[inline]
    fn skip(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    #[inline]
    fn after(&mut self, start: &str) -> Option<&mut Self> {
        self.skip(start).then_some(self)
    }

    #[inline]
    fn take(&mut self, bytes: usize) -> Option<&'a str> {
        let taken;
        (taken, self.0) = self.0.split_at_checked(bytes)?;
        Some(taken)
    }

    /// The items of a list that is not empty, and its closing bracket.
    #[inline]
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        loop {
            item(self)?;
            if !self.skip(",") {
                return self.after("]").map(drop);
            }
        }
    }

    /// What is between the quotes of a string that has no escape.
    fn string(&mut self) -> Option<&'a str> {
        let length = self.after("\"")?.0.bytes().position(|byte| byte == b'"')?;
        let string = self.take(length).filter(|string| is_plain(string))?;
        self.after("\"").map(|_| string)
    }

    #[inline]
    fn number(&mut self) -> Option<u64> {
        let digits = self.0.bytes().take(MOST_DIGITS).take_while(u8::is_ascii_digit);
        let (length, number) = digits
            .fold((0, 0), |(length, sum), digit| (length + 1, 10 * sum + u64::from(digit - b'0')));
        let has_no_padding = length == 1 || length > 1 && !self.0.starts_with('0');
        self.take(length).filter(|_| has_no_padding).map(|_| number)
    }

    /// The text of any one value.
    fn value(&mut self) -> Option<&'a str> {
        let mut ahead = Self(self.0);
        if ahead.string().is_some() {
            return self.take(self.0.len() - ahead.0.len());
        }
        let mut values = serde_json::Deserializer::from_str(self.0).into_iter::<&RawValue>();
        values.next()?.ok()?;
        self.take(values.byte_offset())
    }

    fn checkpoint(&mut self) -> Option<Checkpoint> {
        let steps = self.after("[")?.number()?;
        let digest = self.after(",\"")?.take(32)?;
        self.after("\"]")?;
        let is_digit = |byte: u8| byte.is_ascii_digit() | (b'a'..=b'f').contains(&byte);
        let is_digest = digest.bytes().fold(true, |so_far, byte| so_far & is_digit(byte));
        is_digest.then(|| Checkpoint { steps, digest: digest.to_owned() })
    }

    fn actions(&mut self) -> Option<ActionLog> {
        let runs = Vec::with_capacity((self.0.len() / 8).min(1024));
        let mut log = ActionLog { table: Vec::with_capacity(FEW_ACTIONS), runs };
        let mut texts = Vec::with_capacity(FEW_ACTIONS);
        self.list(|text| {
            let value = text.value()?;
            let index = texts.iter().position(|&known| known == value).unwrap_or(texts.len());
            if index == texts.len() {
                log.table.push(Json::parse(value).ok().filter(|_| index < MOST_ACTIONS)?);
                texts.push(value);
            }
            push_run(&mut log.runs, Run { action: index as u32, count: 1 });
            Some(())
        })?;
        Some(log)
    }
}

#[cfg(test)]
mod tests {
    use sameluck_rng::{Generator, Seeded, Sfc32};

    use crate::replay::read::read_generally;

    const SAMPLES: [&str; 3] = [
        r#"{"sameluck":1,"game":"g","version":1,"seed":"é1","options":{},"actions":["up","none","up","none","a,b","a,b","up"],"repeats":[4,1,10,1,1,204,3],"result":{"scores":[38,-2,0]},"checkpoints":[[0,"e6107b03483b4270cdb4975068812369"],[16,"e0ec2b3cce0f51d2cda07c870745b0fe"]]}"#,
        r#"{"sameluck":1,"game":"g","version":20,"seed":"","options":{"b":1.0,"a":"x"},"actions":[1,10,1,10,1.0,1e1,-0,null,1,10,true,1],"result":{"scores":[900719925474099]}}"#,
        r#"{"sameluck":1,"game":"g","version":0,"seed":"s","actions":[{"y":2,"x":1},[1,2],[1,3],[1],"\u0041",{"y":2,"x":1},[1],"a long name for an action"]}"#,
    ];

    #[test]
    fn whatever_it_reads_the_general_reader_reads_alike() {
        let mut rng = Sfc32::from_text("compact");
        let mut read = 0;
        let symbols = Vec::from_iter("0019-.eaF,,:\"\"\\[]{} \n\0é".chars());
        for round in 0..60_000 {
            let mut text = Vec::from_iter(SAMPLES[round % SAMPLES.len()].chars());
            let edits = if round < SAMPLES.len() { 0 } else { rng.int(1, 2).unwrap() };
            for _ in 0..edits {
                let at = rng.below(text.len()).unwrap();
                let new = rng.chance(0.7).unwrap().then(|| *rng.pick(&symbols).unwrap());
                text.splice(at..(at + rng.below(3).unwrap()).min(text.len()), new);
            }
            let text = String::from_iter(text);
            let Some(quick) = super::read(&text) else {
                assert!(edits > 0, "{text}");
                continue;
            };
            let (general, steps) = read_generally(&text).expect(&text);
            assert_eq!((quick.to_string(), quick.actions.steps()), (general.to_string(), steps));
            read += 1;
        }
        assert!(read > 3000, "{read}");
    }
}
