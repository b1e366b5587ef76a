import { ScriptEnded } from "../model/script.ts";

const EVENTS = ["uncaughtException", "unhandledRejection"] as const;

const handlers: { handle: (error: unknown) => void }[] = [];

function dispatch(error: unknown): void {
  if (!(error instanceof ScriptEnded)) handlers.at(-1)?.handle(error);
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
