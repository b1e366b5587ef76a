import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "commands",
  load: () => Promise.reject(new UsageError("The format commands is not built yet.")),
});
