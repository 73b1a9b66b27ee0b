// Page games on the server's side: what the build takes, what the game sees, and what a replay may hold.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Session } from "sameluck";
import { seal } from "../src/sealing/build/seal.js";
import { project } from "./sealed/project.js";

const rules = (more = "") => `import { sealPage } from "sameluck/page";
export default sealPage({ id: "test", version: 1, page: "./index.html", size: [400, 300], ${more} });`;

const build = (html, others = {}, more = "") =>
  seal(project({ "rules.js": rules(more), "index.html": `<!doctype html>${html}`, ...others }));

/** Gives a function that starts the page anew. A session's `log()` has what the game has passed to `note`. */
async function pageOf(html, others) {
  const { code, files } = await build(
    `<script>var log = []; function note(it) { log.push(it); }</script>${html}`,
    others,
  );
  const file = join(dirname(files[0]), "built.mjs");
  writeFileSync(file, code);
  const load = (await import(file)).default;
  return async (...actions) => {
    const errors = [];
    const session = new Session(await load({ error: (message) => errors.push(message) }), {
      seed: "1",
    });
    const play = (...more) => {
      for (const action of more) session.act(action);
    };
    play([], [], [], ...actions);
    const log = () => JSON.parse(globalThis.lastRealm("JSON.stringify(log)"));
    return { session, play, log, errors };
  };
}

// The sandbox offers a page its realm in this way, which lets a test look into it.
const vm = process.getBuiltinModule("node:vm");
globalThis.__sameluck = {
  newRealm() {
    const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
    globalThis.lastRealm = (text, filename) =>
      vm.runInContext(text, context, { filename, displayErrors: false });
    return globalThis.lastRealm;
  },
};

const idle = (ticks) => Array(ticks).fill([]);
const click = (target) => [
  ["down", 0, target, 5, 5],
  ["up", 0, target, 5, 5],
];

test("scripts run in a browser's order, and files arrive in the order in which they were asked for", async () => {
  const html = `<script defer src="late.js"></script><script type="module">import { n } from "/m.js"; note("module " + n)</script>
    <body onload="note('load')"><script>let shared = 1; note(document.readyState);
      document.addEventListener("DOMContentLoaded", () => note("ready " + shared));
      fetch("b.json").then((it) => it.json()).then(note); fetch("gone").then((it) => note(it.status));
      fetch("https://example.com/").catch((error) => note(error.name));
      const request = new XMLHttpRequest(); request.open("GET", "/a.txt"); request.onload = () => note(request.responseText); request.send();
    </script><script>shared++; note(localStorage.length + " " + innerWidth + " " + navigator.language)</script>`;
  const files = {
    "late.js": "note('deferred')",
    "m.js": "export const n = 2 ** 3;",
    "a.txt": "é",
    "b.json": "[1]",
  };
  const { log, errors } = await (await pageOf(html, files))();
  assert.deepEqual(errors, []);
  assert.deepEqual(log(), [
    "loading",
    "0 400 en-US",
    "deferred",
    "module 8",
    "ready 2",
    "load",
    [1],
    404,
    "TypeError",
    "é",
  ]);
});

test("a CSS animation and a transition end by the clock, with nothing in the replay", async () => {
  const html = `<style>.in { animation: grow .5s 100ms 2 } p { transition: opacity 250ms } @media (min-width: 500px) { .in { animation: none } }</style>
    <p id="a" class="in"></p><p id="b"></p><script>
      const at = (event) => note(event.type + " " + Math.round(performance.now() / 50) * 50);
      a.addEventListener("webkitAnimationEnd", at); b.ontransitionend = at; setTimeout(() => { b.style.opacity = 0; }, 480);
    </script>`;
  const { log } = await (await pageOf(html))(...idle(90));
  assert.deepEqual(log(), ["transitionend 750", "animationend 1100"]);
});

test("input that no device could give is refused", async () => {
  const start =
    await pageOf(`<style>.gone { display: none } .ghost { visibility: hidden } .menu:hover .item { display: block } .item { display: none }</style>
    <button id="ok" onclick="note('ok'); other.disabled = true"></button><button id="other" onclick="note('other')"></button>
    <button id="off" disabled></button><div class="gone"><button id="inner"></button></div><button id="ghost" class="ghost"></button>
    <div class="menu"><b id="item" class="item"></b></div><canvas id="view" width="50" height="50"></canvas><input id="text" readonly>`);
  const { session, play, log } = await start();
  const keys = (count) => Array.from({ length: count }, (_, i) => ["keydown", `F${i + 1}`]);
  for (const action of [
    ...["#off", "#inner", "#ghost", "#nothing", "/0"].map(click),
    [["down", 0, "#view", 51, 5]],
    [["down", 0, "#view", 5, 5, 9, 9]],
    [["down", 0, "#ok", 0.5, 5]],
    [["up", 0, "#ok", 5, 5]],
    [["keyup", "KeyA"]],
    [...click("#ok"), ...click("#ok")],
    keys(13),
    keys(1000),
    [["edit", "#text", 0, 0, "a"]],
    [["look", 1, 1]],
    [["device", "touch"]],
    [["animationend", "#ok"]],
    [["constructor"]],
    ["keydown"],
  ]) {
    assert.throws(() => session.act(action), { reason: "illegal-action" }, JSON.stringify(action));
  }
  play(click("#item"), keys(12), [
    ...click("#ok"),
    ["down", 10, "#other", 5, 5],
    ["up", 10, "#other", 5, 5],
  ]);
  assert.deepEqual(log(), ["ok"]);
});

