const MiB = 1024 * 1024;

/** Every stated limit. docs/reference/trust-and-limits.md gives the same figures. */
export const limits = {
  nesting: 500,
  answerBytes: 64 * MiB,
  fileBytes: 256 * MiB,
  jsonLinesBytes: 1024 * MiB,
  yamlBytes: 16 * MiB,
  reportBytes: 500 * MiB,
  aliasedNodes: 1_000_000,
  jobs: 256,
  regexMs: 1000,
  assertionMs: 60_000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= MiB ? `${Number((bytes / MiB).toFixed(1))} MiB` : `${bytes} bytes`;
}
