import { expect, test } from "vitest";
import { concordat, folder } from "../support/cli.ts";
import { passing } from "../support/suites.ts";

const python = (reply: string, flush = "True") =>
  `import json, sys\nout = open(1, "w")\nfor line in sys.stdin:\n    r = json.loads(line)\n    print(json.dumps({"id": r["id"], **${reply}}), file=out, flush=${flush})\nout.close()`;

// It leaves after the stray reply, so that no call has to time out.
const STUCK_ID = python('{"ok": False, "id": 1}').replace("out.close()", '    if r["id"] != 1: break');

test.each([
  ["cannot start", "import nothing_like_this", 2, []],
  ["does not flush", python('{"ok": False}', "False"), 1, ["--start-timeout", "100ms"]],
  ["wrong id", STUCK_ID, 1, []],
  ["wrong id", python('{"ok": False, "id": str(r["id"])}'), 1, []],
  ["invalid claim", python('{"ok": True, "result": {"profiles": "core"}}'), 1, []],
  ["never accepts", python('{"ok": False}'), 1, []],
  ["never rejects", python('{"ok": True}'), 1, []],
])("probe says: %s", async (name, adapter, exit, flags) => {
  const cases = [passing("a"), { id: "b", operation: "reject", expect: { ok: false } }];
  const cwd = folder({ "a.json": cases, "a.py": adapter });
  const { code, stdout } = await concordat(["probe", "a.json", "--impl", "python3 a.py", "--timeout", "1m", ...flags], {
    cwd,
  });
  expect([code, stdout]).toEqual([exit, expect.stringContaining(`✗ ${name}:`)]);
});
