import { UsageError } from "../base/errors.ts";
import { PROTOCOLS } from "../formats/protocols/registry.ts";
import type { AdapterSettings, Implementation } from "../model/implementation.ts";
import type { Suite } from "../model/suite.ts";

/** A recording stands for whatever it was made from. */
export function checkHeaderFlag({ protocol }: Suite, implementations: readonly Implementation[]): void {
  if (protocol && !PROTOCOLS[protocol].takesHeaders)
    throw new UsageError(
      `--header has no effect under \`protocol: ${protocol}\`, where Concordat makes no HTTP request. Remove it.`,
    );
  if (!protocol && !implementations.some(({ target }) => target.kind === "address" || target.kind === "replay"))
    throw new UsageError(
      "--header has no effect, since no implementation of this run is reached over HTTP. Remove it, or give --impl a URL.",
    );
}

/** Refuses `--origin` where no request could use it, and a written address that the run may not reach. */
export function checkOrigins(suite: Suite, { target }: Implementation, { origins = [] }: AdapterSettings): void {
  if (origins.length > 0 && suite.protocol !== "http")
    throw new UsageError("--origin, or the config's `origins`, is for a suite with `protocol: http`. Remove it.");
  if (target.kind === "replay" || target.kind === "object") return;
  const own = target.kind === "address" && URL.canParse(target.address) ? new URL(target.address).origin : undefined;
  for (const origin of suite.origins ?? [])
    if (origin !== own && !origins.includes(origin))
      throw new UsageError(
        `A request of the suite would leave the target's origin. Write a path alone, or allow it with --origin ${origin}.`,
      );
}
