import type { AdapterSettings, Implementation } from "../model/implementation.ts";
import { Secrets } from "./secrets/secrets.ts";

export type Redact = <T>(value: T) => T;

export function redactorFor(
  implementation: Pick<Implementation, "target" | "env">,
  settings?: Pick<AdapterSettings, "headers">,
): Redact {
  const secrets = new Secrets();
  secrets.addImplementation(implementation);
  secrets.addHeaders(settings?.headers);
  return secrets.hideInLog;
}
