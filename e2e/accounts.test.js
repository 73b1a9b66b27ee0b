// JSON Web Tokens, signed here by Node's own cryptography.

import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "../js/src/node.js";
import { ROOT, sameluck, serve, temporaryFolder } from "./support/binary.js";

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
    token: (claims) => jwt({ alg, kid }, { iss: "us", ...claims }, signer),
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
  const client = new Client(server.url);
  const ours = { iss: "us", aud: ["site", "game"] };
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
    "no expiry": shared({ ...ours, exp: undefined }),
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
  let published = [keys[0].jwk, open, { kty: "future" }];
  let readings = 0;
  const signIn = createServer((_, response) => {
    readings++;
    response.writeHead(published ? 200 : 500).end(JSON.stringify({ keys: published }));
  });
  await once(signIn.listen(0, "127.0.0.1"), "listening");
  t.after(() => signIn.close());
  const flags = ["--jwt-issuer", "us", "--jwks", `http://127.0.0.1:${signIn.address().port}/keys`];
  const client = new Client((await serve(temporaryFolder(), flags)).url);
  assert.equal((await client.me(keys[0].token())).id, 1);
  await assert.rejects(client.me(keys[0].token({ aud: "another app" })), { status: 401 });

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

  // A sign-in that is down does not stop a start, and one without keys does.
  await (await serve(temporaryFolder(), flags)).stop();
  published = [];
  await assert.rejects(serve(temporaryFolder(), flags), /no usable key/);
});

test("a server does not start with settings that would let strangers in", async () => {
  const folder = temporaryFolder();
  const write = (name, set) => writeFileSync(join(folder, name), JSON.stringify(set));
  write("keys.json", { keys: [keyOf("d", "EdDSA", "ed25519").jwk] });
  write("secret.json", { keys: [{ kty: "oct", k: Buffer.from(SECRET).toString("base64url") }] });
  write("certificates.json", { kid: "-----BEGIN CERTIFICATE-----" });
  for (const [flags, why] of [
    [["--jwks", "keys.json"], /needs --jwt-issuer or --jwt-audience/],
    [["--jwks", "keys.json", "--jwt-audience", ""], /cannot be empty/],
    [["--jwks", "secret.json", "--jwt-issuer", "us"], /no usable key/],
    [["--jwks", "certificates.json", "--jwt-issuer", "us"], /no JSON Web Key Set/],
    [["--jwks", "missing.json", "--jwt-issuer", "us"], /cannot read the key set/],
    [["--jwt-secret", SECRET.slice(0, 31)], /under 32 bytes/],
  ]) {
    await assert.rejects(serve(folder, flags), why);
  }
});

/**
 * Serves with the flags that the manual gives for a sign-in, and a key of ours in place of its own.
 * `me` gives the name of a token's player, or the status with which the token is refused.
 */
async function serveFor(signIn, ...more) {
  const manual = readFileSync(join(ROOT, "docs/reference/accounts.md"), "utf8");
  const row = manual.split("\n").find((line) => line.startsWith(`| ${signIn} |`));
  const flags = row.match(/`(--jwks .*?)`/)[1].split(" ");
  const folder = temporaryFolder();
  const key = keyOf("k", "RS256", "rsa", { modulusLength: 2048 });
  writeFileSync(join(folder, "keys.json"), `\ufeff${JSON.stringify({ keys: [key.jwk] })}\r\n`);
  const server = await serve(folder, [...flags.with(1, "keys.json"), "--accounts-only", ...more]);
  return (claims) =>
    new Client(server.url).me(key.token({ name: undefined, ...claims })).then(
      (player) => player.name,
      (error) => error.status,
    );
}

test("Firebase: another project's token and an anonymous one are refused", async () => {
  const me = await serveFor("Firebase");
  const of = (project) => ({ iss: `https://securetoken.google.com/${project}`, aud: project });
  const google = { identities: { "google.com": ["1"] }, sign_in_provider: "google.com" };
  const anonymous = { identities: {}, sign_in_provider: "anonymous" };
  assert.equal(await me({ ...of("PROJECT"), name: "Ada", firebase: google }), "Ada");
  assert.equal(await me({ ...of("other"), name: "Ada", firebase: google }), 401);
  assert.equal(await me({ ...of("PROJECT"), sub: "u2", firebase: anonymous }), 403);
});

test("Supabase: the name lies in an object, and an anonymous token is refused", async () => {
  const me = await serveFor("Supabase");
  const ours = { iss: "https://PROJECT.supabase.co/auth/v1", aud: "authenticated" };
  const user = { role: "authenticated", email: "ada@example.com", is_anonymous: false };
  assert.equal(await me({ ...ours, ...user, user_metadata: { full_name: "Ada" } }), "Ada");
  assert.equal(await me({ ...ours, ...user, sub: "u2", user_metadata: {} }), "Player");
  assert.equal(await me({ ...ours, ...user, sub: "u3", is_anonymous: true }), 403);
});

test("Auth0: an address in `name` is not published, and a custom claim can be chosen", async () => {
  const ours = { iss: "https://DOMAIN/", aud: "CLIENT_ID", sub: "auth0|1" };
  const me = await serveFor("Auth0");
  for (const name of ["ada@example.com", `${"a".repeat(40)}@example.com`, "+15555550123"]) {
    assert.equal(await me({ ...ours, sub: name, name }), "Player");
  }
  const claim = "https://example.com/handle";
  const other = await serveFor("Auth0", "--jwt-audience", "API", "--jwt-name-claim", claim);
  const access = { aud: ["API", "https://DOMAIN/userinfo"], azp: "CLIENT_ID", [claim]: "Ada" };
  assert.equal(await other({ ...ours, ...access }), "Ada");
  assert.equal(await other(ours), "Ada");
});

test("Cognito: an access token names its app in `client_id`", async () => {
  const me = await serveFor("Cognito");
  const iss = "https://cognito-idp.REGION.amazonaws.com/POOL_ID";
  assert.equal(await me({ iss, token_use: "id", aud: "CLIENT_ID", name: "Ada" }), "Ada");
  assert.equal(await me({ iss, token_use: "access", client_id: "CLIENT_ID" }), "Ada");
  assert.equal(await me({ iss, token_use: "access", client_id: "other" }), 401);
  assert.equal(await me({ iss, token_use: "id", aud: "other", client_id: "CLIENT_ID" }), 401);
});

test("a start names a part of the wrong shape", async () => {
  const folder = temporaryFolder();
  const rules =
    'export default { id: "duel", version: 1, opponents: "typo", setup: () => ({}), actions: () => [], step() {}, scores: () => null };';
  writeFileSync(join(folder, "duel.js"), rules);
  await assert.rejects(serve(folder, ["--game", "duel.js"]), /opponents must be .* not "typo"/);
});
