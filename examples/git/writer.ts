// A writer for the git contract. Git prints text, so a document is stdout as it is.
import type { WriterFactory } from "concordat/writers";

const gitWriter: WriterFactory = (transport) => {
  const git = async (argv: string[], input?: string): Promise<string> => (await transport.run(argv, { input })).stdout;
  const lines = async (...argv: string[]): Promise<string[]> => (await git(argv)).split("\n").filter(Boolean);

  return {
    write: ({ action, args, input }) => git([...action.split(" "), ...args], input),
    facts: async () => ({ refs: await lines("for-each-ref"), notes: await lines("notes", "list") }),
    holds: async () => (await lines("for-each-ref", "--format=%(refname)", "refs/tags")).map((ref) => ({ ref })),
  };
};

export default gitWriter;
