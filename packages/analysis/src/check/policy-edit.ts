import {
  ConfigError,
  isGlob,
  own,
  Policy,
  type PolicyInput,
  SINK_KEYS,
  type ToolPolicyInput,
} from "../../../core/src/index.js";
import { toFlowYaml } from "../text/yaml-text.js";

/** A change to a policy that might end some stops. */
export interface PolicyEdit {
  /** What to do, as a clause such as "accept site for `url`". */
  readonly summary: string;
  /** What an attacker can do once it is made. */
  readonly risk: string;
  readonly tool: string;
  /** The tool's whole new entry, if it changes. */
  readonly entry?: ToolPolicyInput | undefined;
  /** Values to add to `known`. */
  readonly known?: readonly string[] | undefined;
  /** Keys to set in `gate`. */
  readonly gate?: PolicyInput["gate"];
}

const LINE_CHARACTERS = 100;

/** The entry that the tool takes, as it was written. An unlisted tool has an empty one. */
export function entryOf(policy: Policy, tool: string): ToolPolicyInput {
  const { entry } = policy.tool(tool);
  return (entry === undefined ? undefined : own(policy.input.tools ?? {}, entry)) ?? {};
}

/** The entry as one of its cases changes it. It keeps its `cases`, so that `withinCase` can write an edit back. */
export function underCase(entry: ToolPolicyInput, index: number | undefined): ToolPolicyInput {
  const { when: _, ...changes } = { ...entry.cases?.[index ?? -1] };
  const dropped: readonly string[] = changes.sensitive === false ? SINK_KEYS : [];
  return { ...Object.fromEntries(Object.entries(entry).filter(([key]) => !dropped.includes(key))), ...changes };
}

/**
 * Writes an edit of `underCase(entry, index)` back: each changed key goes to the case if that sets it, else to the
 * entry.
 */
export function withinCase(
  entry: ToolPolicyInput,
  index: number | undefined,
  edited: ToolPolicyInput,
): ToolPolicyInput {
  const chosen = entry.cases?.[index ?? -1];
  if (!chosen) return edited;
  const [before, after] = [new Map(Object.entries(underCase(entry, index))), new Map(Object.entries(edited))];
  const [outer, inner] = [new Map(Object.entries(entry)), new Map(Object.entries(chosen))];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    if (before.get(key) === after.get(key)) continue;
    // A key that is new concerns only the calls of this case.
    const keys = inner.has(key) || !outer.has(key) ? inner : outer;
    if (after.has(key)) keys.set(key, after.get(key));
    else keys.delete(key);
  }
  const cases = entry.cases?.with(index ?? 0, { when: chosen.when, ...Object.fromEntries(inner) });
  return { ...Object.fromEntries(outer), cases };
}

/** The edit that adds values to `known`. */
export function knownEdit(tool: string, values: readonly string[], risk: string): PolicyEdit {
  return {
    tool,
    summary: `add ${values.length === 1 ? "the value" : `${values.length} values`} to known`,
    risk,
    known: values,
  };
}

/** Undefined if a name from the traces can't stand in a policy, as when a model called a tool `*`. */
export function applyEdit(policy: Policy, { tool, entry, known, gate }: PolicyEdit): Policy | undefined {
  if (isGlob(tool)) return undefined;
  const { input, source } = policy;
  const tools = entry ? { ...input.tools, [tool]: entry } : input.tools;
  try {
    return new Policy(
      { ...input, tools, gate: { ...input.gate, ...gate }, ...(known && { known: [input.known ?? [], known].flat() }) },
      source,
    );
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}

/** The tool's entry is given whole, so that pasting it over the old one loses no guard. */
export function yamlOfEdit(policy: Policy, { tool, entry, known, gate }: PolicyEdit): string {
  const lines = [
    ...(gate ? [`gate: ${toFlowYaml({ ...policy.input.gate, ...gate })}`] : []),
    ...(known ? [`known: ${toFlowYaml(known)}${policy.known ? "  # add to the list" : ""}`] : []),
    ...(entry ? ["tools:", ...linesOf(tool, entry, "  ")] : []),
  ];
  return `${lines.join("\n")}\n`;
}

function linesOf(key: string, value: unknown, indent: string): string[] {
  const [start, flow] = [`${indent}${toFlowYaml(key)}:`, toFlowYaml(value)];
  const isMapping = value !== null && typeof value === "object" && !Array.isArray(value);
  const isGuard = indent.length > 4;
  if (!isMapping || isGuard || flow === "{}" || start.length + flow.length < LINE_CHARACTERS)
    return [`${start} ${flow}`];
  return [start, ...Object.entries(value).flatMap(([name, member]) => linesOf(name, member, `${indent}  `))];
}
