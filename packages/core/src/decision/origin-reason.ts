import type { Discount } from "../origins/origin-index.js";
import { isWeak } from "../origins/weak-origins.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import type { ValueFinding } from "./findings.js";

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
  return `\`${guard.path}\` needs ${needed.join(" or ") || "to be empty"}, and a value there ${found(guard, value, policy)}`;
}

function found({ from }: Guard, { origins, discount }: ValueFinding, policy: Policy): string {
  const weak = origins.filter((origin) => isWeak(origin) && from.includes(origin));
  if (weak.length > 0) return `has ${weak.join(", ")}, which counts only if the user asked for this act (requestedBy)`;
  if (origins.length === 0) return discount ? WITH_NO_ORIGIN[discount] : "has no origin";

  const tools = origins.flatMap((origin) => (origin.startsWith("tool:") ? origin.slice("tool:".length) : []));
  const isTrusted = (tool: string): boolean => policy.tool(tool).output === "trusted";
  const only = `has only ${origins.join(", ")}`;
  if (from.includes("trusted") && tools.some(isTrusted))
    return `${only}, whose result isn't trusted because its call held an untrusted value`;
  const where = tools.length > 0 && from.includes("field") ? ", where it is no whole field" : "";
  return `${only}${where}${discount === "echo" ? "; a later result only echoes it" : ""}`;
}
