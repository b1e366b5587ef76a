import type { Layout } from "../layout.ts";

export const layout: Layout = { name: "contract" };
