//! The module's side of the WebAssembly interface, which `docs/reference/webassembly.md` describes.

mod read;
#[cfg(test)]
mod tests;
mod text;
mod write;

use std::cell::{Cell, RefCell};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::host::{Chance, Hooks, Host, Native};
use crate::{ActionLog, Error, Events, Game, Json, Options, Reason};
use text::{Part, array, object, or_null};

/// Rises when the exports or messages change. Hosts keep loading every released number.
pub const ABI: u32 = 1;

/// Exports a [`Game`](crate::Game) from a `cdylib` as a WebAssembly module with no imports.
///
/// Build it with `--target wasm32-unknown-unknown`. On other targets the macro adds nothing.
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        #[cfg(target_arch = "wasm32")]
        #[allow(unsafe_code, reason = "hosts find a module's exports by their unmangled names")]
        const _: () = {
            ::std::thread_local! {
                static HOST: $crate::wasm::Slot<$game> = const { $crate::wasm::Slot::new(None) };
            }
            #[unsafe(no_mangle)]
            extern "C" fn sameluck_abi() -> u32 {
                $crate::wasm::ABI
            }
            #[unsafe(no_mangle)]
            extern "C" fn sameluck_request(length: usize) -> *mut u8 {
                $crate::wasm::request(length)
            }
            #[unsafe(no_mangle)]
            extern "C" fn sameluck_call() {
                HOST.with($crate::wasm::call)
            }
            #[unsafe(no_mangle)]
            extern "C" fn sameluck_reply() -> *const u8 {
                $crate::wasm::reply().0
            }
            #[unsafe(no_mangle)]
            extern "C" fn sameluck_reply_length() -> usize {
                $crate::wasm::reply().1
            }
            #[unsafe(no_mangle)]
            extern "C" fn sameluck_steps() -> u32 {
                $crate::wasm::steps()
            }
        };
    };
}

/// One call of a [`Host`] method, with those arguments that it takes.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// The call's name in the ABI, such as `step`.
    pub call: String,
    /// A date, a bot's name, or the JSON text of a state or an action.
    pub text: String,
    /// For `view` and `redeal`.
    pub seat: usize,
    /// Resolved options, for `table` and `setup`.
    pub options: Options,
    /// For `play`.
    pub actions: ActionLog,
    /// The generators, for a call that may draw.
    pub chance: Option<Chance>,
    /// Whether anyone listens to events.
    pub events: Events,
}

/// What a call returned, and the chance and events as it left them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// What the call returned.
    pub value: Option<Box<RawValue>>,
    /// Why it failed.
    pub error: Option<String>,
    /// The generators, if the request had any.
    pub chance: Option<Chance>,
    /// What the rules emitted.
    pub events: Events,
}

