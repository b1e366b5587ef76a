import { render } from "preact";
import type { ReportIndex } from "../data.ts";
import type { FindingsPage } from "../findings.ts";
import { readEmbedded } from "./embedded.ts";
import { Findings } from "./findings-page.tsx";
import { ReportPage } from "./report-page.tsx";

const findings = readEmbedded<FindingsPage>("findings");
const root = document.createElement("div");

document.getElementById("summary")?.replaceWith(root);
render(findings ? <Findings page={findings} /> : <ReportPage index={readEmbedded("report") as ReportIndex} />, root);
