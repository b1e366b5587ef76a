// Without a file here, vitest would take the one that it finds further up.
export default { test: { include: ["*.test.ts"] } };
