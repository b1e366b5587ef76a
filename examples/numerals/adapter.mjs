// The reference implementation of the Roman numerals spec.
export const metadata = {
  implementation: "numerals",
  version: "1.0.0",
  profiles: ["read"],
  capabilities: ["clock-face"],
};

const LARGEST = 3999;
const VALUES = { M: 1000, CM: 900, D: 500, CD: 400, C: 100, XC: 90, L: 50, XL: 40, X: 10, IX: 9, V: 5, IV: 4, I: 1 };

function reject(code, error) {
  return { ok: false, error, error_details: { code } };
}

function toNumeral(number) {
  const [letters, value] = Object.entries(VALUES).find(([, candidate]) => candidate <= number) ?? [];
  return letters ? letters + toNumeral(number - value) : "";
}

function write({ number, clock }) {
  if (!Number.isInteger(number) || number < 1 || number > LARGEST) return reject("ROM-01", "out of range");
  return { ok: true, result: { numeral: clock && number === 4 ? "IIII" : toNumeral(number) } };
}

function read({ numeral }) {
  for (let number = 1; number <= LARGEST; number++) {
    if (toNumeral(number) === numeral) return { ok: true, result: { number } };
  }
  return reject("ROM-02", "not a numeral");
}

export function execute(operation, input) {
  if (operation === "write") return write(input);
  return operation === "read" ? read(input) : { unavailable: `no operation ${operation}` };
}
