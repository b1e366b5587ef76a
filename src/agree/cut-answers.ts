import { recordOf } from "../base/json.ts";
import { matchExactly } from "../match/match.ts";
import { cutMismatch, cutValue, sizeOf } from "../run/result-trimmer.ts";
import type { AnswerGroup, Disagreement } from "./result.ts";

// Sizes are roughly the characters of the JSON.
const ALL_ANSWERS = 32 * 2 ** 20;
const ONE_ANSWER = { least: 1024, most: 2 ** 20 };
const MOST_DIFFERENCES = 8;

/** The start of a long answer may show nothing, so what was compared gives way to the places where it differs. */
function cutGroup(group: AnswerGroup, other: AnswerGroup | undefined, size: number): AnswerGroup {
  const room = size / group.answers.length;
  const compared = group.compared?.map((mine, index) => {
    const theirs = other?.compared?.[index];
    const differences = mine && theirs ? matchExactly(mine, theirs).slice(0, MOST_DIFFERENCES) : [];
    if (differences.length === 0) return cutValue(mine, room);
    return recordOf(differences.map((one) => [one.path, cutMismatch(one, room / differences.length).actual]));
  });
  return { ...group, answers: group.answers.map((answer) => cutValue(answer, room)), compared };
}

/** Cuts huge answers, so that an output can be written however many of them there are. */
export function withAnswersCut(disagreements: readonly Disagreement[]): Disagreement[] {
  const count = disagreements.reduce((sum, { groups }) => sum + groups.length, 0);
  const size = Math.max(ONE_ANSWER.least, Math.min(ONE_ANSWER.most, ALL_ANSWERS / count));
  return disagreements.map((disagreement) => {
    const { groups } = disagreement;
    if (groups.every(({ answers }) => sizeOf(answers, size) <= size)) return disagreement;
    const otherThan = (group: AnswerGroup) => groups.find((other) => other !== group && !other.error);
    return { ...disagreement, cut: true, groups: groups.map((group) => cutGroup(group, otherThan(group), size)) };
  });
}
