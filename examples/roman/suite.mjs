// Adopts numerals.tsv as it is: a table in nobody's format, some of whose rows allow several answers.
function toCase(row) {
  const [number, ...allowed] = row.split("\t");
  return {
    id: `write/${number}`,
    operation: "write",
    input: { number: Number(number) },
    expect: allowed.length > 0 ? { ok: true, result: { $oneOf: allowed } } : { ok: false },
  };
}

const rowsOf = (text) => text.split(/\r?\n/).filter((line) => line !== "" && !line.startsWith("#"));

export default {
  name: "roman",
  cases: { files: "numerals.tsv", map: (text) => rowsOf(text).map(toCase) },
};
