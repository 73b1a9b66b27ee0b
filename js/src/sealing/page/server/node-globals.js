// Node's globals, as the DOM library alone sees them. The build puts these in place of its uses of them.

export const Buffer = { from: () => new Uint8Array(), alloc: () => new Uint8Array() };
export const process = { platform: "linux", arch: "x64", env: {} };
