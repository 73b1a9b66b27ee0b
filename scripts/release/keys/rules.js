// A page game with a file of its own, whose runs are long enough to be stored compressed.

import { sealPage } from "sameluck/page";

export default sealPage({
  id: "keys",
  version: 1,
  page: "./index.html",
  size: [200, 100],
  boards: { level: { period: "forever", seed: "level", replays: "public" } },
});
