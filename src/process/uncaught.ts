import { ScriptEnded } from "../model/script.ts";

const EVENTS = ["uncaughtException", "unhandledRejection"] as const;

const handlers: { handle: (error: unknown) => void }[] = [];
const claims = new Set<(error: unknown) => boolean>();

function dispatch(error: unknown): void {
  const [claim] = claims;
  if (error instanceof ScriptEnded || (claims.size === 1 && claim?.(error))) return;
  handlers.at(-1)?.handle(error);
}

/**
 * For a script: while it is the only one running, `claim` may take an error in place of the handlers. This listens for
 * nothing by itself, so a program that uses the library keeps its own errors. Gives the function that takes it off.
 */
export function claimUncaught(claim: (error: unknown) => boolean): () => void {
  claims.add(claim);
  return () => void claims.delete(claim);
}

/** Uncaught errors and unhandled rejections go to the newest handler alone. Gives the function that takes it off. */
export function onUncaught(handle: (error: unknown) => void): () => void {
  const handler = { handle };
  if (handlers.push(handler) === 1) for (const event of EVENTS) process.on(event, dispatch);
  return () => {
    if (!handlers.includes(handler)) return;
    handlers.splice(handlers.indexOf(handler), 1);
    if (handlers.length === 0) for (const event of EVENTS) process.off(event, dispatch);
  };
}
