//! The module's side of the WebAssembly interface, which `docs/webassembly.md` describes.

use std::cell::{Cell, RefCell};

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::host::{Chance, Host, Native};
use crate::{ActionLog, Error, Events, Game, Json, Options, Reason};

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
                $crate::wasm::call::<$game>()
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
    pub call: String,
    /// A date, a bot's name, or the JSON text of a state or an action.
    pub text: String,
    pub seat: usize,
    pub options: Options,
    pub actions: ActionLog,
    pub chance: Option<Chance>,
    pub events: Events,
}

/// What a call returned, and the chance and events as it left them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub value: Option<Box<RawValue>>,
    pub error: Option<String>,
    pub chance: Option<Chance>,
    pub events: Events,
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<String> = const { RefCell::new(String::new()) };
    static STEPS: Cell<u64> = const { Cell::new(0) };
    static HOST: RefCell<Option<Box<dyn Host>>> = const { RefCell::new(None) };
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
pub fn call<G: Game>() {
    REPLY.take();
    HOST.with_borrow_mut(|host| {
        let host = host.get_or_insert_with(|| {
            std::panic::set_hook(Box::new(|panic| {
                let message = panic.payload_as_str().unwrap_or("the rules panicked");
                // The place of a bad draw would be a line of this crate, which helps nobody.
                let place = panic.location().filter(|_| !message.starts_with("luck"));
                let place = place.map(|place| format!(" ({}:{})", place.file(), place.line()));
                send(&failure(format!("{message}{}", place.unwrap_or_default())));
            }));
            Box::new(Native::<G>::default())
        });
        let request = str::from_utf8(&REQUEST.take()).map(serde_json::from_str::<Request>);
        send(&match request {
            Ok(Ok(mut request)) => match answer(host.as_mut(), &mut request) {
                Ok(value) => Reply {
                    value: Some(value),
                    error: None,
                    chance: request.chance,
                    events: request.events,
                },
                Err(error) => failure(error.message),
            },
            Ok(Err(error)) => failure(format!("the request is damaged: {error}")),
            Err(_) => failure("the request is not UTF-8".to_owned()),
        });
    });
}

fn failure(message: String) -> Reply {
    Reply { error: Some(message), ..Reply::default() }
}

fn send(reply: &Reply) {
    REPLY.set(serde_json::to_string(reply).unwrap_or_default());
}

fn answer(host: &mut dyn Host, request: &mut Request) -> Result<Box<RawValue>, Error> {
    let Request { call, text, seat, options, actions, chance, events } = request;
    let damaged =
        |fault: &str| Reason::RulesFailed.because(format!("the request is damaged: {fault}"));
    let chance = chance.as_mut().ok_or_else(|| damaged("it has no chance"));
    let action = || Json::parse(text).map_err(|_| damaged("its action is not JSON"));
    match call.as_str() {
        "info" => to_raw_value(host.info()),
        "table" => to_raw_value(&host.table(options)?),
        "daily" => to_raw_value(&host.daily(text)?),
        "setup" => to_raw_value(&host.setup(options, chance?, events)?),
        "state" => to_raw_value(&host.state()?),
        "load" => to_raw_value(&host.load(text)?),
        "view" => to_raw_value(&host.view(*seat)?),
        "turn" => to_raw_value(&host.turn()?),
        "scores" => to_raw_value(&host.scores()?),
        "actions" => to_raw_value(&host.actions()?),
        "allows" => to_raw_value(&host.allows(&action()?)?),
        "step" => to_raw_value(&host.step(&action()?, chance?, events)?),
        "play" => {
            STEPS.set(0);
            to_raw_value(&STEPS.with(|steps| host.play(actions, chance?, steps))?)
        }
        "redeal" => to_raw_value(&host.redeal(*seat, chance?)?),
        "bot" => to_raw_value(&host.bot(text, chance?)?),
        "bots_remember" => to_raw_value(&host.bots_remember()?),
        _ => return Err(damaged("its call is unknown")),
    }
    .map_err(|error| Reason::RulesFailed.because(error.to_string()))
}
