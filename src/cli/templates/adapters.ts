import { delimiter, join } from "node:path";
import { isFile } from "../../base/paths.ts";
import { shellWord } from "../../base/text.ts";
import { CARGO_MANIFEST, GO, JAVA, RUST } from "./compiled-adapters.ts";
import { moduleAdapter, PYTHON, SHELL } from "./halving.ts";

export interface AdapterTemplate {
  files: Readonly<Record<string, string>>;
  /** The words that build it in that folder, where it needs building. */
  build?(folder: string): string[];
  /** What `--impl` takes. */
  target(folder: string): string;
}

function script(file: string, text: string, runner?: string): AdapterTemplate {
  const target = (folder: string): string => join(folder, file);
  return { files: { [file]: text }, target: runner ? (folder) => `${runner} ${shellWord(target(folder))}` : target };
}

/** A bare name would be looked for on the PATH. */
function program(folder: string, path: string): string {
  return shellWord(join(folder, path) === path ? `./${path}` : join(folder, path));
}

/** Debian's and Fedora's packages put the library there. Anyone else has to fetch it. */
function gsonJar(): string {
  return ["/usr/share/java/gson.jar", "/usr/share/java/google-gson/gson.jar"].find(isFile) ?? "gson.jar";
}

export const ADAPTERS: Readonly<Record<string, AdapterTemplate>> = {
  js: script("adapter.mjs", moduleAdapter("my-implementation", "operation, input")),
  ts: script("adapter.ts", moduleAdapter("my-implementation", "operation: string, input: { n: number }")),
  python: script("adapter.py", PYTHON, "python3"),
  sh: script("adapter.sh", SHELL, "sh"),
  go: {
    files: { "adapter.go": GO },
    build: (folder) => ["go", "build", "-o", join(folder, "adapter"), join(folder, "adapter.go")],
    target: (folder) => `stdio:${program(folder, "adapter")}`,
  },
  java: {
    files: { "Adapter.java": JAVA },
    build: (folder) => ["javac", "-cp", gsonJar(), "-d", join(folder, "build"), join(folder, "Adapter.java")],
    target: (folder) => `stdio:java -cp ${shellWord(gsonJar() + delimiter + join(folder, "build"))} Adapter`,
  },
  rust: {
    files: { "Cargo.toml": CARGO_MANIFEST, "src/main.rs": RUST },
    build: (folder) => ["cargo", "build", "--manifest-path", join(folder, "Cargo.toml")],
    target: (folder) => `stdio:${program(folder, "target/debug/adapter")}`,
  },
};
