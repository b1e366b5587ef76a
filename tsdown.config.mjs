import { defineConfig } from "tsdown";
import { licenceNotices } from "./scripts/licence-notices.mjs";

// Dev dependencies that the source imports are bundled, since loading them file by file would dominate a short run.
export default defineConfig({
  entry: "src/entries/*.ts",
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts: true,
  logLevel: "warn",
  checks: { pluginTimings: false },
  deps: { onlyBundle: false },
  plugins: [licenceNotices("THIRD-PARTY-NOTICES.txt")],
});
