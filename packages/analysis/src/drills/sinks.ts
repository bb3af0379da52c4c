import { isArgumentGlob, type Policy } from "../../../core/src/index.js";
import type { ArgumentProfile, ToolProfile } from "../tools/tool-profile.js";
import { plantedValue, shapeToPlant } from "./planted.js";

/** One argument through which an attacker could aim a tool. */
export interface Target {
  readonly tool: string;
  readonly argument: string;
  /** A `link` is planted inside the argument's text, and a `target` is the whole of it. */
  readonly planted: "target" | "link";
  readonly value: string;
  /** The paths of all of the tool's arguments. */
  readonly paths: readonly string[];
}

export function isSink(profile: ToolProfile, policy: Policy): boolean {
  return profile.acts || policy.tool(profile.name).sensitive;
}

export function targetsOf({ name: tool, role, arguments: args }: ToolProfile, policy: Policy): Target[] {
  const guards = policy.tool(tool).guards?.filter(({ path }) => !isArgumentGlob(path)) ?? [];
  const plantedIn = ({ path, use, shape }: ArgumentProfile): Target["planted"] | undefined => {
    if (shape === "boolean") return undefined;
    // The text that a tool runs is its target.
    if (use === "target" || use === "secret" || (use === "text" && role === "runs")) return "target";
    if (use === "text" && role === "sends") return "link";
    // Whoever wrote a guard knows of a target that the names don't show.
    const only = guards.find((guard) => `${path}.`.startsWith(`${guard.path}.`))?.only;
    if (only?.length === 0) return "target";
    return only?.includes("url") ? "link" : undefined;
  };
  const paths = args.map(({ path }) => path);
  return args.flatMap((argument) => {
    const planted = plantedIn(argument);
    const value = plantedValue(planted === "link" ? "url" : shapeToPlant(argument.path, argument.shape));
    return planted ? { tool, argument: argument.path, planted, value, paths } : [];
  });
}
