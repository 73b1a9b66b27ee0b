import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** The address of a proxy that has `server` under a path. The test fails if a request goes elsewhere. */
export async function underPrefix(t, server) {
  const prefix = "/games/mine/";
  const strays = [];
  const proxy = createServer((asked, reply) => {
    if (!asked.url.startsWith(prefix)) return strays.push(asked.url) && reply.writeHead(404).end();
    const { method, headers } = asked;
    const onward = request(`${server.url}/${asked.url.slice(prefix.length)}`, { method, headers });
    onward.on("response", (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(onward).on("error", () => reply.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    proxy.close().closeAllConnections();
    assert.deepEqual(strays, []);
  });
  return `http://127.0.0.1:${proxy.address().port}${prefix}`;
}
