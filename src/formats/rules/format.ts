import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "rules",
  load: () => Promise.reject(new UsageError("The format rules is not built yet.")),
});
