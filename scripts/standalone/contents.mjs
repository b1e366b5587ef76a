// What the archive and the wheel hold. Both carry one runtime: this Node, the built package and its dependencies.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";

export class PackagingError extends Error {}

const ROOT = resolve(import.meta.dirname, "../..");
const IS_WINDOWS = process.platform === "win32";
const PLATFORM = `${process.platform}-${process.arch}`;

/** A `manylinux` tag would promise something of the C library, and that depends on the Node that is copied. */
const WHEEL_PLATFORMS = {
  "linux-x64": "linux_x86_64",
  "linux-arm64": "linux_aarch64",
  "darwin-x64": "macosx_11_0_x86_64",
  "darwin-arm64": "macosx_11_0_arm64",
  "win32-x64": "win_amd64",
  "win32-arm64": "win_arm64",
};

const SHELL_LAUNCHER = `#!/bin/sh
# A link to this file, from a folder on the PATH, works too.
self=$0
case $self in */*) ;; *) self=./$self ;; esac
while [ -L "$self" ]; do
  target=$(readlink "$self")
  case $target in /*) self=$target ;; *) self=\${self%/*}/$target ;; esac
done
exec "\${self%/*}/../runtime/node" "\${self%/*}/../runtime/dist/cli.js" "$@"
`;
const WINDOWS_LAUNCHER = '@"%~dp0..\\runtime\\node.exe" "%~dp0..\\runtime\\dist\\cli.js" %*\r\n';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { version, description, license, files: published } = manifestIn(ROOT);

const text = (path, content) => ({ path, bytes: Buffer.from(content) });
const under = (folder, files) => files.map((file) => ({ ...file, path: `${folder}/${file.path}` }));

/** The file at `source`, or all those below it, under the name `path`. */
function copyOf(source, path) {
  if (!statSync(source).isDirectory()) return [{ path, bytes: readFileSync(source) }];
  const names = readdirSync(source).filter((name) => !/^(\.|node_modules$|__pycache__$)/.test(name));
  return names.sort().flatMap((name) => copyOf(join(source, name), `${path}/${name}`));
}

/** Each lies inside the package that needs it, so no two versions can clash. */
function dependenciesOf(folder) {
  const { resolve: resolver } = createRequire(join(realpathSync(folder), "package.json"));
  return Object.keys(manifestIn(folder).dependencies ?? {}).flatMap((name) => {
    const places = resolver.paths(name).map((parent) => join(parent, name));
    const [found, path] = [places.find(existsSync), `node_modules/${name}`];
    if (!found) throw new PackagingError(`The package ${name} is not installed. Run npm ci.`);
    return [...copyOf(found, path), ...under(path, dependenciesOf(found))];
  });
}

function nodeFiles() {
  const node = realpathSync(process.execPath);
  const advice = "Build with a Node from nodejs.org.";
  if (Object.entries(process.config.variables).some(([name, value]) => /^node_shared/.test(name) && value === true))
    throw new PackagingError(`${node} needs shared libraries that other machines lack. ${advice}`);
  const licences = ["LICENSE", "../share/doc/nodejs/LICENSE", "../LICENSE"].map((path) => join(dirname(node), path));
  const licence = licences.find((path) => existsSync(path) && readFileSync(path, "utf8").startsWith("Node.js"));
  if (!licence) throw new PackagingError(`Node's LICENSE is not beside ${node}, and must go with it. ${advice}`);
  return [
    { path: IS_WINDOWS ? "node.exe" : "node", bytes: readFileSync(node), isProgram: true },
    ...copyOf(licence, "LICENSE-NODE"),
  ];
}

let runtime;

function runtimeFiles() {
  if (!existsSync(join(ROOT, "dist/cli.js"))) throw new PackagingError("There is no dist/ yet. Run npm run build.");
  const own = ["package.json", "README.md", "LICENSE", ...published];
  runtime ??= [...nodeFiles(), ...own.flatMap((name) => copyOf(join(ROOT, name), name)), ...dependenciesOf(ROOT)];
  return under("runtime", runtime);
}

export function archiveOf() {
  const launchers = [
    { ...text("bin/concordat", SHELL_LAUNCHER), isProgram: true },
    ...(IS_WINDOWS ? [text("bin/concordat.cmd", WINDOWS_LAUNCHER)] : []),
  ];
  return {
    name: `concordat-${version}-${PLATFORM}.tar.gz`,
    files: under("concordat", [...launchers, ...runtimeFiles()]),
  };
}

const METADATA = `Metadata-Version: 2.1
Name: concordat
Version: ${version}
Summary: ${description}
License: ${license}
Classifier: Typing :: Typed
Requires-Python: >=3.10
Provides-Extra: pytest
Requires-Dist: pytest>=7; extra == "pytest"
`;

export function wheelOf() {
  if (!WHEEL_PLATFORMS[PLATFORM])
    throw new PackagingError(`No wheel tag is known for ${PLATFORM}. Add one in scripts/standalone/contents.mjs.`);
  const [tag, info] = [`py3-none-${WHEEL_PLATFORMS[PLATFORM]}`, `concordat-${version}.dist-info`];
  const files = [
    ...copyOf(join(ROOT, "python/concordat"), "concordat"),
    ...under("concordat", runtimeFiles()),
    ...under(info, [
      ...copyOf(join(ROOT, "LICENSE"), "LICENSE"),
      text("METADATA", METADATA),
      text("WHEEL", `Wheel-Version: 1.0\nGenerator: concordat\nRoot-Is-Purelib: false\nTag: ${tag}\n`),
      text("entry_points.txt", "[console_scripts]\nconcordat = concordat.__main__:main\n"),
    ]),
  ];
  const rows = files.map(
    ({ path, bytes }) => `${path},sha256=${createHash("sha256").update(bytes).digest("base64url")},${bytes.length}\n`,
  );
  const record = text(`${info}/RECORD`, `${rows.join("")}${info}/RECORD,,\n`);
  return { name: `concordat-${version}-${tag}.whl`, files: [...files, record] };
}
