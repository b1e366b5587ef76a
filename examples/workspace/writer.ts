// The smallest writer that keeps the contract: it sends each command as given, and stores nothing.
import type { Data, WriterFactory } from "concordat/writers";
import { KINDS } from "./reads.ts";

const states = (items: Data[]): string[][] => items.map(({ id, state }) => [id, state]).sort();

const referenceWriter: WriterFactory = (transport) => {
  const call = async (words: string[], input?: string): Promise<Data> =>
    JSON.parse((await transport.run(["workspace", ...words, "--json"], { input })).stdout);

  return {
    write: ({ action, args, input }) => call([...action.split(" "), ...args], input),

    async facts() {
      const records: Record<string, string[][]> = {};
      for (const kind of Object.values(KINDS))
        records[kind] = states((await call(["records", "--kind", kind])).records);
      const { runs } = await call(["runs"]);
      const { members } = await call(["status", "dev"]);
      const { branches } = await call(["wip"]);
      const labels = (snapshots: Data[]): string[][] => snapshots.map(({ kind, label }) => [kind, label]);
      return {
        records,
        runs: states(runs),
        listing: Object.fromEntries(members.map(({ name, box }: Data) => [name, box?.listing ?? null])),
        wip: Object.fromEntries(branches.map(({ branch, snapshots }: Data) => [branch, labels(snapshots)])),
      };
    },

    holds: () => [],
  };
};

export default referenceWriter;
