import { UsageError } from "../../model/errors.ts";
import { defineFormat } from "../../model/format.ts";

export default defineFormat({
  name: "contract",
  load: () => Promise.reject(new UsageError("The format contract is not built yet.")),
});
