// What the steps send.
export const HOLDER = "conformance-writer";
export const REVIEWER = "conformance-reviewer";
export const SUITE = "conformance";

const NOON = "2026-01-05T12:00:00Z";
const LATER = "2026-01-05T12:30:00Z";

/** A PNG of one pixel. */
export const COVER = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==",
  "base64",
);

export const DECISION = {
  schema: 1,
  title: "Ship from the main branch",
  state: "proposed",
  area: "delivery",
  source: { kind: "workspace", member: "delivery" },
  question: "Which branch do releases come from?",
  options: [{ id: "main", label: "The main branch", how: "Tag a green commit", tradeoff: "It must stay releasable" }],
  evidence: [{ title: "Release notes", url: "https://example.com/releases" }],
  constrains: ["member:delivery"],
  choice: null,
  decided_by: null,
  decided_on: null,
  rejected: [],
  supersedes: [],
  reviews: [],
};

const element = { selector: "#ship", tag: "button", text: "Ship", state: "visible", basis: "selector" };
const answer = { round: 1, disposition: "done", note: "It names the branch now.", by: HOLDER, at: LATER };

export const SESSION = {
  schema: 1,
  id: "S-0001",
  title: "Review of the release page",
  state: "open",
  agenda: [{ record: "fix-001" }],
  attendance: [{ principal: REVIEWER, class: "person" }],
  opened: NOON,
  closed: null,
  verdicts: [],
  comments: [{ text: "Ship what?", by: REVIEWER, anchor: { route: "/", elements: [element] }, answers: [answer] }],
  rounds: [{ round: 1, note: "The first pass.", by: REVIEWER, at: NOON, ended: LATER }],
};

/** No row of the point's table fits these, so the question goes to people. */
export const TIER_INPUTS = {
  "work-item.criteria": 1,
  "work-item.files": 1,
  "work-item.words": 40,
  "work-item.fits_small": false,
  "work-item.fits_medium": false,
};

export const ADHOC = {
  inputs: { "ask.id": "conformance-ask-1", "ask.by": HOLDER },
  candidates: {
    question: "How should the health check go out?",
    criteria: { flag: "Behind a flag", now: "To everyone at once" },
  },
};

export const EVIDENCE = { criterion: "AC-1", result: "pass", title: "Unit tests", url: "https://example.com/ci/1" };

export const RUN_START = {
  startedAt: NOON,
  harness: { name: "conformance", version: "1.0.0" },
  model: "example-model",
  provider: "example",
  by: HOLDER,
  unit: "W-001",
};

export const RUN_END = {
  endedAt: LATER,
  outcome: "done",
  usage: { turns: 2, inputTokens: 900, outputTokens: 120 },
  cost: { amount: 0.02, currency: "USD", source: "harness" },
  commits: [],
};

export const LISTING = { published: true, title: "The app", line: "A small app with a health check." };
