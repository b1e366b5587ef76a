import { createHash } from "node:crypto";
import type { ScriptContext, ScriptResponse } from "concordat";

export const MANIFEST = "application/vnd.oci.image.manifest.v1+json";
export const BYTES = { "Content-Type": "application/octet-stream" };
export const STARTED = { status: 202, headers: { location: { $type: "string" } } };
export const CREATED = { status: 201, headers: { location: { $type: "string" } } };

export const digestOf = (text: string): string => `sha256:${createHash("sha256").update(text).digest("hex")}`;

export const descriptor = (mediaType: string, text: string): object => ({
  mediaType,
  digest: digestOf(text),
  size: Buffer.byteLength(text),
});

/** It is indented, so that a registry that parses it and writes it again gives other bytes. */
export function manifestOf(layer: string, more: object = {}): string {
  const config = descriptor("application/vnd.oci.image.config.v1+json", "{}");
  const layers = [descriptor("application/vnd.oci.image.layer.v1.tar", layer)];
  return JSON.stringify({ schemaVersion: 2, mediaType: MANIFEST, config, layers, ...more }, null, 1);
}

/** Where a response's `Location` leads. A relative one is read from the request that it answered. */
export const locationOf = ({ resolved, headers }: ScriptResponse) => ({
  path: resolved?.location ?? headers.location,
  fromRoot: true,
});

/** A repository that no other case and no other run uses. */
export class Repository {
  readonly name: string;
  readonly path: string;
  readonly #t: ScriptContext;

  constructor(t: ScriptContext, word: string) {
    this.name = `${t.params.namespace}/${t.params.run}/${word}`;
    this.path = `/v2/${this.name}`;
    this.#t = t;
  }

  pull(path: string): Promise<ScriptResponse> {
    return this.#t.request({ path: `${this.path}/${path}`, headers: { Accept: `${MANIFEST}, */*` }, follow: 3 });
  }

  async startUpload(): Promise<ScriptResponse> {
    const started = await this.#t.request({ method: "POST", path: `${this.path}/blobs/uploads/` });
    this.#t.expect(started, STARTED);
    return started;
  }

  /** `from` is the number of bytes that come before the chunk. */
  sendChunk(upload: ScriptResponse, from: number, text: string): Promise<ScriptResponse> {
    const headers = { ...BYTES, "Content-Range": `${from}-${from + text.length - 1}` };
    return this.#t.request({ method: "PATCH", ...locationOf(upload), headers, text });
  }

  async endUpload(upload: ScriptResponse, blob: string, text = blob): Promise<void> {
    const query = { digest: digestOf(blob) };
    this.#t.expect(
      await this.#t.request({ method: "PUT", ...locationOf(upload), query, headers: BYTES, text }),
      CREATED,
    );
  }

  async pushBlob(blob: string): Promise<void> {
    await this.endUpload(await this.startUpload(), blob);
  }

  putManifest(reference: string, text: string): Promise<ScriptResponse> {
    const path = `${this.path}/manifests/${reference}`;
    return this.#t.request({ method: "PUT", path, headers: { "Content-Type": MANIFEST }, text });
  }

  /** Gives the manifest. */
  async pushImage(...tags: string[]): Promise<string> {
    const manifest = manifestOf("layer");
    for (const blob of ["{}", "layer"]) await this.pushBlob(blob);
    for (const tag of tags) this.#t.expect(await this.putManifest(tag, manifest), CREATED);
    return manifest;
  }
}