/// Holds the host under its own type, so that the linker drops the methods that no request calls.
pub type Slot<G> = RefCell<Option<Native<G>>>;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<String> = const { RefCell::new(String::new()) };
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// Makes room for a request, and says where the host is to write it.
pub fn request(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Where the reply lies, and its length. After a panic it holds the panic's message.
pub fn reply() -> (*const u8, usize) {
    REPLY.with_borrow(|reply| (reply.as_ptr(), reply.len()))
}

/// The steps that the last `play` completed. It can be read after a trap.
pub fn steps() -> u32 {
    STEPS.get() as u32
}

/// Answers the request.
pub fn call<G: Game>(host: &Slot<G>) {
    REPLY.take();
    let mut host = host.borrow_mut();
    let host = host.get_or_insert_with(|| {
        std::panic::set_hook(Box::new(|panic| {
            let message = panic.payload_as_str().unwrap_or("the rules panicked");
            // The place of a bad draw would be a line of this crate, which helps nobody.
            let place = panic.location().filter(|_| !message.starts_with("luck"));
            let place = place.map(|place| format!(" ({}:{})", place.file(), place.line()));
            REPLY.set(failure(&format!("{message}{}", place.unwrap_or_default())));
        }));
        Native::default()
    });
    let request = REQUEST.take();
    let request = str::from_utf8(&request).map_err(|_| damaged("UTF-8"));
    let reply = request.and_then(|request| answer(host, request));
    REPLY.set(reply.unwrap_or_else(|error| failure(&error.message)));
}

fn failure(message: &str) -> String {
    format!(r#"{{"error":{}}}"#, Json::text(message))
}

fn damaged(field: &str) -> Error {
    Reason::RulesFailed.because(format!("the request is damaged: its {field} cannot be read"))
}

/// The text of the [`Reply`] to the text of a [`Request`].
fn answer<G: Game>(host: &mut Native<G>, request: &str) -> Result<String, Error> {
    let [call, text, seat, options, actions, chance, events] = Part(request.trim_ascii())
        .fields(["call", "text", "seat", "options", "actions", "chance", "events"]);
    let text = text.given().unwrap_or(Part(r#""""#)).string().ok_or_else(|| damaged("text"))?;
    let seat = seat.given().unwrap_or(Part("0")).whole().ok_or_else(|| damaged("seat"))? as usize;
    let options = read::options(options).ok_or_else(|| damaged("options"))?;
    let action = || Part(&text).json().ok_or_else(|| damaged("action"));
    let mut lent = chance.given().and_then(read::chance);
    if lent.is_none() && read::names_unknown_generator(chance) {
        let message = "this module lacks the generator: build it with that feature of sameluck";
        return Err(Reason::RulesFailed.because(message));
    }
    let chance = lent.as_mut().map(|lent| &mut lent.chance).ok_or_else(|| damaged("chance"));
    let mut events = events.given().map_or_else(Events::default, |_| Events::listening());
    let null = |()| "null".to_owned();

    let value = match call.string().unwrap_or_default().as_str() {
        "info" => write::info::<G>(host.bot_names()),
        "table" => write::conditions(&host.conditions(&options)?),
        "daily" => object(host.daily(&text)?.iter()),
        "setup" if text == "again" => null(host.set_up_again(&options, chance?)?),
        "setup" => null(host.setup(&options, chance?, &mut events)?),
        // A module of an earlier release ignores the text, and so a host can ask any module.
        "state" if text == "unsaved" => array(host.unsaved()?.iter().map(write::unsaved)),
        "state" => Json::text(&host.state()?).into_string(),
        "load" => null(host.load(&text)?),
        "view" => host.view(seat)?.into_string(),
        "turn" => host.turn()?.to_string(),
        "scores" => host.scores()?.map_or_else(|| null(()), array),
        "tiebreak" if G::TIEBREAK.is_some() => host.tiebreak()?.to_string(),
        "points" if G::POINTS.is_some() => array(host.points()?),
        "merge_key" if G::MERGE_KEY.is_some() => Json::text(&host.merge_key()?).into_string(),
        "actions" => array(&host.actions()?),
        "misreading" => {
            or_null(&host.misreading(&action()?).as_deref().map(Json::text)).to_string()
        }
        "allows" => host.allows(&action()?)?.to_string(),
        "step" => null(host.step(&action()?, chance?, &mut events)?),
        "play" => {
            STEPS.set(0);
            let actions = read::actions(actions).ok_or_else(|| damaged("actions"))?;
            null(STEPS.with(|steps| host.play(&actions, chance?, steps))?)
        }
        "redeal" => host.redeal(seat, chance?)?.to_string(),
        "bot" => host.bot(&text, chance?)?.into_string(),
        "bots_remember" => host.bots_remember()?.to_string(),
        _ => return Err(damaged("call")),
    };
    let chance = lent.as_ref().map(write::chance);
    let events = events.is_listening().then(|| array(events.take().iter().map(write::event)));
    let chance = or_null(&chance);
    let events = or_null(&events);
    Ok(format!(r#"{{"value":{value},"error":null,"chance":{chance},"events":{events}}}"#))
}
