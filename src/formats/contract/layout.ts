import { isContract } from "../../writers/brand.ts";
import type { Layout } from "../layout.ts";

export const layout: Layout = { name: "contract", recognisesExport: isContract };
