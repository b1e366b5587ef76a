import { UsageError } from "../model/errors.ts";
import type { Transport, TransportOptions } from "./transport.ts";

export function bowtieTransport(_command: readonly string[], _options: TransportOptions): Transport {
  throw new UsageError("The bowtie: transport is not built yet.");
}
