import { UsageError } from "../model/errors.ts";
import type { Output, Reporter } from "../model/reporter.ts";

export default function manifest(_output: Output): Reporter {
  throw new UsageError("The manifest reporter is not built yet.");
}
