// A writer for the sqlite3 contract. It sends each statement as given, and keeps nothing of its own.
import type { Data, WriterFactory } from "concordat/writers";

const notesWriter: WriterFactory = (transport) => {
  const rows = async (...argv: string[]): Promise<Data[]> => JSON.parse((await transport.run(argv)).stdout || "[]");

  return {
    write: ({ args }) => rows(...args),
    facts: () => rows("SELECT id, title FROM notes ORDER BY id"),
    holds: () => rows("SELECT id AS note FROM notes"),
  };
};

export default notesWriter;
