import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "toml",
  load: () => Promise.reject(new UsageError("The format toml is not built yet.")),
});
