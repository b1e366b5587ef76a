import { expect, test } from "vitest";
import { parse } from "yaml";
import { exec, folder, ROOT, read } from "../support/cli.ts";

const PAGE = read(ROOT, "docs/guides/site.md");
const [, WORKFLOW] = /^```yaml file=\.github\/workflows\/\S+\r?\n(.*?)^```/ms.exec(PAGE);

test("actionlint accepts the workflow of docs/guides/site.md", async () => {
  expect(await exec(["actionlint", "-"], { input: WORKFLOW })).toEqual({ code: 0, stdout: "", stderr: "" });
  expect((await exec(["actionlint", "-"], { input: WORKFLOW.replace("needs: build", "needs: odd") })).code).toBe(1);
});

test("it publishes the folder of a command that the manual runs", () => {
  const [{ run }, , upload] = parse(WORKFLOW).jobs.build.steps.slice(-3);
  expect(PAGE.split(/\r?\n/)).toContain(run.replace("npx ", ""));
  expect(run.endsWith(`--out ${upload.with.path}`)).toBe(true);
});

test.each(["docs/guides/site.md", "docs/guides/ci.md"])(
  "each attempt of the workflow of %s deploys an artifact of its own",
  async (page) => {
    const { jobs } = parse(/^```yaml file=\.github\/workflows\/\S+\r?\n(.*?)^```/ms.exec(read(ROOT, page))[1]);
    const { needs, steps: deploying } = jobs.publish;
    const { outputs, steps } = jobs[needs];
    const expression = (text: string) => `\${{ ${text} }}`;
    const upload = steps.find(({ uses }) => uses?.startsWith("actions/upload-pages-artifact"));
    expect([upload.with.name, outputs.artifact]).toEqual(Array(2).fill(expression("steps.site.outputs.artifact")));
    expect(deploying.at(-1).with.artifact_name).toBe(expression(`needs.${needs}.outputs.artifact`));
    const cwd = folder();
    for (const attempt of ["1", "2"]) {
      const env = { GITHUB_RUN_ATTEMPT: attempt, GITHUB_OUTPUT: "outputs" };
      await exec(["bash", "-ec", steps.find(({ id }) => id === "site").run], { cwd, env });
    }
    expect(read(cwd, "outputs")).toBe("artifact=pages-1\nartifact=pages-2\n");
  },
);
