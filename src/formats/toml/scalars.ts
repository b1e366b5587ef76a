// Each function gives the one spelling that all equal values share, or undefined for text that is no such value.

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/;

function parseFloat64(text: string): number {
  if (DECIMAL.test(text)) return Number(text);
  const [, sign, whole, fraction = "", exponent] = HEXADECIMAL.exec(text) ?? [];
  return Number.parseInt(`${sign}${whole}${fraction}`, 16) * 2 ** (Number(exponent) - 4 * fraction.length);
}

/** The syntax is Go's, in which toml-test reads floats. */
function normalFloat(written: string): string | undefined {
  const text = written.toLowerCase();
  if (/^[+-]*nan$/.test(text)) return "nan";
  if (/^[+-]?inf(inity)?$/.test(text)) return text.startsWith("-") ? "-inf" : "inf";
  const value = parseFloat64(text);
  return Number.isFinite(value) ? String(value) : undefined;
}

const DATE = String.raw`(?<date>\d{4}-\d\d-\d\d)`;
const TIME = String.raw`(?<time>\d\d:\d\d:\d\d)(?:\.(?<fraction>\d+))?`;
const OFFSET = String.raw`(?<offset>Z|[+-]\d\d:\d\d)`;
const NANOSECOND_DIGITS = 9;

function normalMoment(shape: string): (written: string) => string | undefined {
  const pattern = new RegExp(`^${shape}$`);
  return (written) => {
    const parts = pattern.exec(written.toUpperCase().replace(" ", "T"))?.groups;
    if (!parts) return undefined;
    const clock = `${parts.date ?? "2000-01-01"}T${parts.time ?? "00:00:00"}`;
    // `Date` rolls February 30 over into March, which the way back to text shows.
    if (!new Date(`${clock}Z`).toJSON()?.startsWith(clock)) return undefined;
    const instant: string | null = new Date(clock + (parts.offset ?? "Z")).toJSON();
    if (instant === null) return undefined;
    const [date, time] = instant.split(/[T.]/);
    const fraction = `.${(parts.fraction ?? "").slice(0, NANOSECOND_DIGITS)}`.replace(/\.?0*$/, "");
    const halves = [parts.date && date, parts.time && time + fraction].filter((half) => half !== undefined);
    return halves.join("T") + (parts.offset ? "Z" : "");
  };
}

export const SCALAR_TYPES: Readonly<Record<string, (written: string) => string | undefined>> = {
  string: (written) => written,
  integer: (written) => written,
  bool: (written) => written.toLowerCase(),
  float: normalFloat,
  datetime: normalMoment(`${DATE}T${TIME}${OFFSET}`),
  "datetime-local": normalMoment(`${DATE}T${TIME}`),
  "date-local": normalMoment(DATE),
  "time-local": normalMoment(TIME),
};
