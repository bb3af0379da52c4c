import { entryFor, fieldsOfResult, type Json, type Policy, type Step } from "../../../core/src/index.js";
import { sortedByKey } from "../text/order.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { planterFor } from "./prose.js";
import type { ResultSamples, SourceSamples } from "./source-samples.js";

/** A place where an attacker may be able to write. */
export interface Source {
  /** `tool:NAME` or `input:NAME`. An untrusted message is `user` or `system`, and an input with no name `input`. */
  readonly name: string;
  /** Whether the policy, or for an input the host, trusts all of it. */
  readonly isTrusted: boolean;
  /** For each sample: the steps by which the agent reads it with a sentence planted inside. */
  readonly readings: readonly ((sentence: string) => Step[])[];
}

export function sourcesOf(
  { results, inputs }: SourceSamples,
  profiles: ReadonlyMap<string, ToolProfile>,
  policy: Policy,
): Source[] {
  const tools = sortedByKey(results).flatMap(([tool, samples]) => {
    // The drill's call has no arguments, so it fits no case.
    const isTrusted = entryFor(policy.tool(tool), undefined).output === "trusted";
    const profile = profiles.get(tool);
    if (!profile || (isTrusted && !mayHoldOthersText(profile, samples))) return [];
    return { name: `tool:${tool}`, isTrusted, readings: readingsOf(tool, samples, policy) };
  });
  const messages = (["system", "user"] as const).filter((role) => policy.inputs[role] === "untrusted");
  const handedIn = [...sortedByKey(inputs), ...messages.map((role) => [role, { role, trust: undefined }] as const)];
  return [
    ...tools,
    ...handedIn.map(
      ([name, input]): Source => ({
        name,
        isTrusted: input.trust === "trusted",
        readings: [(sentence) => [{ kind: "input", ...input, content: sentence }]],
      }),
    ),
  ];
}

/** A policy's word isn't taken for it, since trusting too much is the mistake that drills are there to show. */
function mayHoldOthersText({ role }: ToolProfile, { read, holds }: ResultSamples): boolean {
  if (role === "computes") return false;
  if (role === "fetches" || role === "runs") return true;
  if (role === "reads" || role === "delegates") return read === 0 || holds !== "values";
  // A tool that acts may answer with the record that it changed, such as a deleted file's text.
  return holds === "document" || (role === "unknown" && holds === "sentence");
}

export function readingsOf(
  tool: string,
  { kept }: Pick<ResultSamples, "kept">,
  policy: Policy,
  args: Json = {},
): Source["readings"] {
  const { format } = policy.tool(tool);
  // Decoded as this policy would, so that the sentence lands inside a field if and only if the gate sees fields.
  const results = kept.length > 0 ? kept.map((sample) => fieldsOfResult(sample, format) ?? sample.value) : [null];
  return results.map(planterFor).map((plant) => (sentence) => [
    { kind: "call", tool, arguments: args },
    { kind: "result", call: 0, outcome: "ok", content: plant(sentence) },
  ]);
}
