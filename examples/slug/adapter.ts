// The reference implementation of the slug spec, as a module adapter.
import type { Envelope } from "concordat";

export const metadata = {
  implementation: "slug-ts",
  version: "1.0.0",
  spec_version: "1.0",
  profiles: ["unicode"],
  capabilities: ["max-length"],
};

function reject(code: string, error: string): Envelope {
  return { ok: false, error, error_details: { code } };
}

function slugify(text: string): Envelope {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "");
  const slug = (bare.match(/[A-Za-z0-9]+/g) ?? []).join("-").toLowerCase();
  return slug ? { ok: true, result: { slug } } : reject("SLUG-01", "nothing is left of the text");
}

function truncate(slug: string, max: number): Envelope {
  if (max < 1) return reject("SLUG-02", "max must be at least 1");
  const cut = `${slug}-`.lastIndexOf("-", max);
  return { ok: true, result: { slug: slug.slice(0, cut > 0 ? cut : max) } };
}

export function execute(operation: string, input: { text: string; slug: string; max: number }): Envelope {
  if (operation === "slugify") return slugify(input.text);
  if (operation === "truncate") return truncate(input.slug, input.max);
  return { ok: false, error: `unknown operation ${operation}` };
}
