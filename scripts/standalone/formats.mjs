// Writers of tar and zip. A file is { path, bytes, isProgram? }. Neither holds a time or an owner, so a build repeats.
import { promisify } from "node:util";
import { crc32, deflateRaw, gzip } from "node:zlib";

const BLOCK = 512;
const LONGEST_TAR_NAME = 100;
/** 1980-01-01, the first day that zip can hold. */
const [ZIP_DATE, TAR_SECONDS] = [0x21, 315_532_800];

const modeOf = ({ isProgram }) => (isProgram ? 0o755 : 0o644);

/** POSIX's ustar, in which the folders of a long path go in a field of their own. */
function tarHeader(file) {
  const cut = file.path.length > LONGEST_TAR_NAME ? file.path.lastIndexOf("/") : -1;
  const header = Buffer.alloc(BLOCK);
  const octal = (value, at, digits) => header.write(value.toString(8).padStart(digits, "0"), at);
  header.write(file.path.slice(cut + 1), 0);
  octal(modeOf(file), 100, 7);
  octal(0, 108, 7);
  octal(0, 116, 7);
  octal(file.bytes.length, 124, 11);
  octal(TAR_SECONDS, 136, 11);
  // The checksum counts its own field as spaces. Then comes the type of a plain file.
  header.write("        0", 148);
  header.write("ustar\x0000", 257);
  header.write(file.path.slice(0, Math.max(cut, 0)), 345);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  octal(checksum, 148, 6);
  header[154] = 0;
  return header;
}

export function tarGz(files, level) {
  const padding = ({ length }) => Buffer.alloc((BLOCK - (length % BLOCK)) % BLOCK);
  const blocks = files.flatMap((file) => [tarHeader(file), file.bytes, padding(file.bytes)]);
  return promisify(gzip)(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level });
}

function littleEndian(size) {
  return (...values) => {
    const bytes = Buffer.alloc(size * values.length);
    for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * size, size);
    return bytes;
  };
}

const [shorts, longs] = [littleEndian(2), littleEndian(4)];
const [VERSION, MADE_ON_UNIX, UTF8_NAMES, DEFLATED, PLAIN_FILE] = [20, 0x300, 0x800, 8, 0o100000];
const SIGNATURES = { file: 0x04034b50, listing: 0x02014b50, end: 0x06054b50 };

export async function zip(files, level) {
  const [entries, listings] = [[], []];
  let offset = 0;
  for (const file of files) {
    const [name, packed] = [Buffer.from(file.path), await promisify(deflateRaw)(file.bytes, { level })];
    const fields = [
      shorts(VERSION, UTF8_NAMES, DEFLATED, 0, ZIP_DATE),
      longs(crc32(file.bytes), packed.length, file.bytes.length),
      shorts(name.length, 0),
    ];
    const entry = Buffer.concat([longs(SIGNATURES.file), ...fields, name, packed]);
    const modeAndPlace = longs((PLAIN_FILE | modeOf(file)) * 0x10000, offset);
    listings.push(
      longs(SIGNATURES.listing),
      shorts(MADE_ON_UNIX | VERSION),
      ...fields,
      shorts(0, 0, 0),
      modeAndPlace,
      name,
    );
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(listings);
  const end = [
    longs(SIGNATURES.end),
    shorts(0, 0, files.length, files.length),
    longs(listing.length, offset),
    shorts(0),
  ];
  return Buffer.concat([...entries, listing, ...end]);
}
