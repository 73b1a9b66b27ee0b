// JSON Web Tokens, signed here by Node's own cryptography.

import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "../js/src/node.js";
import { sameluck, serve, temporaryFolder } from "./support/binary.js";

const SECRET = "only for tests, and long enough for HS256";
const now = () => Math.floor(Date.now() / 1000);

function jwt(header, claims, signer) {
  const parts = [header, { sub: "u1", name: "Ada", exp: now() + 600, ...claims }];
  const text = parts
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${text}.${signer(Buffer.from(text)).toString("base64url")}`;
}
const hmac = (secret) => (text) => createHmac("sha256", secret).update(text).digest();
const shared = (claims, secret = SECRET) => jwt({ alg: "HS256" }, claims, hmac(secret));

function keyOf(kid, alg, ...generating) {
  const { publicKey, privateKey } = generateKeyPairSync(...generating);
  const signer = (text) =>
    sign(alg === "EdDSA" ? null : "sha256", text, { key: privateKey, dsaEncoding: "ieee-p1363" });
  return {
    publicKey,
    signer,
    jwk: { ...publicKey.export({ format: "jwk" }), kid, alg },
    token: (claims) => jwt({ alg, kid }, claims, signer),
  };
}

test("a token that is signed with the secret is a player, and no other is", async () => {
  const cwd = temporaryFolder();
  const server = await serve(cwd, [
    "--jwt-secret",
    SECRET,
    "--jwt-issuer",
    "us",
    "--jwt-audience",
    "game",
    "--accounts-only",
  ]);
  const [client, ours] = [new Client(server.url), { iss: "us", aud: ["site", "game"] }];
  assert.deepEqual(await client.me(shared(ours)), { id: 1, name: "Ada" });
  assert.deepEqual(await client.me(shared({ ...ours, name: "Other" })), { id: 1, name: "Ada" });
  assert.equal((await client.me(shared({ ...ours, sub: 2, name: undefined }))).name, "Player");
  assert.equal(
    (await client.me(shared({ ...ours, sub: "3", name: `\u202e${"n".repeat(99)}` }))).name,
    "n".repeat(32),
  );
  const refused = {
    none: jwt({ alg: "none" }, ours, () => Buffer.alloc(0)),
    unsigned: jwt({ alg: "HS256" }, ours, () => Buffer.alloc(0)),
    "another algorithm": jwt({ alg: "RS256" }, ours, hmac(SECRET)),
    "another secret": shared(ours, "other"),
    expired: shared({ ...ours, exp: now() - 10 }),
    "an expiry as text": shared({ ...ours, exp: "soon" }),
    early: shared({ ...ours, nbf: now() + 60 }),
    "another issuer": shared({ ...ours, iss: "them" }),
    "another audience": shared({ ...ours, aud: "site" }),
    "no issuer": shared({ aud: "game" }),
    "no audience": shared({ iss: "us" }),
    "no subject": shared({ ...ours, sub: undefined }),
    rubbish: "a.b.c",
  };
  for (const [kind, token] of Object.entries(refused))
    await assert.rejects(client.me(token), { status: 401 }, kind);
  await assert.rejects(client.createPlayer("guest"), { status: 403 });

  const { date } = await client.daily("guess");
  await client.joinDealt(shared(ours), "guess", date);
  await client.deletePlayer(shared(ours));
  await assert.rejects(client.joinDealt(shared(ours), "guess", date), { status: 403 });
  const { id } = await client.me(shared(ours));
  assert.notEqual(id, 1);
  for (const command of [["ban", `${id}`], ["purge"]]) sameluck(["admin", ...command], { cwd });
  await assert.rejects(client.me(shared(ours)), { status: 403 });
  assert.ok(!server.log().includes(SECRET));
});

test("a key set is read again when its keys change, and not for every unknown key", async (t) => {
  const keys = [
    keyOf("r", "RS256", "rsa", { modulusLength: 2048 }),
    keyOf("e", "ES256", "ec", { namedCurve: "P-256" }),
    keyOf("d", "EdDSA", "ed25519"),
  ];
  const open = { kty: "oct", kid: "o", k: Buffer.from(SECRET).toString("base64url") };
  let [published, readings] = [[keys[0].jwk, open, { kty: "future" }], 0];
  const signIn = createServer((_, response) => {
    readings++;
    response.writeHead(published ? 200 : 500).end(JSON.stringify({ keys: published }));
  });
  await once(signIn.listen(0, "127.0.0.1"), "listening");
  t.after(() => signIn.close());
  const client = new Client(
    (await serve(temporaryFolder(), ["--jwks", `http://127.0.0.1:${signIn.address().port}/keys`]))
      .url,
  );
  assert.equal((await client.me(keys[0].token({ aud: "any" }))).id, 1);

  const pem = keys[0].publicKey.export({ type: "spki", format: "pem" });
  for (const swapped of [
    jwt({ alg: "HS256", kid: "r" }, {}, hmac(pem)),
    jwt({ alg: "HS256", kid: "o" }, {}, hmac(SECRET)),
    jwt({ alg: "ES256", kid: "r" }, {}, keys[1].signer),
  ]) {
    await assert.rejects(client.me(swapped), { status: 401 });
  }
  published = keys.slice(1).map((key) => key.jwk);
  for (const key of keys.slice(1)) assert.equal((await client.me(key.token())).id, 1);
  readings = 0;
  await Promise.all(
    Array.from({ length: 30 }, () => assert.rejects(client.me(keys[0].token()), { status: 401 })),
  );
  assert.ok(readings < 10, `${readings} readings`);

  published = undefined;
  await assert.rejects(client.me(keys[0].token()), { status: 503 });
  assert.equal((await client.me(keys[1].token())).id, 1);

  const folder = temporaryFolder();
  await assert.rejects(serve(folder, ["--jwks", "keys.json"]), /cannot read the key set/);
  writeFileSync(join(folder, "keys.json"), `\ufeff${JSON.stringify({ keys: [keys[2].jwk] })}\r\n`);
  assert.equal(
    (await new Client((await serve(folder, ["--jwks", "keys.json"])).url).me(keys[2].token())).name,
    "Ada",
  );
});

test("a start warns of seats with no opponents, and of a part that it ignores", async () => {
  const folder = temporaryFolder();
  const rules =
    'export default { id: "duel", version: 1, seats: 2, opponents: "typo", setup: () => ({}), actions: () => [], step() {}, scores: () => null };';
  writeFileSync(join(folder, "duel.js"), rules);
  const server = await serve(folder, ["--game", "duel.js"]);
  await server.stop();
  const warnings = server
    .log()
    .split("\n")
    .filter((line) => line.includes("WARN"));
  assert.equal(warnings.length, 2, server.log());
  assert.match(warnings.join(), /ignored.*"key":"opponents".*several seats/);
});
