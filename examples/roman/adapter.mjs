const VALUES = { M: 1000, CM: 900, D: 500, CD: 400, C: 100, XC: 90, L: 50, XL: 40, X: 10, IX: 9, V: 5, IV: 4, I: 1 };

export const metadata = { implementation: "roman" };

export function execute(_operation, { number }) {
  if (!Number.isInteger(number) || number < 1) return { ok: false, error: "only whole numbers from 1 have a numeral" };
  let numeral = "";
  let rest = number;
  for (const [letters, value] of Object.entries(VALUES)) {
    numeral += letters.repeat(Math.floor(rest / value));
    rest %= value;
  }
  return { ok: true, result: numeral };
}
