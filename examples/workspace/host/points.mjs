// A decision point is a question that comes up again and again. Each asking of one is a record of the answer kind.
import { describeKind, findRecord, loadKind, recordsOf, saveRecord, sha256 } from "./kinds.mjs";
import { now, Refusal, readJson } from "./store.mjs";

const POINTS = "points.json";

const save = (kind, question) => ({ ...saveRecord(kind, question), question });

export async function list(params) {
  const kind = await loadKind(params.kind);
  return { kind: describeKind(kind), questions: recordsOf(kind).map(({ path, data }) => ({ ...data, path })) };
}

export async function ask({ kind: file, point: name, inputs, subject, candidates }) {
  const kind = await loadKind(file);
  const point = readJson(POINTS).find((one) => one.name === name);
  if (!point) throw new Refusal("point-unknown", `${POINTS} declares no point ${name}`);
  if (Boolean(point.adhoc) !== Boolean(candidates?.question && candidates.criteria))
    throw new Refusal("usage", "--candidates {question, criteria} goes with an ad-hoc point, and with no other");

  // The same question about the same subject is one record, however often it is asked.
  const sortedInputs = Object.keys(inputs)
    .sort()
    .map((key) => [key, inputs[key]]);
  const id = `${name}-${sha256(JSON.stringify([subject, sortedInputs])).slice(0, 12)}`;
  const earlier = recordsOf(kind).find((record) => record.id === id);
  if (earlier) return save(kind, earlier.data);

  const { question: title, criteria } = candidates ?? point;
  const answer = point.table?.find(({ when }) => Object.keys(when).every((key) => inputs[key] === when[key]))?.answer;
  return save(kind, {
    id,
    title,
    point: name,
    subject,
    inputs,
    options: Object.keys(criteria),
    asked: candidates,
    state: answer ? "answered" : "escalated",
    answer: answer ?? null,
    retractions: [],
  });
}

async function openQuestion({ kind: file, id }, state) {
  const kind = await loadKind(file);
  const { data } = findRecord(kind, id);
  if (data.state !== state) throw new Refusal("question-state", `${id} is ${data.state}, not ${state}`);
  return { kind, question: data };
}

export async function answer(params) {
  const { kind, question } = await openQuestion(params, "escalated");
  const { answer, by, note } = params;
  if (!question.options.includes(answer))
    throw new Refusal("answer-unknown", `--answer must be one of ${question.options.join(", ")}`);
  return save(kind, { ...question, state: "answered", answer, answeredBy: by, note });
}

export async function retract(params) {
  const { kind, question } = await openQuestion(params, "answered");
  const { answer, answeredBy, note: answerNote, ...rest } = question;
  const retraction = { answer, answeredBy, answerNote, by: params.by, note: params.note, on: now() };
  return save(kind, { ...rest, state: "escalated", answer: null, retractions: [...rest.retractions, retraction] });
}
