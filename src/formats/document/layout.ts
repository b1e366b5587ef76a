import { isFile } from "../../files/paths.ts";
import type { Layout } from "../layout.ts";

export const layout: Layout = {
  name: "document",
  recognises: (path) => /\.(md|markdown)$/i.test(path) && isFile(path),
};
