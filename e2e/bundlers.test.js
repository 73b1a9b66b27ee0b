// The packed package under each bundler, in React and Vue, and with none. `bundlers/` is the project.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { openArcadePage, settled, verifiedReplay } from "./support/arcade.js";
import { ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";
import { installLibrary, run } from "./support/packages.js";

const VITES = { vite6: "npm:vite@6", vite7: "npm:vite@7", vite: "npm:vite@8" };
const project = installLibrary(
  ...Object.entries(VITES).map((entry) => entry.join("@")),
  "esbuild webpack@5 webpack-cli@6 typescript@5",
  "react@19 react-dom@19 @types/react@19 @types/react-dom@19 vue@3 vue-tsc@3 @vitejs/plugin-vue@6",
);
cpSync(join(ROOT, "e2e/bundlers"), project, { recursive: true });
sameluck(["build", "rules.js", "--out", "sealed.js"], { cwd: project });

const write = (path, text) => writeFileSync(join(project, path), text);
const MAIN = readFileSync(join(project, "main.js"), "utf8");
const GUESS = '<main><sameluck-guess init-seed="4711"></sameluck-guess></main>';
const html = (script, body = GUESS, type = "module") =>
  `<!doctype html><link rel="icon" href="data:,"><body>${body}<script type="${type}" src="${script}"></script>`;

mkdirSync(join(project, "site"));
const server = await serve(temporaryFolder(), ["--static", join(project, "site")]);
const NUMBER = Number(
  sameluck(["draw", "int:1:1000000", "--generator", "chacha20", "--seed", "4711"]),
);

async function winGuess(t, url) {
  const page = await openArcadePage(t);
  const missing = [];
  page.on("response", (reply) => reply.status() >= 400 && missing.push(reply.url()));
  await page.goto(url);
  await settled(page);
  await page.keyboard.type("50\n37\n");
  await verifiedReplay(page);
  assert.deepEqual(missing, []);
  return page;
}

async function assertWorks(t, url) {
  const page = await winGuess(t, url);
  const { replay, number } = await (await page.waitForFunction(() => window.report)).jsonValue();
  const flags = ["verify", "--strict", "--game", join(project, "sealed.js"), "-"];
  assert.match(sameluck(flags, { input: JSON.stringify(replay) }), /valid/);
  assert.equal(number, NUMBER);
}

write(
  "vite.config.js",
  'import sameluck from "sameluck/vite"; export default { base: "./", plugins: [sameluck()] };',
);
write("vite-main.js", MAIN.replace("./sealed.js", "./rules.js"));
write("index.html", html("./vite-main.js"));

for (const [name, source] of Object.entries(VITES)) {
  test(`${source.slice(4)}, in development and built`, async (t) => {
    const vite = `node_modules/${name}/bin/vite.js`;
    const options = { cwd: project, env: { ...process.env, NO_COLOR: "1" }, timeout: 120_000 };
    const dev = spawn("node", [vite, "--force", "--host", "127.0.0.1"], options);
    const closed = once(dev, "close");
    t.after(() => dev.kill() && closed);
    let url;
    for await (const line of createInterface(dev.stdout)) {
      url = /http:\S+/.exec(line)?.[0];
      if (url) break;
    }
    await assertWorks(t, url);
    run(`node ${vite} build --outDir site/${name}`, project);
    await assertWorks(t, `${server.url}/${name}/`);
  });
}

test("esbuild, as a module and as a classic script", async (t) => {
  for (const [format, type] of Object.entries({ esm: "module", iife: "text/javascript" })) {
    run(
      `npx esbuild main.js --bundle --minify --format=${format} --outfile=site/${format}.js`,
      project,
    );
    write(`site/${format}.html`, html(`${format}.js`, GUESS, type));
    await assertWorks(t, `${server.url}/${format}.html`);
  }
});

test("webpack", async (t) => {
  run("npx webpack ./main.js --mode production --output-path site/webpack", project);
  write("site/webpack/index.html", html("main.js", GUESS, "text/javascript"));
  await assertWorks(t, `${server.url}/webpack/`);
});

test("a plain script tag, on the package's files and on the server's", async (t) => {
  cpSync(join(project, "node_modules/sameluck/src"), join(project, "site/copy"), {
    recursive: true,
  });
  cpSync(join(project, "sealed.js"), join(project, "site/sealed.js"));
  for (const folder of ["copy", "sameluck"]) {
    const script = MAIN.replace(
      /"sameluck\/?(.*)"/g,
      (_, entry) => `"./${folder}/${entry || "index"}.js"`,
    );
    write(`site/${folder}-main.js`, script);
    write(`site/${folder}.html`, html(`${folder}-main.js`));
    await assertWorks(t, `${server.url}/${folder}.html`);
  }
});

const checking = (file) =>
  JSON.stringify({
    files: [file],
    compilerOptions: {
      strict: true,
      noEmit: true,
      module: "preserve",
      target: "es2022",
      jsx: "react-jsx",
      types: [],
    },
  });

test("a tag in React, with types", async (t) => {
  write("tsconfig.json", checking("react.tsx"));
  run("npx tsc && npx esbuild react.tsx --bundle --outfile=site/react.js", project);
  write("site/react.html", html("react.js", ""));
  await (await winGuess(t, `${server.url}/react.html`)).getByText("Score: 2").waitFor();
});

test("a tag in Vue, with types", async (t) => {
  write("tsconfig.json", checking("App.vue"));
  write(
    "vue.js",
    'import { createApp } from "vue"; import App from "./App.vue"; createApp(App).mount("#app");',
  );
  write("index.html", html("./vue.js", '<div id="app"></div>'));
  write(
    "vite.config.js",
    `import vue from "@vitejs/plugin-vue";
    const isCustomElement = (tag) => tag.startsWith("sameluck-");
    export default { base: "./", plugins: [vue({ template: { compilerOptions: { isCustomElement } } })] };`,
  );
  run("npx vue-tsc && node node_modules/vite/bin/vite.js build --outDir site/vue", project);
  await (await winGuess(t, `${server.url}/vue/`)).getByText("Score: 2").waitFor();
});
