import { UsageError } from "../../model/errors.ts";
import type { Output, Reporter } from "../../model/reporter.ts";

export default function html(_output: Output): Reporter {
  throw new UsageError("The html reporter is not built yet.");
}
