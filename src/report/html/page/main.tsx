import { render } from "preact";
import { readFindings, readIndex } from "./embedded.ts";
import { Findings } from "./findings-page.tsx";
import { ReportPage } from "./report-page.tsx";

const findings = readFindings();
const root = document.createElement("div");

document.getElementById("summary")?.replaceWith(root);
render(findings ? <Findings page={findings} /> : <ReportPage index={readIndex()} />, root);
