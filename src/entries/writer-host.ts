// The command that a writer runs in place of the host program. Arguments: the host server's address file, then the host's.
import { callHost, OWN_STDIN } from "../writers/drivers/host-client.ts";

/** As `env` and `timeout` say that the command itself gave no status. */
const NO_STATUS = 125;

/** A reader that has seen enough may close its end. */
function writeAll(stream: NodeJS.WriteStream, bytes: Buffer): Promise<unknown> {
  return new Promise((resolve) => stream.on("error", resolve).write(bytes, resolve));
}

const [addressFile = "", ...argv] = process.argv.slice(2);
void callHost(addressFile, argv, OWN_STDIN).then(async ({ status, stdout, stderr }) => {
  await Promise.all([writeAll(process.stdout, stdout), writeAll(process.stderr, stderr)]);
  // Its stdin may never end.
  process.exit(status ?? NO_STATUS);
});
