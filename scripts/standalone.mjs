// Writes the archive and the Python wheel for this platform: npm run standalone -- DIR [--quick]
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { archiveOf, PackagingError, wheelOf } from "./standalone/contents.mjs";
import { tarGz, zip } from "./standalone/formats.mjs";

const QUICK = "--quick";

async function main(words) {
  const [folder, ...others] = words.filter((word) => word !== QUICK);
  if (folder === undefined || folder.startsWith("-") || others.length > 0)
    throw new PackagingError(`Name the folder to write: npm run standalone -- DIR. ${QUICK} does not compress.`);
  // npm runs a script in the package's root, wherever the user is.
  const destination = resolve(process.env.npm_lifecycle_event === "standalone" ? process.env.INIT_CWD : ".", folder);
  const level = words.includes(QUICK) ? 0 : 9;
  const write = async ({ name, files }, pack) => {
    const draft = join(destination, `.${name}.${process.pid}`);
    writeFileSync(draft, await pack(files, level));
    renameSync(draft, join(destination, name));
    console.log(`wrote ${join(destination, name)}`);
  };
  const [archive, wheel] = [archiveOf(), wheelOf()];
  mkdirSync(destination, { recursive: true });
  await Promise.all([write(archive, tarGz), write(wheel, zip)]);
}

await main(process.argv.slice(2)).catch((error) => {
  if (!(error instanceof PackagingError) && !error.syscall) throw error;
  console.error(error.message);
  process.exitCode = 2;
});
