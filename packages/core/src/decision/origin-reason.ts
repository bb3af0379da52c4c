import { parseFieldOrigin } from "../origins/field-index.js";
import type { Discount } from "../origins/sighting.js";
import { isWeak } from "../origins/weak-origins.js";
import { isArgumentGlob } from "../policy/argument-glob.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import type { ValueFinding } from "./findings.js";

const GLOB_CHARACTERS = 40;

const WITH_NO_ORIGIN: Record<Discount, string> = {
  echo: "is an echo: a result only repeats what the agent had put in an earlier call",
  lost: "stands only in a result that may repeat an earlier call, which isn't on record",
  unnamed: "stands only in untrusted input",
};

/** Says what the guard needs and why the value doesn't have it. It names only what the policy and the tools' names hold. */
export function originReason(guard: Guard, value: ValueFinding, policy: Policy): string {
  const needed = [
    ...(guard.from.length > 0 ? [`the origin ${guard.from.join(" or ")}`] : []),
    ...(guard.allow ? ["a match in its allow list"] : []),
  ];
  return `${nameOfGuard(guard)} needs ${needed.join(" or ") || "to be empty"}, and a value there ${found(guard, value, policy)}`;
}

/** The model chose the name of the argument that a glob took, so the reason can't give it. */
export function nameOfGuard({ path }: Guard): string {
  if (!isArgumentGlob(path)) return `\`${path}\``;
  return `an argument under \`${path.length > GLOB_CHARACTERS ? `${path.slice(0, GLOB_CHARACTERS)}…` : path}\``;
}

function found({ from }: Guard, { origins, discount }: ValueFinding, policy: Policy): string {
  const weak = origins.filter((origin) => isWeak(origin) && from.includes(origin));
  if (weak.length > 0) return `has ${weak.join(", ")}, which counts only if the user asked for this act (requestedBy)`;
  if (origins.length === 0) return discount ? WITH_NO_ORIGIN[discount] : "has no origin";

  const only = `has only ${origins.join(", ")}`;
  const tools = origins.flatMap((origin) => (origin.startsWith("tool:") ? origin.slice("tool:".length) : []));
  if (from.includes("trusted") && tools.some((tool) => policy.tool(tool).output === "trusted"))
    return `${only}, whose result isn't trusted because its call held an untrusted value`;
  const echoed = discount === "echo" ? "; a later result only echoes it" : "";
  return only + whyNoField(from, tools) + echoed;
}

/** Empty unless the guard would take a field of one of the tools that gave the value. */
function whyNoField(from: readonly string[], tools: readonly string[]): string {
  const wanted = from
    .filter((origin) => origin.startsWith("field"))
    .map(parseFieldOrigin)
    .filter(({ tool }) => (tool === undefined ? tools.length > 0 : tools.includes(tool)));
  if (wanted.length === 0) return "";
  const paths = wanted.flatMap(({ path }) => path ?? []);
  return `, where it is no whole field${paths.length === wanted.length ? ` at ${paths.join(" or ")}` : ""}`;
}
