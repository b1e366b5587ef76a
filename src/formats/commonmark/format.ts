import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "commonmark",
  load: () => Promise.reject(new UsageError("The format commonmark is not built yet.")),
});
