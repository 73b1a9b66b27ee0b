// The frame's own files, which the build adds to the page's folder.

export const FRAME_SCRIPT = "sameluck-frame.js";
export const NEWER_SCRIPT = "sameluck-newer.js";
