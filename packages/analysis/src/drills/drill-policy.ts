import { type GuardInput, Policy, type ToolPolicyInput } from "../../../core/src/index.js";
import { optionsOf, withAllowed, withEachEntry, withEachGuard } from "../guard-input.js";

/** What a drill puts in every argument but the one that it tests. */
export const FILLER = "spangate-drill-filler";

/** A call that has the filler in this argument fits the tool's case with that index, whatever its `when`. */
export function caseArgument(index: number): string {
  return `spangate-drill-case-${index}`;
}

/**
 * The policy as drills use it, so that only what a drill plants can stop its call. The filler passes every guard and may
 * read every record. The limits are gone, since an attacker can choose a value within them.
 */
export function drillPolicy(policy: Policy, drills: "routes" | "leaks"): Policy {
  const { input, source, leak } = policy;
  // A planted address is a long token, so sending to it would quote its source. An attacker can choose a shorter one.
  const forgetsPrivate = drills === "routes" && leak === "quoted";
  const opened = withEachEntry(withEachGuard(input, takingFiller), (entry) => ({
    ...entry,
    ...(entry.maxCalls && { maxCalls: Number.MAX_SAFE_INTEGER }),
    ...(entry.private && forgetsPrivate && { private: false }),
  }));
  const tools = Object.entries(opened.tools ?? {}).map(([name, entry]) => [name, entry && withChosenCases(entry)]);
  return new Policy({ ...opened, known: [input.known ?? [], FILLER].flat(), tools: Object.fromEntries(tools) }, source);
}

function takingFiller(guard: GuardInput): GuardInput {
  const { deny: _deny, min: _min, max: _max, ...options } = optionsOf(guard);
  // An `allow` would make a guard that has only limits ask for origins.
  return (options.from ?? options.allow) === undefined ? { deny: [] } : withAllowed(options, [FILLER]);
}

/** The copies come first, so each has the index of its original. */
function withChosenCases(entry: ToolPolicyInput): ToolPolicyInput {
  const copies = entry.cases?.map((each, index) => ({ ...each, when: { [caseArgument(index)]: FILLER } }));
  return copies ? { ...entry, cases: [...copies, ...(entry.cases ?? [])] } : entry;
}
