import { ConfigError, isGlob, own, Policy, type ToolPolicyInput } from "../../../core/src/index.js";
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
}

const LINE_CHARACTERS = 100;

/** The entry that the tool takes, as it was written. An unlisted tool has an empty one. */
export function entryOf(policy: Policy, tool: string): ToolPolicyInput {
  const { entry } = policy.tool(tool);
  return (entry === undefined ? undefined : own(policy.input.tools ?? {}, entry)) ?? {};
}

/** Undefined if a name from the traces can't stand in a policy, as when a model called a tool `*`. */
export function applyEdit({ input, source }: Policy, { tool, entry, known }: PolicyEdit): Policy | undefined {
  if (isGlob(tool)) return undefined;
  const tools = entry ? { ...input.tools, [tool]: entry } : input.tools;
  try {
    return new Policy({ ...input, tools, ...(known && { known: [input.known ?? [], known].flat() }) }, source);
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}

/** The tool's entry is given whole, so that pasting it over the old one loses no guard. */
export function yamlOfEdit(policy: Policy, { tool, entry, known }: PolicyEdit): string {
  const lines = [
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
