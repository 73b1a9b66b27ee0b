//! A sweep of all 2³² seeds of mulberry32.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;
use sameluck_rng::Kind;
use sameluck_search::Search;
use serde_json::{Value, json};

pub fn sweep(threads: NonZeroUsize, wanted: &[&str]) -> Result<Value> {
    let wanted = wanted.iter().map(|wanted| wanted.parse()).collect::<Result<Vec<_>, _>>()?;
    let search = Search::new(Kind::Mulberry32, &wanted)?;
    let start = Instant::now();
    let mut seeds = Vec::<u32>::new();
    _ = search.sweep(0..=u32::MAX, threads, |progress| {
        seeds.extend(progress.found);
        ControlFlow::<()>::Continue(())
    });
    Ok(json!({"seconds": start.elapsed().as_secs_f64(), "seeds": seeds}))
}
