import type { Upstream } from "../../model/report.ts";

export interface PublicSuite extends Upstream {
  format: string;
  /** Where the cases are in the repository, if its format does not find them from the root. */
  path?: string;
}

function onGitHub(format: string, repository: string, commit: string, path?: string): PublicSuite {
  return { format, git: `https://github.com/${repository}`, commit, path };
}

/** The commit of each public suite that our tests run. `init` asks the repository for the rest of a short hash. */
export const PUBLIC_SUITES: Readonly<Record<string, PublicSuite>> = {
  commonmark: onGitHub("commonmark", "commonmark/commonmark-spec", "9103e341a973013013bb1a80e13567007c5cef6f"),
  gfm: onGitHub("commonmark", "github/cmark-gfm", "85d895289c5ab67f988ca659493a64abb5fec7b4", "test/spec.txt"),
  "html-tree": onGitHub("html-tree", "html5lib/html5lib-tests", "9329e64694e7835d0dcff9811e22856ef6ad16f9"),
  jq: onGitHub("jq", "jqlang/jq", "2e01ff1fb69609540b2bdc4e62a60499f2b2fb8e", "tests/jq.test"),
  "json-schema": onGitHub("json-schema", "json-schema-org/JSON-Schema-Test-Suite", "44401e0"),
  json5: onGitHub("json5", "json5/json5-tests", "c9af328e6d77286d78b77b520c4622d588b544c0"),
  msgpack: onGitHub("msgpack", "kawanet/msgpack-test-suite", "e04f6edeaae589c768d6b70fcce80aa786b7800e"),
  mustache: onGitHub("mustache", "mustache/spec", "9cb20c3"),
  tasknotes: onGitHub("tasknotes", "callumalpass/tasknotes-spec", "b9fdba1"),
  toml: onGitHub("toml", "toml-lang/toml-test", "d168c2a4f539a5219c804055af1600b8cf9ca6d7"),
  "uri-template": onGitHub(
    "uri-template",
    "uri-templates/uritemplate-test",
    "4171dac22aa67fc710b3f6df308a50bd08552986",
  ),
  // Ada keeps a copy of the two files, which spares a download of all of web-platform-tests.
  url: onGitHub("url", "ada-url/ada", "308110b26b32d12db492d460a41e57932366269d", "tests/wpt"),
  yaml: onGitHub("yaml", "yaml/yaml-test-suite", "6ad3d2c62885d82fc349026c136ef560838fdf3d"),
};
