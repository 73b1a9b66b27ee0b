//! The functions that `js/bridge.js` gets from Rust.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Function, Object, Result, Value};
use sameluck::host::{Chance, Draws, RandomBot};
use sameluck::rng::DrawError;

use super::faults::{Faults, stop};

/// What one loaded game may write through `console`, over all its replays.
const MAX_CONSOLE_BYTES: usize = 1 << 20;

const DRAW_KINDS: [&str; 7] = ["int", "below", "pick", "shuffle", "sample", "next", "float"];

/// Holds the caller's generators during a call that may draw.
pub(super) type LentChance = Rc<RefCell<Chance>>;

pub(super) fn natives<'js>(
    ctx: &Ctx<'js>,
    faults: &Rc<Faults>,
    chance: &LentChance,
    printed_bytes: &Arc<AtomicUsize>,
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
    native!("print", printed_bytes, move |line: String| print(&line, &printed_bytes));
    native!("openStream", chance, move |name: String| {
        chance.borrow_mut().draws().stream(&name);
    });
    native!("draws", chance, move |ctx: Ctx<'js>, Opt(stream): Opt<String>| {
        draws(&ctx, Rc::new(Stream { chance: chance.clone(), name: stream }))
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
    Ok(object)
}

fn known_kind(kind: &str) -> &'static str {
    DRAW_KINDS.into_iter().find(|&known| known == kind).unwrap_or("int")
}

fn print(line: &str, printed_bytes: &AtomicUsize) -> bool {
    let before = printed_bytes.fetch_add(line.len() + 1, Ordering::Relaxed);
    let Some(room) = MAX_CONSOLE_BYTES.checked_sub(before) else { return false };
    // Rules may log what a player sent, which must not steer the operator's terminal.
    let shown = line[..line.floor_char_boundary(room)]
        .replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " ");
    let fits = line.len() < room;
    let notice = if fits { "" } else { "\n(the rules' console output stops here, at 1 MiB)" };
    let _ = writeln!(io::stderr(), "{shown}{notice}");
    fits
}
