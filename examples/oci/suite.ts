import { defineSuite, type ScriptContext } from "concordat";
import {
  BYTES,
  CREATED,
  descriptor,
  digestOf,
  locationOf,
  MANIFEST,
  manifestOf,
  Repository,
  STARTED,
} from "./repository.ts";

async function expectDeletion(t: ScriptContext, repository: Repository, reference: string): Promise<void> {
  const deleted = await t.request({ method: "DELETE", path: `${repository.path}/manifests/${reference}` });
  if (deleted.status === 400 || deleted.status === 405) t.skip("the registry does not allow this deletion");
  t.expect(deleted, { status: 202 });
  for (const gone of new Set([reference, "latest"]))
    await t.within("2s", async () => t.expect(await repository.pull(`manifests/${gone}`), { status: 404 }));
}

export default defineSuite({
  name: "oci-distribution",
  version: "1.1",
  protocol: "http",
  params: { namespace: "conformance" },
  profiles: { pull: {}, push: {}, discovery: {}, management: {} },
  capabilities: ["tag-deletion"],
  agree: { ignore: ["result.headers.location", "result.headers.docker-upload-uuid"] },
  spec: { files: ["spec.md"] },
  cases: [
    "cases.yaml",
    {
      id: "push/single-request",
      rules: ["§3.2"],
      profile: "push",
      async script(t) {
        const repository = new Repository(t, "single");
        const query = { digest: digestOf("hello") };
        const posted = await t.request({
          path: `${repository.path}/blobs/uploads/`,
          query,
          headers: BYTES,
          text: "hello",
        });
        t.expect(posted, { $oneOf: [CREATED, STARTED] });
        if (posted.status === 202) await repository.endUpload(posted, "hello");
        t.expect(await repository.pull(`blobs/${query.digest}`), { status: 200, text: "hello" });
      },
    },
    {
      id: "push/chunks",
      rules: ["§3.3"],
      profile: "push",
      async script(t) {
        const repository = new Repository(t, "chunks");
        const started = await repository.startUpload();
        const size = Number(started.headers["oci-chunk-min-length"] ?? 3);
        const first = await repository.sendChunk(started, 0, "a".repeat(size));
        t.expect(first, { status: 202, headers: { ...STARTED.headers, range: `0-${size - 1}` } });
        const state = await t.request(locationOf(first));
        t.expect(state, { status: 204, headers: { ...STARTED.headers, range: `0-${size - 1}` } });
        const second = await repository.sendChunk(state, size, "b");
        t.expect(second, { status: 202, headers: { ...STARTED.headers, range: `0-${size}` } });
        const blob = `${"a".repeat(size)}b`;
        await repository.endUpload(second, blob, "");
        t.expect(await repository.pull(`blobs/${digestOf(blob)}`), { status: 200, text: blob });
      },
    },
    {
      id: "push/chunk-out-of-order",
      rules: ["§3.3"],
      profile: "push",
      async script(t) {
        const repository = new Repository(t, "order");
        t.expect(await repository.sendChunk(await repository.startUpload(), 3, "lo"), { status: 416 });
      },
    },
    {
      id: "push/mount",
      rules: ["§3.4"],
      profile: "push",
      async script(t) {
        const [source, target] = [new Repository(t, "mount-from"), new Repository(t, "mount-to")];
        await source.pushBlob("shared");
        const query = { mount: digestOf("shared"), from: source.name };
        const mounted = await t.request({ method: "POST", path: `${target.path}/blobs/uploads/`, query });
        t.expect(mounted, { $oneOf: [CREATED, STARTED] });
        if (mounted.status === 202) await target.endUpload(mounted, "shared");
        t.expect(await target.pull(`blobs/${query.mount}`), { status: 200, text: "shared" });
      },
    },
    {
      id: "push/manifest",
      rules: ["§2.2", "§3.5"],
      profile: "push",
      async script(t) {
        const repository = new Repository(t, "manifest");
        const manifest = await repository.pushImage("latest");
        for (const reference of ["latest", digestOf(manifest)])
          t.expect(await repository.pull(`manifests/${reference}`), { status: 200, text: manifest });
      },
    },
    {
      id: "push/manifest-without-blobs",
      rules: ["§3.5"],
      profile: "push",
      async script(t) {
        const put = await new Repository(t, "no-blobs").putManifest("latest", manifestOf("never pushed"));
        const errors = { $contains: [{ code: "MANIFEST_BLOB_UNKNOWN" }] };
        t.expect(put, put.status === 201 ? CREATED : { status: { $is: { min: 400, max: 499 } }, json: { errors } });
      },
    },
    {
      id: "tags/all",
      rules: ["§4.1"],
      profile: "discovery",
      async script(t) {
        const repository = new Repository(t, "tags");
        await repository.pushImage("b", "c", "a");
        t.expect(await repository.pull("tags/list"), {
          status: 200,
          json: { name: repository.name, tags: ["a", "b", "c"] },
        });
      },
    },
    {
      id: "tags/pages",
      rules: ["§4.2"],
      profile: "discovery",
      async script(t) {
        const repository = new Repository(t, "pages");
        const tags = ["a", "b", "c", "d", "e"];
        await repository.pushImage(...tags);
        const listed: string[] = [];
        for (let path: string | undefined = `${repository.path}/tags/list?n=2`; path; ) {
          const page = await t.request({ path, fromRoot: true });
          t.expect(page, { status: 200, json: { tags: { $is: { length: { $is: { max: 2 } } } } } });
          listed.push(...page.json.tags);
          t.expect(listed, tags.slice(0, listed.length));
          // A full page need not have a link, and the client then asks for what follows its last tag.
          const rest =
            page.json.tags.length === 2 ? `${repository.path}/tags/list?n=2&last=${listed.at(-1)}` : undefined;
          path = /<([^>]*)>;\s*rel="next"/.exec(page.headers.link ?? "")?.[1] ?? rest;
        }
        t.expect(listed, tags);
      },
    },
    {
      id: "referrers",
      rules: ["§4.3"],
      profile: "discovery",
      async script(t) {
        const repository = new Repository(t, "referrers");
        const image = await repository.pushImage("latest");
        const artifactType = "application/vnd.example.note";
        const note = manifestOf("layer", { artifactType, subject: descriptor(MANIFEST, image) });
        t.expect(await repository.putManifest(digestOf(note), note), CREATED);
        t.expect(await t.request({ path: `${repository.path}/referrers/${digestOf(image)}` }), {
          status: 200,
          headers: { "content-type": "application/vnd.oci.image.index.v1+json" },
          json: { manifests: [{ ...descriptor(MANIFEST, note), artifactType }] },
        });
      },
    },
    {
      id: "delete/manifest",
      rules: ["§5"],
      profile: "management",
      async script(t) {
        const repository = new Repository(t, "delete-manifest");
        await expectDeletion(t, repository, digestOf(await repository.pushImage("latest")));
      },
    },
    {
      id: "delete/tag",
      rules: ["§5"],
      requires: ["tag-deletion"],
      async script(t) {
        const repository = new Repository(t, "delete-tag");
        await repository.pushImage("latest");
        await expectDeletion(t, repository, "latest");
      },
    },
  ],
});
