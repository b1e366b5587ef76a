// What a process printed, as a failure shows it.

/** A `Child` keeps this much of its standard error. */
const MOST_LENGTH = 2000;
const MOST_LINES = 20;

/** The last lines of a text. A line that was cut is left out, since half of a secret could not be hidden. */
export function endOf(text: string): string {
  const whole = text.trimEnd();
  const isCut = Buffer.byteLength(text) >= MOST_LENGTH - MOST_LINES;
  const lines = whole.slice(-MOST_LENGTH).split(/\r?\n/);
  if (isCut) lines[0] = lines.length > 1 ? "" : (lines[0] as string).replace(/^\S*/, "");
  const shown = lines.slice(-MOST_LINES).join("\n").replace(/^\n+/, "");
  return isCut || lines.length > MOST_LINES ? `…\n${shown}` : shown;
}

export function withPrinted(message: string, printed: { stdout?: string; stderr: string }): string {
  const [stdout, stderr] = [endOf(printed.stdout ?? ""), endOf(printed.stderr)];
  if (!stdout && stderr && !stderr.includes("\n")) return `${message.replace(/\.$/, "")}: ${stderr.trim()}`;
  return `${message}${stdout && `\nstandard output:\n${stdout}`}${stderr && `\nstandard error:\n${stderr}`}`;
}
