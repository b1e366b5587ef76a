function editDistance(a: string, b: string): number {
  let before: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (before[j - 2] ?? Infinity) + 1 : Infinity;
      const replaced = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row[j] = Math.min((previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, replaced, swapped);
    }
    [before, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  mostEdits = Math.min(4, Math.max(2, Math.floor(word.length / 3))),
): string | undefined {
  let best: string | undefined;
  let bound = mostEdits + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bound) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bound && distance < word.length) [best, bound] = [candidate, distance];
  }
  return best;
}

const MOST_LISTED = 20;

/** `unknown profile "cor"; did you mean "core"? Known: core, unicode` */
export function unknownName(what: string, name: string, known: Iterable<string>): string {
  const names = [...known];
  const guess = nearest(name, names);
  const listed = `${names.slice(0, MOST_LISTED).join(", ")}${names.length > MOST_LISTED ? ", …" : ""}` || "none";
  return `unknown ${what} ${JSON.stringify(name)}${guess ? `; did you mean "${guess}"?` : "."} Known: ${listed}`;
}

/** `; it has "hold", so did you mean "holds"?` where an object lacks the member `wanted` and has a like one, and else nothing. */
export function misspelledMember(object: unknown, wanted: string, known: readonly string[]): string {
  const names: string[] = [];
  for (let owner = Object(object); owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner))
    names.push(...Object.getOwnPropertyNames(owner));
  const like = names.find((name) => !known.includes(name) && nearest(name, known) === wanted);
  return like && !names.includes(wanted) ? `; it has "${like}", so did you mean "${wanted}"?` : "";
}
