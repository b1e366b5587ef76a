import { type Files, type Host, Project } from "./project.ts";
import { Rejection } from "./tokens.ts";

interface ExportedQueue {
  file: string;
  exportName: string;
  queue: { settings?: { name?: unknown } };
}

type Breach = { subject: string; message: string; file?: string };

function exportedQueues(files: Files, host: Host): ExportedQueue[] {
  const Queue = host.values.get("@fold/queues")?.get("Queue") as new () => ExportedQueue["queue"];
  const project = new Project(files, host);
  return [...files.keys()].flatMap((file) => {
    const exports = project.fold(file);
    if (exports instanceof Rejection) return [];
    return [...exports].flatMap(([exportName, queue]) => (queue instanceof Queue ? [{ file, exportName, queue }] : []));
  });
}

function unnamed(queues: ExportedQueue[]): Breach[] {
  return queues
    .filter(({ queue }) => queue.settings?.name === undefined)
    .map(({ file, exportName }) => ({ subject: exportName, file, message: "the queue has no name" }));
}

function namesakes(queues: ExportedQueue[]): Breach[] {
  const names = [...new Set(queues.map(({ queue }) => queue))].map(({ settings }) => settings?.name);
  const repeated = new Set(names.filter((name, index) => name !== undefined && names.indexOf(name) < index));
  return [...repeated].map((name) => ({ subject: String(name), message: "two queues have this name" }));
}

const CHECKS = new Map([
  ["QUEUE001", unnamed],
  ["QUEUE002", namesakes],
]);

export function rules(files: Files, host: Host, phase: string): object[] | "unavailable" {
  const listed = host.rules ?? [];
  if (listed.some(({ id }) => !CHECKS.has(id))) return "unavailable";
  return listed
    .filter((rule) => rule.phase === phase)
    .flatMap(({ id, severity }) =>
      (CHECKS.get(id)?.(exportedQueues(files, host)) ?? []).map((breach) => ({ rule: id, severity, ...breach })),
    );
}
