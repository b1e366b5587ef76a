import { repeatNumberer } from "../../base/collections.ts";
import type { TestInfo } from "../../documents/testing/test-api.ts";

/** `shortId` is the name alone, where the id has more. A filter matches either. */
export type TestNamer = (test: TestInfo, docPath: string) => { id: string; shortId?: string };

/** A test's id is its name, or else its place. A repeat, also of one of `takenIds`, gains a number. */
export function testNamer(beginsWithFile = false, takenIds?: readonly string[]): TestNamer {
  const numbered = repeatNumberer("#", takenIds);
  return ({ name, location }, docPath) => {
    if (!beginsWithFile) return { id: numbered(name ?? location) };
    if (name !== undefined) return { id: numbered(`${docPath}/${name}`), shortId: name };
    return { id: numbered(location.startsWith(`${docPath}:`) ? location : `${docPath}/${location}`) };
  };
}
