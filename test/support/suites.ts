/** A module adapter that answers with its input, and rejects the operation `reject`. */
export const echoModule = (metadata?: object) => `
${metadata ? `export const metadata = ${JSON.stringify(metadata)};` : ""}
export function execute(operation, input) {
  if (operation === "meta.claim") return { ok: false, error: "no claim" };
  if (operation === "reject") return { ok: false, error: "rejected", error_details: { code: "E-1" } };
  if (operation === "decline") return { unavailable: "not built" };
  if (operation === "throw") throw new Error("boom");
  return { ok: true, result: input };
}`;

export const passing = (id: string, more: object = {}) => ({
  id,
  operation: "echo",
  input: { id },
  expect: { ok: true, result: { id } },
  ...more,
});

export const failing = (id: string, more: object = {}) =>
  passing(id, { expect: { ok: true, result: { id: "other" } }, ...more });

export const ECHO = ["suite", "--impl", "echo.mjs"];
