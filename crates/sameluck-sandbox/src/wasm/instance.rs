//! A module in wasmi, and the exports of ABI 1.

use sameluck::host::{ABI, Reply, Request};
use sameluck::{Error, Reason};
use wasmi::{
    CompilationMode, Config, Engine, Memory, Module, Store, TrapCode, TypedFunc,
    TypedResumableCall, WasmParams, WasmResults,
};

use super::exchange::{ModuleInstance, damaged};
use super::limiter::Limiter;
use crate::budget::{Budget, out_of_stack};
use crate::stopwatch::Stopwatch;

/// The clock is read each time this much fuel has been used: about a millisecond's worth.
const FUEL_SLICE: u64 = 1 << 20;
const MAX_CALL_DEPTH: usize = 20_000;
const MAX_VALUE_STACK_BYTES: usize = 8 << 20;

/// A module that Node is to run is only validated.
pub(super) fn compile(bytes: &[u8], mode: CompilationMode) -> Result<Module, Error> {
    if !bytes.starts_with(b"\0asm") {
        return Err(unfit("this is not a WebAssembly module"));
    }
    let mut config = Config::default();
    config
        .consume_fuel(true)
        .compilation_mode(mode)
        .ignore_custom_sections(true)
        .allow_start_fn(false)
        // Their results depend on the processor.
        .wasm_relaxed_simd(false)
        .set_max_recursion_depth(MAX_CALL_DEPTH)
        .set_max_stack_height(MAX_VALUE_STACK_BYTES);
    let module = Module::new(&Engine::new(&config), bytes)
        .map_err(|error| unfit(format!("the WebAssembly module cannot be used: {error}")))?;
    if let Some(import) = module.imports().next() {
        return Err(unfit(format!(
            "the module imports {:?} from {:?}, and rules may import nothing; build for \
             wasm32-unknown-unknown, without wasm-bindgen or getrandom",
            import.name(),
            import.module()
        )));
    }
    Ok(module)
}

pub(super) struct Instance {
    store: Store<Limiter>,
    budget: Budget,
    memory: Memory,
    request: TypedFunc<u32, u32>,
    call: TypedFunc<(), ()>,
    reply: TypedFunc<(), u32>,
    reply_length: TypedFunc<(), u32>,
    steps: TypedFunc<(), u32>,
}

impl ModuleInstance for Instance {
    fn exchange(&mut self, request: &Request, stopwatch: &Stopwatch) -> Result<Reply, Error> {
        let is_batch = request.call == "play";
        let request = serde_json::to_vec(request).expect("a request is always JSON");
        let length = u32::try_from(request.len()).map_err(|_| self.budget.out_of_memory())?;
        stopwatch.on_this_thread(|| {
            let address = self.run(self.request, length, stopwatch, false)? as usize;
            self.memory.write(&mut self.store, address, &request).map_err(|_| damaged())?;
            self.run(self.call, (), stopwatch, is_batch)
        })?;
        self.reply().ok_or_else(damaged)
    }

    fn steps(&mut self) -> u64 {
        read(&mut self.store, self.steps).unwrap_or(0).into()
    }
}

impl Instance {
    pub fn new(module: &Module, budget: &Budget) -> Result<Self, Error> {
        let mut store = Store::new(module.engine(), Limiter { memory_bytes: budget.memory_bytes });
        store.limiter(|limiter| limiter);
        let missing = |name: &str| {
            unfit(format!(
                "the module does not export {name} as a game does; its crate needs \
                 `sameluck::export_game!(YourGame);` and crate-type = [\"cdylib\"]"
            ))
        };
        let pages = module.get_export("memory").and_then(|memory| Some(memory.memory()?.minimum()));
        if pages.is_some_and(|pages| pages << 16 > budget.memory_bytes as u64) {
            return Err(budget.out_of_memory());
        }
        let exports = wasmi::Instance::new(&mut store, module, &[])
            .map_err(|error| unfit(format!("the module cannot start: {error}")))?;
        macro_rules! export {
            ($name:literal) => {
                exports.get_typed_func(&store, $name).map_err(|_| missing($name))?
            };
        }
        let abi: TypedFunc<(), u32> = export!("sameluck_abi");
        match read(&mut store, abi).ok_or_else(|| missing("sameluck_abi"))? {
            1 => {}
            other => {
                return Err(unfit(format!(
                    "the module has ABI {other}, and this sameluck knows only up to {ABI}; \
                     update it, or build the game with the same release"
                )));
            }
        }
        Ok(Self {
            budget: *budget,
            memory: exports.get_memory(&store, "memory").ok_or_else(|| missing("memory"))?,
            request: export!("sameluck_request"),
            call: export!("sameluck_call"),
            reply: export!("sameluck_reply"),
            reply_length: export!("sameluck_reply_length"),
            steps: export!("sameluck_steps"),
            store,
        })
    }

    fn reply(&mut self) -> Option<Reply> {
        let address = read(&mut self.store, self.reply)? as usize;
        let length = read(&mut self.store, self.reply_length)? as usize;
        serde_json::from_slice(self.memory.data(&self.store).get(address..)?.get(..length)?).ok()
    }

    fn run<Params: WasmParams, Results: WasmResults>(
        &mut self,
        function: TypedFunc<Params, Results>,
        params: Params,
        stopwatch: &Stopwatch,
        is_batch: bool,
    ) -> Result<Results, Error> {
        let steps_before = if is_batch { self.steps() } else { 0 };
        refuel(&mut self.store, 0);
        let mut progress = function.call_resumable(&mut self.store, params);
        loop {
            match progress.map_err(|trap| self.explain(&trap))? {
                TypedResumableCall::Finished(results) => return Ok(results),
                TypedResumableCall::OutOfFuel(paused) => {
                    // Until the module has read a batch, it still has the count of the one before.
                    let steps = if is_batch { self.steps() } else { 0 };
                    stopwatch.reach_step(if steps == steps_before { 0 } else { steps });
                    stopwatch.look_at_this_thread()?;
                    refuel(&mut self.store, paused.required_fuel());
                    progress = paused.resume(&mut self.store);
                }
                TypedResumableCall::HostTrap(_) => unreachable!("the module has no imports"),
            }
        }
    }

    fn explain(&mut self, trap: &wasmi::Error) -> Error {
        match trap.as_trap_code() {
            Some(TrapCode::GrowthOperationLimited | TrapCode::OutOfSystemMemory) => {
                self.budget.out_of_memory()
            }
            // Rust's stack grows down to address 0, and safe code has no other way out of bounds.
            Some(TrapCode::StackOverflow | TrapCode::MemoryOutOfBounds) => out_of_stack(),
            _ => {
                let panic = self.reply().and_then(|reply| reply.error);
                Reason::RulesFailed
                    .because(panic.unwrap_or_else(|| format!("the module stopped: {trap}")))
            }
        }
    }
}

/// Calls an export that only reads a number, and so needs no clock.
fn read(store: &mut Store<Limiter>, export: TypedFunc<(), u32>) -> Option<u32> {
    refuel(store, 0);
    export.call(store, ()).ok()
}

fn refuel(store: &mut Store<Limiter>, at_least: u64) {
    store.set_fuel(FUEL_SLICE.saturating_add(at_least)).expect("the engine counts fuel");
}

fn unfit(message: impl Into<String>) -> Error {
    Reason::Malformed.because(message)
}
