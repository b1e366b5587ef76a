// A writer that fails the sqlite3 contract. After a conflict it writes again, over what the winner wrote.
import type { Data, WriterFactory } from "concordat/writers";
import notesWriter from "./writer.ts";

const brokenWriter: WriterFactory = (transport, context) => {
  const writer = notesWriter(transport, context);

  return {
    ...writer,
    async write(step) {
      const rows: Data = await writer.write(step);
      if (rows[0]?.changed !== 0) return rows;
      return writer.write({ ...step, args: step.args.map((sql) => sql.replace(/ AND version = \d+/, "")) });
    },
  };
};

export default brokenWriter;
