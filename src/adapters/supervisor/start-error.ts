import { UsageError } from "../../base/errors.ts";
import { CLAIM_OPERATION, type ErrorReason } from "../../model/adapter.ts";

const EVIDENCE_LINES = 12;

/** What failed to start. */
interface Starter {
  isProduct: boolean;
  /** For one that runs elsewhere, or whose config says where it listens. */
  address?: string;
}

function adviceForAddress({ kind, cause }: ErrorReason, address: string): string {
  if (cause?.kind === "http-status" && [401, 403].includes(cause.status))
    return "Give its credential with --header 'Name: value'.";
  const check = "Check the address, and that the server is running.";
  if (kind === "timeout") return `${check} Raise --start-timeout if it is slow to start.`;
  const [, plainScheme] = /^(http|ws)s:/i.exec(address) ?? [];
  return cause?.kind === "connection" && plainScheme
    ? `${check} If it has no TLS, write ${plainScheme}:. If its certificate is private, name the authority's file in NODE_EXTRA_CA_CERTS.`
    : check;
}

function adviceFor(reason: ErrorReason, { isProduct, address }: Starter): string {
  const { kind, stderr = "" } = reason;
  if (kind === "not-run") return "That is no fault of the adapter.";
  if (address && reason.cause?.kind !== "exit" && reason.cause?.kind !== "signal")
    return adviceForAddress(reason, address);
  if (kind === "timeout")
    return `${isProduct ? "Check where it listens" : "Flush stdout after each reply"}, or raise --start-timeout if it is slow to start.`;
  // Node's pipes are sockets, which Linux will not open by name.
  if (/\/dev\/std(in|out|err)/.test(stderr) && /ENXIO|no such device/i.test(stderr))
    return "Use the standard streams that the process is given: they cannot be opened as /dev/stdin or /dev/stdout.";
  return isProduct ? "Start it by hand, and check that it keeps running." : "Check it with `concordat probe`.";
}

/** `CC=gcc node a.mjs` reads as the program `gcc` under the name CC. */
function variableHint(name: string): string {
  return /^[A-Z_][A-Z\d_]*$/.test(name)
    ? ` In --impl, ${name}= gives a name. To set a variable, write --impl 'env ${name}=VALUE COMMAND'.`
    : "";
}

/** An adapter did not answer its first request, or a server or a peer did not become ready. */
export class StartError extends UsageError {
  readonly reason: ErrorReason;
  /** What happened, without the advice. */
  readonly what: string;
  /** Whether it is a process that speaks the adapter protocol. */
  readonly isAdapterProcess: boolean;

  constructor(label: string, reason: ErrorReason, starter: Starter) {
    const { isProduct, address } = starter;
    const evidence = reason.stderr?.split("\n").slice(-EVIDENCE_LINES) ?? [];
    const what = [`${isProduct ? "" : `asked for ${CLAIM_OPERATION}, `}${reason.message}.`, ...evidence].join("\n  │ ");
    super(`${label} did not start: ${what}\n${adviceFor(reason, starter)}${address ? "" : variableHint(label)}`);
    this.what = what;
    this.isAdapterProcess = !isProduct && !address;
    this.reason = reason;
  }
}
