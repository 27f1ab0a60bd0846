import { defineConfig } from "vite";

// The result is committed, so that installing Reglet needs no Node.
export default defineConfig({
  base: "/static/",
  build: {
    outDir: "../src/reglet/web/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "licences.md" },
    rolldownOptions: {
      onLog: (level, log, usual) => log.code === "MODULE_LEVEL_DIRECTIVE" || usual(level, log),
      output: {
        codeSplitting: { groups: [{ name: "libraries", test: /node_modules.(?!openseadragon)/ }] },
      },
    },
    chunkSizeWarningLimit: 1000,
  },
});
