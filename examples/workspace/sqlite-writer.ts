// A review tool: it writes reviews and answers, and shows them from a SQLite cache that it can always rebuild.
import { join } from "node:path";
import Database from "better-sqlite3";
import type { Data, WriterFactory, WriterOptions } from "concordat/writers";
import { KINDS } from "./reads.ts";

export const options: WriterOptions = {
  actions: ["records review", "points answer", "points retract"],
  privateState: [{ path: "reviews.db", is: ["cache", "telemetry"] }],
};

const TABLES = `
  CREATE TABLE IF NOT EXISTS records (kind TEXT, id TEXT, digest TEXT, PRIMARY KEY (kind, id));
  CREATE TABLE IF NOT EXISTS opinions (
    kind TEXT, id TEXT, author TEXT, opinion TEXT,
    FOREIGN KEY (kind, id) REFERENCES records ON DELETE CASCADE
  );
  CREATE TABLE IF NOT EXISTS timings (action TEXT, ms REAL);
`;

/** The reviews of a decision, or the answer to a question, as [author, opinion]. */
function opinionsIn({ reviews = [], answer, answeredBy = null }: Data): unknown[][] {
  return answer ? [[answeredBy, answer]] : reviews.map(({ reviewer, verdict }: Data) => [reviewer, verdict]);
}

const sqliteWriter: WriterFactory = (transport, { stateDir }) => {
  const db = new Database(join(stateDir, "reviews.db"));
  db.exec(TABLES);

  const call = async (words: string[], input?: string): Promise<Data> =>
    JSON.parse((await transport.run(["workspace", ...words, "--json"], { input })).stdout);

  /** Drops the records whose digest is no longer the repository's, and indexes those that the cache lacks. */
  const refresh = db.transaction((kind: string, records: Data[]) => {
    const digests = JSON.stringify(records.map(({ digest }) => digest));
    db.prepare("DELETE FROM records WHERE kind = ? AND digest NOT IN (SELECT value FROM json_each(?))").run(
      kind,
      digests,
    );
    for (const { id, digest, data } of records) {
      if (db.prepare("INSERT OR IGNORE INTO records VALUES (?, ?, ?)").run(kind, id, digest).changes === 0) continue;
      for (const opinion of opinionsIn(data))
        db.prepare("INSERT INTO opinions VALUES (?, ?, ?, ?)").run(kind, id, ...opinion);
    }
  });

  return {
    async write({ action, args, input }) {
      const started = performance.now();
      const document = await call([...action.split(" "), ...args], input);
      db.prepare("INSERT INTO timings VALUES (?, ?)").run(action, performance.now() - started);
      return document;
    },

    async facts() {
      for (const kind of [KINDS.decision, KINDS.answer])
        refresh(kind, (await call(["records", "--kind", kind])).records);
      return db.prepare("SELECT id, author, opinion FROM opinions ORDER BY id, author").all();
    },

    holds: () => [
      ...db.prepare<[], Data>("SELECT id AS record, kind FROM records").all(),
      { exempt: "telemetry", what: "how long each write took" },
    ],

    close: () => void db.close(),
  };
};

export default sqliteWriter;
