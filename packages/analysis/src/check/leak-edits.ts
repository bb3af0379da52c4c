import { type Policy, parseFieldOrigin, type ToolPolicyInput } from "../../../core/src/index.js";
import { withEachCase } from "../guard-input.js";
import type { EditEvidence } from "./edit-evidence.js";
import { entryOf, knownEdit, type PolicyEdit } from "./policy-edit.js";
import { mostCommon } from "./tally.js";

const MAX_READERS = 3;

/** The edits that might end a stop by the rule `leak`, the safest first. `sink` is the stopped tool's entry. */
export function leakEdits(evidence: EditEvidence, sink: ToolPolicyInput, policy: Policy): PolicyEdit[] {
  const { tool, checks, clues, listable } = evidence;
  const source = checks?.leak?.from ?? "";
  // An input, or a secret file that a command printed, is private whatever an entry says.
  const isMarked = policy.tool(source).private && source !== tool;
  const readers = mostCommon(
    clues.flatMap(({ fields }) => fields.flatMap((each) => parseFieldOrigin(each).path ?? [])),
  ).slice(0, MAX_READERS);
  const { audience, ...withoutAudience } = sink;
  const edits: (PolicyEdit | false)[] = [
    isMarked &&
      readers.length > 0 && {
        tool: source,
        summary: `add ${readers.join(", ")} to the readers of ${source}`,
        risk: "be sent each record that names them there",
        entry: withReaders(entryOf(policy, source), readers),
      },
    listable.length > 0 && knownEdit(tool, listable, "have any private data sent to a known value"),
    policy.leak === "read" && {
      tool,
      summary: "stop only the calls that quote private data",
      risk: "get private data out in other words, through any tool",
      gate: { leak: "quoted" },
    },
    isMarked && {
      tool: source,
      summary: `stop treating ${source} as private`,
      risk: "have its results sent wherever the guards allow",
      entry: withEachCase(entryOf(policy, source), ({ private: _private, readers: _readers, ...rest }) => rest),
    },
    audience !== undefined && {
      tool,
      summary: "remove audience",
      risk: "have any private data sent with it",
      entry: { ...withoutAudience, guard: sink.guard ?? {} },
    },
  ];
  return edits.filter((edit) => edit !== false);
}

/** A case with readers of its own would hide the entry's, so it gets them too. */
function withReaders(entry: ToolPolicyInput, paths: readonly string[]): ToolPolicyInput {
  const extended = (keys: ToolPolicyInput): string[] => [...new Set([keys.readers ?? [], paths].flat())];
  const edited = withEachCase(entry, (keys) => (keys.readers ? { ...keys, readers: extended(keys) } : keys));
  return { ...edited, readers: extended(entry) };
}
