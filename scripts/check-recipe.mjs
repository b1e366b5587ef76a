// Checks each workflow in docs/ci.md with actionlint, which must be on the PATH.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const page = readFileSync(new URL("../docs/ci.md", import.meta.url), "utf8");
const workflows = [...page.matchAll(/^```yaml file=(\.github\/workflows\/\S+)\r?\n(.*?)^```/gms)];
if (workflows.length === 0) throw new Error("docs/ci.md holds no workflow to check.");

for (const [, name, input] of workflows) {
  const { status, error } = spawnSync("actionlint", ["-stdin-filename", name, "-"], {
    input,
    stdio: ["pipe", "inherit", "inherit"],
  });
  if (error) console.error(`actionlint could not be run (${error.code}). Install it; conda-forge has it.`);
  if (status === 0) console.log(`${name} in docs/ci.md passes actionlint.`);
  else process.exitCode = 1;
}
