import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "json-schema",
  load: () => Promise.reject(new UsageError("The format json-schema is not built yet.")),
});
