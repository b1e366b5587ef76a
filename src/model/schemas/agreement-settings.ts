import * as z from "zod";
import { fields, names } from "./common.ts";

/** The keys of a suite file that `agree` reads. */
export const agreementSettings = {
  agree: fields({
    ignore: names.optional().describe("Paths in an envelope that may differ, such as result.items[*].id"),
    errorText: z.boolean().optional().describe("Compare the wording of errors too"),
  })
    .optional()
    .describe("What counts as the same answer"),
};
