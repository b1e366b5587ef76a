import type { Scaffold } from "../protocol.ts";

interface Parts {
  name: string;
  protocol: string;
  /** More lines of the suite file. */
  settings?: string;
  /** The spec's numbered sections. */
  rules: string;
  cases: string;
  implementation: string;
  args?: string;
  code: string;
  /** What the config says of the command. */
  remark?: string;
}

/** A suite, its spec, a program that passes it, and the config that names that program. */
export function scaffoldOf({ name, protocol, settings = "", implementation, args, remark, ...parts }: Parts): Scaffold {
  const files = {
    "suite.yaml": `name: ${name}
version: "1.0"
protocol: ${protocol}
${settings}cases: cases/**/*.{yaml,yml,json,jsonl}
spec: { files: [spec.md] }
`,
    "spec.md": `# ${name.charAt(0).toUpperCase()}${name.slice(1)} 1.0

Replace this with your own spec. Each numbered heading is a rule that cases can cite.

${parts.rules}`,
    [`cases/${name}.yaml`]: parts.cases,
    [implementation]: parts.code,
    "concordat.config.yaml": `# What \`concordat run\` uses in this folder when it is given no --impl.
implementations:
  reference:
${remark ? `    # ${remark}\n` : ""}    command: ${implementation}${args ? ` ${args}` : ""}
    claim: { implementation: reference, version: 0.1.0 }
`,
  };
  return { files, implementation, args };
}
