import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findChromium, launchChromium, NO_CHROMIUM } from "../test/browser/chromium.mjs";
import { CONCORDAT, median, timed } from "./measure.mjs";

const CASES = 100_000;
/** Each implementation answers wrongly on every case whose number this divides. */
const FAULTS = [7, 11, 13, 50, 1000];
const ROUNDS = 3;
/** A pause before each filter, so that the tail of the step before is not charged to it. */
const READING_MS = 300;
const count = (holds) => Array.from({ length: CASES }, (_, n) => n).filter(holds).length;
const failing = (n) => FAULTS.filter((every) => n % every === 0).length;

/** Views, and how many cases each must list for its time to count. */
const FILTERS = [
  ["show=differ", count((n) => failing(n) > 0 && failing(n) < FAULTS.length)],
  ["show=one-fails", count((n) => failing(n) === 1)],
  ["show=none-pass", count((n) => failing(n) === FAULTS.length)],
  ["impl=i7&status=fail&rule=R-3", count((n) => n % 7 === 0 && n % 200 === 3)],
  ["q=title", CASES],
  ["q=title+777", count((n) => String(n).includes("777"))],
];

function writePage(scratch) {
  const cases = Array.from({ length: CASES }, (_, n) => ({
    id: `group-${n % 50}/${n}`,
    profile: `profile-${n % 3}`,
    rules: [`R-${n % 200}`],
    operation: "slugify",
    input: { n, text: `The Title of Case ${n}` },
    expect: { ok: true, result: { slug: `the-title-of-case-${n}` } },
  }));
  writeFileSync(join(scratch, "cases.jsonl"), cases.map((one) => JSON.stringify(one)).join("\n"));
  for (const every of FAULTS) {
    writeFileSync(
      join(scratch, `i${every}.mjs`),
      `export const metadata = { implementation: "i${every}" };
      export const execute = (_, { n, text }) =>
        ({ ok: true, result: { slug: n % ${every} === 0 ? text : text.toLowerCase().replaceAll(" ", "-") } });`,
    );
  }
  const impls = FAULTS.flatMap((every) => ["--impl", `i${every}=i${every}.mjs`]);
  timed({
    command: [...CONCORDAT, "run", "cases.jsonl", ...impls, "--reporter", "html=page.html"],
    exit: 1,
    cwd: scratch,
  });
  return join(scratch, "page.html");
}

/** Runs in a page. Parses all of its data, unpacking the blocks that are gzipped, and then says so. */
async function parseData() {
  for (const { textContent } of document.querySelectorAll("script[id]")) {
    let text = textContent;
    if (text.startsWith('"')) {
      const binary = atob(JSON.parse(text));
      const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
      text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    }
    for (const line of text.split("\n")) JSON.parse(line);
  }
  document.querySelector("p").textContent = "parsed";
}

/** A page with the same data, which only parses it. */
function writeBaseline(file) {
  const data = readFileSync(file, "utf8").match(/<script type="application\/json"[^<]*<\/script>/g);
  const baseline = `${file}.data.html`;
  const script = `<script type="module">(${parseData})()</script>`;
  writeFileSync(baseline, `<!doctype html><meta charset="utf-8"><p></p>${data.join("\n")}${script}`);
  return baseline;
}

/** Runs in the page. Gives the time from `hash` being set, or else from navigation, until `text` has been painted. */
async function untilPainted({ hash, selector, text }) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const started = hash ? performance.now() : 0;
  if (hash) location.hash = hash;
  do {
    await frame();
    if (performance.now() - started > 60_000) throw new Error(`"${text}" never appeared`);
  } while (!document.querySelector(selector)?.textContent.startsWith(text));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - started;
}

/** What each view shows once it is open. */
const VIEWS = {
  causes: { selector: ".ranking li b", text: count((n) => n % FAULTS[0] === 0).toLocaleString("en") },
  cases: { selector: "[role=status]", text: "100,000 of" },
  matrix: { selector: ".matrix tbody th", text: "profile-0" },
};

async function measure(browser, file, baseline) {
  const opening = {};
  let page = await browser.newPage();
  await page.goto(pathToFileURL(baseline).href, { waitUntil: "commit" });
  const parsing = await page.evaluate(untilPainted, { selector: "p", text: "parsed" });
  for (const [view, painted] of Object.entries(VIEWS)) {
    await page.close();
    page = await browser.newPage();
    await page.goto(`${pathToFileURL(file).href}#view=${view}`, { waitUntil: "commit" });
    opening[view] = await page.evaluate(untilPainted, painted);
  }
  const filters = [];
  for (const [view, cases] of FILTERS) {
    const text = `${cases.toLocaleString("en")} of`;
    await page.waitForTimeout(READING_MS);
    filters.push(await page.evaluate(untilPainted, { hash: `view=cases&${view}`, selector: "[role=status]", text }));
  }
  await page.close();
  return { parsing, opening, filters };
}

export default async function* (scratch) {
  const what = `page of 100,000 cases by ${FAULTS.length} implementations`;
  if (!findChromium()) return yield { what, skipped: NO_CHROMIUM };
  const file = writePage(scratch);
  const baseline = writeBaseline(file);
  const browser = await launchChromium();
  const rounds = [];
  try {
    while (rounds.length < ROUNDS) rounds.push(await measure(browser, file, baseline));
  } finally {
    await browser.close();
  }
  yield {
    what: `${what}, the causes against the rows`,
    value: median(rounds.map(({ opening }) => opening.causes / opening.cases)),
    atMost: 1.5,
  };
  const parsing = median(rounds.map((round) => round.parsing));
  /** Of several named times in each round, the slowest against the parsing of that round. */
  const slowest = (names, timeOf) => ({
    value: Math.max(...names.map((_, nth) => median(rounds.map((round) => timeOf(round, nth) / round.parsing)))),
    detail: `${names.map((name, nth) => `${name} ${Math.round(median(rounds.map((round) => timeOf(round, nth))))}`).join(", ")} ms, against ${Math.round(parsing)} ms`,
  });
  const views = Object.keys(VIEWS);
  yield {
    what: `${what}, slowest view to open, against parsing its data alone`,
    atMost: 1,
    ...slowest(views, ({ opening }, nth) => opening[views[nth]]),
  };
  yield {
    what: `${what}, slowest filter, against the same`,
    atMost: 0.25,
    ...slowest(
      FILTERS.map(([view]) => view),
      ({ filters }, nth) => filters[nth],
    ),
  };
  yield { what: `${what}, its size`, value: statSync(file).size / 1e6, unit: " MB", atMost: 12 };
}
