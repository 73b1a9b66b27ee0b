// Games that name another library's generator, against that library's own numbers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Session, verify } from "sameluck";
import scripted from "../../testdata/games/scripted.js";

const { cases } = JSON.parse(
  readFileSync(new URL("../../testdata/vectors/libraries.json", import.meta.url)),
);

const fitsReplay = ({ seed }) => seed.length <= 1024;

test("luck gives each library's numbers, across saves, and the replays verify", () => {
  for (const { generator: name, seeding, seed, steps } of cases.filter(fitsReplay)) {
    const game = { ...scripted, generator: { name, seeding } };
    const ofLuck = steps.slice(
      0,
      steps.findIndex(([draw]) => draw === "word"),
    );
    let session = new Session(game, { seed });
    for (const [draw, args, expected] of ofLuck) {
      if (draw === "resume") session = Session.resume(game, session.save());
      else {
        session.act({ draw, args });
        assert.deepEqual(session.view(), expected, `${name}, ${draw} on "${seed}"`);
      }
    }
    assert.ok(ofLuck.length > 10);
    const verdict = verify(game, session.replay(), { strict: true });
    assert.ok(verdict.valid, verdict.message);
  }
});
