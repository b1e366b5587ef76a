/** Small enough that one line is quickly had again. */
const BLOCK_BYTES = 32 * 1024;

/** Whole lines of a large file. They are kept compressed, since generated cases are much alike. */
export class PackedLines {
  readonly #packed: Buffer;

  constructor(bytes: Buffer) {
    // A copy, since the result is a part of a larger buffer.
    this.#packed = Buffer.from(process.getBuiltinModule("node:zlib").deflateRawSync(bytes, { level: 1 }));
  }

  static split(bytes: Buffer): PackedLines[] {
    const blocks: PackedLines[] = [];
    for (let start = 0; start < bytes.length; ) {
      const end = bytes.indexOf(10, start + BLOCK_BYTES) + 1 || bytes.length;
      blocks.push(new PackedLines(bytes.subarray(start, end)));
      start = end;
    }
    return blocks;
  }

  unpack(): Buffer {
    return process.getBuiltinModule("node:zlib").inflateRawSync(this.#packed);
  }
}
