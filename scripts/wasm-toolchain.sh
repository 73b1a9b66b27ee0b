# Sourced by other scripts: makes `cargo` able to build for wasm32-unknown-unknown, and sets
# WASM_TOOLCHAIN to a folder to put first on PATH for that, or to nothing.

WASM_TOOLCHAIN=
if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] &&
  ! rustup target add wasm32-unknown-unknown; then
  # conda-forge has no WebAssembly target for Rust 1.95, so this is the next release.
  prefix="${XDG_CACHE_HOME:-$HOME/.cache}/sameluck/rust-wasm"
  if [ ! -x "$prefix/bin/cargo" ] &&
    ! micromamba create -y -q -p "$prefix" -c conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0; then
    echo "error: Rust's wasm32-unknown-unknown target is missing, and neither rustup nor micromamba could add it" >&2
    exit 2
  fi
  WASM_TOOLCHAIN="$prefix/bin"
fi
export WASM_TOOLCHAIN
