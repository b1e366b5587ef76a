import { isContract } from "../../writers/brand.ts";
import type { FormatDetector } from "../detector.ts";

export const detector: FormatDetector = { name: "contract", recognisesExport: isContract, setsUpImplementation: true };
