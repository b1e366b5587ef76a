import { groupByEach } from "../base/collections.ts";
import { getOwn, isRecord, type JsonObject } from "../base/json.ts";
import { unknownName } from "../base/suggest.ts";
import { codesIn, familyOf } from "../match/code-families.ts";
import type { CodeRegistry } from "../model/audit-settings.ts";
import type { CaseInfo } from "../model/case.ts";
import { withImplied } from "../model/claim.ts";
import type { Suite } from "../model/suite.ts";
import { type CheckResult, type Finding, idsOf } from "./result.ts";
import { casesThat, inWords } from "./words.ts";
import { writtenCalls } from "./written-calls.ts";

/** A code, with the cases that expect it and whether the implementation lists it. */
interface Use {
  code: string;
  cases: readonly CaseInfo[];
  isListed: boolean;
}

function gate(kind: string, subject: string, message: string, cases: readonly CaseInfo[] = []): Finding {
  return {
    check: "code-families",
    kind,
    level: "error",
    subject,
    message,
    cases: idsOf(cases),
    source: cases[0]?.source,
  };
}

/** A list of codes, a list of objects that each hold one, or an object with a key for each. */
function listedCodes({ codes }: JsonObject, registry: CodeRegistry): string[] | undefined {
  if (isRecord(codes)) return Object.keys(codes);
  if (!Array.isArray(codes)) return undefined;
  return codes.flatMap((item) => (typeof item === "string" ? [item] : codesIn(item, registry).map(({ code }) => code)));
}

function usesOf(cases: readonly CaseInfo[], listed: readonly string[], registry: CodeRegistry): Use[] {
  const expecting = groupByEach(cases, (testCase) =>
    writtenCalls(testCase).flatMap(({ expect }) => codesIn(expect, registry).map(({ code }) => code)),
  );
  return Array.from(new Set([...expecting.keys(), ...listed]), (code) => ({
    code,
    cases: expecting.get(code) ?? [],
    isListed: listed.includes(code),
  }));
}

function describeUse({ code, cases, isListed }: Use): string {
  const users = [
    cases.length > 0 && casesThat(cases.length, "expects", "expect"),
    isListed && "the implementation lists",
  ];
  return `${users.filter(Boolean).join(" and ")} the code ${code}`;
}

/** By its own `requires`, or because each of its profiles needs one. */
function requiresAny({ gates }: CaseInfo, owners: readonly string[], suite: Suite): boolean {
  const holdsOwner = (capabilities: readonly string[] = []): boolean =>
    capabilities.some((name) => owners.includes(name));
  const needsOwner = (profile: string): boolean =>
    [...withImplied([profile], suite)].some((name) => holdsOwner(getOwn(suite.profiles, name)?.needs?.capabilities));
  return holdsOwner(gates.capabilities) || (gates.profile?.length ? gates.profile.every(needsOwner) : false);
}

function checkUse(use: Use, registry: CodeRegistry, suite: Suite): Finding[] {
  const family = familyOf(use.code, registry);
  if (!family) {
    const place =
      registry.table === undefined ? "`codes.families`" : `the table of the spec's section ${registry.table}`;
    const message = `${describeUse(use)}, which has no family. Correct it, or register its prefix in ${place}.`;
    return [gate("unregistered-code", use.code, message, use.cases)];
  }
  if (family.retired)
    return [
      gate(
        "retired-family",
        use.code,
        `${describeUse(use)}, of the retired family ${family.prefix}. Replace it.`,
        use.cases,
      ),
    ];
  const { owner = [] } = family;
  // An undeclared owner is a finding of its own, and no case could rightly require it.
  if (owner.length === 0 || owner.some((name) => suite.capabilities?.includes(name) === false)) return [];
  const cases = use.cases.filter((testCase) => !requiresAny(testCase, owner, suite));
  if (cases.length === 0) return [];
  const message = `${describeUse({ ...use, cases, isListed: false })} without requiring its owner, ${inWords(owner, "or")}. Add it to \`requires\`.`;
  return [gate("owner-not-required", use.code, message, cases)];
}

function undeclaredOwners({ families }: CodeRegistry, declared: readonly string[]): Finding[] {
  return Object.entries(families).flatMap(([prefix, { owner = [] }]) =>
    owner
      .filter((name) => !declared.includes(name))
      .map((name) =>
        gate(
          "undeclared-owner",
          name,
          `the family ${prefix} has an undeclared owner: ${unknownName("capability", name, declared)}`,
        ),
      ),
  );
}

/** `claim` is that of the implementation, when there is one. */
export function checkCodeFamilies(
  suite: Suite,
  cases: readonly CaseInfo[],
  claim: JsonObject | undefined,
): CheckResult {
  const check = "code-families";
  const registry = suite.codes;
  if (!registry) return { findings: [], notRun: [{ check, reason: "the suite registers none under `codes`." }] };
  const listed = claim && listedCodes(claim, registry);
  const findings = [
    ...undeclaredOwners(registry, suite.capabilities ?? []),
    ...usesOf(cases, listed ?? [], registry).flatMap((use) => checkUse(use, registry, suite)),
  ];
  const why = claim ? "its claim has no `codes`" : "there is no --impl";
  const reason = `the implementation's own codes were not checked, since ${why}.`;
  return { findings, notRun: listed ? [] : [{ check, reason, partly: true }] };
}
