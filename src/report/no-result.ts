import { printableJson } from "../base/text.ts";
import { REPORT_VERSION } from "../model/report.ts";
import { escapeMarkdown } from "./markdown-text.ts";

// What stands in a file when nothing could be judged, so that an older verdict does not pass for this run's.

export function noResultJson(message: string): string {
  return `${printableJson({ concordat: REPORT_VERSION, noResult: message })}\n`;
}

export function noResultMarkdown(message: string): string {
  return `# No result\n\n${message.split("\n").map(escapeMarkdown).join("\n\n")}\n`;
}
