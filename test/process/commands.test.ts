import { chmodSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { anchorCommand, findProgram, splitCommand } from "../../src/process/command.ts";
import { runToEnd } from "../../src/process/run-to-end.ts";
import { folder } from "../support/cli.ts";

describe("a command that runs to its end", () => {
  const sh = async (script: string, options = {}) => {
    const { end, stdout, stderr } = await runToEnd(["sh", "-c", script], { maxBytes: 10_000, ...options });
    return { ...end, stdout: stdout.toString("latin1"), stderr: stderr.toString() };
  };

  test("gets bytes that it can open as /dev/stdin, and gives bytes and its status", async () => {
    const ran = await sh("cat /dev/stdin; echo oh >&2; exit 3", { stdin: Buffer.from([0xff, 0, 0x0d]) });
    expect(ran).toEqual({ kind: "code", code: 3, stdout: "\xff\0\r", stderr: "oh" });
  });

  test("need not read a stream to its end", async () => {
    const stdin = new PassThrough();
    stdin.write("one\n");
    expect(await sh("head -n 1", { stdin })).toMatchObject({ code: 0, stdout: "one\n" });
  });

  test("counts stderr against the limit only where all of it is kept", async () => {
    const noisy = "head -c 20000 /dev/zero >&2";
    expect(await sh(noisy)).toMatchObject({ kind: "code" });
    expect(await sh(noisy, { keepsStderr: true })).toMatchObject({ kind: "over-limit" });
  });

  test("tells each other way of ending apart", async () => {
    const controller = new AbortController();
    const ends = [
      sh("kill -USR1 $$"),
      sh("yes"),
      sh("sleep 300", { timeoutMs: 10 }),
      sh("sleep 300", { signal: controller.signal }),
      sh("exit 0", { signal: AbortSignal.abort() }),
      sh("exit 0", { cwd: join(folder(), "gone") }),
      sh("\0"),
    ];
    controller.abort();
    expect(await Promise.all(ends)).toMatchObject([
      { kind: "signal", signal: "SIGUSR1" },
      { kind: "over-limit" },
      { kind: "timeout" },
      { kind: "aborted" },
      { kind: "aborted" },
      { kind: "unstarted", isOurLimit: false },
      { kind: "unstarted", isOurLimit: false },
    ]);
  });

  test("is not blamed when we have nowhere to put its input", async () => {
    vi.stubEnv("TMPDIR", join(folder(), "gone"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await sh("cat", { stdin: "x" })).toMatchObject({ kind: "unstarted", isOurLimit: true });
  });
});

describe("the words of a command", () => {
  test("are split as a POSIX shell would", () => {
    expect(splitCommand(`a\\ b 'c "d"' "e\\\\f" $HOME`)).toEqual(["a b", 'c "d"', "e\\f", "$HOME"]);
    expect(() => splitCommand("a 'b")).toThrow("Close each quote");
  });

  test("keep their backslashes on Windows", async () => {
    const { platform } = process;
    Object.defineProperty(process, "platform", { value: "win32" });
    // The query makes it a module of its own, which no later test in this worker can get.
    const windows = await import("../../src/process/command.ts?windows").finally(() =>
      Object.defineProperty(process, "platform", { value: platform }),
    );
    expect(windows.splitCommand(String.raw`"C:\Program Files\O'Py\" .\a.py '\\host\a b' x\ y`)).toEqual([
      "C:\\Program Files\\O'Py\\",
      ".\\a.py",
      "\\\\host\\a b",
      "x\\",
      "y",
    ]);
  });

  test("name the first program on the PATH that can be run", () => {
    const cwd = folder({ "one/tool": "", "two/tool": "", "two/folder/x": "", here: "" });
    chmodSync(join(cwd, "two/tool"), 0o755);
    const find = (program: string) => findProgram(program, { cwd, env: { PATH: "one:two" } });
    expect(["tool", "one/tool", "folder", "here"].map(find)).toEqual([
      { kind: "found", path: join(cwd, "two/tool") },
      { kind: "not-executable", path: join(cwd, "one/tool") },
      { kind: "missing" },
      { kind: "missing" },
    ]);
  });

  test("are anchored where they are paths", () => {
    const cwd = folder({ node: "", "a.mjs": "", "test/x": "" });
    const anchored = anchorCommand(["node", "a.mjs", "test", "./test", ".", "s/a/b/"], cwd);
    expect(anchored).toEqual(["node", join(cwd, "a.mjs"), "test", join(cwd, "test"), cwd, "s/a/b/"]);
    expect(anchorCommand(["./not-built"], cwd)).toEqual([join(cwd, "not-built")]);
  });
});
