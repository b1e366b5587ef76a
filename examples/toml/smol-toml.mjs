// A decoder and an encoder in one adapter: --set encoder=both tests the two.
import { parse, stringify, TomlDate, TomlError } from "smol-toml";

export const metadata = { implementation: "smol-toml" };

const mapValues = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));

function dateType(date) {
  if (date.isDate()) return "date-local";
  if (date.isTime()) return "time-local";
  return date.isLocal() ? "datetime-local" : "datetime";
}

function tag(value) {
  if (Array.isArray(value)) return value.map(tag);
  if (value instanceof TomlDate) return { type: dateType(value), value: value.toISOString() };
  const type = { string: "string", bigint: "integer", number: "float", boolean: "bool" }[typeof value];
  return type ? { type, value: String(value) } : mapValues(value, tag);
}

function untag(tagged) {
  if (Array.isArray(tagged)) return tagged.map(untag);
  const { type, value } = tagged;
  if (typeof type !== "string") return mapValues(tagged, untag);
  if (type === "string") return value;
  if (type === "integer") return BigInt(value);
  if (type === "float") return Number(value.replace("inf", "Infinity"));
  return type === "bool" ? value === "true" : new TomlDate(value);
}

function decode(bytes) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return { ok: true, result: tag(parse(text, { integersAsBigInt: true })) };
  } catch (error) {
    // Any other exception is a fault of the library, and must not count as a rejection.
    if (!(error instanceof TomlError) && error.code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
    return { ok: false, error: error.message };
  }
}

export function execute(operation, { base64, tagged }) {
  if (operation === "decode") return decode(Buffer.from(base64, "base64"));
  return { ok: true, result: { toml: stringify(untag(tagged), { numbersAsFloat: true }) } };
}
