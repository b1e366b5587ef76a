/** In the global registry, since a user's contract file may have loaded a second copy of this package. */
export const CONTRACT_BRAND: unique symbol = Symbol.for("concordat.contract");

export function isContract(value: unknown): boolean {
  return typeof value === "object" && value !== null && CONTRACT_BRAND in value;
}