test("text that a player types never runs as code, while the game's own handlers go on working", async () => {
  const start = await pageOf(`<input id="field"><div id="out"></div><script>
    field.oninput = () => {
      out.innerHTML = field.value + "<button id='next' onclick='note(" + log.length + ")'></button>";
      try { eval(field.value); } catch {}
      try { Function(field.value)(); } catch {}
    };</script>`);
  for (const text of [
    `<img src=x onerror="note('ran')">`,
    "<b id=bait onclick=note(99)>x</b>",
    `<a id=bait href="javascript:note('ran')">x</a>`,
    "<b id=bait onclick=&#110;ote(99)>x</b>",
    "<script>note('ran')</script>",
    "note('ran')",
  ]) {
    const { play, log } = await start([["edit", "#field", 0, 0, text]], [], []);
    if (text.includes("bait")) play(click("#bait"));
    assert.deepEqual(log(), [], text);
  }
  const { log } = await start([["edit", "#field", 0, 0, "O'Brien <3"]], click("#next"));
  assert.deepEqual(log(), [0]);
});

test("keys, labels, forms and dragging do what they do in a browser", async () => {
  const start =
    await pageOf(`<form onsubmit="note('sent ' + word.value + ' ' + box.checked); return false">
      <input id="word" maxlength="3" onchange="note('changed')"><label id="label"><input type="checkbox" id="box"></label><button></button></form>
    <p id="card" draggable="true" ondragstart="event.dataTransfer.setData('text', 'ace')"></p>
    <p id="pile" ondragover="return false" ondrop="note(event.dataTransfer.getData('text/plain'))"></p>
    <script>onkeydown = (event) => { note(event.keyCode + event.key + event.shiftKey); return event.key !== "x"; };</script>`);
  const { log } = await start(
    click("#label"),
    click("#word"),
    [
      ["keydown", "KeyX"],
      ["edit", "#word", 0, 0, "x"],
    ],
    [
      ["keydown", "ShiftLeft"],
      ["keydown", "KeyA", "A"],
      ["edit", "#word", 0, 0, "A"],
    ],
    [
      ["edit", "#word", 1, 0, "long"],
      ["keydown", "Enter"],
    ],
    [["down", 0, "#card", 5, 5]],
    [["move", 0, "#pile", 5, 50]],
    [["up", 0, "#pile", 5, 50]],
  );
  assert.deepEqual(log(), [
    "88xfalse",
    "16Shifttrue",
    "65Atrue",
    "13Entertrue",
    "changed",
    "sent A true",
    "ace",
  ]);
});

test("a part of the platform that is missing ends the run with its name and its line", async () => {
  const start = await pageOf("<script src='game.js'></script>", {
    "game.js": "\nnew Worker('think.js');",
  });
  await assert.rejects(start(), /has no Worker.*\(game\.js:2\)/);
});

test("the build names a script from another site, and leaves out what it is told to", async () => {
  const html =
    '\n<script src="//ads.example/a.js"></script><link rel="stylesheet" href="https://fonts.example/f">';
  await assert.rejects(
    build(html),
    /index\.html:2: .*another site.*leaveOut: \["https:\/\/ads\.example"\]/,
  );
  const files = {
    ".env": "",
    "notes.md": "",
    "art/big.png": "",
    "level.map1": "",
    "game.js": "'level.map1'",
    "node_modules/x/x.js": "",
  };
  const { page } = await build(html, files, 'leaveOut: ["https://ads.example", "art"]');
  assert.deepEqual(page.taken.toSorted(), ["game.js", "index.html", "level.map1"]);
  assert.match(page.notes.join(), /index\.html:2: https:\/\/fonts\.example\/f is left out/);
  await assert.rejects(build("", {}, "hidden: true"), /cannot be hidden/);
  await assert.rejects(build('<script type="module">import "phaser"</script>'), /your bundler/);
  await assert.rejects(build("\n\n<script>let = = 1</script>"), /index\.html:3:/);
});

test("a page gives the same bytes wherever it lies", async () => {
  const page = () => build('<script type="module" src="a.js"></script>', { "a.js": "await 1;" });
  const [first, second] = await Promise.all([page(), page()]);
  assert.ok(first.code === second.code);
  assert.ok(!first.code.includes(dirname(first.files[0])));
});
