import { sameluck } from "sameluck/vite";
import { defineConfig } from "vite";

const server = `http://${process.env.SAMELUCK_LISTEN ?? "127.0.0.1:8080"}`;

export default defineConfig({
  base: "./",
  plugins: [sameluck()],
  // In production, one server has both the page and these.
  server: { proxy: { "/api": server, "/games": server, "/sameluck": server } },
});
