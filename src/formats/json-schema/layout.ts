import type { Layout } from "../layout.ts";

export const layout: Layout = { name: "json-schema" };
