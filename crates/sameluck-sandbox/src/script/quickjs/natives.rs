//! The functions that `js/realm/bridge.js` gets from Rust.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Function, Object, Result, Value};
use sameluck::host::{Chance, Draws, RandomBot};
use sameluck::rng::DrawError;

use super::faults::{Faults, stop};
use crate::script::messages::Console;
use crate::stopwatch::Stopwatch;

const DRAW_KINDS: &[&str] = &[
    "int",
    "below",
    "pick",
    "take",
    "shuffle",
    "sample",
    "loot",
    "next",
    "float",
    "normal",
    "exponential",
];

/// Holds the caller's generators during a call that may draw.
pub(super) type LentChance = Rc<RefCell<Chance>>;

pub(super) fn natives<'js>(
    ctx: &Ctx<'js>,
    faults: &Rc<Faults>,
    chance: &LentChance,
    stopwatch: &Rc<Stopwatch>,
    console: &Arc<Console>,
) -> Result<Object<'js>> {
    let natives = Object::new(ctx.clone())?;
    macro_rules! native {
        ($name:literal, $captured:ident, $function:expr) => {{
            let $captured = $captured.clone();
            natives.set($name, Function::new(ctx.clone(), $function)?)?;
        }};
    }
    native!("refuse", faults, move |ctx: Ctx<'js>, message: String| -> Result<()> {
        Err(faults.refuse(&ctx, &message))
    });
    native!("inspect", faults, move |thrown: Value<'js>| {
        faults.inspect(&thrown);
        if faults.is_fatal() { Err(stop(thrown.ctx())) } else { Ok(()) }
    });
    native!("reachStep", stopwatch, move |steps: f64| stopwatch.reach_step(steps as u64));
    native!("print", console, move |line: String| console.print(&line));
    native!("openStream", chance, move |name: String| {
        chance.borrow_mut().draws().stream(&name);
    });
    native!("draws", chance, move |ctx: Ctx<'js>, Opt(stream): Opt<String>| {
        draws(&ctx, Rc::new(Stream { chance: chance.clone(), name: stream }))
    });
    // While a bot draws, the game's generators wait here.
    let set_aside = Rc::new(Cell::new(None));
    let lent = chance.clone();
    native!("beginBot", set_aside, move |seed: String, step: f64| {
        set_aside.set(Some(lent.replace(Chance::for_bot(&seed, step as u64))));
    });
    native!("endBot", chance, move || {
        set_aside.take().into_iter().for_each(|own| drop(chance.replace(own)));
    });
    natives.set("randomBot", Function::new(ctx.clone(), random_bot)?)?;
    natives.set("inexactMath", sameluck_source::INEXACT_MATH.join(" "))?;
    Ok(natives)
}

fn random_bot(ctx: Ctx<'_>, seed: String, first_step: f64) -> Result<Function<'_>> {
    let bot = RefCell::new(RandomBot::new(&seed));
    Function::new(ctx, move |played: f64, count: usize| {
        bot.borrow_mut().pick((first_step + played) as u64, count)
    })
}

struct Stream {
    chance: LentChance,
    /// `None` for the main generator.
    name: Option<String>,
}

impl Stream {
    fn draw<T>(
        &self,
        ctx: &Ctx,
        draw: impl FnOnce(&mut Draws) -> std::result::Result<T, DrawError>,
    ) -> Result<T> {
        let drawn = match &self.name {
            Some(name) => draw(&mut self.chance.borrow_mut().draws().stream(name)),
            None => draw(&mut self.chance.borrow_mut().draws()),
        };
        drawn.map_err(|error| Exception::throw_range(ctx, &error.to_string()))
    }
}

/// The `Draws` of `luck.js`, which has checked that whole numbers are whole.
fn draws<'js>(ctx: &Ctx<'js>, stream: Rc<Stream>) -> Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    macro_rules! draw {
        ($name:literal, |$draws:ident, $($argument:ident: $type:ty),*| $body:expr) => {{
            let stream = stream.clone();
            let draw = move |ctx: Ctx<'js>, $($argument: $type),*| stream.draw(&ctx, |$draws| $body);
            object.set($name, Function::new(ctx.clone(), draw)?)?;
        }};
    }
    draw!("int", |draws, kind: String, low: f64, high: f64| {
        draws.int(known_kind(&kind), low as i64, high as i64)
    });
    draw!("float", |draws, kind: String, low: f64, high: f64| {
        draws.float(known_kind(&kind), low, high)
    });
    draw!("belowUnbiased", |draws, n: f64| draws.below_unbiased(n as i64));
    draw!("chance", |draws, probability: f64| draws.chance(probability));
    draw!("ratio", |draws, times: f64, out_of: f64| draws.ratio(times as i64, out_of as i64));
    draw!("weighted", |draws, weights: Vec<u32>| draws.weighted(&weights));
    object.set(
        "seed",
        Function::new(ctx.clone(), move |ctx: Ctx<'js>| {
            stream.draw(&ctx, |draws| Ok(draws.seed().to_owned()))
        })?,
    )?;
    Ok(object)
}

fn known_kind(kind: &str) -> &'static str {
    DRAW_KINDS.iter().copied().find(|&known| known == kind).unwrap_or("int")
}
