// npx vitest run --root examples/workspace
import { describeWriterConformance } from "concordat/vitest";
import gitContract from "../git/contract.ts";
import gitWriter from "../git/writer.ts";
import contract from "./contract.ts";
import sqliteWriter, { options } from "./sqlite-writer.ts";
import referenceWriter from "./writer.ts";

describeWriterConformance(contract, referenceWriter, { name: "the reference writer" });
describeWriterConformance(contract, sqliteWriter, { name: "the SQLite writer", ...options });
describeWriterConformance(gitContract, gitWriter, { name: "the git writer" });
