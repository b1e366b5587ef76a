// The process of one document: see formats/document/run-document.ts. The argument is its request.
import { hostDocument } from "../formats/document/host.ts";
import { stopOrphanKiller } from "../process/orphan-killer.ts";

// A document may replace this.
const exit = process.exit.bind(process);

async function finish(): Promise<never> {
  await stopOrphanKiller();
  for (const stream of [process.stdout, process.stderr])
    if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
  return exit(0);
}

void hostDocument(JSON.parse(process.argv.splice(2)[0] as string)).then(finish);
