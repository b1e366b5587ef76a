import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "document",
  load: () => Promise.reject(new UsageError("The format document is not built yet.")),
});
