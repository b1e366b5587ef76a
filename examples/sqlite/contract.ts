// A notes tool may change its database only through these statements. The host is the sqlite3 program.
import { type Data, defineContract } from "concordat/writers";

const TABLE = `
  CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL, version INTEGER NOT NULL DEFAULT 1);
`;

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const selectNote = (id: unknown): string[] => [`SELECT * FROM notes WHERE id = ${Number(id)}`];

/** Every write is one argument of SQL, changes the database file, and prints the note as it now is. */
const writesNote = {
  words: [],
  reports: () => ({ files: ["notes.db"] }),
  schema: {
    type: "array",
    minItems: 1,
    maxItems: 1,
    items: { type: "object", required: ["id", "title", "version"], properties: { version: { type: "integer" } } },
  },
};

/** The statements are one transaction, so `changes()` and the row that is printed belong to this write. */
const rename = ({ id, title, version }: Data): string => `BEGIN IMMEDIATE;
  UPDATE notes SET title = ${quoted(title)}, version = version + 1 WHERE id = ${id} AND version = ${version};
  SELECT *, changes() AS changed, ${version} AS expected FROM notes WHERE id = ${id}; COMMIT`;

export default defineContract({
  name: "sqlite-notes",
  host: {
    // `-init` keeps the user's ~/.sqliterc out, and `.timeout` makes a write wait for another's lock.
    command: ["sqlite3", "-init", "/dev/null", "-batch", "-bail", "-json", "-cmd", ".timeout 60000", "notes.db"],
    // For a query without rows, sqlite3 prints nothing.
    empty: [],
    refusal({ document: [row], call }) {
      if (call.status !== 0) return call.stderr;
      return row?.changed === 0 ? `the note is at version ${row.version}` : undefined;
    },
  },
  setup: ({ host }) => host([TABLE]),

  actions: {
    add: {
      ...writesNote,
      argv: ({ title }) => ({ args: [`INSERT INTO notes (title) VALUES (${quoted(title)}) RETURNING *`] }),
      readBack: async ({ document }, read) =>
        (await read(selectNote(document[0].id))).length > 0 || `there is no note ${document[0].id}`,
    },
    rename: {
      ...writesNote,
      argv: (params) => ({ args: [rename(params)] }),
      readBack: async ({ params }, read) =>
        (await read(selectNote(params.id)))[0]?.title === params.title || `no note is called ${params.title}`,
    },
  },

  steps: [
    { id: "add", action: "add", params: { title: "Milk" } },
    { id: "add-another", action: "add", params: { title: "Monday's plan" } },
    { id: "rename", action: "rename", params: ({ output }) => ({ ...output("add")[0], title: "Oat milk" }) },
  ],

  isRead: ([sql = "", ...more]) => more.length === 0 && /^SELECT [^;]*$/.test(sql),

  holds: {
    note: async ({ note }, read) => (await read(selectNote(note))).length > 0 || `there is no note ${note}`,
  },

  concurrent: {
    action: "rename",
    ids: ["rename-a", "rename-b", "rename-c"],
    digest: async ({ output }, read) => String((await read(selectNote(output("add-another")[0].id)))[0].version),
    params: ({ id, expect }, { output }) => ({ id: output("add-another")[0].id, title: id, version: Number(expect) }),
    written: ({ document: [row] }) => String(row.version),
    conflict: ({ document: [row] }) => row && { expected: String(row.expected), digest: String(row.version) },
  },
});
